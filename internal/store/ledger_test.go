package store_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/datatools"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

func TestTheLedgerSurvivesARestoreACopyAndAnExport(t *testing.T) {
	t.Parallel()
	from, to := sqlite(t), postgres(t)
	w := from.begin("main", longLease)
	alice, bob := w.create("Alice"), w.create("Bob")
	w.book(move(gold(2), nowhere, on(alice), "quest"), move(blade, nowhere, on(bob), "forge"), move(blade, on(bob), on(alice), ""))
	ok(t, w.Close())
	ok(t, datatools.MarkRestored(ctx, from.dir, "")) // which leaves a gap in the ids
	w = from.begin("main", longLease)
	w.book(move(gold(3), nowhere, on(alice), "quest"))
	ok(t, w.Close())
	ok(t, datatools.Copy(ctx, from.dir, to.url, "main"))

	for _, d := range []database{from, to} {
		w = d.begin("main", longLease)
		w.book(move(gold(4), nowhere, on(alice), "quest"))
		equal(t, "her movements", counts(w.movementsOf(alice, 0, 9)), []int64{4, 3, 1, 2})
		ok(t, w.Ledger.Prune(ctx, store.Bounds{Movements: 3}))
		equal(t, "the newest three", counts(w.movementsOf(alice, 0, 9)), []int64{4, 3, 1})
		equal(t, "the totals and the holder", []any{w.totals(), w.holdersOfSword()}, []any{"gold quest +9 -0, sword forge +1 -0", []port.Holder{on(alice)}})
		export, err := d.read().Export("Alice")
		ok(t, err)
		text, err := json.Marshal(export.Movements)
		ok(t, err)
		testkit.Contains(t, string(text), `"kind":"gold","count":4,"to":"save","reason":"quest"`, `"serial":77,"count":1,"from":"another","to":"save"`)
	}
}

func TestNoWorldWaitsForAnothersLedger(t *testing.T) {
	t.Parallel()
	d := postgres(t)
	east, west := d.begin("east", longLease), d.begin("west", longLease)
	quest := move(gold(1), nowhere, on(0), "quest")
	east.book(quest)
	stalled, err := d.raw().Begin()
	ok(t, err)
	defer stalled.Rollback()
	_, err = stalled.Exec(`UPDATE goods_totals SET minted = minted`)
	ok(t, err)
	limited, cancel := context.WithTimeout(ctx, testkit.Patience)
	defer cancel()
	ok(t, west.Commit(limited, &port.Checkpoint{Number: 1, Movements: []port.Movement{quest}}))
	equal(t, "the totals", west.totals(), "gold quest +2 -0")
}

func TestDeletionsThatRaceCheckpointsLeaveTheBooksBalanced(t *testing.T) {
	t.Parallel()
	d := postgres(t)
	worlds := []*anyWorld{d.begin("east", longLease), d.begin("west", longLease)}
	var all sync.WaitGroup
	for i, w := range worlds {
		doomed := make(chan ecs.Entity)
		all.Go(func() {
			for player := range doomed {
				if _, err := worlds[1-i].Accounts.Change(ctx, account.Delete(player, 0)); err != nil {
					t.Error(err)
				}
			}
		})
		var players []ecs.Entity
		for n := range 10 {
			players = append(players, w.create(fmt.Sprintf("Player %c%c", 'a'+i, 'a'+n)))
		}
		all.Go(func() {
			defer close(doomed)
			for _, player := range players {
				for count := range 3 {
					c := saving(player, fmt.Sprintf(`{"components":{"purse":{"version":1,"data":{},"goods":[{"kind":"gold","count":%d}]}}}`, count+1))
					c.Movements = []port.Movement{move(gold(1), nowhere, on(player), "quest")}
					if err := w.tryCommit(c); err != nil {
						t.Error(err)
					} else if count == 0 {
						doomed <- player
					}
				}
			}
		})
	}
	all.Wait()
	equal(t, "the totals", worlds[0].totals(), "gold deleted +0 -60, gold quest +60 -0")
}

func TestAReservationLastsUntilItIsReleasedOrItsWorldCanCommitNoMore(t *testing.T) {
	t.Parallel()
	d := postgres(t)
	east, west := d.begin("east", longLease), d.begin("west", longLease)
	release, err := east.Ledger.Reserve(ctx, []int64{7, 8, 7})
	ok(t, err)
	brief, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	_, err = west.Ledger.Reserve(brief, []int64{9, 8})
	equal(t, "it is kept out", err != nil, true)
	_, err = east.Ledger.Reserve(ctx, []int64{9})
	ok(t, err)
	release()
	_, err = west.Ledger.Reserve(ctx, []int64{7, 8})
	ok(t, err)

	d.exec(`UPDATE worlds SET lease_until = 1 WHERE name = 'east'`)
	_, err = west.Ledger.Reserve(ctx, []int64{9})
	ok(t, err)
	equal(t, "the world that had it is fenced", errors.Is(east.Commit(ctx, &port.Checkpoint{Number: 1}), store.ErrFenced), true)
}

