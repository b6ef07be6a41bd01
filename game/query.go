package game

import (
	"iter"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/space"
)

// Filter narrows a query.
type Filter struct {
	component schema.Key // zero for being a player
	without   bool

	inOneSpace bool // in place of both of those
	space      ecs.Entity
}

// With keeps the entities that have the component T.
func With[T any]() Filter { return Filter{component: schema.KeyFor[T]()} }

// Without keeps the entities that lack the component T.
func Without[T any]() Filter { return Filter{component: schema.KeyFor[T](), without: true} }

// OnlyPlayers keeps the players.
func OnlyPlayers() Filter { return Filter{} }

// NoPlayers keeps the entities that are not players.
func NoPlayers() Filter { return Filter{without: true} }

// In keeps the entities that lie in a space. Space 0 is the main one.
func In(space ecs.Entity) Filter { return Filter{inOneSpace: true, space: space} }

// All yields each entity that has a T and passes the filters, with a copy of its T, in order of id.
//
// The loop may change anything. An entity that no longer qualifies when its turn comes is skipped,
// and one that first qualifies during the loop is not visited. The same holds for every query.
func All[T any](t *Tick, filters ...Filter) iter.Seq2[ecs.Entity, T] {
	return func(yield func(ecs.Entity, T) bool) {
		entities := t.entities()
		access, filter := entity.Component[T](entities), compileFilters(t, new(filterBuffer), filters, With[T]())
		found := t.world().Space.Select(filter)
		for _, s := range found {
			if !t.world().Space.Passes(s, filter) {
				continue
			}
			if value, _ := access.Get(s); !yield(entities.ID(s), value) {
				break
			}
		}
		entities.ReturnList(found)
	}
}

// Players yields each player in the world who passes the filters, in order of id.
func (t *Tick) Players(filters ...Filter) iter.Seq[ecs.Entity] {
	return func(yield func(ecs.Entity) bool) {
		entities, filter := t.entities(), compileFilters(t, new(filterBuffer), filters, OnlyPlayers())
		found := t.world().Space.Select(filter)
		for _, s := range found {
			if t.world().Space.Passes(s, filter) && !yield(entities.ID(s)) {
				break
			}
		}
		entities.ReturnList(found)
	}
}

// Near yields each entity within a radius of a position that passes the filters, nearest first.
// It costs by how many are about that near; with [OnlyPlayers], by how many players are.
func (t *Tick) Near(center ecs.Position, radius float64, filters ...Filter) iter.Seq[ecs.Entity] {
	return func(yield func(ecs.Entity) bool) {
		w, filter := t.world(), compileFilters(t, new(filterBuffer), filters)
		found := w.Space.Nearby.Near(center, radius, filter, onlyPlayers(filters))
		for _, s := range found {
			if w.Space.Passes(s, filter) && w.Space.Nearby.IsNear(s, center, radius) && !yield(w.Entities.ID(s)) {
				break
			}
		}
		w.Entities.ReturnList(found)
	}
}

// onlyPlayers is slices.Contains, which would move the filters to the heap.
func onlyPlayers(filters []Filter) bool {
	for _, f := range filters {
		if f == OnlyPlayers() {
			return true
		}
	}
	return false
}

// filterBuffer keeps a filter of the usual size on its query's stack.
type filterBuffer struct{ with, without [8]*entity.Column }

func compileFilters(t *Tick, buffer *filterBuffer, filters []Filter, more ...Filter) (all space.Filter) {
	with, without := buffer.with[:0], buffer.without[:0]
	for _, list := range [...][]Filter{more, filters} {
		for _, f := range list {
			if f.inOneSpace {
				if all.InOneSpace && all.Space != f.space {
					f.space = -1 // nothing lies in two
				}
				all.InOneSpace, all.Space = true, f.space
				continue
			}
			column := t.entities().Players
			if f.component != (schema.Key{}) {
				column = t.entities().Column(t.world().Rules.Component(f.component, false))
			}
			if f.without {
				without = append(without, column)
			} else {
				with = append(with, column)
			}
		}
	}
	all.With, all.Without = with, without
	return all
}
