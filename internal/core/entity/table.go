// Package entity owns what exists: entities and their ids, the game's components with their indexes and
// encodings, the transaction that changes them, and the dirty flags that say what changed in this tick.
//
// Each entity has a dense [Slot], by which the packages after this one keep their own state.
package entity

import (
	"fmt"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
)

// Slot is an entity's place in a [Table]. It is reused, but not before the tick after its entity was destroyed.
type Slot uint32

// World is the entity whose components are the resources. It has no id, and is never in the world.
const World Slot = 0

// Table holds the entities of one world.
type Table struct {
	Tx      Transaction
	Players *Column // holds a value for each session that has a player
	Misuse  *Misuse // nil on a live server

	port   *port.Port
	types  *schema.Registry
	arche  arche.World
	slots  Builtin[Slot]
	filter arche.Mask // a field, so that a query does not allocate

	columns        []*Column // by the index of their component
	spaces, hiding []*Column
	indexes        map[schema.Index]index
	allIndexes     []index
	trackers       []*Tracker

	rows      *BySlot[row]
	sides     []side
	used      Slot
	free      []Slot
	destroyed []Slot // in this tick
	byID      map[ecs.Entity]Slot
	hints     [hintCount]Slot // where Find last found an id with this remainder
	ids       idSupply

	// By slot. Nearly every use of an entity reads these, so they lie apart from the rows, in little memory.
	present []bool
	id      []ecs.Entity
	handles []arche.Entity

	flags []Flag // by slot
	dirty []Slot
	round Round

	lists [][]Slot // spare, for the results of queries
}

// hintCount is a prime, so that the ids of players and of other entities do not start at the same hint.
const hintCount = 30_013

// row is what the table keeps for each entity.
type row struct {
	destroyed bool
	parts     []Part
}

// NewTable returns a table that holds only the [World]. New entities take their ids from the block.
func NewTable(p *port.Port, types *schema.Registry, ids port.IDBlock) *Table {
	t := &Table{
		port: p, types: types, arche: arche.NewWorld(), indexes: map[schema.Index]index{},
		byID: map[ecs.Entity]Slot{}, ids: idSupply{block: ids, size: ids.End - ids.First}, round: 1,
	}
	t.slots, t.rows, t.Players = NewBuiltin[Slot](t), NewBySlot[row](t), newColumn(t, nil)
	t.Tx = Transaction{table: t, latest: NewBySlot[int32](t)}
	for _, component := range types.Components() {
		c := newColumn(t, component)
		if t.columns = append(t.columns, c); c.Space {
			t.spaces = append(t.spaces, c)
		}
		if c.Hides {
			t.hiding = append(t.hiding, c)
		}
		for _, definition := range c.Indexes {
			x := definition.(indexDefinition).newTree(c)
			c.indexes, t.allIndexes, t.indexes[definition] = append(c.indexes, x), append(t.allIndexes, x), x
		}
	}
	t.Create()
	return t
}

// Column returns the column of a component or a resource.
func (t *Table) Column(c *schema.Component) *Column { return t.columns[c.Index] }

// Expect makes room for the ids of many entities, in a table that has none yet.
func (t *Table) Expect(entities int) { t.byID = make(map[ecs.Entity]Slot, entities) }

// Create adds an entity that has no id and no component, and is not in the world.
func (t *Table) Create() Slot {
	s := t.takeSlot()
	t.handles[s] = t.arche.NewEntity(t.slots.id)
	t.slots.Set(s, s)
	return s
}

// Identify gives an entity that has no component yet the id under which it was stored.
func (t *Table) Identify(s Slot, id ecs.Entity) {
	t.id[s], t.byID[id] = id, s
}

// IdentifyPlayer is [Table.Identify] for a session.
func (t *Table) IdentifyPlayer(s Slot, id ecs.Entity) {
	t.Identify(s, id)
	t.Players.put(s, true)
}

// Spawn adds an entity, not yet in the world, under an id that none has had.
func (t *Table) Spawn() Slot {
	id := t.NewID()
	s := t.Create()
	t.Identify(s, id)
	if t.Tx.open {
		t.Tx.OnRollback(func() { t.freeAtEndOfTick(s) })
	}
	return s
}

// Destroy ends an entity that is not in the world. It can be read until the end of the tick.
func (t *Table) Destroy(s Slot) {
	t.Tx.OnRollback(func() { t.rows.At(s).destroyed = false })
	t.freeAtEndOfTick(s)
	t.SetDirty(s, SavedChanged)
}

func (t *Table) freeAtEndOfTick(s Slot) {
	t.rows.At(s).destroyed = true
	t.destroyed = append(t.destroyed, s)
}

// Destroyed reports whether an entity was destroyed in this tick.
func (t *Table) Destroyed(s Slot) bool { return t.rows.Read(s).destroyed }

// ID returns an entity's id, or 0 if it has none.
func (t *Table) ID(s Slot) ecs.Entity { return t.id[s] }

// Present reports whether an entity is in the world: whether it exists for game code and for
// other players. Nothing else decides that.
func (t *Table) Present(s Slot) bool { return t.present[s] }

// SetPresent puts an entity in the world, or takes it out. Its components stay as they are.
func (t *Table) SetPresent(s Slot, present bool) {
	if was := t.present[s]; t.Tx.open {
		t.Tx.OnRollback(func() { t.setPresent(s, was) })
	}
	t.setPresent(s, present)
	t.port.Digest.Add("entities", uint64(t.ID(s)))
	t.SetDirty(s, Visibility)
}

func (t *Table) setPresent(s Slot, present bool) {
	t.present[s] = present
	t.NoteMoved(s)
	for _, x := range t.allIndexes {
		x.setPresent(s, present)
	}
}

// Find returns the entity with an id, if it is in the world.
func (t *Table) Find(id ecs.Entity) (Slot, bool) {
	hint := &t.hints[uint64(id)%hintCount] // nearly every call of game code comes here, and the map is several times slower
	if !t.Present(*hint) || t.ID(*hint) != id {
		*hint = t.byID[id]
	}
	return *hint, t.Present(*hint)
}

// Lookup is [Table.Find] without its cache, which it writes to. So several cores may call this at once.
func (t *Table) Lookup(id ecs.Entity) (Slot, bool) {
	s := t.byID[id]
	return s, t.Present(s)
}

// MustFind is [Table.Find] for game code that may not ask for an absent entity. It panics.
func (t *Table) MustFind(id ecs.Entity) Slot {
	s, found := t.Find(id)
	if !found {
		panic(fmt.Sprintf("entity %d is not in the world", id))
	}
	return s
}

// Slots returns a number that every slot is below.
func (t *Table) Slots() int { return int(t.used) }

// Len counts the entities, less the [World].
func (t *Table) Len() int { return int(t.used) - len(t.free) - len(t.destroyed) - 1 }

// EndTick clears the dirty flags, and frees what was destroyed in the tick.
func (t *Table) EndTick() {
	t.clearFlags()
	for _, s := range t.destroyed {
		r := t.rows.At(s)
		if !r.destroyed { // that was rolled back
			continue
		}
		if t.byID[t.id[s]] == s {
			delete(t.byID, t.id[s])
		}
		for i := range r.parts {
			t.Column(r.parts[i].component).put(s, nil)
		}
		t.Players.put(s, nil)
		t.arche.RemoveEntity(t.handles[s])
		t.freeSlot(s)
	}
	t.destroyed, t.Tx.destroyed = t.destroyed[:0], 0
}
