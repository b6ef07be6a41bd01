package store_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
)

var toMain = port.Address{World: "main"}

// posted is later than the making of any account in these tests.
var posted = time.Now().Add(time.Hour).UnixMilli()

func letter(to port.Address, body any, keys ...string) port.Letter {
	return port.Letter{To: to, Type: "parcel", Version: 2, Body: fmt.Append(nil, body), Posted: posted, Keys: keys}
}

func (w *anyWorld) post(letters ...port.Letter) {
	w.t.Helper()
	w.commit(port.Checkpoint{Letters: letters})
}

func (w *anyWorld) fetch(fetch port.Fetch) port.Fetched {
	w.t.Helper()
	fetched, err := w.Fetch(ctx, &fetch)
	ok(w.t, err)
	return fetched
}

func (w *anyWorld) waiting(to port.Address) []port.Letter {
	w.t.Helper()
	return w.fetch(port.Fetch{Now: math.MaxInt64, Boxes: []port.Cursor{{To: to}}}).Letters
}

func (w *anyWorld) lookUp(id port.LetterID) port.Letter {
	w.t.Helper()
	found := w.fetch(port.Fetch{LookUp: []port.LetterID{id}}).LookedUp
	equal(w.t, "the letters with that id", len(found), 1)
	return found[0]
}

func bodies(letters []port.Letter) string {
	var all []string
	for _, l := range letters {
		all = append(all, string(l.Body))
	}
	return strings.Join(all, " ")
}

func TestLettersAreWrittenAndDeletedUnderTheCheckpointsNumber(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("main", longLease)
		sent := letter(toMain, 1)
		sent.Due = 5
		for range 2 {
			ok(t, w.Commit(ctx, &port.Checkpoint{Number: 1, Letters: []port.Letter{sent}}))
		}
		sent.ID = 1
		equal(t, "the letters", w.waiting(toMain), []port.Letter{sent})
		for range 2 {
			ok(t, w.Commit(ctx, &port.Checkpoint{Number: 2, Acks: []port.LetterID{1}}))
		}
		w.number = 2
		w.post(letter(toMain, 2))
		equal(t, "the next id", w.waiting(toMain)[0].ID, 2)

		is(t, w.tryCommit(port.Checkpoint{Acks: []port.LetterID{2, 1}, Letters: []port.Letter{letter(toMain, 3)}}), store.ErrFenced)
		equal(t, "after an acknowledgement of nothing", bodies(w.waiting(toMain)), "2")
	})
}

func TestAFetchPagesByIDThroughWhatIsDue(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("main", longLease)
		other := port.Address{Player: w.create("Other")}
		var letters, due []port.Letter
		for n := range 200 {
			l := letter(toMain, n)
			if l.Due = []int64{0, 100, 50, 101}[n%4]; l.Due <= 100 && n != 1 {
				due = append(due, l)
			}
			letters = append(letters, l)
		}
		w.post(append(letters, letter(other, "other"))...)
		fetch := port.Fetch{Now: 100, Boxes: []port.Cursor{{To: toMain}}, Skip: []port.LetterID{2}}
		for page := range slices.Chunk(due, port.PageLetters) {
			fetched := w.fetch(fetch)
			equal(t, "a page", bodies(fetched.Letters), bodies(page))
			equal(t, "more", slices.Contains(fetched.More, toMain), len(page) == port.PageLetters)
			fetch.Boxes[0].After = fetched.Letters[len(page)-1].ID
		}
		fetched := w.fetch(port.Fetch{Boxes: []port.Cursor{{To: port.Address{Player: 8}}, {To: other}}, LookUp: []port.LetterID{4, 999}})
		equal(t, "another's, and one looked up", []string{bodies(fetched.Letters), bodies(fetched.LookedUp)}, []string{"other", "3"})
	})
}

func TestAKeyDropsRepeatsForThirtyDays(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("main", longLease)
		other := port.Address{Player: w.create("Other")}
		w.post(letter(toMain, 1, "a"), letter(toMain, 2, "a"), letter(other, 3, "a"), letter(toMain, 4, "b"), letter(toMain, 5))
		w.commit(port.Checkpoint{Acks: []port.LetterID{1}})
		w.post(letter(toMain, 6, "renamed", "a"))
		for _, age := range []int64{-1, 0, 1} {
			late := letter(toMain, fmt.Sprint("late", age), "a")
			late.Posted += port.KeyLife.Milliseconds() + age
			w.post(late)
		}
		equal(t, "the letters", []string{bodies(w.waiting(toMain)), bodies(w.waiting(other))}, []string{"4 5 late0", "3"})
	})
}

