package sqlstore

import (
	"context"
	"errors"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

const releasePoll = 500 * time.Millisecond

var (
	errOwned = errors.New("another world owns the player")
	errMoved = errors.New("the player is bound to another world")
)

func (s saves) Load(ctx context.Context, load port.Load) (loaded port.Loaded, err error) {
	if s.shared() {
		loaded, err = s.acquireAndRead(ctx, load)
	} else {
		t := s.reads.Auto(ctx)
		s.loaded.Store(load.Player, nil)
		loaded = s.readUnlessMoved(t, load)
		if err = t.Err; err != nil {
			s.loaded.Delete(load.Player)
		}
	}
	switch {
	case errors.Is(err, errMoved):
		loaded, err = port.Loaded{Result: port.Moved, Route: loaded.Route}, nil
	case errors.Is(err, account.ErrNotFound):
		loaded, err = port.Loaded{Result: port.Missing}, nil
	case errors.Is(err, errOwned):
		loaded, err = port.Loaded{Result: port.Elsewhere, RetryAfter: store.ElsewhereRetry.Milliseconds()}, nil
	case err != nil:
		loaded = port.Loaded{Result: port.Failed}
	}
	loaded.ID = load.ID
	return loaded, err
}

// readUnlessMoved reads a save. If that is bound to another world it fails t, which also takes back any claim.
func (s saves) readUnlessMoved(t *sqldb.Tx, load port.Load) (loaded port.Loaded) {
	var away bool
	if loaded = readSave(t, load.Player); !load.Repair {
		loaded.Route, away = s.route(t, loaded.Save)
	}
	if away {
		t.Fail(errMoved)
	}
	return loaded
}

// acquireAndRead tries to own a player until it does or gives up. It keeps no connection while it waits.
func (s saves) acquireAndRead(ctx context.Context, load port.Load) (loaded port.Loaded, err error) {
	released, unsubscribe := s.notifier.subscribe(releasedKey, int64(load.Player))
	defer unsubscribe()
	var request int64 // the notice that asks for the player
	defer func() { s.withdraw(ctx, request) }()

	for deadline := time.Now().Add(store.ReleaseWait); ; {
		var won bool
		var fenced []string
		err := s.write(ctx, func(t *sqldb.Tx) {
			won, fenced = s.run.Load().acquire(t, load.Player)
			// Also if another world has the player: a login that is only passing through must not end its session there.
			switch loaded = s.readUnlessMoved(t, load); {
			case won:
			case load.Ask && request == 0:
				request = askForRelease(t, load)
				deadline = time.Now().Add(store.ReleaseWait)
			default:
				t.Fail(errOwned) // nothing to commit
			}
		})
		if err == nil && len(fenced) > 0 {
			s.run.Load().Log.Warn("fencing a world whose lease has lapsed", "holder", fenced[0], "player", load.Player)
		}
		if won || err != nil && !errors.Is(err, errOwned) {
			return loaded, err
		}
		left := time.Until(deadline)
		if !load.Ask || left <= 0 {
			return loaded, errOwned
		}
		if !store.Pause(ctx, min(left, releasePoll), released) {
			return loaded, ctx.Err()
		}
	}
}

// acquire takes a player who is free, already ours, or owned by a world whose lease has lapsed.
// Either way, its row in claims stays locked until t ends.
//
// It reads our own epoch without locking it, so loads and checkpoints never wait for each other.
// If we are fenced meanwhile, the row bears the old epoch and is void.
func (r *run) acquire(t *sqldb.Tx, player ecs.Entity) (won bool, fenced []string) {
	if !t.Has(`SELECT 1 FROM worlds WHERE id = $1 AND epoch = $2`, r.id, r.epoch) {
		t.Fail(store.ErrFenced)
	}
	fenced = r.fenceOwners(t, []ecs.Entity{player})
	return t.Has(`
		INSERT INTO claims VALUES ($1, $2, $3)
		ON CONFLICT (player) DO UPDATE SET world = $2, epoch = $3
		WHERE (claims.world, claims.epoch) = ($2, $3) OR claims.epoch < (SELECT epoch FROM worlds WHERE id = claims.world)
		RETURNING true`, player, r.id, r.epoch), fenced
}

// release gives up a world's players, and drops the requests for them.
func release(t *sqldb.Tx, world int64, players []ecs.Entity) {
	if len(players) == 0 {
		return
	}
	t.Exec(`DELETE FROM claims WHERE `+t.InLockOrder("claims", "player", `world = $1 AND player = ANY($2::bigint[])`), world, players)
	wake(t, releasedKey, players...)
	// A statement of its own, to see a request that was posted while the one above waited for a lock.
	t.Exec(`DELETE FROM notices WHERE world = $1 AND release AND player = ANY($2::bigint[])`, world, players)
}

func (s saves) OtherOwner(ctx context.Context, player ecs.Entity) (world string, err error) {
	t := s.reads.Auto(ctx)
	if s.shared() {
		world = sqldb.Value[string](t, `SELECT name FROM `+liveClaims+` WHERE player = $1 AND id <> $2 AND lease_until > `+t.Clock(), player, s.run.Load().id)
	}
	return world, t.Err
}
