package persist

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
)

// Audit enters an operator's change in the trail, with the checkpoint that holds the change.
func (s *Saves) Audit(entry port.Entry) {
	if entry.Action != "" {
		s.entries = append(s.entries, entry)
	}
}

// keepVersion has a checkpoint add a player's stored save to its history, if the world keeps any.
func (s *Saves) keepVersion(c *port.Checkpoint, player ecs.Entity, cause port.Cause) {
	if s.port.Settings.HistoryEvery > 0 {
		c.Keeps = append(c.Keeps, port.Keep{Player: player, Cause: cause, At: s.port.Now})
	}
}

// keepBeforeWriting keeps the save that a checkpoint overwrites, at the first write of a session and the first
// after each interval. So a save that a crash or an older release left is kept too, and an idle player costs nothing.
func (s *Saves) keepBeforeWriting(c *port.Checkpoint, player ecs.Entity, r *saveState) {
	switch now := uint32(s.port.Tick); {
	case r.versionDue == 0:
		s.keepVersion(c, player, port.AtLogin)
	case int32(now-r.versionDue) >= 0:
		s.keepVersion(c, player, port.AtInterval)
	default:
		return
	}
	// Each player's interval is a little short, or those who came back together after a restart would fall due together.
	const scatter = 2654435761
	length := s.port.Settings.Ticks(s.port.Settings.HistoryEvery)
	r.versionDue = max(1, uint32(s.port.Tick+length-uint64(player)*scatter%(1+length/4)))
}
