package game

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/internal/core/sim"
)

// Admit adds a check that can refuse a login. It runs once the player's save is loaded, before [Game.OnCreate], [Game.OnJoin]
// and any view, and can read the player as any other. The player is shown the text of a [Reject]. Any other error,
// or a panic, refuses the login too. A refused login changes no save.
//
// A takeover, a return within the grace period and a prompt arrival by transfer are not checked. In a full world the check runs
// both before and after the wait in the queue, and the first run is rolled back unless it transfers the player.
// Several checks run in the order added, as one transaction.
func (g *Game) Admit(check func(t *Tick, player ecs.Entity) error) {
	g.rules().Admit = append(g.rules().Admit, func(t *sim.Tick, player ecs.Entity) error { return check((*Tick)(t), player) })
}

// JoinReason is why a player enters the world.
type JoinReason string

// The reasons for entering.
const (
	// LoggedIn starts a session from the player's save, as every entry after a restart does.
	LoggedIn = JoinReason(session.LoggedIn)
	// Reconnected is a return within the grace period. The player still has its unsaved components.
	Reconnected = JoinReason(session.Reconnected)
	// Arrived ends a transfer from another world.
	Arrived = JoinReason(session.Arrived)
)

// JoinReason says why a player in the world last entered it, so that [Game.OnJoin] can tell a login from a return.
func (t *Tick) JoinReason(player ecs.Entity) JoinReason {
	return JoinReason(sessionOf(t, player).JoinReason)
}
