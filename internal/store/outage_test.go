package store_test

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"sync"
	"testing"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

const (
	lines   = `pg_locks WHERE locktype = 'advisory' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`
	blocked = `pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`
)

func (d database) behindProxy() (database, *testkit.Proxy) {
	address, err := url.Parse(d.url)
	ok(d, err)
	proxy := testkit.NewProxy(d, net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), "5432")))
	address.Host = proxy.Addr
	return database{TB: d.TB, url: address.String()}, proxy
}

func TestAWorldOutlastsAnOutage(t *testing.T) {
	t.Parallel()
	d := postgres(t)
	distant, link := d.behindProxy()
	east, west := distant.begin("east", longLease), d.begin("west", shortLease)
	alice, heard := west.create("Alice"), east.notices()
	west.load(alice)

	link.Refuse(true)
	link.Cut()
	d.awaitCount(lines, 1)
	equal(t, "whether a commit fails", east.tryCommit(port.Checkpoint{}) != nil, true)
	kick, err := west.Accounts.Change(ctx, account.Kick(alice, "its notification is lost"))
	ok(t, err)
	testkit.Eventually(t, "west's lease to lapse", func() bool { return len(west.live()) == 1 })
	link.Refuse(false)

	equal(t, "the notice", testkit.Receive(t, heard), kick)
	testkit.Eventually(t, "a commit", func() bool { return east.tryCommit(port.Checkpoint{}) == nil })
	d.awaitCount(lines, 2)
	_, err = d.open().Begin(ctx, store.World{Name: "east", Lease: longLease})
	says(t, err, "another process")

	// For all that east knows, the same outage is why west's lease has lapsed.
	equal(t, "a player of the lapsed world", east.load(alice).Result, port.Elsewhere)
	west.commit(saving(alice, "not fenced"))
}

func TestAWorldFrozenInACheckpointLosesItsLocks(t *testing.T) {
	t.Parallel()
	d := postgres(t)
	distant, link := d.behindProxy()
	east, west := distant.begin("east", shortLease), d.begin("west", longLease)
	alice := west.create("Alice")
	east.load(alice)
	east.commit(saving(alice, "whole"))

	obstacle, err := d.raw().Begin()
	ok(t, err)
	_, err = obstacle.Exec(`SELECT FROM saves FOR UPDATE`)
	ok(t, err)
	committing, giveUp := context.WithCancel(ctx)
	var wg sync.WaitGroup
	defer wg.Wait()
	defer link.Cut()
	defer giveUp()
	c := saving(alice, "unfinished")
	c.Number = 2
	wg.Go(func() { east.Commit(committing, &c) })
	d.awaitCount(blocked, 1)
	link.BlackHole()
	ok(t, obstacle.Rollback())

	testkit.Eventually(t, "west to get Alice", func() bool { return west.load(alice).Result == port.Found })
	equal(t, "the save", string(west.load(alice).Save), "whole")
}

func TestStuckLoadsHoldUpNeitherCheckpointsNorLookUps(t *testing.T) {
	d, east, _, alice := twoWorlds(t, longLease)
	obstacle, err := d.raw().Begin()
	ok(t, err)
	_, err = obstacle.Exec(`SELECT FROM claims FOR UPDATE`)
	ok(t, err)
	var wg sync.WaitGroup
	defer wg.Wait()
	defer obstacle.Rollback()
	for range 50 {
		wg.Go(func() { east.Load(ctx, port.Load{Player: alice}) })
	}
	d.awaitCount(blocked, 4)

	limited, cancel := context.WithTimeout(ctx, testkit.Patience)
	defer cancel()
	c := saving(alice, "saved")
	c.Number = 1
	ok(t, east.Commit(limited, &c))
	_, err = east.Accounts.ByID(limited, alice)
	ok(t, err)
}
