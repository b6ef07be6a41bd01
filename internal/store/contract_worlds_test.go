package store_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"sync"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

func TestAPlayerIsInOneWorldAtATime(t *testing.T) {
	onShared(t, func(t *testing.T, d anyDatabase) {
		east, west, alice := d.twoWorlds(longLease)
		equal(t, "a second load by the owner", east.load(alice).Result, port.Found)
		west.commit(port.Checkpoint{Released: []ecs.Entity{alice}}) // not its player to give up
		equal(t, "a load elsewhere", west.load(alice), port.Loaded{Result: port.Elsewhere, RetryAfter: 1000})
		d.awaitCount("notices", 0)

		east.commit(releasing(alice, "from the east"))
		equal(t, "the save after the release", string(west.load(alice).Save), "from the east")
		equal(t, "a load by the former owner", east.load(alice).Result, port.Elsewhere)
		ok(t, west.End(ctx))
		equal(t, "a load after the owner has stopped", east.load(alice).Result, port.Found)
	})
}

func TestEachWorldHasItsOwnEntities(t *testing.T) {
	onShared(t, func(t *testing.T, d anyDatabase) {
		east, west, _ := d.twoWorlds(longLease)
		clock := []port.Part{{Name: "clock", Save: []byte("east")}}
		east.commit(port.Checkpoint{Resources: clock})
		west.commit(port.Checkpoint{Resources: []port.Part{{Name: "clock"}}, Entities: []port.EntitySave{{ID: rat, Save: []byte("rat")}}})
		ok(t, east.Close())
		east = d.begin("east", longLease)
		equal(t, "resources", east.stored.Resources, clock)
		equal(t, "entities", len(east.stored.Entities), 0)
	})
}

func TestAnOwnerIsAskedToRelease(t *testing.T) {
	onShared(t, func(t *testing.T, d anyDatabase) {
		east, west, alice := d.twoWorlds(longLease)
		heard, answer := east.notices(), make(chan port.Loaded, 1)
		go func() {
			loaded, _ := west.Load(ctx, port.Load{ID: 5, Player: alice, Ask: true, Takeover: true, TokenHash: "abc"})
			answer <- loaded
		}()
		equal(t, "the request", testkit.Receive(t, heard), port.Notice{Player: alice, Release: true, Takeover: true, TokenHash: "abc"})
		east.commit(releasing(alice, "last"))
		equal(t, "the load", testkit.Receive(t, answer), port.Loaded{ID: 5, Generation: 1, Save: []byte("last")})
	})
}

func TestAStaleRequestIsNeverHeard(t *testing.T) {
	onShared(t, func(t *testing.T, d anyDatabase) {
		east, west, alice := d.twoWorlds(longLease)
		loaded, err := west.Load(ctx, port.Load{Player: alice, Ask: true})
		ok(t, err)
		equal(t, "a load that the owner ignores", loaded.Result, port.Elsewhere)
		d.awaitCount("notices", 0)

		// These stand for askers that died while they waited.
		d.plantRequests(1 << 50)
		east.commit(releasing(alice, "logged out"))
		east.load(alice)
		d.plantRequests(1)

		kick, err := west.Accounts.Change(ctx, account.Kick(alice, ""))
		ok(t, err)
		equal(t, "the first notice", testkit.Receive(t, east.notices()), kick)
	})
}

func TestTakingAPlayerFromALapsedWorldFencesIt(t *testing.T) {
	onShared(t, func(t *testing.T, d anyDatabase) {
		east, west, alice := d.twoWorlds(shortLease)
		bob := east.create("Bob")
		east.load(bob)
		east.commit(saving(alice, "kept"))
		testkit.Eventually(t, "the lease to lapse", func() bool { return west.load(alice).Result == port.Found })

		is(t, east.tryCommit(saving(alice, "too late")), store.ErrFenced)
		loaded, err := east.Load(ctx, port.Load{ID: 3, Player: bob})
		is(t, err, store.ErrFenced)
		equal(t, "a fenced load", loaded, port.Loaded{ID: 3, Result: port.Failed})
		equal(t, "Alice", string(west.load(alice).Save), "kept")
		equal(t, "Bob", west.load(bob).Result, port.Found)
	})
}

