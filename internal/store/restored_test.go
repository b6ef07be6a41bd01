package store_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/datatools"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

// expectNewIDs runs a world on a store that has gone back to before some ids were given.
func (d database) expectNewIDs(given ...map[string]int64) map[string]int64 {
	d.Helper()
	w, next := d.takeEveryID("Late")
	equal(d, "the early player", []any{string(w.load(1).Save), w.load(1).Token}, []any{"Early", port.Token{}})
	ok(d, w.End(ctx))
	ok(d, w.Close())
	for _, ids := range given {
		for kind, id := range ids {
			if next[kind] == id || next[kind] < given[0][kind] {
				d.Errorf("the %s id %d follows %d", kind, next[kind], id)
			}
		}
	}

	w = d.begin("main", longLease)
	equal(d, "the next player after another start", int64(w.create("Later")), next["player"]+1)
	equal(d, "a token after another start", w.load(ecs.Entity(next["player"])).Token.Rejoin, "Late")
	return next
}

// loseLater returns the ids that a world gave after a backup, which it takes.
func (d database) loseLater(backUp func()) map[string]int64 {
	w, _ := d.takeEveryID("Early")
	ok(d, w.End(ctx))
	ok(d, w.Close())
	backUp()
	w, given := d.takeEveryID("Late")
	ok(d, w.Close())
	return given
}

func droppedIn(t *testing.T, backup string) database {
	d := database{TB: t, dir: t.TempDir()}
	ok(t, os.WriteFile(d.file(), readFile(t, backup), 0o600))
	return d
}

func TestABackupThatIsDroppedInHandsOutNoIDAgain(t *testing.T) {
	t.Parallel()
	d, backup := sqlite(t), ""
	lost := d.loseLater(func() { backup = d.backUp() })
	lostAgain := droppedIn(t, backup).expectNewIDs(lost)
	// Entity ids are left out, as two restores would get the same first block once in 65,000 runs.
	delete(lostAgain, "thing")
	droppedIn(t, backup).expectNewIDs(lost, lostAgain)

	over := droppedIn(t, backup)
	equal(t, "whether a restore over it guesses", over.restore(backup).Guessed, true)
	over.expectNewIDs(lost)

	to := postgres(t)
	ok(t, datatools.Copy(ctx, droppedIn(t, backup).dir, to.url, "main"))
	to.expectNewIDs(lost)
}

func TestADumpThatIsRestoredHandsOutNoIDAgain(t *testing.T) {
	t.Parallel()
	d, to, dump := postgres(t), postgres(t), filepath.Join(t.TempDir(), "dump")
	run := func(program string, args ...string) {
		output, err := exec.Command(testkit.Need(t, program), args...).CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", program, err, output)
		}
	}
	lost := d.loseLater(func() { run("pg_dump", "--format=custom", "--file="+dump, d.url) })
	run("pg_restore", "--dbname="+to.url, dump)
	to.expectNewIDs(lost)

	d.exec(`VACUUM (FULL, FREEZE)`)
	equal(t, "the next player of the original", int64(d.begin("main", longLease).create("Later")), lost["player"]+1)
}

func TestOneCommandMakesASnapshotSafe(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w, early := d.takeEveryID("Early")
		ok(t, w.End(ctx))
		ok(t, w.Close())
		for kind := range early {
			early[kind] += 1 << 19 // as if given after the snapshot
		}
		ok(t, datatools.MarkRestored(ctx, d.dir, d.url))
		d.expectNewIDs(early)
	})
}

func TestALetterThatIsSetAsideWaitsForAnOperator(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w := d.begin("main", longLease)
		w.post(letter(toMain, "loops"), letter(toMain, "fine"))
		ok(t, w.Close())
		_, err := datatools.SetAside(ctx, d.dir, d.url, 3)
		is(t, err, store.ErrNoLetter)
		for range 2 {
			aside, err := datatools.SetAside(ctx, d.dir, d.url, 1)
			ok(t, err)
			equal(t, "the letter", string(aside.Body), "loops")
		}
		w = d.begin("main", longLease)
		equal(t, "what is delivered", bodies(w.waiting(toMain)), "fine")
		equal(t, "why the other is not", w.lookUp(1).SetAside, port.ByOperator)
		trail, err := w.History.Audit(ctx, 0, 0, 10)
		ok(t, err)
		equal(t, "the audit trail", []any{len(trail), trail[0].Action, trail[0].Detail}, []any{1, "set-aside-letter", "letter 1"})
	})
}
