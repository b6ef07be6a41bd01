package store_test

import (
	"fmt"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/datatools"
)

// trail returns a player's entries as "action by actor: reason", newest first.
func (w *anyWorld) trail(player ecs.Entity) (lines []string) {
	w.t.Helper()
	entries, err := w.Store.History.Audit(ctx, player, 0, 1000)
	ok(w.t, err)
	for _, e := range entries {
		lines = append(lines, fmt.Sprintf("%s %s by %s: %s", e.Action, e.Name, e.By, e.Reason))
	}
	return lines
}

func TestAChangeThatCannotBeEnteredIsNotMade(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w := d.begin("main", longLease)
		alice, ann := w.create("Alice"), store.WithActor(ctx, port.Actor{By: "operator Ann", Reason: "a\x00b"})
		d.exec(`ALTER TABLE audit RENAME TO away`)
		_, err := w.Accounts.Change(ann, account.Delete(alice, 0))
		says(t, err, "audit")
		d.exec(`ALTER TABLE away RENAME TO audit`)
		_, err = w.Accounts.Change(ann, account.Delete(alice, 0))
		ok(t, err)
		equal(t, "the trail", w.trail(alice), []string{"delete Alice by operator Ann: a\uFFFDb", "create Alice by player: "})
	})
}

func TestAGamesBanAndAGuestsExpiryAreInTheTrail(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w := d.begin("main", longLease)
		guest := w.create("Guest")
		w.commit(keeping(saving(guest, "1"), guest, port.AtLogout))
		w.commit(port.Checkpoint{Bans: []port.Ban{{Player: guest, Reason: "spam", By: "Mod"}}})
		d.exec(`UPDATE accounts SET guest_hash = 'hash', guest_seen = 0`)
		ok(t, w.Accounts.ExpireGuests(ctx, time.Hour, time.Minute, 0, func(port.Notice) {}))
		equal(t, "the trail", w.trail(guest), []string{"expire Guest by server: ", "ban Guest by game, for Mod: spam", "create Guest by player: "})
		d.awaitCount("history", 0)
	})
}

func TestOnlyAGuestIsExportedWithWhenItWasSeen(t *testing.T) {
	d := sqlite(t)
	w := d.begin("main", longLease)
	w.create("Alice")
	_, err := w.Accounts.Create(ctx, account.New{Name: "Guest 7", GuestHash: "hash"})
	ok(t, err)
	reader, err := datatools.Read(ctx, filepath.Join(d.dir, "world.db"), "")
	ok(t, err)
	defer reader.Close()
	for name, seen := range map[string]bool{"Alice": false, "Guest 7": true} {
		player, err := reader.Export(name)
		ok(t, err)
		equal(t, name+" has guestSeen", player.GuestSeen != 0, seen)
	}
}

func TestPruningDropsTheOldestAndNoMore(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w := d.begin("main", longLease)
		ok(t, w.History.Prune(ctx, store.Bounds{HistoryBytes: 1, AuditAge: time.Hour}))
		alice, bob := w.create("Alice"), w.create("Bob")
		for i, player := range []ecs.Entity{alice, bob, alice, bob, alice} {
			w.commit(keeping(saving(player, fmt.Sprint(i)), player, port.AtLogout))
		}
		versions, _ := w.Store.History.Versions(ctx, alice)
		d.exec(`UPDATE audit SET at = at - 7200000 WHERE player = 1`)
		ok(t, w.History.Prune(ctx, store.Bounds{HistoryBytes: 1e6}))
		equal(t, "what is left within bounds", len(w.history(alice))+len(w.history(bob))+len(w.trail(0)), 7)

		var together sync.WaitGroup
		for range 3 {
			together.Go(func() {
				if err := w.History.Prune(ctx, store.Bounds{HistoryBytes: int64(3 * versions[0].Bytes), AuditAge: time.Hour}); err != nil {
					t.Error(err)
				}
			})
		}
		together.Wait()
		equal(t, "the histories", append(w.history(alice), w.history(bob)...), []string{"logout 4", "logout 2", "logout 3"})
		equal(t, "the trail", w.trail(0), []string{"create Bob by player: "})
	})
}

func TestACopyCarriesHistoryAndTheTrail(t *testing.T) {
	t.Parallel()
	from, to := sqlite(t), postgres(t)
	w := from.begin("main", longLease)
	alice := w.create("Alice")
	w.commit(keeping(saving(alice, "1"), alice, port.AtLogout))
	ok(t, w.Close())
	ok(t, datatools.Copy(ctx, from.dir, to.url, "east"))
	w = to.begin("east", longLease)
	w.commit(keeping(saving(alice, "2"), alice, port.AtLogin, port.AtLogout))
	_, err := w.Accounts.Change(ctx, account.Kick(alice, ""))
	ok(t, err)
	equal(t, "the history", w.history(alice), []string{"logout 2", "logout 1"})
	equal(t, "the trail", w.trail(alice), []string{"kick Alice by player: ", "create Alice by player: "})
}

func TestDeletionsRaceWithKeeping(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w := d.begin("main", longLease)
		for i := range 15 {
			player := w.create(fmt.Sprint("P", i))
			w.commit(saving(player, "0"))
			deleted := make(chan error)
			go func() { _, err := w.Accounts.Change(ctx, account.Delete(player, 0)); deleted <- err }()
			w.commit(keeping(saving(player, "1"), player, port.AtInterval, port.AtLogout))
			ok(t, <-deleted)
		}
		d.awaitCount("history", 0)
	})
}
