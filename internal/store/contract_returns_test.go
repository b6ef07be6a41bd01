package store_test

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/letters"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
)

var toSender = port.Address{World: "sender"}

// returnable is a letter that expires so long after it is posted, or with 0 never.
func returnable(to port.Address, body any, life int64, keys ...string) port.Letter {
	l := letter(to, body, keys...)
	if l.Sender = toSender; life != 0 {
		l.Expires = posted + life
	}
	return l
}

func (w *anyWorld) trySweep() (port.Swept, error) {
	return w.Sweep(ctx, &port.Sweep{Now: posted + 10, Types: []string{"former", "parcel"}})
}

// sweep also returns, as the core would, the letters that the store leaves to it.
func (w *anyWorld) sweep() (more bool) {
	w.t.Helper()
	swept, err := w.trySweep()
	ok(w.t, err)
	var found []port.Letter
	for _, a := range swept.ForCore {
		found = append(found, w.lookUp(a.Letter))
	}
	var c port.Checkpoint
	c.Acks, c.Letters, c.Movements = store.Return(found, posted+10, posted+10)
	w.commit(c)
	return swept.More
}

func (w *anyWorld) cameBack() (all []string) {
	w.t.Helper()
	for _, l := range w.waiting(toSender) {
		equal(w.t, "what a return clears", []any{l.Sender, l.Expires, l.Due}, []any{port.Address{}, int64(0), int64(0)})
		all = append(all, fmt.Sprintf("%s: %s", l.Body, l.Returned))
	}
	slices.Sort(all)
	return all
}

func TestASweepReturnsWhatCannotBeDeliveredAndNothingElse(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w, nobody := d.begin("main", longLease), port.Address{Player: 99}
		alice, gone := port.Address{Player: w.create("Alice")}, port.Address{Player: w.create("Gone")}
		paid, timer, unwanted := returnable(alice, "paid", 0, "key"), returnable(gone, "deleted", 0), returnable(alice, "unwanted", 0)
		paid.Paid, timer.Due, unwanted.SetAside = true, posted+1000, port.SentBack+": no"
		otherType, noSender, byHand, restored := returnable(nobody, 0, 0), letter(nobody, 0), returnable(alice, 0, 1), returnable(alice, 0, 1)
		otherType.Type, byHand.SetAside, restored.SetAside = "note", port.ByOperator, port.Restored
		w.post(otherType, noSender, byHand, restored, returnable(alice, "in time", 11, "key"), returnable(alice, "dropped", 0, "key"), paid, timer, unwanted,
			returnable(nobody, "stray", 0), returnable(alice, "late", 10), returnable(toMain, "own", 1),
			returnable(port.Address{World: "unborn"}, "patient", 0), returnable(port.Address{World: "a\x00\xff"}, "impatient", 1))
		_, err := w.Accounts.Change(ctx, account.Delete(gone.Player, 0))
		ok(t, err)
		for range 2 {
			equal(t, "more", w.sweep(), false)
			equal(t, "what came back", w.cameBack(), []string{
				"deleted: no account", "impatient: expired", "late: expired", "own: expired", "paid: repeat", "stray: no account", "unwanted: sent back: no",
			})
		}
		equal(t, "what is still on its way", bodies(slices.Concat(w.waiting(alice), w.waiting(port.Address{World: "unborn"}))), "in time patient")
	})
}

func TestAReturnMovesItsGoodsInTheLedger(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("main", longLease)
		alice := port.Address{Player: w.create("Alice")}
		sent := returnable(port.Address{Player: 99}, 1, 0)
		sent.Sender, sent.Goods = alice, []port.Amount{gold(7)}
		w.post(sent)
		w.sweep()
		moved := w.movementsOf(alice.Player, 0, 10)
		equal(t, "the movements", counts(moved), []int64{7})
		equal(t, "its sides", []port.Holder{moved[0].From, moved[0].To}, []port.Holder{sent.To.Holder(), alice.Holder()})
		equal(t, "the letter's goods", w.waiting(alice)[0].Goods, sent.Goods)
	})
}

