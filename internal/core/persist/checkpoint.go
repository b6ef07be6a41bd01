package persist

import (
	"slices"

	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
)

// Take fills the next checkpoint with the saves that changed since the last one, and with their scores, and gives
// up the players whose sessions have ended. The tick's changes must have been encoded and noted.
func (s *Saves) Take(c *port.Checkpoint, final bool) {
	c.Players = make([]port.PlayerSave, 0, min(len(s.unsaved), len(s.sessions.All())))
	c.Entities = slices.Grow(c.Entities, len(s.unsaved)+len(s.deleted))
	w := writer{Saves: s}
	for i, slot := range s.unsaved {
		w.reserve(len(s.unsaved) - i)
		s.states.At(slot).unsaved = false
		switch id, player := s.entities.ID(slot), s.sessions.At(slot); {
		case slot == entity.World:
			c.Resources = s.resourceSaves()
		case player == nil:
			head, parts := w.write(slot, nil)
			c.Entities = append(c.Entities, port.EntitySave{ID: id, Save: head, Parts: parts})
		default:
			s.keepBeforeWriting(c, id, s.states.At(slot))
			head, parts := w.write(slot, player)
			c.Players = append(c.Players, port.PlayerSave{Player: id, Save: head, Parts: parts, Token: player.Token()})
		}
	}
	for _, id := range s.deleted {
		c.Entities = append(c.Entities, port.EntitySave{ID: id})
	}
	s.release(c, final)
	if s.ranks != nil {
		s.ranks.score(c)
	}
	c.Movements = s.Ledger.take()
	c.Audit, s.entries = s.entries, nil

	s.unsaved, s.deleted = s.unsaved[:0], s.deleted[:0]
	s.taken, s.takenTick, s.takenRound, s.need = c.Number, c.Tick, s.entities.Round(), Routine
	s.skipped = 0
	if final {
		s.final = c.Number
	}
}

// release makes a checkpoint the last of each session that is ready to end.
// A shutdown is in a hurry, and leaves it to the next login to keep that version.
func (s *Saves) release(c *port.Checkpoint, final bool) {
	for _, ending := range s.sessions.Ending() {
		if !ending.NeedsLastSave() {
			continue
		}
		player := ending.Identity().Player
		if r := s.repairs[player]; r != nil && r.result == port.Found {
			c.Players = append(c.Players, port.PlayerSave{Player: player, Save: r.Save, Whole: true, Token: r.token, Restore: r.Restore})
			s.keepVersion(c, player, port.Replaced)
			s.Audit(r.entry)
		} else if s.Keeps(ending.Slot()) && !final {
			s.keepVersion(c, player, port.AtLogout)
		}
		ending.NoteLastSave(c.Number)
		s.states.At(ending.Slot()).persistent = false
		c.Released = append(c.Released, player)
	}
}
