package game

import "github.com/tickworld/tickworld/ecs"

// World is one of the worlds that share a store.
type World struct {
	Name       string
	Players    int
	MaxPlayers int // 0 is no limit
}

// Worlds lists the worlds to which [Tick.Transfer] can send any player, in order of name: this one, and the others that are up, not closed
// for maintenance, at an address that clients can follow, and able to load this build's saves. What it says of the others is a second or two old.
func (t *Tick) Worlds() (worlds []World) {
	for _, w := range t.world().Transfers.Worlds() {
		worlds = append(worlds, World{w.Name, w.Players, w.MaxPlayers})
	}
	return worlds
}

// Transfer moves a player to a position in the main space of a world, and binds it there: until its next transfer,
// every other world sends its logins to that one. It is part of the transaction, so a fare is paid only if the player goes.
//
// The player leaves at the end of this tick with [MovedAway], even if it is held, and its client follows once that is saved.
// It arrives at the position whatever OnLeave does. If it comes within ten minutes it skips Admit there, and
// also the cap on players, unless it was sent by Admit and so had no seat to give up.
// A transfer to this world places the player and binds it, with no leaving.
//
// It fails if the world is not up, is closed to the player or could not load the save, or if the player has been transferred in this tick.
// Those errors are as from [Reject], so a command can return them to its sender.
func (t *Tick) Transfer(player ecs.Entity, world string, at ecs.Position) error {
	return t.world().Transfers.Transfer(sessionOf(t, player), world, at)
}

// Bound reports whether a player has ever been transferred. One who has not may log in to any world.
func (t *Tick) Bound(player ecs.Entity) bool {
	return t.world().Saves.Bound(sessionOf(t, player).Slot())
}
