package datatools

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/datadir"
	"github.com/tickworld/tickworld/internal/store/sqldb"
	"github.com/tickworld/tickworld/internal/store/sqlstore"
)

// MarkRestored makes a store safe that was put back from a snapshot, or by any means that leaves no trace.
// It skips the ids that may have been given since, and voids every token. The format stays as it is.
// The store is the PostgreSQL database at url, or if that is empty the stopped world in dir.
func MarkRestored(ctx context.Context, dir, url string) error {
	return modify(ctx, dir, url, func(t *sqldb.Tx, format int) {
		sqlstore.SkipIDs(t)
		sqlstore.VoidTokens(t, format, store.ActorOf(ctx), "")
	})
}

// SetAside keeps a letter from being delivered until an operator re-addresses it, and returns it.
// It finds the store as [MarkRestored] does, and fails with [store.ErrNoLetter].
func SetAside(ctx context.Context, dir, url string, id port.LetterID) (letter port.Letter, err error) {
	err = modify(ctx, dir, url, func(t *sqldb.Tx, format int) {
		if format < sqlstore.Format {
			t.Fail(errors.New("the store has an older format: serve it once with this release, which updates that"))
		}
		if sqlstore.EachLetter(t, func(l *port.Letter) { letter = *l }, `letters WHERE id = $1`, int64(id)); letter.ID == 0 {
			t.Fail(store.ErrNoLetter)
		}
		if t.Exec(`UPDATE letters SET set_aside = $2 WHERE id = $1 AND set_aside = ''`, int64(id), port.ByOperator) > 0 {
			sqlstore.WriteAudit(t, "", port.Entry{Actor: store.ActorOf(ctx), Action: "set-aside-letter", Player: letter.To.Player, Detail: fmt.Sprint("letter ", id)})
		}
	})
	return letter, err
}

// modify runs a transaction on a store, without migrating it.
func modify(ctx context.Context, dir, url string, work func(t *sqldb.Tx, format int)) error {
	described := func(t *sqldb.Tx) {
		if t.Postgres {
			t.Exec(`SELECT ` + sqldb.AskForDurability)
		} else {
			datadir.Stamp(t)
		}
		format, _ := sqlstore.Describe(t)
		work(t, format)
	}
	if url != "" {
		config, _, err := sqldb.ParsePrimary(url)
		if err != nil {
			return err
		}
		pool := sqldb.OpenPostgres(config, 1)
		defer pool.Close()
		if err := holdsWorld(ctx, config, pool); err != nil {
			return fmt.Errorf("cannot open the database: %s", sqldb.OneLine(err))
		}
		return pool.Transact(ctx, described)
	}
	folder, err := lockStopped(ctx, dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	pool := sqldb.OpenSQLite(filepath.Join(dir, datadir.WorldFile), 1, "_pragma=synchronous(FULL)")
	defer pool.Close()
	if err := datadir.HoldsWorld(ctx, pool); err != nil {
		return fmt.Errorf("cannot open %s: %w", dir, err)
	}
	return pool.Transact(ctx, described)
}

// lockStopped locks the folder of a world that is whole and is not running.
func lockStopped(ctx context.Context, dir string) (*flock.Flock, error) {
	if err := datadir.CheckUnlessRunning(dir); err != nil {
		return nil, err
	}
	folder, err := datadir.Lock(ctx, dir)
	if err != nil {
		return nil, err
	}
	if err := datadir.GiveToFolderOwner(folder.Path()); err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	return folder, nil
}
