package e2e

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
	"github.com/tickworld/tickworld/net/protocol"
)

// ballast makes a world large enough that its copying takes a while.
const ballast = `CREATE TABLE ballast (bytes BLOB); INSERT INTO ballast VALUES (zeroblob(4000000))`

func (w world) succeeds(args ...string) {
	w.t.Helper()
	if output, err := w.run(args...); err != nil {
		w.t.Fatalf("%v: %v\n%s", args, err, output)
	}
}

func TestARestoreSurvivesSIGKILL(t *testing.T) {
	t.Parallel()
	w, backup := start(t), filepath.Join(t.TempDir(), "backup.db")
	alice, bob := w.join("Alice"), w.join("Bob")
	db := w.sqlite()
	db.exec(ballast)
	db.Close()
	w.save()
	w.succeeds("backup", "--data="+w.Data, backup)
	alice.give(bob.id, 10)
	carol := w.join("Carol").id
	w.save()
	w.Kill() // so that part of the world is in its log
	crashed := w.Data

	has := func(pattern string) bool {
		files, _ := filepath.Glob(filepath.Join(w.Data, pattern))
		return len(files) > 0
	}
	for _, stage := range []func() bool{
		func() bool { return has("*.restoring") || has("replaced-*") },
		func() bool { return !has("world.db-wal") },
		func() bool { return has("*.keeping") || has("replaced-*") },
		func() bool { return has("replaced-*") },
		func() bool { return has("replaced-*") && !has("*.restoring") },
	} {
		w.Data = t.TempDir()
		must(t, os.CopyFS(w.Data, os.DirFS(crashed)))
		process := exec.Command(w.Binary, "restore", "--data="+w.Data, backup)
		must(t, process.Start())
		for deadline := time.Now().Add(testkit.Patience); !stage() && time.Now().Before(deadline); {
			time.Sleep(100 * time.Microsecond)
		}
		process.Process.Kill()
		process.Wait()

		w.Start()
		coins := [2]int64{w.join("Alice").coins(), w.join("Bob").coins()}
		if restored := coins == [2]int64{100, 100}; restored && !has("replaced-*") || !restored && coins != [2]int64{90, 110} {
			t.Fatalf("after a kill the coins are %v, and the replaced world is kept: %v", coins, has("replaced-*"))
		}
		w.Stop()
		w.succeeds("restore", "--data="+w.Data, backup)
		w.Start()
		equal(t, "Alice's coins, and whether an id is new", []any{w.join("Alice").coins(), w.join("Dave").id > carol}, []any{int64(100), true})
		w.Stop()
	}
}

func TestABackupThatCannotBeWrittenStopsOnlyTheBackup(t *testing.T) {
	t.Parallel()
	prlimit := testkit.Need(t, "prlimit")
	w := start(t)
	w.Stop()
	db := w.sqlite()
	db.exec(ballast)
	db.Close()
	w.Flags = append(w.Flags, "--backup-every=100ms")
	w.Start()
	limit := func(bytes string) {
		must(t, exec.Command(prlimit, fmt.Sprint("--pid=", w.PID()), "--fsize="+bytes+":").Run())
	}
	limit("3000000") // room for the world's log, and not for a copy of the world
	w.awaitLog("a backup failed")
	alice, bob := w.join("Alice"), w.join("Bob")
	alice.give(bob.id, 10)
	w.save()
	equal(t, "whether it is counted, and failed checkpoints",
		[]any{w.metric("world_backup_failures_total") > 0, w.metric("world_checkpoint_failures_total")}, []any{true, 0.0})

	failed := time.Now()
	limit("unlimited")
	testkit.Eventually(t, "a backup", func() bool { return time.Since(failed).Seconds() > w.metric("world_backup_age_seconds") })
	w.Stop()
	files, _ := filepath.Glob(w.Data + "/backups/*")
	for _, file := range files {
		if filepath.Base(file) != "backups.lock" {
			w.succeeds("check", file)
		}
	}
}

func TestAReleasedWorldCanGoBackFromItsUpgrade(t *testing.T) {
	t.Parallel()
	k := keptInSQLite(t, firstFormat)
	k.Start().Stop()
	k.succeeds("restore", "--data="+k.Data, filepath.Join(k.Data, "backups/before-format-2.db"))
	equal(t, "the format", k.db().format(), 1)
}

func TestTheManualsStepsAfterARestoreOfPostgres(t *testing.T) {
	t.Parallel()
	database := testkit.Postgres(t)
	w := start(t, "--database="+database, "--backup-every=1h")
	w.awaitLog("takes no backups")
	w.fails([]string{"restore", "--database=" + database, "backup.db"}, "pg_restore")
	alice := w.join("Alice")
	w.Stop()
	db := open(t, "pgx", database)
	db.exec(`ALTER SCHEMA public RENAME TO arena`)
	address, err := url.Parse(database)
	must(t, err)
	address.RawQuery += "&schema=arena"
	inArena := "--database=" + strings.Replace(address.String(), "?&", "?", 1)
	contains(t, "the manual", blocks(t, "operations/postgres.md", "Back up and restore")[0], "world restored --database ")
	w.succeeds("restored", inArena)
	equal(t, "sequences that did not move on", db.number(`
		SELECT count(*) FROM pg_sequences WHERE coalesce(last_value, 0) < 4294967296 AND sequencename !~ '^(worlds|notices|tickworld)_'`), 0)

	w.Flags = append(w.Flags, inArena)
	w.Start()
	w.refused(client.Options{Token: alice.Session().Token}, protocol.InvalidToken)
	equal(t, "the ids of Alice and of a new player", []any{w.join("Alice").id, w.join("Bob").id > 1<<20}, []any{alice.id, true})
}
