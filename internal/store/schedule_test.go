package store_test

import (
	"bytes"
	"context"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store/datatools"
	"github.com/tickworld/tickworld/internal/store/sqlstore"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

func (d database) backups() *datatools.Backups {
	return &datatools.Backups{Data: d.dir, Dir: d.TempDir(), Every: time.Hour, Keep: 2, Log: slog.New(slog.DiscardHandler)}
}

// schedule begins a world, and runs its backups until stop.
func schedule(t *testing.T, b *datatools.Backups) (w *anyWorld, stop func()) {
	s, err := b.Open(ctx)
	ok(t, err)
	w = beginOn(t, s, "main", longLease)
	running, cancel := context.WithCancel(ctx)
	var done sync.WaitGroup
	done.Go(func() { b.Run(running) })
	stop = sync.OnceFunc(func() { cancel(); done.Wait(); s.Close() })
	t.Cleanup(stop)
	return w, stop
}

func namesIn(t *testing.T, dir string) (names []string) {
	entries, err := os.ReadDir(dir)
	ok(t, err)
	for _, entry := range entries {
		if entry.Name() != "backups.lock" {
			names = append(names, entry.Name())
		}
	}
	return names
}

func backupName(at time.Time) string { return at.UTC().Format("world-20060102T150405.000Z.db") }

func TestScheduledBackupsFollowARunningWorld(t *testing.T) {
	t.Parallel()
	d := sqlite(t)
	b := d.backups()
	b.Every = 20 * time.Millisecond
	w, stop := schedule(t, b)
	alice := w.create("Alice")
	for range 3 {
		w.commit(saving(alice, "saved"))
		saved := time.Now()
		testkit.Eventually(t, "a later backup", func() bool { return time.Since(saved).Seconds() > b.Age() })
	}
	stop()
	names := namesIn(t, b.Dir)
	equal(t, "backups and failures", []int{len(names), int(b.Failures())}, []int{2, 0})
	d.restore(filepath.Join(b.Dir, names[1]))
	restored := d.begin("main", longLease)
	equal(t, "the last checkpoint", []any{restored.number, string(restored.load(alice).Save)}, []any{uint64(3), "saved"})
}

func TestRetentionKeepsTheNewestAndTheFirstOfEachDay(t *testing.T) {
	t.Parallel()
	b := sqlite(t).backups()
	b.Days, b.Every = 4, time.Minute
	today := time.Now().Truncate(24 * time.Hour)
	at := func(daysAgo, hour time.Duration) string {
		return backupName(today.Add((hour - 24*daysAgo) * time.Hour))
	}
	stay := []string{"before-format-2.db", "mine.db", at(2, 3), at(1, 1), at(1, 20)}
	for _, name := range append([]string{at(9, 1), at(2, 4), at(1, 2), at(1, 19), "unfinished"}, stay...) {
		ok(t, os.WriteFile(filepath.Join(b.Dir, name), nil, 0o600))
	}
	schedule(t, b)
	testkit.Eventually(t, "a backup", func() bool { return b.Age() < 3600 })
	names := namesIn(t, b.Dir)
	equal(t, "what stays beside the new backup", names[:len(names)-1], stay)
}

func TestAWorldDoesNotPruneAnothersBackups(t *testing.T) {
	t.Parallel()
	first, second := sqlite(t).backups(), sqlite(t).backups()
	second.Dir, second.Every = first.Dir, time.Millisecond
	schedule(t, first)
	testkit.Eventually(t, "a backup", func() bool { return first.Age() < 3600 })
	own := namesIn(t, first.Dir)
	schedule(t, second)
	testkit.Eventually(t, "the second world to be refused", func() bool { return second.Failures() > 2 })
	equal(t, "the backups", namesIn(t, first.Dir), own)
}

func TestTheScheduleOutlastsARestart(t *testing.T) {
	t.Parallel()
	b := sqlite(t).backups()
	taken := time.Now().Add(300*time.Millisecond - b.Every)
	ok(t, os.WriteFile(filepath.Join(b.Dir, backupName(taken)), nil, 0o600))
	schedule(t, b)
	testkit.Eventually(t, "the backup that fell due", func() bool { return b.Age() < 1800 })
	if names := namesIn(t, b.Dir); names[1] < backupName(taken.Add(b.Every-2*time.Millisecond)) {
		t.Errorf("a backup came early: %v", names)
	}
}

func TestABackupThatWouldFillTheDiskIsNotBegun(t *testing.T) {
	t.Parallel()
	b := sqlite(t).backups()
	b.Every, b.Spare = time.Millisecond, 1<<60
	w, stop := schedule(t, b)
	testkit.Eventually(t, "it to be tried again", func() bool { return b.Failures() > 1 })
	w.commit(port.Checkpoint{})
	stop()
	equal(t, "the backups, and their age", []any{len(namesIn(t, b.Dir)), b.Age()}, []any{0, math.Inf(1)})
}

func TestAStoreIsBackedUpBeforeItsFormatChanges(t *testing.T) {
	t.Parallel()
	d := database{TB: t, dir: t.TempDir()}
	ok(t, os.CopyFS(d.dir, os.DirFS(filepath.Join(testkit.Root(), "internal/test/e2e/testdata/worlds/schema-1"))))
	formatOf := func(path string) int {
		reader, err := datatools.Read(ctx, path, "")
		ok(t, err)
		defer reader.Close()
		return reader.Format
	}
	b := d.backups()
	b.Spare = 1 << 60
	_, err := b.Open(ctx)
	says(t, err, "MB free")
	equal(t, "the format, with no backup", formatOf(d.dir), 1)

	b.Spare = 0
	file := filepath.Join(b.Dir, "before-format-2.db")
	var copies [2][]byte
	for i := range copies {
		s, err := b.Open(ctx)
		ok(t, err)
		ok(t, s.Close())
		copies[i] = readFile(t, file)
	}
	equal(t, "the formats, and whether a later start left the backup alone",
		[]any{formatOf(d.dir), formatOf(file), bytes.Equal(copies[0], copies[1])}, []any{sqlstore.Format, 1, true})
	d.restore(file)
	equal(t, "the format after a restore", formatOf(d.dir), 1)
}
