package entity

import (
	arche "github.com/mlange-42/arche/ecs"

	"github.com/tickworld/tickworld/ecs"
)

// pointerFree is the types that arche may hold. It moves components as raw bytes, unseen by the garbage
// collector, so a pointer stored there could be freed while in use.
//
// It also keeps an archetype for each combination of components for ever. A game's components come and
// go in any combination, so they are kept beside arche, in a [Column] each.
type pointerFree interface {
	Slot | ecs.SessionState | ecs.Activity | ecs.Position
}

// Builtin is one of the engine's own components, which arche stores and another package owns.
type Builtin[T pointerFree] struct {
	table *Table
	id    arche.ID
}

// NewBuiltin adds the component T to a table.
func NewBuiltin[T pointerFree](t *Table) Builtin[T] {
	return Builtin[T]{t, arche.ComponentID[T](&t.arche)}
}

// Get returns an entity's component, or nil. The pointer is good until any entity gains or loses a Builtin.
func (b Builtin[T]) Get(s Slot) *T { return (*T)(b.table.arche.GetUnchecked(b.table.handles[s], b.id)) }

// Set gives an entity the component, or replaces it.
func (b Builtin[T]) Set(s Slot, value T) {
	if b.Get(s) == nil {
		b.table.arche.Add(b.table.handles[s], b.id)
	}
	*b.Get(s) = value
}

// Remove takes the component from an entity, if it has it.
func (b Builtin[T]) Remove(s Slot) {
	if b.Get(s) != nil {
		b.table.arche.Remove(b.table.handles[s], b.id)
	}
}

// Query appends the entities that have both components and whose values pass a test. The order is the
// same in every run with the same history. arche is locked meanwhile, so the test must change nothing.
func Query[A, B pointerFree](found []Slot, a Builtin[A], b Builtin[B], test func(*A, *B) bool) []Slot {
	t := a.table
	t.filter = arche.All(t.slots.id, a.id, b.id)
	for query := t.arche.Query(&t.filter); query.Next(); {
		if test((*A)(query.Get(a.id)), (*B)(query.Get(b.id))) {
			found = append(found, *(*Slot)(query.Get(t.slots.id)))
		}
	}
	return found
}
