package gametest

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"

	"github.com/tickworld/tickworld/internal/core/sim"
)

// recipe decides a command's arguments, given what its sender remembers. One that has worked is likely
// to again, since it says such things as "the nearest entity" and not which one that is.
type recipe struct {
	seed     uint64 // of arguments that a rule may well accept
	mutation uint64 // unless it is zero, it makes one number or text among them extreme
}

// argsMaker makes the arguments of one command.
type argsMaker struct {
	random *rand.Rand
	memory *memory
	run    *run
	player int

	leaves   int        // the numbers and texts so far, by weight
	mutated  int        // which of them to make extreme, from 1
	mutation *rand.Rand // apart, so that the others stay as they were
}

func (r *run) makeArgs(player int, command *sim.Command, how recipe) (args json.RawMessage) {
	m := argsMaker{memory: &r.players[player].memory, run: r, player: player, mutation: rand.New(rand.NewPCG(how.mutation, 0))}
	build := func() reflect.Value {
		m.random, m.leaves = rand.New(rand.NewPCG(how.seed, 0)), 0
		return m.make("", command.Args.Type(), 0)
	}
	value := build()
	if how.mutation != 0 && m.leaves > 0 {
		m.mutated = 1 + m.mutation.IntN(m.leaves)
		value = build()
	}
	defer func() {
		const largest = 8 << 10 // half of what a message may have
		// A game's marshaller may fail or panic on a value that the game never makes. No client could send that one.
		if recover() != nil || args == nil || len(args) > largest || command.Args.Type().Size() == 0 {
			args = json.RawMessage("null")
		}
	}()
	args, _ = json.Marshal(value.Addr().Interface())
	return args
}

func (m *argsMaker) oneIn(n int) bool { return m.random.IntN(n) == 0 }

func (m *argsMaker) recall(list any, into reflect.Value) bool {
	return recall(m.random, m.memory.lists[list], into)
}

// fill sets a value that is zero. The name is that of its field.
func (m *argsMaker) fill(name string, v reflect.Value, depth int) {
	const deepest = 7
	switch kind := v.Kind(); {
	case depth > deepest:
	case kind == reflect.Struct:
		m.fillStruct(v, depth)
	case !v.CanSet():
	case categoryOf(v) != other:
		m.fillLeaf(name, v)
	case kind == reflect.Bool:
		v.SetBool(m.oneIn(2))
	case kind == reflect.Pointer && !m.oneIn(4):
		v.Set(reflect.New(v.Type().Elem()))
		m.fill(name, v.Elem(), depth+1)
	case kind == reflect.Interface && v.NumMethod() == 0:
		v.Set(m.make(name, pick(m.random, entityType, reflect.TypeFor[int64](), reflect.TypeFor[string]()), depth))
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range pick(m.random, 0, 1, 1, 2, 3) {
			v.SetMapIndex(m.make(name, v.Type().Key(), depth), m.make(name, v.Type().Elem(), depth))
		}
	case kind == reflect.Slice:
		length := pick(m.random, 0, 1, 1, 2, 2, 2, 3, 4)
		v.Set(reflect.MakeSlice(v.Type(), length, length))
		fallthrough
	case kind == reflect.Array:
		for i := range v.Len() {
			if m.fill(name, v.Index(i), depth+1); i > 0 && m.oneIn(4) {
				v.Index(i).Set(v.Index(i - 1)) // the same item twice is a classic
			}
		}
	}
}

func (m *argsMaker) make(name string, t reflect.Type, depth int) reflect.Value {
	v := reflect.New(t).Elem()
	m.fill(name, v, depth+1)
	return v
}

func (m *argsMaker) fillStruct(v reflect.Value, depth int) {
	whole := m.oneIn(4) != marshals(v.Type()) // one with a marshaller, such as a position, is seldom put together
	if whole && v.CanSet() && m.recall(v.Type(), v) {
		return
	}
	for f, part := range v.Fields() {
		if f.IsExported() || f.Anonymous {
			m.fill(f.Name, part, depth+1)
		}
	}
}

func (m *argsMaker) fillLeaf(name string, v reflect.Value) {
	if v.Type() == entityType {
		m.fillEntity(name, v)
	} else {
		m.fillLikely(name, v)
	}
	weight := 3
	if v.Type() == entityType { // which has few extremes
		weight = 1
	}
	if m.leaves += weight; m.leaves-weight < m.mutated && m.mutated <= m.leaves {
		m.fillExtreme(v)
	}
	for player, p := range m.run.players {
		if v.Type() == entityType && p.Player != nil && v.Interface() == p.ID {
			v.Set(reflect.ValueOf(placeholder(player)))
		}
	}
}

func (m *argsMaker) fillEntity(name string, v reflect.Value) {
	switch n := m.random.IntN(12); {
	case n < 3 && recall(m.random, pick(m.random, m.memory.nearby, m.memory.newest), v):
	case n == 3 && m.recall(field{strings.ToLower(name), number}, v):
	case n == 4 && m.recall(entityType, v):
	case n == 5 && m.recall(number, v):
	default:
		v.Set(reflect.ValueOf(placeholder((m.player + pick(m.random, 0, 1, 1, 1, 2, 2, 2)) % len(playerNames))))
	}
}

// fillLikely sets a number or a text that a command may well accept.
func (m *argsMaker) fillLikely(name string, v reflect.Value) {
	switch category := categoryOf(v); {
	case !m.oneIn(5) && m.recall(v.Type(), v):
	case m.oneIn(2) && m.recall(field{strings.ToLower(name), category}, v):
	case (m.oneIn(4) || category == text && m.oneIn(2)) && m.recall(category, v):
	case category == text:
		v.SetString(pick(m.random, "a", "b", "hello"))
	default:
		v.Set(reflect.ValueOf(pick(m.random, 0, 1, 1, 1, 2, 2, 3, 5, 10, 50)).Convert(v.Type()))
	}
}

func (m *argsMaker) fillExtreme(v reflect.Value) {
	switch {
	case v.Type() == entityType:
		v.Set(reflect.ValueOf(pick(m.mutation, placeholder(m.player), placeholder(m.player), placeholder(m.mutation.IntN(len(playerNames))), 0, 999_999)))
	case categoryOf(v) == text:
		v.SetString(pick(m.mutation, "", "", " ", "\x00", "<b>é\U0001F600", strings.Repeat("x", 300)))
	case v.CanFloat():
		v.SetFloat(pick(m.mutation, 0, -1, 0.5, -0.5, 1e-30, 1e19, math.MaxFloat32, -math.MaxFloat32, pick(m.mutation, 1e308, -1e308)))
		if math.IsInf(v.Float(), 0) {
			v.SetFloat(math.MaxFloat32)
		}
	default:
		var seen int64
		recall(m.mutation, m.memory.lists[number], reflect.ValueOf(&seen).Elem())
		most := int64(math.MaxInt64) >> (64 - v.Type().Bits()) // of which a half and a quarter wrap round when they are multiplied
		v.Set(reflect.ValueOf(pick(m.mutation, 0, -1, -1, -1000, seen+1, -seen, 1000, most, most, most-1, most/2+1, most/2+1, most/4+1, -most, -most-1, most>>32+1)).Convert(v.Type()))
	}
}
