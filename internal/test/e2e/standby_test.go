//go:build unix

package e2e

import (
	"hash/fnv"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
	"github.com/tickworld/tickworld/net/protocol"
)

const tookOver = "taking over the world"

func standBy(t *testing.T, database, name string, flags ...string) world {
	t.Helper()
	w := startOn(t, database, name, flags...)
	w.awaitLog("waits as a standby")
	return w
}

func (d database) epoch(world string) (epoch int64) {
	d.t.Helper()
	must(d.t, d.QueryRow(`SELECT epoch FROM worlds WHERE name = $1`, world).Scan(&epoch))
	return epoch
}

// idle lets a world renew its lease so many times, which is how these tests let time pass for a standby.
func (d database) idle(world string, renewals int) {
	d.t.Helper()
	seen := map[int64]bool{}
	testkit.Eventually(d.t, "the world to renew its lease", func() bool {
		var until int64
		must(d.t, d.QueryRow(`SELECT lease_until FROM worlds WHERE name = $1`, world).Scan(&until))
		seen[until] = true
		return len(seen) > renewals
	})
}

func TestAStandbyTakesOverWhenTheOldProcessLeaves(t *testing.T) {
	t.Parallel()
	database := testkit.Postgres(t)
	old := startOn(t, database, "east", "--save-every=1h")
	alice := old.join("Alice")
	alice.give(old.join("Bob").id, 10)

	next := standBy(t, database, "east")
	next.awaitProbe("/healthz", http.StatusOK, "ok")
	next.awaitReady()
	next.awaitProbe("/sdk/tickworld.js", http.StatusOK, "Client")
	next.awaitProbe("/worlds", http.StatusServiceUnavailable, "standby")
	equal(t, "a login is told to try again", next.refused(client.Options{Name: "Carol"}, protocol.SaveUnavailable).RetryAfter, time.Second)
	alice.give(old.join("Carol").id, 5)

	refused, entered := make(chan error, 100), make(chan error, 1)
	go func() { // a first login, which no other failure would make try again
		_, err := tryConnect(t, next.URL(), client.Options{Name: "Dave", OnRetry: func(_ *client.Client, cause error, _ time.Duration) { refused <- cause }})
		entered <- err
	}()
	receive(t, "Dave to be refused", refused)
	old.Stop()
	must(t, receive(t, "Dave to get in", entered))
	equal(t, "Alice's coins", connect(t, next.URL(), client.Options{Token: alice.Session().Token, Reconnect: never}).coins(), 85)
	next.save()
}

func TestAStandbyWritesNothing(t *testing.T) {
	t.Parallel()
	database := testkit.Postgres(t)
	old, db := startOn(t, database, "east", "--save-every=1h"), open(t, "pgx", database)
	old.save()
	db.exec(`UPDATE game SET name = 'former'`)
	db.exec(`CREATE ROLE ` + readerOf(t, db) + ` LOGIN`)
	db.exec(`GRANT SELECT ON ALL TABLES IN SCHEMA public TO ` + readerOf(t, db))
	t.Cleanup(func() { db.exec(`DROP OWNED BY ` + readerOf(t, db) + `; DROP ROLE ` + readerOf(t, db)) })

	next := prepare(t, "--database="+database, "--world=east", "--adopt-from=former")
	next.Env = []string{"PGOPTIONS=-c role=" + readerOf(t, db)}
	next.Start()
	next.awaitReady()
	next.Stop()
	old.save()
}

// readerOf names a role of this database's own, since roles are shared by the whole server.
func readerOf(t *testing.T, db database) (role string) {
	must(t, db.QueryRow(`SELECT 'reader_' || current_database()`).Scan(&role))
	return role
}

func TestAStandbyThatCouldNotStartExitsWhileTheOldProcessRuns(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, edition, damage, want string }{
		{"another game", "first", `UPDATE game SET name = 'chess'`, `belongs to the game "chess"`},
		{"a changed shape", "careless", `SELECT 1`, "level"},
		{"a bad save", "first", `UPDATE entities SET save = '{"components":{"chest":{"version":9,"data":{}}}}'`, "chest, in entities"},
		{"a newer format", "first", `INSERT INTO tickworld_migrations (version_id, is_applied) VALUES (999, true)`, "newer release"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			database := testkit.Postgres(t)
			old := prepare(t, "--database="+database)
			old.Env = []string{"TESTGAME_EDITION=first"}
			old.Start()
			old.save()
			open(t, "pgx", database).exec(c.damage)

			next := exec.CommandContext(patient(t), old.Binary, "serve", "--listen=127.0.0.1:0", "--admin-listen=127.0.0.1:0", "--data="+t.TempDir(), "--database="+database)
			next.Env = append(os.Environ(), "TESTGAME_EDITION="+c.edition)
			output, _ := next.CombinedOutput()
			contains(t, "its output", string(output), c.want)
			equal(t, "its status, and whether it was ever healthy", []any{next.ProcessState.ExitCode(), strings.Contains(string(output), "Play at")}, []any{1, false})
			old.join("Alice").logout()
		})
	}
}

