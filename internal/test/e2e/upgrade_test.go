package e2e

import (
	"fmt"
	"hash/fnv"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tickworld/tickworld/internal/test/testkit"
)

const firstFormat = "testdata/worlds/schema-1"

// serveArgs is the command line that Start would give.
func (w world) serveArgs(flags ...string) []string {
	return append(append([]string{"serve", "--listen=127.0.0.1:0", "--admin-listen=127.0.0.1:0", "--data=" + w.Data}, w.Flags...), flags...)
}

// fails runs a command that must be refused, and checks what it says.
func (w world) fails(args []string, parts ...string) {
	w.t.Helper()
	output, err := w.run(args...)
	if exit, ok := err.(*exec.ExitError); !ok || exit.ExitCode() != 1 {
		w.t.Fatalf("%v ended with %v, want status 1:\n%s", args, err, output)
	}
	for _, part := range parts {
		contains(w.t, "the refusal", output, part)
	}
}

// killWhen starts the world, and kills it once it has got that far.
func (w world) killWhen(halfway func() bool) {
	process := exec.CommandContext(w.t.Context(), w.Binary, w.serveArgs()...)
	must(w.t, process.Start())
	defer process.Wait()
	defer process.Process.Kill()
	testkit.Eventually(w.t, "the migration to get halfway", halfway)
}

func (d database) number(query string) (n int64) {
	d.t.Helper()
	must(d.t, d.QueryRow(query).Scan(&n))
	return n
}

func (d database) format() int64 { return d.number(`SELECT max(version_id) FROM tickworld_migrations`) }

func TestAMigrationOfSQLiteSurvivesSIGKILL(t *testing.T) {
	t.Parallel()
	k := keptInSQLite(t, firstFormat)
	db := k.db()
	// After its last statement the migration overflows the cache, so that its work is on disk, and hangs.
	db.exec(`CREATE TABLE ballast (bytes BLOB);
		CREATE TRIGGER hang AFTER INSERT ON tickworld_migrations BEGIN
			INSERT INTO ballast VALUES (zeroblob(12000000));
			SELECT count(*) FROM (WITH RECURSIVE forever (n) AS (SELECT 1 UNION ALL SELECT n FROM forever) SELECT n FROM forever);
		END`)
	db.Close()
	k.killWhen(func() bool {
		log, err := os.Stat(filepath.Join(k.Data, "world.db-wal"))
		return err == nil && log.Size() > 1<<20
	})

	// Keep this connection, so that the next start meets the log as the kill left it.
	db = k.db()
	equal(t, "the format", db.format(), 1)
	db.exec(`DROP TRIGGER hang`)
	k.check()
}

func TestAMigrationOfPostgresSurvivesSIGKILL(t *testing.T) {
	t.Parallel()
	k := keptInPostgres(t, firstFormat)
	obstacle, db := k.db(), k.db()
	obstacle.exec(`BEGIN; SELECT FROM worlds FOR UPDATE`) // which the migration's last statement needs
	k.killWhen(func() bool {
		return db.number(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`) > 0
	})
	obstacle.exec(`ROLLBACK`)
	equal(t, "the format", db.format(), 1)
	k.check()
}

// A world of format 1 would load a head without its parts, and hand out a fresh bag.
func TestNoWorldOfTheFirstFormatRunsOnTheSecond(t *testing.T) {
	t.Parallel()
	k := keptInPostgres(t, firstFormat)
	older, db := k.db(), k.db()
	line := fnv.New64a()
	fmt.Fprint(line, "tickworld world 1 epoch 5")
	older.exec(`UPDATE worlds SET epoch = 5, lease_until = $1`, 1<<60)
	older.exec(`SELECT pg_advisory_lock_shared($1)`, int64(line.Sum64()))
	k.fails(k.serveArgs("--world=other"), `"main" is running an older one`, "stop every world")
	equal(t, "the format", db.format(), 1)

	older.exec(`SELECT pg_advisory_unlock_all()`) // it is cut off, and might return
	k.Flags = append(k.Flags, "--world=other")
	k.Start()
	equal(t, "worlds that could still write at epoch 5", db.number(`SELECT count(*) FROM worlds WHERE epoch = 5`), 0)
}

func TestAMigrationLeavesADamagedSaveAsItIs(t *testing.T) {
	t.Parallel()
	for name, keep := range map[string]func(*testing.T, string) kept{"SQLite": keptInSQLite, "PostgreSQL": keptInPostgres} {
		t.Run(name, func(t *testing.T) {
			k, damaged := keep(t, firstFormat), []byte("{\"posi\x00\xff")
			k.db().exec(`UPDATE saves SET save = $1 WHERE player = 4`, damaged)
			k.Start()
			equal(t, "Bob's save", testkit.Decode[struct{ DamagedSave []byte }](t, k.operate("GET", "/players/Bob", "")).DamagedSave, damaged)
		})
	}
}
