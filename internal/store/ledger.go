package store

import (
	"context"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
)

// Ledger reads what has happened to goods in all worlds. The transaction that changes a save or a letter writes
// its movements too, so what saves and letters hold is always what has entered the game less what has left it.
type Ledger interface {
	// OfPlayer lists some movements to or from a player or the letters to it, newest first. Unless before is 0, their ids are below it.
	OfPlayer(ctx context.Context, player ecs.Entity, before int64, most int) ([]Movement, error)
	// OfItem does the same for the unique item with a serial.
	OfItem(ctx context.Context, serial, before int64, most int) ([]Movement, error)
	// Holders says who has some unique items now, in order of serial. That outlasts their movements.
	Holders(ctx context.Context, serials []int64) ([]Holding, error)
	// AwaitHolders is Holders for one who would bring those items into the game. A deletion books a player's goods out at once,
	// but its world may yet store that the player gave them away. So this waits for the checkpoint that releases such a player.
	AwaitHolders(ctx context.Context, serials []int64) ([]Holding, error)
	// Kinds lists in order up to [MaxTotals] of the kinds that have entered or left from one day to another.
	Kinds(ctx context.Context, since, until Day) ([]string, error)
	// Totals returns those of one kind, or with "" of all, from one day to another, in order of day, kind and reason.
	Totals(ctx context.Context, kind string, since, until Day) ([]Total, error)
	// Prune deletes the oldest movements, until the rest are within bounds.
	Prune(context.Context, Bounds) error
	// Balance returns the goods that a player has by the ledger, whatever has become of its save.
	Balance(ctx context.Context, player ecs.Entity) ([]port.Amount, error)
	// Reserve waits until no other request, in any world, is bringing one of these unique items into the game, and then
	// keeps the others out. That lasts until release is called, or until this world can commit no more.
	Reserve(ctx context.Context, serials []int64) (release func(), err error)
}

// Movement is an entry of the ledger.
type Movement struct {
	port.Movement
	ID               int64
	World            string // through which it was booked
	FromName, ToName string // of those sides that are players, or letters to them, and have accounts
}

// Holding is who has a unique item. Its count is 1, unless the game held copies before it declared its goods.
type Holding struct {
	port.Amount
	Holder port.Holder
	Name   string // as in a [Movement]
	World  string // through which it got there
}