func TestAStandbyLeavesAWorldWhoseConnectionsDrop(t *testing.T) {
	t.Parallel()
	database := testkit.Postgres(t)
	old, db := startFragile(t, database, "east", "--save-every=100ms"), open(t, "pgx", database)
	next, epoch := standBy(t, database, "east"), db.epoch("east")
	for drops := range 3 {
		old.link.Cut()
		testkit.Eventually(t, "the world to reconnect", func() bool { return strings.Count(old.Log(), "connected to the database again") > drops })
		db.idle("east", 2)
	}
	equal(t, "the epoch, and whether the standby tried", []any{db.epoch("east"), strings.Contains(next.Log(), tookOver)}, []any{epoch, false})
}

func TestAStandbyLeavesAWorldAfterAnOutageOfBoth(t *testing.T) {
	t.Parallel()
	postgres, flags := startCluster(t), []string{"--save-every=200ms", "--save-timeout=3s", "--heartbeat-timeout=1m"}
	old := startOn(t, postgres.url, "east", flags...)
	next, alice := standBy(t, postgres.url, "east", flags...), old.join("Alice")
	postgres.crash()
	old.awaitPaused()
	postgres.start()
	old.awaitReady()
	open(t, "pgx", postgres.url).idle("east", 5)
	alice.logout()
	equal(t, "whether the standby tried", strings.Contains(next.Log(), tookOver), false)
	old.Stop()
	next.arrive("Alice")
}

func TestAStandbyTakesOverFromAWorldThatHasFailed(t *testing.T) {
	t.Parallel()
	for _, mishap := range mishaps {
		t.Run(mishap.name, func(t *testing.T) {
			t.Parallel()
			database, flags := testkit.Postgres(t), []string{"--save-every=200ms", "--save-timeout=2s"}
			old := startFragile(t, database, "east", flags...)
			old.join("Alice").give(old.join("Bob").id, 10)
			old.save()
			next := standBy(t, database, "east", flags...)
			end := mishap.begin(old)
			equal(t, "Alice's coins", next.arrive("Alice").coins(), 90)
			end()
			equal(t, "whether the old process claims to have saved", old.Wait() == 0, false)
			next.save()
		})
	}
}

func TestOneOfSeveralStandbysWins(t *testing.T) {
	t.Parallel()
	database := testkit.Postgres(t)
	running, db := startOn(t, database, "east"), open(t, "pgx", database)
	running.join("Alice").give(running.join("Bob").id, 10)
	waiting := map[world]bool{standBy(t, database, "east"): true, standBy(t, database, "east"): true, standBy(t, database, "east"): true}
	for len(waiting) > 0 {
		epoch := db.epoch("east")
		running.Signal(syscall.SIGTERM)
		equal(t, "the exit status", running.Wait(), 0)
		testkit.Eventually(t, "a standby to run the world", func() bool {
			for w := range waiting {
				if status, _ := w.Get("/worlds"); status == http.StatusOK {
					running = w
					return true
				}
			}
			return false
		})
		delete(waiting, running)
		db.idle("east", 2)
		equal(t, "the epoch after one end and one beginning", db.epoch("east"), epoch+2)
		equal(t, "Alice's coins", running.join("Alice").coins(), 90)
	}
}

func TestAStandbyUpdatesTheFormatOnlyOnceItsWorldIsAlone(t *testing.T) {
	t.Parallel()
	k := keptInPostgres(t, "testdata/worlds/schema-2")
	db := k.db()
	// This connection plays the worlds of that release, by their leases and the locks that all releases agree on.
	db.exec(`INSERT INTO worlds (name) VALUES ('west')`)
	db.exec(`UPDATE worlds SET lease_until = $1`, time.Now().Add(time.Hour).UnixMilli())
	for _, name := range []string{"main", "west"} {
		db.holdListenLock(name)
	}
	output, _ := k.run(append([]string{"serve", "--listen=127.0.0.1:0", "--admin-listen=127.0.0.1:0", "--data=" + k.Data}, k.Flags...)...)
	contains(t, "the output", output, `the world "west" is running an older one`)

	leave := `UPDATE worlds SET epoch = epoch + 1, lease_until = 0 WHERE name = $1`
	db.exec(leave, "west")
	k.Start()
	k.awaitLog("waits as a standby")
	var format int
	must(t, db.QueryRow(`SELECT max(version_id) FROM tickworld_migrations`).Scan(&format))
	equal(t, "the format", format, 2)
	db.exec(leave, "main")
	connect(t, k.URL(), client.Options{Name: "Zoë", Password: password, NoCreate: true, Reconnect: soon})
}

func (d database) holdListenLock(world string) {
	var name string
	must(d.t, d.QueryRow(`SELECT 'tickworld world ' || id || ' epoch ' || epoch FROM worlds WHERE name = $1`, world).Scan(&name))
	hash := fnv.New64a()
	hash.Write([]byte(name))
	d.exec(`SELECT pg_advisory_lock_shared($1)`, int64(hash.Sum64()))
}
