package game

import (
	"fmt"
	"math"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/net/protocol"
)

// Spawn puts a new entity in the world, with copies of the given components. An [ecs.Position] among them
// places it; only its watchers see one that has none. It is gone when the server stops.
func (t *Tick) Spawn(components ...any) ecs.Entity { return t.world().Spawn(false, components) }

// SpawnPersistent is [Tick.Spawn] for an entity that lasts until it is despawned. Its position and
// its [Saved] components go in the same checkpoints as the players'.
func (t *Tick) SpawnPersistent(components ...any) ecs.Entity {
	return t.world().Spawn(true, components)
}

// Despawn removes an entity for good, and all that is in it if it is a [Space]. It panics for a player.
func (t *Tick) Despawn(e ecs.Entity) { t.world().Despawn(t.entities().MustFind(e)) }

// Exists reports whether an entity is in the world.
func (t *Tick) Exists(e ecs.Entity) bool {
	_, found := t.entities().Find(e)
	return found
}

// IsPlayer reports whether an entity is a player in the world.
func (t *Tick) IsPlayer(e ecs.Entity) bool {
	s, found := t.entities().Find(e)
	return found && t.world().Sessions.At(s) != nil
}

// DueBack reports whether a player has lost its connection and may yet return within the grace period, or is leaving
// because the server stops. For one grace period after a start, it is true of every player who has not been seen since.
// Use it to keep a dungeon or a place in a party.
func (t *Tick) DueBack(player ecs.Entity) bool { return t.world().Absences.DueBack(player) }

// Name returns the name of a player in the world, or "".
func (t *Tick) Name(player ecs.Entity) string {
	if s, found := t.entities().Find(player); found {
		return t.world().Sessions.At(s).Identity().Name
	}
	return ""
}

// PlayerNamed finds a player in the world by any spelling of the name that would log in.
func (t *Tick) PlayerNamed(name string) (player ecs.Entity, found bool) {
	if s := t.world().Sessions.Named(name); s != nil {
		return s.Identity().Player, true
	}
	return 0, false
}

// Kick ends a player's session, its token and its attached connections, and shows them the reason.
// It overrides a hold. The player leaves the world at the end of this tick, and may log in again.
func (t *Tick) Kick(player ecs.Entity, reason string) {
	sessionOf(t, player)
	w := t.world()
	w.Entities.Tx.AfterCommit(func() { w.Sessions.Kick(player, math.MaxInt64, protocol.Bye{Message: reason}) })
}

// Hold keeps a player in the world for d from now, so that pulling the cable is no escape from a
// fight: a logout is refused, and a lost connection leaves the body behind. It replaces any earlier
// hold, so zero lets go. However often it is renewed, it ends a minute after the connection did.
func (t *Tick) Hold(player ecs.Entity, d time.Duration) { t.HoldBecause(player, d, "") }

// HoldBecause is [Tick.Hold] with a reason, such as "You are in a fight". A player whose logout is
// refused is shown the reason, and how long the hold still lasts.
func (t *Tick) HoldBecause(player ecs.Entity, d time.Duration, reason string) {
	sessionOf(t, player).Hold(d, reason)
}

// sessionOf panics unless the entity is a player in the world.
func sessionOf(t *Tick, player ecs.Entity) *session.Session {
	s := t.world().Sessions.At(t.entities().MustFind(player))
	if s == nil {
		panic(fmt.Sprintf("entity %d is not a player", player))
	}
	return s
}