func TestWorldsThatPostTheSameKeysStoreEachLetterOnce(t *testing.T) {
	onShared(t, func(t *testing.T, d anyDatabase) {
		east, west := d.begin("east", longLease), d.begin("west", longLease)
		for round := range 10 {
			var letters []port.Letter
			to := port.Address{Player: east.create(fmt.Sprint("P", round))}
			for n := range 60 {
				letters = append(letters, letter(to, n, fmt.Sprint(n)))
			}
			reversed := slices.Clone(letters)
			slices.Reverse(reversed)
			var failures [2]error
			var wg sync.WaitGroup
			wg.Go(func() { failures[0] = east.tryCommit(port.Checkpoint{Letters: letters}) })
			wg.Go(func() { failures[1] = west.tryCommit(port.Checkpoint{Letters: reversed}) })
			wg.Wait()
			ok(t, errors.Join(failures[:]...))
			equal(t, "letters", len(east.waiting(to)), 60)
		}
	})
}

func TestNoAddressFailsACheckpoint(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w, long := d.begin("main", longLease), ""
		for len(long) < 10_000 {
			long += rand.Text()
		}
		for n, to := range []port.Address{{Player: -1}, {Player: math.MaxInt64}, {Player: 1 << 40}, {World: "a\x00\xff"}, {World: long}} {
			w.post(letter(to, n, "key"))
			stored := w.lookUp(port.LetterID(n + 1))
			equal(t, "the letter", string(stored.Body), fmt.Sprint(n))
			equal(t, "whether it can be fetched", len(w.waiting(to)) == 1, to.World != "")
			_, err := w.Letters.Amend(ctx, stored.ID, nil)
			ok(t, err)
		}
	})
}

func TestOnlyTheOwnerOfAnAddresseeRemovesItsLetters(t *testing.T) {
	onShared(t, func(t *testing.T, d anyDatabase) {
		east, west, alice := d.twoWorlds(longLease)
		toAlice, toEast := port.Address{Player: alice}, port.Address{World: "east"}
		west.post(letter(toAlice, 1), letter(toEast, 2))
		_, err := west.Accounts.Change(ctx, account.Delete(alice, 0)) // which leaves the letter and the owner
		ok(t, err)
		for i, from := range []port.Address{toAlice, toEast} {
			id := port.LetterID(i + 1)
			_, err := west.Letters.Amend(ctx, id, nil)
			is(t, err, store.OwnedError{World: "east"})
			forCore, err := east.Letters.Amend(ctx, id, &toMain)
			ok(t, err)
			equal(t, "what east must do", forCore, &port.Amendment{Letter: id, From: from, To: &toMain})
		}

		east.commit(releasing(alice, "a"))
		forCore, err := west.Letters.Amend(ctx, 1, &toMain)
		ok(t, err)
		moved := west.waiting(toMain)
		equal(t, "the letter moved", []any{forCore == nil, bodies(moved), moved[0].ID, len(west.waiting(toAlice))}, []any{true, "1", port.LetterID(3), 0})
		_, err = west.Letters.Amend(ctx, 1, nil)
		is(t, err, store.ErrNoLetter)

		ok(t, east.End(ctx))
		_, err = west.Letters.Amend(ctx, 2, nil)
		ok(t, err)
		equal(t, "east's letters", len(west.waiting(toEast)), 0)
	})
}

func TestAnOperatorFencesAnOwnerWhoseLeaseHasLapsed(t *testing.T) {
	for _, id := range []port.LetterID{1, 2} {
		t.Run(fmt.Sprint(id), func(t *testing.T) {
			onShared(t, func(t *testing.T, d anyDatabase) {
				east, west, alice := d.twoWorlds(longLease)
				west.post(letter(port.Address{Player: alice}, 1), letter(port.Address{World: "east"}, 2))
				d.lapseLeases()
				_, err := west.Letters.Amend(ctx, id, nil)
				ok(t, err)
				is(t, east.tryCommit(port.Checkpoint{}), store.ErrFenced)
				equal(t, "a load afterwards", west.load(alice).Result, port.Found)
			})
		})
	}
}

