package ecs

import arche "github.com/mlange-42/arche/ecs"

// World holds entities and knows which components each has. It is for one goroutine.
// It never runs a caller's code while arche is locked, so any change is allowed at any time.
type World struct {
	arche   arche.World
	columns []column
	filter  arche.MaskFilter // a field, so that a query does not allocate
}

type column interface {
	release(Handle)
	recycle()
}

// Handle is an entity's place in one [World]. Unlike an [Entity] it means nothing outside that
// world, and it must not be used once destroyed.
type Handle struct{ entity arche.Entity }

// Kind identifies a [Column] in a query.
type Kind struct{ id arche.ID }

// NewWorld returns a world with no entities and no columns.
func NewWorld() *World { return &World{arche: arche.NewWorld()} }

// Create adds an entity that has no components.
func (w *World) Create() Handle { return Handle{w.arche.NewEntity()} }

// Destroy removes an entity and its components.
func (w *World) Destroy(h Handle) {
	for _, c := range w.columns {
		c.release(h)
	}
	w.arche.RemoveEntity(h.entity)
}

// Query appends to found the entities that have every kind of with and none of without.
// Their order is the same whenever the world has had the same history.
func (w *World) Query(found []Handle, with, without []Kind) []Handle {
	w.filter = arche.MaskFilter{}
	for _, kind := range with {
		w.filter.Include.Set(kind.id, true)
	}
	for _, kind := range without {
		w.filter.Exclude.Set(kind.id, true)
	}
	query := w.arche.Query(&w.filter)
	for query.Next() {
		found = append(found, Handle{query.Entity()})
	}
	return found
}

// Has reports whether an entity has a component of this kind.
func (w *World) Has(h Handle, kind Kind) bool { return w.arche.Has(h.entity, kind.id) }

// Recycle frees the values of removed components. Until it is called, pointers to them harm nothing.
func (w *World) Recycle() {
	for _, c := range w.columns {
		c.recycle()
	}
}
