//go:build unix

package e2e

import (
	"strings"
	"testing"

	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
)

func TestWorldsOutlastARestartOfPostgres(t *testing.T) {
	t.Parallel()
	postgres := startCluster(t)
	flags := []string{"--save-every=500ms", "--save-timeout=3s", "--heartbeat-timeout=1m"}
	east, west := startOn(t, postgres.url, "east", flags...), startOn(t, postgres.url, "west", flags...)
	alice, bob, carol := east.join("Alice"), east.join("Bob"), west.join("Carol")

	postgres.restart()
	alice.give(bob.id, 10)
	east.awaitReady()
	east.save()

	alice.give(bob.id, 5)
	postgres.crash() // for longer than every lease
	east.awaitPaused()
	west.awaitPaused()
	postgres.start()
	west.awaitReady()
	moved := connect(t, west.URL(), client.Options{Name: "Alice", Reconnect: soon}) // east may not be back yet
	alice.expectBye("replaced")
	moved.give(carol.id, 1)
	equal(t, "the coins", []int64{moved.coins(), bob.coins(), carol.coins()}, []int64{84, 115, 101})
	east.Stop()
	west.Stop()
	equal(t, "the saved coins", open(t, "pgx", postgres.url).coins(), map[string]int64{"Alice": 84, "Bob": 115, "Carol": 101, "": 0})
}

// cluster is a PostgreSQL server of one test's own, which it may stop.
type cluster struct {
	testkit.Cluster
	address, url string
}

func startCluster(t *testing.T) cluster {
	c := cluster{Cluster: testkit.NewCluster(t, "data"), address: testkit.FreeAddress(t)}
	c.url = "postgres://postgres@" + c.address + "/postgres"
	c.start()
	return c
}

func (c cluster) start()   { c.Start("data", c.address) }
func (c cluster) crash()   { c.Crash("data") }
func (c cluster) restart() { c.Stop("data"); c.start() }

func TestFsyncOffGetsAWarningExceptOnNeon(t *testing.T) {
	t.Parallel()
	postgres := startCluster(t)
	open(t, "pgx", postgres.url).exec(`ALTER SYSTEM SET fsync = off`)
	postgres.restart()
	contains(t, "the log", startOn(t, postgres.url, "east").Stop().Log(), "fsync off")
	open(t, "pgx", postgres.url).exec(`ALTER DATABASE postgres SET neon.tenant_id = 'ab12'`)
	equal(t, "whether the log warns", strings.Contains(startOn(t, postgres.url, "east").Stop().Log(), "fsync"), false)
}
