// Package store is the contract between a world and its database, and the rules that every database shares.
//
// A process opens a [Store], calls Begin to become a world, and from then on writes saves only through Commit.
// Methods are safe for concurrent use, and wait no longer than their context allows.
//
// Beneath it, sqlstore implements the contract on SQLite and PostgreSQL, and memstore what tests need of it in memory.
// The contract tests here run on all three.
package store

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
)

// Store is an open database, with one field for each kind of record.
type Store struct {
	Saves
	sim.Records // on connections that nothing else needs

	Accounts Accounts
	Guesses  Guesses
	Letters  Letters
	History  History
	Ledger   Ledger
}

// Saves is what a running world reads and writes, and how worlds share their players.
type Saves interface {
	Directory

	// Dedicate gives the store to a game, if it belongs to none or to the game named from, and returns
	// the game that it belongs to now. The empty name is no game.
	Dedicate(ctx context.Context, game, from string) (owner string, err error)

	// Begin makes this process the named world, and returns the world as its last checkpoint left it.
	// The world's last run loses its players and notices. It refuses the name of a world that has
	// both its lease and its connection. A SQLite file holds one world, whatever the name.
	// Call it once, before Commit, Load or Listen.
	Begin(context.Context, World) (port.Stored, error)

	// Commit writes a checkpoint in one transaction and renews the world's lease, or fails with [ErrFenced].
	// A number that has already been applied only renews the lease, so a commit that reported failure
	// can be repeated. The save of a deleted player is ignored. No list may name anything twice.
	// To acknowledge a letter that is not there writes nothing, and fences the world.
	Commit(context.Context, *port.Checkpoint) error

	// Load makes this world a player's owner and reads its save. It may wait [ReleaseWait] for another
	// world to release the player. One that is bound to another world is left alone, and the result is [port.Moved].
	// With an error, which may be [ErrFenced], the result is [port.Failed].
	Load(context.Context, port.Load) (port.Loaded, error)

	// Peek reads a player's save, token and generation without owning it. It fails with account.ErrNotFound.
	Peek(ctx context.Context, player ecs.Entity) (port.Loaded, error)

	// OtherOwner names the live world, other than this one, that owns a player, if any.
	OtherOwner(ctx context.Context, player ecs.Entity) (world string, err error)

	// Fetch reads due letters, a page for each addressee that has any. Its cost follows the number of
	// addressees asked for, and not the letters that are not due or are for others.
	Fetch(context.Context, *port.Fetch) (port.Fetched, error)

	// Sweep returns to their senders some letters that cannot be delivered, as [Letters.Amend] would re-address them.
	// It leaves those whose addressees a live world owns, and names them if that is this world.
	Sweep(context.Context, *port.Sweep) (port.Swept, error)

	// ReserveIDs returns entity ids that no world has had or will have.
	ReserveIDs(context.Context) (port.IDBlock, error)

	// Listen hands this world's notices to handle, oldest first, until ctx ends. A notice is deleted
	// only after handle returns, so it may come twice. Listen outlasts failures of the database.
	Listen(ctx context.Context, handle func([]port.Notice))

	// Publish sends events to the other worlds, in order and at most once. It does not wait.
	Publish([]port.Publication)

	// Heard returns what other worlds have published since it was last called, and for whom they have
	// committed letters. It does not wait.
	Heard() port.Notifications

	// AwaitDelivery waits until every other live world has handled the notice of a change to an account.
	// After three seconds it fails, naming a world that has not. That world still gets the notice.
	AwaitDelivery(context.Context, port.Notice) error

	// Worlds lists the live worlds in order of name.
	Worlds(context.Context) ([]LiveWorld, error)

	// End is a clean stop: the world gives up its lease and all its players, and can commit no more.
	End(context.Context) error

	// Close frees the connections and the data folder. Without End first, it is like a crash.
	Close() error
}

const (
	// IDBlockSize is how many entity ids a world reserves at once.
	IDBlockSize = 1 << 28
	// ReleaseWait is how long a load waits for another world to give a player up.
	ReleaseWait = 1500 * time.Millisecond
	// ElsewhereRetry is when a client may try again after that.
	ElsewhereRetry = time.Second
)

var (
	// ErrFenced means that the store has moved on without this process, which must drop its players and exit.
	ErrFenced = errors.New("this world has lost its lease to another process, and can save nothing more")
	// ErrRunning means that a world cannot begin, as it has both its lease and its connection.
	ErrRunning = errors.New("another process is running under that name")
)

// World is what a process says of itself when it starts.
type World struct {
	Name    string
	Address string        // where players reach it
	Lease   time.Duration // how long after a checkpoint its players stay its own
	Log     *slog.Logger  // may be nil

	Reachable  bool // players who are sent to its address get there
	MaxPlayers int
	Shapes     string // of its saved components

	HearsDeletions bool // it wants a letter for each account that is deleted, even while it is down

	Booked func([]port.Movement) // if set, hears of all that this process has entered in the ledger
}

// LiveWorld is a world that has its lease.
type LiveWorld struct {
	Name    string `json:"name"`
	Address string `json:"address"`
	Players int    `json:"players"` // as of its last checkpoint
}

type progressKey struct{}

// WithProgress returns a context under which a store calls report after each batch of rows that it
// writes or reads, on its caller's goroutine. That tells a slow store from a dead one.
func WithProgress(ctx context.Context, report func()) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// ReportProgress calls the function that [WithProgress] was given, if any.
func ReportProgress(ctx context.Context) {
	if report, ok := ctx.Value(progressKey{}).(func()); ok {
		report()
	}
}

// Pause waits for d, or until wake is ready. It returns false if ctx has ended.
func Pause(ctx context.Context, d time.Duration, wake <-chan struct{}) bool {
	select {
	case <-time.After(d):
	case <-wake:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
