package gametest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/net/protocol"
)

// memory is the values that a player has been sent. Each is listed under its type, under the name
// of its field and under its category, since an argument may have any of those in common with it.
type memory struct {
	lists  map[any][]any // the latest last; by a reflect.Type, a [field] or a [category]
	nearby []any         // the entities in view that are not players, the nearest last
	newest []any         // the same, the newest last
	heard  []any         // the last few events and replies

	client *rig.Client // the connection whose events are being read
	events int         // how many of them have been read
}

// category is a set of types that convert to one another.
type category uint8

const (
	other category = iota
	number
	text
)

type field struct {
	name string
	category
}

func categoryOf(v reflect.Value) category {
	switch {
	case v.CanInt(), v.CanUint(), v.CanFloat():
		return number
	case v.Kind() == reflect.String:
		return text
	}
	return other
}

// inView lists the other entities that a player's client has, the nearest first. One that has no place counts as near.
func (p *bot) inView() []protocol.Entity {
	here := p.client.Entities[p.ID].Position
	distance := func(e protocol.Entity) float64 {
		if e.Nowhere {
			return 0
		}
		return here.To(e.Position).Length()
	}
	all := slices.SortedFunc(maps.Values(p.client.Entities), func(a, b protocol.Entity) int {
		return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(b.ID, a.ID))
	})
	return slices.DeleteFunc(all, func(e protocol.Entity) bool { return e.ID == p.ID })
}

// observe has a player remember all that its client holds. What is most likely to be of use comes last, since recall prefers that.
func (r *run) observe(p *bot) {
	const maxEntities = 16
	m, others := &p.memory, p.inView()
	noteComponents := func(values map[string]json.RawMessage, resources bool) {
		for _, c := range r.rules().Components() {
			if data := values[c.Name]; data != nil && c.Resource == resources {
				m.note("", decodeAs(c.Key().Type(), data))
			}
		}
	}
	m.nearby = nil
	for _, e := range slices.Backward(append([]protocol.Entity{p.client.Entities[p.ID]}, others[:min(len(others), maxEntities)]...)) {
		m.note("position", reflect.ValueOf(e.Position))
		if e.Name != "" {
			m.note("name", reflect.ValueOf(e.Name))
		} else {
			m.note("id", reflect.ValueOf(e.ID))
			m.nearby = append(m.nearby, e.ID)
		}
		noteComponents(e.Components, false)
	}
	m.newest = slices.SortedFunc(slices.Values(m.nearby), func(a, b any) int { return cmp.Compare(a.(ecs.Entity), b.(ecs.Entity)) })
	noteComponents(p.client.Resources, true)
	if worlds := r.world.cluster.worlds; len(worlds) > 1 { // a command may name one, as for a transfer
		for _, w := range worlds {
			m.note("world", reflect.ValueOf(w.config.Name))
		}
	}
	r.hearEvents(p)
	m.note("", reflect.ValueOf(slices.Concat([]any{r.world.server.Now}, r.world.exploring.values, m.heard)))
}

func (r *run) hearEvents(p *bot) {
	m := &p.memory
	if m.client != p.client {
		m.client, m.events = p.client, 0
	}
	for _, sent := range p.client.Events[max(m.events, len(p.client.Events)-maxHeard):] {
		for key, name := range r.rules().Events() {
			if name == sent.Name {
				m.hear(key.Type(), sent.Data)
			}
		}
	}
	m.events = len(p.client.Events)
}

const maxHeard = 6

func (m *memory) hear(t reflect.Type, data json.RawMessage) {
	if data != nil {
		m.heard = append(m.heard[max(0, len(m.heard)+1-maxHeard):], decodeAs(t, data).Interface())
	}
}

// decodeAs returns as much as it can read: a type that is only ever sent need not be readable.
func decodeAs(t reflect.Type, data []byte) reflect.Value {
	into, decoder := reflect.New(t), json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	decoder.Decode(into.Interface())
	return into.Elem()
}

// note remembers a value and its parts.
func (m *memory) note(name string, v reflect.Value) {
	switch v.Kind() {
	case reflect.Invalid:
		return
	case reflect.Pointer, reflect.Interface:
		m.note(name, v.Elem())
		return
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			m.note(name, v.Index(i))
		}
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		for _, key := range keys {
			m.note(name, key)
			m.note(fmt.Sprint(key), v.MapIndex(key)) // a reply with no declared type has maps for its structs
		}
	case reflect.Struct:
		for f, part := range v.Fields() {
			if (f.IsExported() || f.Anonymous) && !marshals(v.Type()) {
				m.note(f.Name, part)
			}
		}
	}
	if !v.CanInterface() || !v.Comparable() {
		return
	}
	if n, untyped := v.Interface().(json.Number); untyped {
		whole, _ := n.Int64()
		v = reflect.ValueOf(whole)
	}
	if v.Type().PkgPath() != "" {
		m.add(v.Type(), v.Interface())
	}
	if category := categoryOf(v); category != other {
		m.add(field{strings.ToLower(name), category}, v.Interface())
		m.add(category, v.Interface())
	}
}

func marshals(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[json.Marshaler]())
}

func (m *memory) add(list, value any) {
	const longest = 48
	if m.lists == nil {
		m.lists = map[any][]any{}
	}
	kept := slices.DeleteFunc(m.lists[list], func(known any) bool { return known == value })
	m.lists[list] = append(kept[max(0, len(kept)+1-longest):], value)
}

// recall sets a value to one of a list, and most often to a late one. It returns false if the list is empty.
// It counts from the end, so that a seed picks much the same after earlier steps have been left out of a run.
func recall(random *rand.Rand, list []any, into reflect.Value) bool {
	age := int(random.ExpFloat64() * pick(random, 0.5, 0.5, 3, 12))
	if len(list) > 0 {
		into.Set(reflect.ValueOf(list[len(list)-1-age%len(list)]).Convert(into.Type()))
	}
	return len(list) > 0
}

var entityType = reflect.TypeFor[ecs.Entity]()
