package datatools

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/tickworld/tickworld/internal/store/datadir"
	"github.com/tickworld/tickworld/internal/store/sqldb"
	"github.com/tickworld/tickworld/internal/store/sqlstore"
)

// Reader is one moment of a store of any format, which it neither changes nor migrates. It is for one goroutine,
// and holds one save or letter at a time. It reads for as long as the context that opened it allows.
type Reader struct {
	Format int
	Game   string // whose saves these are, or empty

	tx      *sqldb.Tx
	closers []func() error
}

// immutable reads a file that nobody writes. SQLite otherwise leaves files behind even where it only reads.
const immutable = "mode=ro&immutable=1"

// Read opens the PostgreSQL database at url, which may be a replica. If url is empty, it opens
// the data folder or the backup at path. The world may be running.
func Read(ctx context.Context, path, url string) (*Reader, error) {
	if url != "" {
		return readPostgres(ctx, url)
	}
	r := &Reader{}
	file, options, err := r.locate(ctx, path)
	if err == nil {
		pool := sqldb.OpenSQLite(file, 1, options)
		r.closers = append(r.closers, pool.Close)
		if err = datadir.HoldsWorld(ctx, pool); err == nil {
			err = r.begin(ctx, pool, nil)
		}
	}
	if err != nil {
		r.Close()
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return r, nil
}

// locate returns the database file to read for a path, and how to open it.
func (r *Reader) locate(ctx context.Context, path string) (file, options string, err error) {
	dir := path
	if info, err := os.Stat(path); err != nil {
		return "", "", errors.Unwrap(err)
	} else if filepath.Base(path) == datadir.WorldFile {
		dir = filepath.Dir(path)
	} else if !info.IsDir() {
		return path, immutable, datadir.CheckWhole(path)
	}
	file = filepath.Join(dir, datadir.WorldFile)
	lock, running := datadir.Share(dir)
	if r.closers = append(r.closers, lock.Close); running {
		return file, "mode=ro", nil
	}
	if err := datadir.Check(dir); err != nil || datadir.CheckWhole(file) == nil {
		return file, immutable, err // the lock keeps a world from starting meanwhile
	}
	// After a crash, to read the log is to repair it.
	defer lock.Close()
	file, err = r.scratchCopy(ctx, dir, false)
	return file, "_pragma=query_only(1)", err
}

// scratchCopy copies a world to the temporary folder until the reader is closed.
// A stopped one is copied byte for byte, since SQLite leaves files behind even where it only reads.
func (r *Reader) scratchCopy(ctx context.Context, dir string, running bool) (file string, err error) {
	scratch, err := os.MkdirTemp("", "tickworld-read-")
	if err != nil {
		return "", err
	}
	r.closers = append(r.closers, func() error { return os.RemoveAll(scratch) })
	file = filepath.Join(scratch, datadir.WorldFile)
	if running {
		return file, snapshot(ctx, dir, file)
	}
	if err := datadir.Check(dir); err != nil {
		return "", err
	}
	if err := unlessMissing(datadir.CopyPrivate(filepath.Join(dir, datadir.LogFile), file+"-wal")); err != nil {
		return "", err
	}
	return file, datadir.CopyPrivate(filepath.Join(dir, datadir.WorldFile), file)
}

// openUpgraded opens a scratch copy in the newest format, and may change it.
// To open the world itself would update its format, and the release that wrote it would then refuse it.
func (r *Reader) openUpgraded(ctx context.Context, file string) error {
	upgraded, err := sqlstore.OpenSQLite(ctx, filepath.Dir(file), nil)
	if err != nil {
		return err
	}
	pool := sqldb.OpenSQLite(file, 1, "")
	r.closers = append(r.closers, upgraded.Close, pool.Close)
	return r.begin(ctx, pool, nil)
}

func readPostgres(ctx context.Context, url string) (*Reader, error) {
	config, _, err := sqldb.ParsePostgres(url)
	if err != nil {
		return nil, err
	}
	pool := sqldb.OpenPostgres(config, 1)
	r := &Reader{closers: []func() error{pool.Close}}
	if err = holdsWorld(ctx, config, pool); err == nil {
		err = r.begin(ctx, pool, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	}
	if err != nil {
		r.Close()
		return nil, fmt.Errorf("cannot read the database: %s", sqldb.OneLine(err))
	}
	return r, nil
}

func holdsWorld(ctx context.Context, config *pgx.ConnConfig, pool sqldb.Pool) error {
	t := pool.Auto(ctx)
	if t.Fail(sqldb.RefuseSharedSessions(ctx, config)); !t.Has(`SELECT 1 WHERE to_regclass('tickworld_migrations') IS NOT NULL`) {
		t.Fail(errors.New("it holds no world"))
	}
	return t.Err
}

func (r *Reader) begin(ctx context.Context, pool sqldb.Pool, options *sql.TxOptions) error {
	var end func() error
	r.tx, end = pool.Start(ctx, options)
	r.closers = append(r.closers, end)
	r.Format, r.Game = sqlstore.Describe(r.tx)
	return r.tx.Err
}

// Close frees what the reader holds.
func (r *Reader) Close() {
	for _, free := range slices.Backward(r.closers) {
		free() // nothing lasting was written, so nothing can be lost
	}
}
