// Package sqlstore implements [store.Store] in SQLite, for one world, and in PostgreSQL, for several.
// Both run the same SQL, except where only PostgreSQL has other worlds to lock out and to notify.
//
// So that worlds cannot deadlock, a transaction waits for at most one world's row, and takes its locks in this order: the names of
// worlds, worlds, directory, counters, accounts, saves, parts, ranks, history, claims, notices, keys, letters, the ledger.
// Claims, keys and letters are each locked in sorted order. A checkpoint also adds to history last, for players that only it writes.
package sqlstore

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5"

	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/datadir"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// Format is that of the stores that this release writes: the number of its last migration.
const Format = 3

// db is what all the kinds of record share.
type db struct {
	own     sqldb.Pool    // the world's own work, which no crowd of logins may hold up
	reads   sqldb.Pool    // look-ups
	records sqldb.Pool    // what games read of players, which may come as a flood
	writes  sqldb.Pool    // loads, and changes to accounts
	writers chan struct{} // a semaphore for writes, which shares its connections with one of the other pools

	folder   *flock.Flock    // SQLite only
	logFile  string          // SQLite only
	loaded   sync.Map        // SQLite only: the players that the world owns, as keys
	postgres *pgx.ConnConfig // PostgreSQL only
	schema   string          // likewise: where the tables are

	restored bool // opening it showed that it had been restored

	run      atomic.Pointer[run] // set by Begin
	notifier notifier
	heard    store.Queue
	sender   *sender // PostgreSQL only
	closed   atomic.Bool
}

func (d *db) store() *store.Store {
	return &store.Store{Saves: saves{d}, Records: records{d}, Accounts: accounts{d}, Guesses: guesses{d}, Letters: letters{d}, History: history{d}, Ledger: ledger{d}}
}

// shared reports whether other worlds may be using the database.
func (d *db) shared() bool { return d.postgres != nil }

func (d *db) Close() error {
	d.closed.Store(true)
	d.run.Load().listener.close()
	if d.shared() {
		d.sender.close()
	}
	err := errors.Join(d.records.Close(), d.reads.Close(), d.own.Close())
	if d.folder != nil {
		err = errors.Join(err, d.folder.Close())
	}
	return err
}

// transact commits what work does, unless it fails.
func (d *db) transact(ctx context.Context, pool sqldb.Pool, work func(*sqldb.Tx)) error {
	var keys []string
	err := pool.Transact(ctx, func(t *sqldb.Tx) {
		if d.shared() {
			// Were this process to freeze, its locks must go before they cost another world its lease.
			idle := listenTimeout // Begin dials within its transaction
			if r := d.run.Load(); r.id != 0 {
				idle = max(r.Lease/4, 500*time.Millisecond)
			}
			t.Exec(`SELECT set_config('idle_in_transaction_session_timeout', $1, true), `+sqldb.AskForDurability, fmt.Sprint(idle.Milliseconds()))
		} else {
			datadir.Stamp(t)
		}
		work(t)
		keys = t.Notify
	})
	if err == nil && d.shared() && len(keys) > 0 {
		d.sender.wake(keys)
	}
	return err
}

// write runs a transaction on behalf of a player or an operator, once a connection is free for that.
func (d *db) write(ctx context.Context, work func(*sqldb.Tx)) error {
	select {
	case d.writers <- struct{}{}:
		defer func() { <-d.writers }()
		return d.transact(ctx, d.writes, work)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// writeFrom is write for work that acts on what reading has found. It does nothing if reading has failed, and fails it in turn.
func (d *db) writeFrom(reading *sqldb.Tx, work func(*sqldb.Tx)) {
	if reading.Err == nil {
		reading.Err = d.write(reading.Ctx, work)
	}
}

// oneIf is a flag as it is stored, since SQLite has no booleans.
func oneIf(set bool) int64 {
	if set {
		return 1
	}
	return 0
}
