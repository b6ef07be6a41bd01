package store_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/protocol"
)

func (w *anyWorld) rename(player ecs.Entity, name string, hold time.Duration) error {
	_, err := w.Accounts.Change(ctx, account.Request{Kind: protocol.TypeRename, Player: player, Generation: 1, Name: name, Hold: hold}.Apply)
	return err
}

func (w *anyWorld) account(name string) account.Account {
	w.t.Helper()
	acct, err := w.Accounts.ByName(ctx, name)
	ok(w.t, err)
	return acct
}

func TestANameThatWasGivenUpIsHeldForItsOwner(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("main", longLease)
		alice, bob := w.create("Alice"), w.create("Bob")
		is(t, w.rename(alice, "BOB", time.Hour), account.ErrTaken)
		ok(t, w.rename(alice, "alice", time.Hour))
		ok(t, w.rename(alice, "Carol", time.Hour))
		for _, name := range []string{"ALICE", "a1ice"} {
			is(t, w.rename(bob, name, time.Hour), account.ErrNameHeld)
			_, err := w.Accounts.Create(ctx, account.New{Name: name})
			is(t, err, account.ErrNameHeld)
		}
		ok(t, w.rename(alice, "Dora", time.Hour))
		ok(t, w.rename(alice, "Eve", time.Hour))
		is(t, w.rename(alice, "Fay", time.Hour), account.ErrRenamedOften)
		equal(t, "after the refusal", w.account("Eve").Revision, 4)
		ok(t, w.rename(alice, "Alice", time.Hour))

		ok(t, w.rename(bob, "Robert", time.Millisecond))
		testkit.Eventually(t, "a hold to end", func() bool {
			_, err := w.Accounts.Create(ctx, account.New{Name: "Bob"})
			return err == nil
		})
		ok(t, w.rename(w.account("Bob").ID, "Bobby", time.Hour))
		is(t, w.rename(bob, "Bob", time.Hour), account.ErrNameHeld)

		_, err := w.Accounts.Change(ctx, account.Delete(alice, 0))
		ok(t, err)
		is(t, w.rename(bob, "Carol", time.Hour), account.ErrNameHeld)
	})
}

func TestOneOfManyRenamesGetsAName(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("main", longLease)
		var players []ecs.Entity
		for i := range 8 {
			players = append(players, w.create(fmt.Sprint("Player ", i)))
		}
		var won atomic.Int32
		var wg sync.WaitGroup
		for i, player := range players {
			wg.Go(func() {
				if w.rename(player, []string{"Paul", "PauI"}[i%2], time.Hour) == nil {
					won.Add(1)
				}
			})
		}
		wg.Wait()
		equal(t, "renames", won.Load(), 1)
	})
}

func TestAClaimIsWholeOrNothing(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("main", longLease)
		_, err := w.Accounts.Create(ctx, account.New{Name: "Bob", Subject: "bob"})
		ok(t, err)
		guest, err := w.Accounts.Create(ctx, account.New{Name: "Guest 7", GuestHash: "hash"})
		ok(t, err)
		equal(t, "what a load says", w.load(guest.ID).Profile, port.Profile{Revision: 1, Name: "Guest 7", Guest: true})
		claim := func(generation int64, name, subject string) (port.Notice, error) {
			return w.Accounts.Change(ctx, account.Request{Kind: protocol.TypeClaim, Player: guest.ID, Generation: generation, Name: name, Subject: subject, TokenRoles: "vip"}.Apply)
		}
		_, err = claim(1, "Alice", "bob")
		is(t, err, account.ErrSubjectTaken)
		_, err = claim(1, "bob", "alice")
		is(t, err, account.ErrTaken)
		_, err = claim(2, "Alice", "alice")
		is(t, err, account.ErrOvertaken)
		equal(t, "after refusals", w.account("Guest 7"), guest)

		notice, err := claim(1, "Alice", "alice")
		ok(t, err)
		equal(t, "the notice", notice, port.Notice{
			Player: guest.ID, Generation: 2, Reason: "the account was claimed", Profile: port.Profile{Revision: 2, Name: "Alice", Roles: "vip"},
		})
		equal(t, "the account", w.account("Alice"), account.Account{ID: guest.ID, Name: "Alice", Subject: "alice", Generation: 2, KickReason: notice.Reason, TokenRoles: "vip", Revision: 2})
		_, err = claim(2, "Alicia", "alicia")
		is(t, err, account.ErrOvertaken)
	})
}

func TestRolesAndACheckpointsBansReachOtherWorlds(t *testing.T) {
	onShared(t, func(t *testing.T, d anyDatabase) {
		east, west, alice := d.twoWorlds(longLease)
		heard := east.notices()
		_, err := west.Accounts.Change(ctx, account.SetRole(alice, "moderator", true))
		ok(t, err)
		equal(t, "the notice", <-heard, port.Notice{Player: alice, Profile: port.Profile{Revision: 1, Name: "Alice", Roles: "moderator"}})
		west.commit(port.Checkpoint{Bans: []port.Ban{{Player: alice, Reason: "spam", Until: 1 << 50}}})
		equal(t, "the notice", <-heard, port.Notice{Player: alice, Generation: 2, Reason: "spam", Ban: protocol.Ban{Banned: true, Until: 1 << 50}})
	})
}

