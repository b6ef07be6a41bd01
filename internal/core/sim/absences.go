package sim

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/session"
)

// Absences tells the players who have lost their link from those who have left.
type Absences struct {
	world          *World
	leftSinceStart map[ecs.Entity]bool // within the first grace period
}

// DueBack reports whether a player is away, or about to be, through no wish of its own, and within the grace period.
// Sessions are not stored, so for one grace period after a start that is every player who has not been here since.
func (a *Absences) DueBack(player ecs.Entity) bool {
	s := a.world.Sessions.Of(player)
	switch {
	case s == nil || s.Repairing():
		return a.justStarted() && 0 < player && player < port.FirstNonPlayerID && !a.leftSinceStart[player]
	case s.State() == ecs.Disconnecting:
		return s.Reason() == session.ShutDown
	}
	return s.State() != ecs.Playing
}

func (a *Absences) justStarted() bool {
	w := a.world
	return w.Tick-w.Run.From < w.Settings.Ticks(w.Settings.Grace)
}

func (a *Absences) noteDeparture(player ecs.Entity) {
	if a.justStarted() {
		a.leftSinceStart[player] = true
	}
}
