package store_test

import (
	"sync"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

// twoWorlds starts two worlds, of which east holds Alice.
func twoWorlds(t *testing.T, eastLease time.Duration) (d database, east, west *anyWorld, alice ecs.Entity) {
	t.Parallel()
	d = postgres(t)
	east, west = d.begin("east", eastLease), d.begin("west", longLease)
	alice = east.create("Alice")
	equal(t, "the first load", east.load(alice).Result, port.Found)
	return d, east, west, alice
}

func TestAKickReachesEveryOtherRunningWorld(t *testing.T) {
	d, east, west, alice := twoWorlds(t, longLease)
	north := d.begin("north", longLease)
	ok(t, d.begin("stopped", longLease).End(ctx))
	heard, handled := north.notices(), make(chan struct{})
	finish := sync.OnceFunc(func() { close(handled) })
	defer finish()
	east.listen(func(port.Notice) { <-handled })

	ban, err := west.Accounts.Change(ctx, account.Ban(port.Ban{Player: alice, Reason: "cheating"}))
	ok(t, err)
	equal(t, "the notice", testkit.Receive(t, heard), ban)
	says(t, west.AwaitDelivery(ctx, ban), `"east" has not acted`)
	finish()
	ok(t, west.AwaitDelivery(ctx, ban))
	d.awaitCount("notices", 0)
}
