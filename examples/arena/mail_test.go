package main

import (
	"strings"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
)

func joinWith(w *gametest.World, name string, carried items) *gametest.Player {
	p := w.Join(name)
	game.Set(w.Tick(), p.ID, bag{carried})
	return p
}

func carriedBy(w *gametest.World, p *gametest.Player) items { return gametest.Get[bag](w, p.ID).Items }

// collectAll waits for the post, and empties a player's mailbox.
func collectAll(w *gametest.World, p *gametest.Player) (parcels []parcel) {
	w.Run(3 * time.Second)
	box, _ := gametest.Seen[mailbox](p, p.ID)
	for _, d := range box.Parcels {
		p.Do("collect", collectArgs{d.Number})
		parcels = append(parcels, d.Parcel)
	}
	return parcels
}

func TestAParcelFindsANameThatIsOfflineInAnotherWorld(t *testing.T) {
	w := quiet(t)
	alice := joinWith(w, "Alice", items{gem: 5})
	w.Join("Bob").Logout()
	equal(t, alice.Try("find", findArgs{"Rob"}).Message, "Nobody has that name.")
	to := gametest.Result[ecs.Entity](w, alice.Do("find", findArgs{"bob"}))
	alice.Do("mail", mailArgs{to, "For you", goods{gem, 3}})
	equal(t, carriedBy(w, alice), items{gem: 2})
	w.Restart()

	east := w.Beside("east")
	bob := east.Join("Bob")
	equal(t, collectAll(east, bob), []parcel{{From: "Alice", Note: "For you", Goods: goods{gem, 3}}})
	equal(t, bob.Try("collect", collectArgs{1}).Message, "There is no such parcel.")
	equal(t, carriedBy(east, bob), items{gem: 3, potion: 2})
}

func TestACrashAtAnyTickNeitherLosesNorCopiesAParcel(t *testing.T) {
	for ticks := 0; ticks < 50; ticks += 1 + ticks/2 {
		w := quiet(t)
		alice, bob := joinWith(w, "Alice", items{gem: 5}), w.Join("Bob")
		w.Checkpoint()
		alice.Send("mail", mailArgs{To: bob.ID, Goods: goods{gem, 3}})
		for range ticks {
			bob.Try("collect", collectArgs{1})
		}
		w.Crash()
		alice.Rejoin()
		bob.Rejoin()
		collectAll(w, bob)
		equal(t, carriedBy(w, alice)[gem]+carriedBy(w, bob)[gem], 5)
	}
}

func TestAFullMailboxLosesNothing(t *testing.T) {
	const sent = mailboxSize + 2
	w := quiet(t)
	alice, bob := joinWith(w, "Alice", items{gem: sent}), joinWith(w, "Bob", items{})
	for range sent {
		alice.Do("mail", mailArgs{To: bob.ID, Goods: goods{gem, 1}})
		w.Run(time.Second)
	}
	equal(t, len(collectAll(w, bob)), mailboxSize)
	w.Run(10 * time.Second)
	collectAll(w, bob)
	equal(t, carriedBy(w, bob), items{gem: sent})
}

func TestAParcelThatCannotBeDeliveredComesBack(t *testing.T) {
	w := quiet(t)
	alice, absent, deleted := joinWith(w, "Alice", items{gem: 4}), w.Join("Absent"), w.Join("Deleted")
	absent.Logout()
	deleted.Logout()
	for _, to := range []ecs.Entity{absent.ID, deleted.ID, 0, 999} {
		alice.Try("mail", mailArgs{to, "Hello", goods{gem, 1}})
		w.Run(time.Second)
	}
	w.Delete(deleted.ID)
	w.Skip(time.Minute)
	equal(t, collectAll(w, alice)[0], parcel{From: "The post", Note: "Your parcel came back: its addressee is gone, or did not take it in 30 days. You wrote: Hello", Goods: goods{gem, 1}})
	equal(t, carriedBy(w, alice), items{gem: 3})
	w.Skip(parcelWaits)
	collectAll(w, alice)
	equal(t, carriedBy(w, alice), items{gem: 4})
}

func TestABagTakesAnyParcel(t *testing.T) {
	w := quiet(t)
	alice, bob := joinWith(w, "Alice", items{gem: 150}), joinWith(w, "Bob", items{gem: 1})
	alice.Do("mail", mailArgs{To: bob.ID, Goods: goods{gem, 150}})
	collectAll(w, bob)
	equal(t, carriedBy(w, bob), items{gem: 151})
}

func TestBadMailIsRefusedAndCostsNothing(t *testing.T) {
	w := quiet(t)
	alice, bob := joinWith(w, "Alice", items{gem: 200}), w.Join("Bob")
	for _, args := range []mailArgs{
		{To: bob.ID},
		{To: bob.ID, Note: strings.Repeat("a", longestNote+1)},
		{To: bob.ID, Goods: goods{gem, -1}},
		{To: bob.ID, Goods: goods{gem, 201}},
		{To: bob.ID, Goods: goods{blade, 1}},
	} {
		equal(t, alice.Try("mail", args).Code, "rejected")
	}
	w.Tick().Place(alice.ID, meadow)
	equal(t, alice.Try("mail", mailArgs{To: bob.ID, Goods: goods{gem, 1}}).Message, errAfield.Error())
	alice.Do("mail", mailArgs{To: bob.ID, Note: "Help!"})
	equal(t, collectAll(w, bob), []parcel{{From: "Alice", Note: "Help!"}})
	equal(t, carriedBy(w, alice), items{gem: 200})
}
