package main

import (
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
)

var bladeForSeven = sellArgs{goods{blade, 1}, 7}

func onOffer(w *gametest.World) int { return len(game.GetResource[market](w.Tick()).Offers) }

func TestASellerWhoIsOfflineIsPaidOnce(t *testing.T) {
	w := quiet(t)
	alice, bob, carol := joinWith(w, "Alice", items{blade: 1}), joinWith(w, "Bob", items{gem: 9}), joinWith(w, "Carol", items{gem: 9})
	alice.Do("sell", bladeForSeven)
	alice.Logout()
	first, second := bob.Send("buy", offerArgs{1}), carol.Send("buy", offerArgs{1})
	equal(t, first().OK, true)
	equal(t, second().Message, "That offer is gone.")
	equal(t, carriedBy(w, bob), items{gem: 2, blade: 1})

	w.Restart()
	w.Skip(2 * offerLasts)
	alice.Rejoin()
	equal(t, collectAll(w, alice), []parcel{{"The market", "Bob bought your blade.", goods{gem, 7}, true}})
}

func TestAFullMailboxTakesAPaymentButStopsNewOffers(t *testing.T) {
	w := quiet(t)
	alice, bob := joinWith(w, "Alice", items{blade: 2}), joinWith(w, "Bob", items{gem: 7})
	alice.Do("sell", bladeForSeven)
	for range mailboxSize + 1 {
		w.Tick().Post(alice.ID, parcel{From: "The market", Note: "A player can have that name."})
	}
	w.Run(3 * time.Second)
	bob.Do("buy", offerArgs{1})
	equal(t, alice.Try("sell", bladeForSeven).Message, "Your mailbox is full. Make room in it for the payment first.")
	equal(t, len(collectAll(w, alice)), mailboxSize+1)
	equal(t, carriedBy(w, alice), items{gem: 7, blade: 1})
}

func TestADeletedAccountLosesItsHomeAndWhatItsOffersFetch(t *testing.T) {
	w := quiet(t)
	alice, bob := joinWith(w, "Alice", items{blade: 2}), joinWith(w, "Bob", items{gem: 7})
	alice.Do("sell", bladeForSeven)
	w.Run(time.Second)
	alice.Do("sell", bladeForSeven)
	enter(w, alice, "Your home")
	his := enter(w, bob, "Your home")
	w.Delete(alice.ID)
	equal(t, all[home](w), []ecs.Entity{his})
	bob.Do("buy", offerArgs{1})
	w.Skip(offerLasts)
	w.Skip(time.Minute)
	equal(t, []int{len(collectAll(w, bob)), onOffer(w)}, []int{0, 0})
	equal(t, carriedBy(w, bob), items{blade: 1})
}

func TestWhatNobodyBuysComesBack(t *testing.T) {
	w := quiet(t)
	alice := joinWith(w, "Alice", items{blade: 1})
	alice.Do("sell", bladeForSeven)
	w.Checkpoint()
	w.Crash()
	w.Skip(offerLasts - time.Minute)
	equal(t, onOffer(w), 1)
	w.Skip(time.Minute)
	equal(t, onOffer(w), 0)
	alice.Rejoin()
	equal(t, collectAll(w, alice), []parcel{{"The market", "Nobody bought this.", goods{blade, 1}, true}})
}

func TestACrashAtAnyTickLeavesASaleWholeOrUndone(t *testing.T) {
	for ticks := range 8 {
		w := quiet(t)
		alice, bob := joinWith(w, "Alice", items{blade: 1}), joinWith(w, "Bob", items{gem: 7})
		alice.Do("sell", bladeForSeven)
		w.Checkpoint()
		bob.Send("buy", offerArgs{1})
		for range ticks * ticks {
			w.Step()
		}
		w.Crash()
		w.Skip(offerLasts)
		alice.Rejoin()
		bob.Rejoin()
		collectAll(w, alice)
		want := [2]items{{gem: 7}, {blade: 1}}
		if ticks == 0 || carriedBy(w, bob)[gem] > 0 {
			want = [2]items{{blade: 1}, {gem: 7}}
		}
		equal(t, [2]items{carriedBy(w, alice), carriedBy(w, bob)}, want)
	}
}

func TestBadDealsChangeNothing(t *testing.T) {
	w := quiet(t)
	alice := joinWith(w, "Alice", items{blade: offersEach + 1, gem: 1})
	poor := joinWith(w, "Poor", items{gem: 6})
	for _, args := range []sellArgs{{Price: 1}, {goods{blade, 1}, 0}, {goods{blade, 1}, topPrice + 1}, {goods{gem, 1}, 1}, {goods{potion, 1}, 1}} {
		equal(t, alice.Try("sell", args).Code, "rejected")
	}
	for i := range offersEach + 1 {
		equal(t, alice.Try("sell", bladeForSeven).OK, i < offersEach)
		w.Run(time.Second)
	}
	equal(t, poor.Try("buy", offerArgs{1}).OK, false)
	equal(t, poor.Try("withdraw", offerArgs{1}).OK, false)
	equal(t, carriedBy(w, poor), items{gem: 6})

	alice.Do("withdraw", offerArgs{1})
	equal(t, onOffer(w), offersEach-1)
	equal(t, len(collectAll(w, alice)), 0)
	equal(t, carriedBy(w, alice), items{blade: 2, gem: 1})
}
