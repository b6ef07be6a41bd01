package sim

import (
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

// Revise takes a copy of an account's profile.
func (w *World) Revise(player ecs.Entity, profile port.Profile) {
	if w.Sessions.Revise(player, profile) {
		w.Views.Rename(w.Sessions.Of(player).Slot())
	}
}

// Ban makes or lifts a ban for the game, if the running transaction commits.
func (w *World) Ban(ban port.Ban) {
	if ban.Player <= 0 || ban.Player >= port.FirstNonPlayerID {
		return // as for a deleted player, since a game cannot check an id that a client gave it
	}
	ban.Reason = fmt.Sprintf("%.200s", ban.Reason)
	ban.By = w.Sessions.Of(w.caller).Identity().Name
	w.Entities.Tx.AfterCommit(func() {
		w.Sessions.Ban(ban)
		w.Saves.Want()
	})
}

func isDeletion(letter *port.Letter) bool {
	return letter.Type == port.DeletionLetter && letter.To.World != ""
}

// deliverDeletion runs the game's hooks for a deleted account. They wait until the
// player's session here is gone, so that they come after all else that it did.
func (m *Mail) deliverDeletion(letter *port.Letter) {
	w := m.world
	var player ecs.Entity
	if err := json.Unmarshal(letter.Body, &player); err != nil {
		m.refuseUnreadable(letter, err)
		return
	}
	if w.Sessions.Of(player) != nil {
		w.Sessions.Kick(player, math.MaxInt64, protocol.Bye{Message: account.KickReason(protocol.TypeDeleteAccount)})
		w.Letters.Refuse(letter, time.Second/4)
		return
	}
	m.acknowledgeOrRetry(letter, w.Transact(Call{&deleteLabel, player, true}, func(t *Tick) error {
		for _, run := range w.Rules.OnDelete {
			run(t, player)
		}
		return nil
	}))
}
