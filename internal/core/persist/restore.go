package persist

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/session"
)

// Restore fills an empty world with its resources and persistent entities.
// It empties each of stored.Entities once read, so that a large world is not held twice.
func (s *Saves) Restore(stored port.Stored) error {
	s.taken, s.durable, s.takenTick = stored.Checkpoint, stored.Checkpoint, stored.Tick
	resources := &Save{}
	if err := resources.readComponents(s.types, stored.Resources, ofWorld); err != nil {
		return fmt.Errorf("the saved world cannot be loaded: %w", err)
	}
	s.restore(entity.World, resources)
	s.Ledger.Book(0, resources)

	s.entities.Expect(len(stored.Entities))
	var save Save
	for i, e := range stored.Entities {
		stored.Entities[i] = port.EntitySave{}
		save.reset()
		err := save.readHead(e.Save)
		if err == nil {
			err = save.readComponents(s.types, e.Parts, ofEntity)
		}
		if err != nil {
			return fmt.Errorf("the saved world cannot be loaded: entity %d: %w", e.ID, err)
		}
		slot := s.entities.Create()
		s.entities.Identify(slot, e.ID)
		s.restore(slot, &save)
		s.Ledger.Book(e.ID, &save)
		s.space.Enter(slot, false)
	}
	return nil
}

// RestorePlayer gives a session what its save describes. One with no saved position is put where start says.
// No cooldown goes on for longer than the game now asks, and that of a command which the game lacks is kept in the save untouched.
func (s *Saves) RestorePlayer(player *session.Session, save *Save, start func() ecs.Position, cooldown func(command string) (time.Duration, bool)) {
	if save.document.Position == nil {
		s.space.Load(player.Slot(), start())
	}
	if s.states.At(player.Slot()).wasNew = save.New(); save.document.World != "" {
		*s.bindings.At(player.Slot()) = newBinding(save.document.World, nil)
	}
	for _, command := range slices.Sorted(maps.Keys(save.document.Cooldowns)) {
		end := save.document.Cooldowns[command]
		if longest, known := cooldown(command); known {
			player.StartCooldown(command, time.Duration(min(max(end-s.port.Now, 0), longest.Milliseconds()))*time.Millisecond)
		} else if end > s.port.Now {
			save.unknown.cooldowns.Add(member(command, strconv.AppendInt(nil, end, 10)))
		}
	}
	if home := save.document.Home; home != nil {
		s.space.LoadHome(player.Slot(), *home)
	}
	s.restore(player.Slot(), save)
	s.entities.SetDirty(player.Slot(), added)
}

func (s *Saves) restore(slot entity.Slot, save *Save) {
	r := s.states.At(slot)
	r.persistent, r.partNames = true, save.partNames
	if u := save.unknown; len(u.components)+len(u.fields)+len(u.cooldowns)+len(u.members) > 0 {
		r.unknown = new(u)
	}
	if at := save.document.Position; at != nil {
		s.space.Load(slot, *at)
	}
	s.entities.Load(slot, save.loaded)
}