func TestALetterNeverReachesALaterAccount(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w, first, second := d.begin("main", longLease), port.Address{Player: 1}, port.Address{Player: 2}
		w.post(letter(first, "stored before the account"))
		overtaken := letter(second, "posted before the account, and stored after it")
		overtaken.Posted = time.Now().Add(-time.Second).UnixMilli()
		w.create("First")
		w.create("Second")
		w.post(overtaken, letter(first, "welcome"))
		equal(t, "what is delivered", []string{bodies(w.waiting(first)), bodies(w.waiting(second))}, []string{"welcome", ""})
		for i, to := range []port.Address{first, second} {
			stray := w.lookUp(port.LetterID(i + 1))
			equal(t, "what an operator sees", []any{stray.To, stray.SetAside}, []any{to, port.NoAccount})
		}

		readdressed := w.lookUp(2)
		readdressed.Posted, readdressed.SetAside = posted, ""
		w.commit(port.Checkpoint{Acks: []port.LetterID{2}, Letters: []port.Letter{readdressed}})
		equal(t, "once it is re-addressed", bodies(w.waiting(second)), string(overtaken.Body))
	})
}

// buyer is a player whose save is the orders that it has taken.
type buyer struct {
	*anyWorld
	to   port.Address
	save string
}

func newBuyer(w *anyWorld) *buyer {
	b := &buyer{anyWorld: w, to: port.Address{Player: w.create("Alice")}, save: "got"}
	b.commit(saving(b.to.Player, b.save))
	return b
}

func (b *buyer) order(keys ...string) {
	for _, key := range keys {
		b.post(letter(b.to, key, key))
	}
}

// play takes the waiting orders, logs out in the same checkpoint, and returns the newest version.
func (b *buyer) play() (version int64) {
	var handled []port.LetterID
	for _, l := range b.waiting(b.to) {
		b.save, handled = b.save+" "+string(l.Body), append(handled, l.ID)
	}
	c := keeping(saving(b.to.Player, b.save), b.to.Player, port.AtLogout)
	c.Acks = handled
	b.commit(c)
	versions, err := b.History.Versions(ctx, b.to.Player)
	ok(b.t, err)
	return versions[0].ID
}

func (b *buyer) restore(id int64) {
	version, save, err := b.History.Version(ctx, b.to.Player, id)
	ok(b.t, err)
	c := keeping(saving(b.to.Player, string(save)), b.to.Player, port.Replaced)
	b.save, c.Players[0].Restore = string(save), &port.Restore{Keys: version.Keys}
	b.commit(c)
}

func TestEachOrderIsOnceInARestoredSave(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		b := newBuyer(d.begin("main", longLease))
		b.order("kept")
		early := b.play()
		b.order("undone")
		late := b.play()
		b.order("waiting")

		b.restore(early)
		b.order("kept", "undone", "undone", "waiting")
		b.play()
		equal(t, "after a restore", b.save, "got kept waiting undone")

		b.restore(early)
		b.order("undone")
		b.restore(late) // which has it already
		b.order("kept", "undone", "waiting")
		b.play()
		equal(t, "after a restore is undone", b.save, "got kept undone waiting")
	})
}

func TestAnOrderThatWaitedInAVersionCanBeSentAgainAfterItsRestore(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		b := newBuyer(d.begin("main", longLease))
		b.order("early")
		b.commit(keeping(port.Checkpoint{}, b.to.Player, port.AtLogin))
		b.restore(b.play() - 1)
		b.order("early", "early")
		b.play()
		equal(t, "the save", b.save, "got early")
	})
}

func TestNoRestoreForgetsAnOrderThatAnOperatorMoved(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		b := newBuyer(d.begin("main", longLease))
		before := b.play()
		b.order("moved")
		forCore, err := b.Letters.Amend(ctx, 1, &toMain)
		if ok(t, err); forCore != nil {
			b.commit(port.Checkpoint{Acks: []port.LetterID{1}, Letters: []port.Letter{letter(toMain, "moved")}})
		}
		b.restore(before)
		b.order("moved")
		equal(t, "the letters", []string{bodies(b.waiting(b.to)), bodies(b.waiting(toMain))}, []string{"", "moved"})
	})
}
