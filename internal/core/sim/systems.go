package sim

import (
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/schema"
)

// Phase is a place in the tick for a game's systems.
type Phase uint8

// The phases, in the order they run.
const (
	Input Phase = iota + 1
	Simulate
	Late
)

// System is a game's system.
type System struct {
	Label string
	Phase Phase
	Every time.Duration

	// Each, unless it is zero, is the component for each of whose entities the system runs. Otherwise it runs once, for the World.
	Each        schema.Key
	NearPlayers *float64 // the radius within which such an entity must have a player, if any
	Run         func(*Tick, entity.Slot) error
}

// RunSystem runs a system as one transaction, or as one for each of its entities.
func (w *World) RunSystem(system *System) {
	if system.Each == (schema.Key{}) {
		w.Transact(Call{Label: &system.Label}, func(t *Tick) error { return system.Run(t, entity.World) })
		return
	}
	column := w.Entities.Column(w.Rules.Component(system.Each, false))
	var found []entity.Slot
	if system.NearPlayers != nil {
		found = w.nearPlayers(system, column)
	} else {
		found = w.Entities.Select(entity.Filter{With: []*entity.Column{column}})
	}
	for _, s := range found {
		if w.Entities.Present(s) && column.Has(s) {
			w.Transact(Call{Label: &system.Label, Subject: w.Entities.ID(s)}, func(t *Tick) error { return system.Run(t, s) })
		}
	}
	w.Entities.ReturnList(found)
}

// nearPlayers lists, in order of id, the entities that have a player near, and those that had one at the system's
// last run. That one run more lets them stop walking.
func (w *World) nearPlayers(system *System, column *entity.Column) []entity.Slot {
	before, near := w.wereNear[system], w.Space.Nearby.NearPlayers(*system.NearPlayers, column)
	w.wereNear[system] = make([]ecs.Entity, len(near)) // ids, since a slot may be another entity's by the next run
	for i, s := range near {
		w.wereNear[system][i] = w.Entities.ID(s)
	}
	for _, id := range before {
		if s, found := w.Entities.Find(id); found && !w.Space.Nearby.FoundNearPlayers(s) {
			near = append(near, s)
		}
	}
	return w.Entities.SortByID(near)
}
