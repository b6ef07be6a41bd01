package sqlstore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/datadir"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

const (
	sqliteReaders = 4

	// The log grows long before it is folded into world.db, since a page that changed
	// many times meanwhile is copied once. The cache, in KiB, holds what checkpoints touch.
	// A statement of many rows has a journal of its own, which need not reach the disk.
	writerOptions = "_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)" +
		"&_pragma=wal_autocheckpoint(16000)&_pragma=journal_size_limit(80000000)&_pragma=cache_size(-8000)&_pragma=temp_store(MEMORY)"

	// MaxLogBytes is the journal_size_limit above. The write-ahead log passes it only while readers keep it from being reset.
	MaxLogBytes = 80_000_000
)

// OpenSQLite opens the world in a data folder, making both if need be. One process at a time may.
// If the world has an older format, it first calls beforeUpgrade, unless that is nil.
func OpenSQLite(ctx context.Context, dir string, beforeUpgrade func(from int) error) (*store.Store, error) {
	folder, err := datadir.Lock(ctx, dir)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, datadir.WorldFile)
	if err = datadir.Check(dir); errors.Is(err, datadir.ErrNoWorld) {
		err = createWorld(ctx, path)
	}
	if err != nil {
		folder.Close()
		return nil, err
	}
	d := &db{
		own:     sqldb.OpenSQLite(path, 1, writerOptions),
		reads:   sqldb.OpenSQLite(path, sqliteReaders, "_pragma=query_only(1)"),
		records: sqldb.OpenSQLite(path, 1, "_pragma=query_only(1)"),
		writers: make(chan struct{}, 1), // so a checkpoint waits behind one sign-up at most
		folder:  folder,
		logFile: filepath.Join(dir, datadir.LogFile),
	}
	d.writes = d.own
	d.run.Store(&run{})
	if err = datadir.HoldsWorld(ctx, d.reads); err == nil {
		err = d.detectBackup(ctx, path)
	}
	if err == nil {
		err = migrate(ctx, d.own, beforeUpgrade)
	}
	if err == nil {
		err = datadir.Restamp(ctx, d.own)
	}
	if err == nil {
		err = d.fillNames(ctx)
	}
	if err != nil {
		d.Close()
		return nil, fmt.Errorf("cannot open %s: %w", path, err)
	}
	return d.store(), nil
}

// createWorld makes an empty world under another name, so that world.db is never half made.
func createWorld(ctx context.Context, path string) error {
	draft := path + ".new"
	datadir.Discard(draft) // of a start that was killed
	if err := datadir.CreatePrivate(draft); err != nil {
		return err
	}
	pool := sqldb.OpenSQLite(draft, 1, datadir.PageSize+"&_pragma=synchronous(FULL)")
	if err := errors.Join(migrate(ctx, pool, nil), pool.Close()); err != nil {
		return fmt.Errorf("cannot make %s: %w", path, err)
	}
	if err := datadir.MarkLive(ctx, draft); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
