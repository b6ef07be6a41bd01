package sim

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/session"
)

// TakeCheckpoint gathers all that has changed since the last checkpoint. Nothing changes it afterwards.
func (w *World) TakeCheckpoint() {
	c := &port.Checkpoint{Number: w.Saves.LastTaken() + 1, Tick: w.Tick, Online: w.Sessions.Online()}
	c.Letters, c.Acks = w.Letters.Take()
	c.Bans = w.Sessions.TakeBans(c.Number)
	c.Absent = absentPlayers(w.Sessions)
	c.Shapes, w.shapes = w.shapes, nil
	w.Saves.Take(c, w.stopping)
	w.out.Checkpoint = c
}

// absentPlayers lists the players whom the world still owns, as they may come back, and who are not in it.
// One that is loading is about to be in it, so other worlds need not wait a checkpoint to say so.
func absentPlayers(sessions *session.Table) (players []ecs.Entity) {
	for _, s := range sessions.All() {
		if player := s.Identity().Player; player != 0 && !s.InWorld() && (s.State() != ecs.Loading || s.Repairing()) {
			players = append(players, player)
		}
	}
	return players
}
