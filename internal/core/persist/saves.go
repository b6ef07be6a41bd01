// Package persist owns what is stored: the form of a save, which entities last, what has changed
// since the last checkpoint, and how far checkpoints have got.
package persist

import (
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/internal/core/space"
)

const (
	// added is the dirty flag of an entity that has just become persistent, or of a player who has just been loaded.
	added = session.NextFlag
	// unsaved is any flag that says that something in an entity's save differs.
	unsaved = entity.SavedChanged | space.Moved | space.HomeChanged | session.Changed | added
)

// Saves keeps the store in step with one world.
type Saves struct {
	Ledger Ledger

	port     *port.Port
	types    *schema.Registry
	entities *entity.Table
	space    *space.Map
	sessions *session.Table
	ranks    *ranks // nil if the game ranks nothing

	states   *entity.BySlot[saveState]
	bindings *entity.BySlot[*binding]
	unsaved  []entity.Slot
	deleted  []ecs.Entity
	repairs  map[ecs.Entity]*repair

	taken, durable uint64 // the numbers of the last checkpoint taken, and committed
	takenTick      uint64
	skipped        uint64 // ticks since then that did not run
	takenRound     entity.Round
	need           Need
	final          uint64 // the checkpoint that ends a shutdown, once taken
	answers        []durableAnswer
	entries        []port.Entry // for the next checkpoint
}

// saveState is what the next checkpoint must know of an entity, beyond its values.
type saveState struct {
	persistent bool
	unsaved    bool
	wasNew     bool     // a player had never been in a world when it was loaded
	versionDue uint32   // the low bits of the tick from which a player's history wants another; 0 before the first
	partNames  []string // the components that the store holds as parts
	unknown    *unknown // nil for most
}

// durableAnswer is an answer that waits for a checkpoint.
type durableAnswer struct {
	port.Answer
	checkpoint uint64
}

// NewSaves returns the saves of a world that is still empty. Call [Saves.Restore] next.
func NewSaves(p *port.Port, types *schema.Registry, entities *entity.Table, m *space.Map, sessions *session.Table) *Saves {
	return &Saves{
		Ledger: Ledger{port: p}, port: p, types: types, entities: entities, space: m, sessions: sessions,
		states: entity.NewBySlot[saveState](entities), bindings: entity.NewBySlot[*binding](entities), repairs: map[ecs.Entity]*repair{},
	}
}

// Keep makes an entity persistent.
func (s *Saves) Keep(slot entity.Slot) {
	s.states.At(slot).persistent = true
	s.entities.SetDirty(slot, added)
}

// Discard keeps a player who has not yet been in any checkpoint out of them all.
func (s *Saves) Discard(slot entity.Slot) { s.states.At(slot).persistent = false }

// Keeps reports whether an entity is persistent, as the World is.
func (s *Saves) Keeps(slot entity.Slot) bool { return s.states.At(slot).persistent }

// NoteChanges remembers, until the next checkpoint, the persistent entities that are dirty.
func (s *Saves) NoteChanges() {
	deletions := len(s.deleted)
	for _, slot := range s.entities.Dirty() {
		r := s.states.At(slot)
		switch {
		case !r.persistent || !s.entities.IsDirty(slot, unsaved):
		case s.entities.Destroyed(slot):
			s.deleted, r.persistent = append(s.deleted, s.entities.ID(slot)), false
		case !r.unsaved:
			s.unsaved, r.unsaved = append(s.unsaved, slot), true
		}
	}
	if len(s.deleted) > deletions {
		s.unsaved = slices.DeleteFunc(s.unsaved, s.entities.Destroyed)
	}
}

// Need says how much the next checkpoint is needed before it is due.
type Need uint8

// The needs, from the least.
const (
	Routine   Need = iota
	Unawaited      // it is worth having soon, but nobody waits for it
	Awaited
)

// Want asks for an early checkpoint, which somebody is waiting for.
func (s *Saves) Want() { s.need = Awaited }

// Suggest asks for an early checkpoint that nobody is waiting for, so it may come later than one from [Saves.Want].
func (s *Saves) Suggest() { s.need = max(s.need, Unawaited) }

// Need returns the greatest need that has arisen since the last checkpoint.
func (s *Saves) Need() Need {
	if slices.ContainsFunc(s.sessions.Ending(), (*session.Session).NeedsLastSave) {
		return Awaited
	}
	return s.need
}

// Skip notes ticks that were due and did not run.
func (s *Saves) Skip(ticks uint64) { s.skipped += ticks }

// Age is the time since the last checkpoint by the wall clock, in ticks.
func (s *Saves) Age() uint64 { return s.TicksSinceTaken() + s.skipped }

// TicksSinceTaken counts the ticks that have run since the last checkpoint.
func (s *Saves) TicksSinceTaken() uint64 { return s.port.Tick - s.takenTick }

// LastTaken returns the number of the last checkpoint.
func (s *Saves) LastTaken() uint64 { return s.taken }

// Durable returns the number of the last checkpoint that is known to be committed.
func (s *Saves) Durable() uint64 { return s.durable }

// MayTake reports whether the last checkpoint is durable, and was not the final one.
func (s *Saves) MayTake() bool { return s.durable == s.taken && s.final == 0 }

// Finished reports whether the final checkpoint is durable.
func (s *Saves) Finished() bool { return s.final != 0 && s.final <= s.durable }

// AnswerWhenDurable asks for a checkpoint, and answers an operator once that is committed.
func (s *Saves) AnswerWhenDurable(answer port.Answer) {
	s.need, s.answers = Awaited, append(s.answers, durableAnswer{answer, s.taken + 1})
}

// Committed takes the news that a checkpoint is durable.
func (s *Saves) Committed(number uint64) {
	s.durable = max(s.durable, number)
	for len(s.answers) > 0 && s.answers[0].checkpoint <= s.durable {
		s.port.Answer(s.answers[0].Answer)
		s.answers = s.answers[1:]
	}
}

// Census counts what waits, so that a test can see that nothing is left over.
func (s *Saves) Census(counts map[string]int) {
	counts["answers"], counts["repairs"] = len(s.answers), len(s.repairs)
}