func TestACheckpointsBansApplyOnceAndInOrder(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("main", longLease)
		alice, bob, carol := w.create("Alice"), w.create("Bob"), w.create("Carol")
		later := time.Now().Add(time.Hour).UnixMilli()
		c := port.Checkpoint{Number: 1, Bans: []port.Ban{
			{Player: bob}, {Player: alice, Lift: true}, {Player: 999, Reason: "\x00"}, {Player: alice, Reason: "spam", Until: later},
			{Player: bob, Lift: true}, {Player: carol, Reason: "over\x00", Until: 1},
		}}
		ok(t, w.Commit(ctx, &c))
		ok(t, w.Commit(ctx, &c))
		equal(t, "Alice", w.account("Alice"), account.Account{ID: alice, Name: "Alice", Generation: 2, KickReason: "spam", Banned: true, BanReason: "spam", BanUntil: later})
		equal(t, "Bob", w.account("Bob"), account.Account{ID: bob, Name: "Bob", Generation: 2})
		equal(t, "Carol", w.account("Carol"), account.Account{ID: carol, Name: "Carol", Generation: 2, KickReason: "over\uFFFD"})
	})
}

func TestADeletionWaitsForEachWorldThatHearsOfThem(t *testing.T) {
	onShared(t, func(t *testing.T, d anyDatabase) {
		down := d.connect()
		_, err := down.Begin(ctx, store.World{Name: "down", Lease: longLease, HearsDeletions: true})
		ok(t, err)
		ok(t, down.End(ctx))
		deaf := d.begin("deaf", longLease)
		alice := deaf.create("Alice")
		_, err = deaf.Accounts.Change(ctx, account.Delete(alice, 0))
		ok(t, err)
		fetched, err := deaf.Fetch(ctx, &port.Fetch{Boxes: []port.Cursor{{To: port.Address{World: "deaf"}}, {To: port.Address{World: "down"}}}})
		ok(t, err)
		equal(t, "letters", len(fetched.Letters), 1)
		l := fetched.Letters[0]
		equal(t, "the letter", fmt.Sprint(l.To.World, l.Type, string(l.Body)), fmt.Sprint("down", port.DeletionLetter, "1"))
	})
}

func TestAGameOnlyLengthensABan(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("main", longLease)
		alice, soon := w.create("Alice"), time.Now().Add(time.Hour).UnixMilli()
		ban := func(reason string, until int64) port.Ban {
			return port.Ban{Player: alice, Reason: reason, Until: until}
		}
		expect := func(want port.Ban) {
			t.Helper()
			got, err := w.BanOf(ctx, alice)
			ok(t, err)
			equal(t, "the ban", got, want)
		}
		w.commit(port.Checkpoint{Bans: []port.Ban{ban("over", 1)}})
		_, err := w.BanOf(ctx, alice)
		is(t, err, port.ErrNotFound)
		w.commit(port.Checkpoint{Bans: []port.Ban{ban("spam", soon), ban("shorter", soon-1), ban("as long", soon)}})
		expect(ban("spam", soon))
		w.commit(port.Checkpoint{Bans: []port.Ban{ban("longer", soon+1)}})
		expect(ban("longer", soon+1))
		w.commit(port.Checkpoint{Bans: []port.Ban{ban("fraud", 0), ban("spam", soon+2), ban("as long", 0)}})
		expect(ban("fraud", 0))
		w.commit(port.Checkpoint{Bans: []port.Ban{{Player: alice, Lift: true}, ban("on appeal", soon)}})
		expect(ban("on appeal", soon))
		_, err = w.Accounts.Change(ctx, account.Ban(ban("by an operator", soon-1)))
		ok(t, err)
		expect(ban("by an operator", soon-1))
	})
}

func TestADeletedAccountsNamesAreHeldFromAllButOperators(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("main", longLease)
		alice, bob, carol := w.create("Alice"), w.create("Bob"), w.create("Carol")
		ok(t, w.rename(alice, "Trader", time.Hour))
		ok(t, w.rename(bob, "Robert", time.Hour))
		_, err := w.Accounts.Change(ctx, account.Delete(alice, time.Hour))
		ok(t, err)
		for _, name := range []string{"TRADER", "Ꭲrader", "Alice"} {
			_, err := w.Accounts.Create(ctx, account.New{Name: name})
			is(t, err, account.ErrNameHeld)
			is(t, w.rename(bob, name, time.Hour), account.ErrNameHeld)
		}

		_, err = w.Accounts.Create(ctx, account.New{Name: "Bob", ByOperator: true})
		is(t, err, account.ErrNameHeld)
		trader, err := w.Accounts.Create(ctx, account.New{Name: "Trader", ByOperator: true})
		ok(t, err)
		ok(t, w.rename(trader.ID, "trader", time.Hour))

		_, err = w.Accounts.Change(ctx, account.Delete(carol, time.Millisecond))
		ok(t, err)
		testkit.Eventually(t, "the hold to end", func() bool { return w.rename(bob, "Carol", 0) == nil })
	})
}
