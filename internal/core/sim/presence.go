package sim

import (
	"fmt"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/persist"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/session"
)

// Spawn puts a new entity in the world, with components and perhaps a position.
func (w *World) Spawn(persistent bool, values []any) ecs.Entity {
	if err := w.checkSpawn(persistent, values); err != nil { // before anything changes, so that no half of an entity is left
		panic(fmt.Sprintf("the entity cannot be spawned: %v", err))
	}
	s := w.Entities.Spawn()
	if persistent {
		w.Saves.Keep(s)
	}
	w.Space.Enter(s, false)
	for _, value := range values {
		if at, isPosition := value.(ecs.Position); isPosition {
			w.Space.Place(s, at)
		} else {
			w.Entities.Column(w.Rules.Component(schema.KeyOf(value), false)).Give(s, value)
		}
	}
	return w.Entities.ID(s)
}

// Despawn removes an entity that is not a player, for good.
func (w *World) Despawn(s entity.Slot) {
	if w.Sessions.At(s) != nil {
		panic(fmt.Sprintf("entity %d is a player, which cannot be despawned: use Kick", w.Entities.ID(s)))
	}
	if w.Entities.IsSpace(s) {
		w.emptySpace(s)
	}
	w.Space.Leave(s)
	w.Entities.Destroy(s)
}

// restorePlayer gives a session that is Loading what its save describes. Its player is not yet in the world.
func (w *World) restorePlayer(s *session.Session, save *persist.Save) {
	w.Saves.RestorePlayer(s, save, w.startPosition, func(name string) (time.Duration, bool) {
		if command := w.Rules.Commands[name]; command != nil {
			return command.Cooldown, true
		}
		return 0, false
	})
}

// Resume welcomes a connection that was bound to a loaded session, and puts its player back in the world if it had left.
func (w *World) Resume(s *session.Session) {
	if w.play(s); !s.InWorld() {
		s.Enter(session.Reconnected)
		w.sendHomeIfStranded(s.Slot())
		w.join(s)
	}
	s.Conn().Welcome(false)
}

// play makes a session Playing.
func (w *World) play(s *session.Session) {
	if s.Play() {
		for _, attached := range w.Sessions.AttachedTo(s.Identity().Player) {
			w.Views.StartOver(attached)
		}
	}
}

// join runs the hooks of a player who has entered, and asks for its letters.
func (w *World) join(s *session.Session) {
	player := s.Identity().Player
	for _, hook := range w.Rules.OnJoin {
		w.Transact(Call{Label: &joinLabel, Subject: player}, func(t *Tick) error {
			hook(t, player)
			return nil
		})
	}
	w.Mail.openMailbox(port.Address{Player: player})
}

// Leave runs a player's last hooks, takes it out of the world, and asks for a checkpoint.
func (w *World) Leave(s *session.Session) {
	player := s.Identity().Player
	for _, hook := range w.Rules.OnLeave {
		w.Transact(Call{Label: &leaveLabel, Subject: player}, func(t *Tick) error {
			hook(t, player, s.Reason())
			return nil
		})
	}
	s.Leave()
	w.Absences.noteDeparture(player)
	w.Letters.Close(port.Address{Player: player})
	w.Saves.Suggest()
}