// BenchmarkLedger reads pages of a full ledger. Most players have fewer movements than a page, so all of it is searched.
func BenchmarkLedger(b *testing.B) {
	const movements, players, items = 10_000_000, 200_000, 100_000
	benchmarkBoth(b, func(b *testing.B, d database) {
		w, random := d.begin("main", longLease), rand.New(rand.NewPCG(1, 2))
		d.addAccounts(players)
		// One in a hundred is of the busy player 1, one in ten is a trade, and one in twenty is of a unique item.
		d.exec(fmt.Sprintf(`
			WITH RECURSIVE n (i) AS (SELECT CAST(1 AS bigint) UNION ALL SELECT i + 1 FROM n WHERE i < %[1]d)
			INSERT INTO movements (world, at, serial, count, from_place, from_entity, to_place, to_entity, rule, kind, reason)
			SELECT 1, %[4]d + i, CASE WHEN i %% 20 = 0 THEN 4294967296 + i / 20 %% %[3]d ELSE 0 END, 1,
				CASE WHEN i %% 10 = 0 THEN 1 ELSE 0 END, CASE WHEN i %% 10 = 0 THEN 1 + i / 10 %% %[2]d ELSE 0 END,
				1, CASE WHEN i %% 100 = 1 THEN 1 ELSE 1 + i * 7919 %% %[2]d END, 'command/loot', 'iron_sword', 'quest' FROM n`, movements, players, items, posted))
		if d.url != "" {
			d.exec(`ANALYZE`) // as autovacuum would have
		}
		for _, read := range []struct {
			name string
			page func() ([]store.Movement, error)
		}{
			{"player", func() ([]store.Movement, error) {
				return w.Ledger.OfPlayer(ctx, ecs.Entity(1+10*random.IntN(players/10)), 0, 101)
			}},
			{"busy player", func() ([]store.Movement, error) { return w.Ledger.OfPlayer(ctx, 1, 0, 101) }},
			{"item", func() ([]store.Movement, error) { return w.Ledger.OfItem(ctx, 1<<32+random.Int64N(items), 0, 101) }},
		} {
			b.Run(read.name, func(b *testing.B) {
				var took []time.Duration
				for b.Loop() {
					began := time.Now()
					page, err := read.page()
					took = append(took, time.Since(began))
					ok(b, err)
					equal(b, "it finds some", len(page) > 0, true)
				}
				b.ReportMetric(slices.Max(took).Seconds()*1000, "slowest-ms")
			})
		}
	})
}

func TestWhoHoldsAnItemIsOpenUntilItsDeletedHolderHasLeftItsWorld(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w := d.begin("main", longLease)
		alice, bob := w.create("Alice"), w.create("Bob")
		w.load(alice)
		w.book(move(blade, nowhere, on(alice), "forge"))
		ok(t, w.deleting(alice)())
		brief, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
		defer cancel()
		if holdings, err := w.Ledger.AwaitHolders(brief, []int64{blade.Serial}); err == nil {
			t.Fatalf("it did not wait, and found %v", holdings)
		}
		_, err := w.Ledger.AwaitHolders(ctx, []int64{blade.Serial + 1})
		ok(t, err)

		last := releasing(alice, `{}`)
		last.Movements = []port.Movement{move(blade, on(alice), on(bob), "")}
		w.commit(last)
		holdings, err := w.Ledger.AwaitHolders(ctx, []int64{blade.Serial})
		ok(t, err)
		equal(t, "the holders", holdings, []store.Holding{{Amount: blade, Holder: on(bob), Name: "Bob", World: "main"}})
	})
}

func TestADeletedHoldersWorldIsFencedOnceItsLeaseHasLapsed(t *testing.T) {
	t.Parallel()
	d := anyDatabase{postgres(t), t}
	east, west, alice := d.twoWorlds(longLease)
	east.book(move(blade, nowhere, on(alice), "forge"))
	ok(t, west.deleting(alice)())
	d.lapseLeases()
	holdings, err := west.Ledger.AwaitHolders(ctx, []int64{blade.Serial})
	ok(t, err)
	equal(t, "the holders", len(holdings), 0)
	is(t, east.tryCommit(port.Checkpoint{}), store.ErrFenced)
}

// A load that outlasts its login leaves a world owning a player with no session, which no deletion ends.
func TestAWorldIsAskedToGiveUpADeletedHolderThatHasNoSession(t *testing.T) {
	t.Parallel()
	east, west, alice := anyDatabase{postgres(t), t}.twoWorlds(longLease)
	east.book(move(blade, nowhere, on(alice), "forge"))
	ok(t, east.deleting(alice)())
	heard, done := east.notices(), make(chan error, 1)
	go func() {
		_, err := west.Ledger.AwaitHolders(t.Context(), []int64{blade.Serial})
		done <- err
	}()
	equal(t, "the request", testkit.Receive(t, heard), port.Notice{Player: alice, Release: true, TokenHash: port.NoToken})
	east.commit(port.Checkpoint{Released: []ecs.Entity{alice}})
	ok(t, testkit.Receive(t, done))
}
