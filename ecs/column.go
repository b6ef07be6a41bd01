package ecs

import arche "github.com/mlange-42/arche/ecs"

const pageSize = 128

// Column stores the components of one type.
//
// arche moves components as raw bytes, behind the collector's back, so it must never hold a pointer.
// It holds [SessionState], [Activity] and [Position] itself. For any other type it holds a slot
// number, and the value lives in a page that never moves.
type Column[T any] struct {
	world  *World
	id     arche.ID
	inline bool

	pages   []*[pageSize]T
	used    uint32
	free    []uint32
	retired []uint32 // removed since the last Recycle
}

// slot has a type parameter so that arche sees one component type for each T.
type slot[T any] struct{ number uint32 }

// NewColumn adds the column of T to a world. Call it once for each type, at most 240 times in all.
func NewColumn[T any](w *World) *Column[T] {
	c := &Column[T]{world: w}
	switch any((*T)(nil)).(type) {
	case *SessionState, *Activity, *Position:
		c.inline, c.id = true, arche.ComponentID[T](&w.arche)
	default:
		c.id = arche.ComponentID[slot[T]](&w.arche)
		w.columns = append(w.columns, c)
	}
	return c
}

// Kind identifies the column in a query.
func (c *Column[T]) Kind() Kind { return Kind{c.id} }

// Get returns an entity's component, or nil. The pointer is good until the component is removed,
// except for the three types that arche holds: those move when any entity gains or loses a component.
func (c *Column[T]) Get(h Handle) *T {
	stored := c.world.arche.Get(h.entity, c.id)
	if stored == nil || c.inline {
		return (*T)(stored)
	}
	return c.at((*slot[T])(stored).number)
}

// Set gives an entity a component, or replaces its value.
func (c *Column[T]) Set(h Handle, value T) {
	if !c.world.arche.Has(h.entity, c.id) {
		c.world.arche.Add(h.entity, c.id)
		if !c.inline {
			(*slot[T])(c.world.arche.Get(h.entity, c.id)).number = c.allocate()
		}
	}
	*c.Get(h) = value
}

// Remove takes the component from an entity, if it has one.
func (c *Column[T]) Remove(h Handle) {
	if c.world.arche.Has(h.entity, c.id) {
		c.release(h)
		c.world.arche.Remove(h.entity, c.id)
	}
}

func (c *Column[T]) at(number uint32) *T { return &c.pages[number/pageSize][number%pageSize] }

func (c *Column[T]) allocate() uint32 {
	if last := len(c.free) - 1; last >= 0 {
		number := c.free[last]
		c.free = c.free[:last]
		return number
	}
	if c.used%pageSize == 0 {
		c.pages = append(c.pages, new([pageSize]T))
	}
	c.used++
	return c.used - 1
}

func (c *Column[T]) release(h Handle) {
	if stored := c.world.arche.Get(h.entity, c.id); stored != nil && !c.inline {
		c.retired = append(c.retired, (*slot[T])(stored).number)
	}
}

func (c *Column[T]) recycle() {
	var zero T
	for _, number := range c.retired {
		*c.at(number) = zero
	}
	c.free = append(c.free, c.retired...)
	c.retired = c.retired[:0]
}