func TestANameIsTakenOnlyWhileItsWorldLives(t *testing.T) {
	onShared(t, func(t *testing.T, d anyDatabase) {
		east, west, alice := d.twoWorlds(longLease)
		_, err := d.connect().Begin(ctx, store.World{Name: "east", Lease: longLease})
		says(t, err, `"east": another process is running under that name`)
		east.commit(saving(alice, "undisturbed"))

		_, err = west.Accounts.Change(ctx, account.Kick(alice, ""))
		ok(t, err)
		ok(t, east.Close()) // as if killed
		frozen := d.begin("east", shortLease)
		equal(t, "a player of the killed world", west.load(alice).Result, port.Found)
		d.awaitCount("notices", 0)

		west.awaitLive(1)
		successor := d.begin("east", longLease)
		is(t, frozen.tryCommit(port.Checkpoint{}), store.ErrFenced)
		ok(t, frozen.End(ctx))
		successor.commit(port.Checkpoint{})
	})
}

func TestANoticeWaitsInEveryOtherWorldThatHasNotStopped(t *testing.T) {
	onShared(t, func(t *testing.T, d anyDatabase) {
		east, west, alice := d.twoWorlds(longLease)
		paused := d.begin("paused", shortLease)
		ok(t, d.begin("stopped", longLease).End(ctx))
		west.awaitLive(2)
		kick, err := west.Accounts.Change(ctx, account.Kick(alice, "spam"))
		ok(t, err)
		ban, err := west.Accounts.Change(ctx, account.Ban(port.Ban{Player: alice, Reason: "cheating"}))
		ok(t, err)
		d.awaitCount("notices", 4)
		for _, w := range []*anyWorld{east, paused} {
			heard := w.notices()
			equal(t, "the notices", []port.Notice{testkit.Receive(t, heard), testkit.Receive(t, heard)}, []port.Notice{kick, ban})
		}
		d.awaitCount("notices", 0)
	})
}

// Every world adds one to each player it can get, while others are made and deleted.
// An update would be lost if two held a player at once, and a deadlock would be an error.
func TestWorldsThatContendLoseNoUpdate(t *testing.T) {
	onShared(t, func(t *testing.T, d anyDatabase) {
		east, west, alice := d.twoWorlds(longLease)
		east.commit(releasing(alice, "0"))
		players := []ecs.Entity{alice, east.create("Bob"), east.create("Carol")}
		worlds := []*anyWorld{east, west, d.begin("north", longLease)}
		added := make([]int, len(worlds))
		var wg sync.WaitGroup
		for i, w := range worlds {
			w.listen(func(port.Notice) {})
			round := func(order []int) error {
				doomed, err := w.Accounts.Create(ctx, account.New{Name: fmt.Sprint("Doomed ", i)})
				if err != nil {
					return err
				}
				c := releasing(doomed.ID, "doomed")
				for n, p := range order {
					loaded, err := w.Load(ctx, port.Load{Player: players[p], Ask: n == 0})
					if err != nil {
						return err
					}
					if loaded.Result == port.Found {
						count, _ := strconv.Atoi(string(loaded.Save))
						c.Players = append(c.Players, port.PlayerSave{Player: players[p], Save: []byte(strconv.Itoa(count + 1))})
						c.Released = append(c.Released, players[p])
						added[i]++
					}
				}
				if _, err := w.Load(ctx, port.Load{Player: doomed.ID}); err != nil {
					return err
				}
				committed := make(chan error, 1)
				go func() { committed <- w.tryCommit(c) }()
				_, err = w.Accounts.Change(ctx, account.Delete(doomed.ID, 0))
				return errors.Join(err, <-committed)
			}
			wg.Go(func() {
				random := rand.New(rand.NewPCG(1, uint64(i)))
				for range 20 {
					if err := round(random.Perm(len(players))); err != nil {
						t.Error(err)
						return
					}
				}
			})
		}
		wg.Wait()
		total := 0
		for _, player := range players {
			count, _ := strconv.Atoi(string(east.load(player).Save))
			total += count
		}
		equal(t, "updates kept", total, added[0]+added[1]+added[2])
		equal(t, "whether there were enough to tell", total >= 20, true)
	})
}
