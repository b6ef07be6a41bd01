package sim

import "github.com/tickworld/tickworld/internal/core/port"

// TakeCheckpoint gathers all that has changed since the last checkpoint. Nothing changes it afterwards.
func (w *World) TakeCheckpoint() {
	c := &port.Checkpoint{Number: w.Saves.LastTaken() + 1, Tick: w.Tick, Online: w.Sessions.Online()}
	c.Letters, c.Acks = w.Letters.Take()
	c.Bans = w.Sessions.TakeBans(c.Number)
	c.Absent = w.Absences.Absent()
	c.Shapes, w.shapes = w.shapes, nil
	w.Saves.Take(c, w.stopping)
	w.out.Checkpoint = c
}
