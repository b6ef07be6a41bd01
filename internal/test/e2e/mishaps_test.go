//go:build unix

package e2e

import (
	"net/url"
	"syscall"
	"testing"

	"github.com/tickworld/tickworld/internal/test/e2e/testdata/testgame/rules"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

// fragile is a world whose link to the database can be broken.
type fragile struct {
	world
	link *testkit.Proxy
}

func startFragile(t *testing.T, database, name string, flags ...string) fragile {
	address, err := url.Parse(database)
	must(t, err)
	link := testkit.NewProxy(t, address.Host)
	address.Host = link.Addr
	return fragile{startOn(t, address.String(), name, flags...), link}
}

// mishap breaks a world, and returns what mends it if the world is still running.
type mishap struct {
	name  string
	begin func(fragile) (end func())
}

var mishaps = []mishap{
	{"killed", func(w fragile) func() {
		w.Kill()
		return func() {}
	}},
	{"frozen", func(w fragile) func() {
		w.Signal(syscall.SIGSTOP)
		return func() { w.Signal(syscall.SIGCONT) }
	}},
	{"cut off", func(w fragile) func() {
		w.link.Refuse(true)
		w.link.Cut()
		return func() { w.link.Refuse(false) }
	}},
	{"cut off in silence", func(w fragile) func() {
		w.link.Refuse(true)
		w.link.BlackHole()
		return func() {
			w.link.Cut()
			w.link.Refuse(false)
		}
	}},
}

func TestAWorldThatLostAPlayerWhileAwayWritesNothingAndExits(t *testing.T) {
	t.Parallel()
	for _, mishap := range mishaps[1:] {
		t.Run(mishap.name, func(t *testing.T) {
			t.Parallel()
			database, flags := testkit.Postgres(t), []string{"--save-every=1s", "--save-timeout=1s", "--heartbeat-timeout=1m"}
			east, west := startFragile(t, database, "east", flags...), startOn(t, database, "west")
			alice, bob := east.join("Alice"), east.join("Bob")
			alice.give(bob.id, 10)
			east.save()
			end := mishap.begin(east)
			alice.Command("give", rules.Gift{To: bob.id, Coins: 90})

			moved := west.arrive("Alice")
			moved.give(west.join("Carol").id, 20)
			moved.logout()
			end()
			equal(t, "the exit status", east.Wait(), 1)
			contains(t, "the log", east.Log(), "lost its lease")
			equal(t, "the bye claims a save", bob.expectBye("shutdown").Saved, false)
			equal(t, "the saved coins", open(t, "pgx", database).coins(), map[string]int64{"Alice": 70, "Bob": 110, "Carol": 120, "": 0})
		})
	}
}

func TestAWorldReplacesConnectionsThatFellSilent(t *testing.T) {
	t.Parallel()
	east := startFragile(t, testkit.Postgres(t), "east", "--save-every=200ms", "--save-timeout=2s", "--heartbeat-timeout=1m")
	alice, bob := east.join("Alice"), east.join("Bob")
	east.link.BlackHole() // as when a firewall forgets them
	alice.give(bob.id, 10)
	testkit.Eventually(t, "a checkpoint to succeed", func() bool {
		status, _ := east.Admin("POST", "/commands/save", "{}")
		return status == 200
	})
	east.link.Cut()
	east.Kill().Start()
	equal(t, "the coins of Alice and Bob", []int64{east.join("Alice").coins(), east.join("Bob").coins()}, []int64{90, 110})
}

func TestAMissedNotificationOnlyDelays(t *testing.T) {
	t.Parallel()
	database := testkit.Postgres(t)
	east := startFragile(t, database, "east")
	alice := east.join("Alice")
	alice.give(east.join("Bob").id, 10)

	// The connection that listens is the one with an advisory lock. The world cannot open another.
	east.link.Refuse(true)
	open(t, "pgx", database).exec(`SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_database ON oid = database
		WHERE locktype = 'advisory' AND datname = current_database()`)
	east.awaitLog("lost the connection to the database")
	equal(t, "the coins", startOn(t, database, "west").arrive("Alice").coins(), 90)
	alice.expectBye("replaced")
}
