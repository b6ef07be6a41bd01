package store

import (
	"context"
	"errors"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
)

// Directory is how worlds find each other, and the world to which a player is bound.
type Directory interface {
	// KnownWorlds lists the worlds that have run on this store, up or not.
	KnownWorlds(context.Context) (port.Directory, error)

	// Locate follows a player's binding without owning the player, and reports whether it leads away from this world.
	Locate(ctx context.Context, player ecs.Entity) (route port.Route, away bool, err error)

	// Rebind retires a world, and fences it. It fails with [ErrUnknownWorld], [ErrNotRetired] or [ErrNoSuccessor].
	Rebind(context.Context, Rebinding) error
}

// Rebinding sends the players who are bound to one world to another. No save is rewritten until its player logs in,
// so it takes no time, races no checkpoint, and also covers the versions that are restored later.
// If a world starts under the retired name, those who have not logged in since are its own again.
type Rebinding struct {
	From, To string
	SameMap  bool       // they keep their positions
	Entry    port.Entry // for the audit trail
}

// The refusals of a [Rebinding].
var (
	ErrUnknownWorld = errors.New("no world of that name has run on this store")
	ErrNotRetired   = errors.New("that world still has its lease: stop it first")
	ErrNoSuccessor  = errors.New("the players can be rebound only to a world that is up")
)

// Check refuses a rebinding, given the directory and whether the world to retire has its lease.
func (r Rebinding) Check(worlds port.Directory, leased bool) error {
	switch {
	case worlds.Find(r.From).Name == "":
		return ErrUnknownWorld
	case leased:
		return ErrNotRetired
	case !worlds.Find(r.To).Up:
		return ErrNoSuccessor
	}
	return nil
}

// Listing returns a starting world's entry in the directory.
func (w World) Listing() port.KnownWorld {
	listed := port.KnownWorld{Name: w.Name, MaxPlayers: w.MaxPlayers, Shapes: w.Shapes}
	if w.Reachable {
		listed.Address = w.Address
	}
	return listed
}
