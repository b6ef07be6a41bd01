package datatools

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/datadir"
	"github.com/tickworld/tickworld/internal/store/sqlstore"
)

const (
	fileTime      = "20060102T150405.000Z"      // names files in the order of their making
	scheduledName = "world-" + fileTime + ".db" // as a layout of time
	backupRetry   = time.Minute

	// SpareRoom is what a backup leaves free on its disk, so that the world's log can still grow.
	SpareRoom = 2 * sqlstore.MaxLogBytes
)

// Backups are those that a SQLite world takes of itself. Each is verified before it gets its name.
type Backups struct {
	Data, Dir string        // the world's folder, and theirs
	Every     time.Duration // for Run
	Keep      int           // the newest so many stay,
	Days      int           // and so does the first of each of so many days
	Spare     int64         // bytes to leave free
	Log       *slog.Logger

	newest   atomic.Pointer[time.Time]
	failures atomic.Uint64
}

// Open is [sqlstore.OpenSQLite], but it backs a world up before it updates its format.
func (b *Backups) Open(ctx context.Context) (*store.Store, error) {
	if times := b.list(); len(times) > 0 {
		b.newest.Store(&times[len(times)-1])
	}
	return sqlstore.OpenSQLite(ctx, b.Data, func(from int) error {
		// Named for the next format, since each is a transaction: an upgrade that is killed between two must not replace the file.
		file, err := b.take(ctx, fmt.Sprintf("before-format-%d.db", from+1))
		if err != nil {
			return fmt.Errorf("its format must be updated, and the backup that comes first failed (--backup-dir can put it elsewhere): %w", err)
		}
		b.Log.Info("backed up before updating the store's format", "file", file)
		return nil
	})
}

// Run takes backups until ctx ends. The schedule goes on from the newest in the folder, so restarts do not upset it.
func (b *Backups) Run(ctx context.Context) {
	var wait time.Duration
	if newest := b.newest.Load(); newest != nil {
		wait = min(b.Every-time.Since(*newest), b.Every) // the clock may have been set back
	}
	lock := flock.New(filepath.Join(b.Dir, "backups.lock"), flock.SetPermissions(0o600))
	defer lock.Close()
	for store.Pause(ctx, wait, nil) {
		began := time.Now().UTC().Truncate(time.Millisecond)
		var file string
		err := b.own(lock)
		if err == nil {
			file, err = b.take(ctx, began.Format(scheduledName))
		}
		switch {
		case err == nil:
			b.prune(began)
			b.newest.Store(&began)
			b.Log.Info("backed up", "file", file, "took", time.Since(began).Round(time.Millisecond).String())
			wait = b.Every - time.Since(began)
		case ctx.Err() == nil:
			b.failures.Add(1)
			b.Log.Error("a backup failed", "error", err.Error())
			wait = min(b.Every, backupRetry)
		}
	}
}

// own keeps the folder to this world, since two that shared it would prune each other's backups.
func (b *Backups) own(lock *flock.Flock) error {
	if err := os.MkdirAll(b.Dir, 0o700); err != nil {
		return err
	}
	if locked, err := lock.TryLock(); err != nil || locked {
		return err
	}
	return fmt.Errorf("another world keeps its backups in %s: give this one a --backup-dir of its own", b.Dir)
}

// Age is the seconds since the moment that the newest scheduled backup holds, or infinity if there is none.
func (b *Backups) Age() float64 {
	if newest := b.newest.Load(); newest != nil {
		return time.Since(*newest).Seconds()
	}
	return math.Inf(1)
}

// Failures counts the scheduled backups that have failed.
func (b *Backups) Failures() uint64 { return b.failures.Load() }

// take must not open world.db but through SQLite: closing it would drop this process's locks on it.
func (b *Backups) take(ctx context.Context, name string) (file string, err error) {
	if err := os.MkdirAll(b.Dir, 0o700); err != nil {
		return "", err
	}
	draft, file := filepath.Join(b.Dir, "unfinished"), filepath.Join(b.Dir, name)
	datadir.Discard(draft) // of a process that was killed
	defer datadir.Discard(draft)
	if err := b.checkRoom(); err != nil {
		return "", err
	}
	if err := snapshot(ctx, b.Data, draft); err != nil {
		return "", err
	}
	if err := verify(ctx, draft); err != nil {
		return "", fmt.Errorf("the copy was discarded: %w", err)
	}
	return file, datadir.Publish(draft, file)
}

func (b *Backups) checkRoom() error {
	needed := b.Spare
	for _, name := range []string{datadir.WorldFile, datadir.LogFile} {
		if info, err := os.Stat(filepath.Join(b.Data, name)); err == nil {
			needed += info.Size()
		}
	}
	free, err := datadir.FreeBytes(b.Dir)
	if err == nil && free < uint64(needed) {
		return fmt.Errorf("%s has %d MB free, and a backup needs %d MB", b.Dir, free/1e6, needed/1e6)
	}
	return err
}

// list returns the times of the scheduled backups, oldest first. Other files are not ours.
func (b *Backups) list() (times []time.Time) {
	entries, _ := os.ReadDir(b.Dir) // if that fails, so will the next backup
	for _, entry := range entries {
		if at, err := time.Parse(scheduledName, entry.Name()); err == nil {
			times = append(times, at)
		}
	}
	return times
}

// prune runs only after a success, so failures never eat into the backups that there are.
func (b *Backups) prune(now time.Time) {
	const day = 24 * time.Hour
	times := slices.DeleteFunc(b.list(), now.Before) // a clock was wrong, and nobody knows which
	for i, at := range times[:max(0, len(times)-b.Keep)] {
		first := i == 0 || times[i-1].Before(at.Truncate(day))
		if first && now.Truncate(day).Sub(at.Truncate(day)) < time.Duration(b.Days)*day {
			continue
		}
		if err := os.Remove(filepath.Join(b.Dir, at.Format(scheduledName))); err != nil {
			b.Log.Warn("cannot remove an old backup", "error", err.Error())
		}
	}
}