func TestOnlyTheOwnerOfAnAddresseeReturnsItsLetters(t *testing.T) {
	onShared(t, func(t *testing.T, d anyDatabase) {
		east, west, alice := d.twoWorlds(longLease)
		owned := []port.Letter{returnable(port.Address{Player: alice}, 0, 1), returnable(port.Address{World: "east"}, 0, 1)}
		west.post(append(slices.Repeat(owned, port.SweepLetters/2+1), returnable(port.Address{World: "unborn"}, "free", 2))...)
		swept, err := west.trySweep()
		ok(t, err)
		equal(t, "what west does", []any{swept, west.cameBack()}, []any{port.Swept{}, []string{"free: expired"}})
		swept, err = east.trySweep()
		ok(t, err)
		equal(t, "what east must do", []any{len(swept.ForCore), swept.More, len(east.cameBack())}, []any{port.SweepLetters, true, 1})

		d.lapseLeases()
		equal(t, "more", []bool{west.sweep(), west.sweep()}, []bool{true, false})
		equal(t, "the letters of an owner that was fenced", len(west.waiting(owned[0].To))+len(west.waiting(owned[1].To)), 0)
		is(t, east.tryCommit(port.Checkpoint{}), store.ErrFenced)
	})
}

func TestSweepsThatRaceAnOperatorMoveEachLetterOnce(t *testing.T) {
	onShared(t, func(t *testing.T, d anyDatabase) {
		const count = 20
		east, west := d.begin("east", longLease), d.begin("west", longLease)
		for n := range count {
			east.post(returnable(port.Address{Player: ecs.Entity(100 + n)}, n, 0))
		}
		var failures [2 + count]error
		var wg sync.WaitGroup
		wg.Go(func() { _, failures[0] = east.trySweep() })
		wg.Go(func() { _, failures[1] = west.trySweep() })
		for n := range count {
			if _, err := west.Letters.Amend(ctx, port.LetterID(n+1), &toMain); !errors.Is(err, store.ErrNoLetter) {
				failures[2+n] = err
			}
		}
		wg.Wait()
		ok(t, errors.Join(failures[:]...))
		equal(t, "the letters", len(east.waiting(toMain))+len(east.cameBack()), count)
	})
}

func TestALetterThatRacesTheDeletionOfItsPlayerComesBack(t *testing.T) {
	onShared(t, func(t *testing.T, d anyDatabase) {
		const rounds = 30
		east, west := d.begin("east", longLease), d.begin("west", longLease)
		for n := range rounds {
			player := east.create(fmt.Sprint("P", n))
			var deletion error
			var wg sync.WaitGroup
			wg.Go(func() { _, deletion = west.Accounts.Change(ctx, account.Delete(player, 0)) })
			east.post(returnable(port.Address{Player: player}, n, 0))
			wg.Wait()
			ok(t, deletion)
		}
		east.sweep()
		equal(t, "the letters that came back", len(east.cameBack()), rounds)
	})
}

func TestNoRestoreForgetsAnOrderThatWasReturned(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		b := newBuyer(d.begin("main", longLease))
		before := b.play()
		b.post(returnable(b.to, "expired", 1, "expired"), returnable(b.to, "unwanted", 0, "unwanted"))
		b.sweep()
		b.commit(port.Checkpoint{Acks: []port.LetterID{2}, Letters: []port.Letter{letters.Returned(b.lookUp(2), port.SentBack, posted)}})
		b.restore(before)
		b.order("expired", "unwanted")
		equal(t, "the letters", []string{bodies(b.waiting(b.to)), bodies(b.waiting(toSender))}, []string{"", "expired unwanted"})
	})
}

func TestAnExpiredLetterThatIsReaddressedIsBackInTheMail(t *testing.T) {
	expired, fresh := returnable(toMain, 0, 1), returnable(toMain, 0, 11)
	expired.SetAside = port.Expired
	for want, l := range map[int64]port.Letter{0: expired, fresh.Expires: fresh} {
		moved, _ := store.Readdress(l, &toMain, posted+10)
		equal(t, "the letter", []any{moved[0].SetAside, moved[0].Expires, moved[0].Sender}, []any{"", want, toSender})
	}
}
