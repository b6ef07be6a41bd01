package main

import (
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
)

var doorstep = landmark(fieldMap, "from crypt").At

// slayAll has a player kill every monster in its space.
func slayAll(w *gametest.World, p *gametest.Player) {
	for e, life := range game.All[health](w.Tick(), game.In(w.Tick().At(p.ID).Space()), game.NoPlayers()) {
		hurt(w.Tick(), p.ID, e, life.Points)
	}
	w.Step()
}

func TestEachPartyWalksIntoACryptOfItsOwn(t *testing.T) {
	w := quiet(t)
	alice, bob := team(w, "Alice", "Bob")
	eve := joinAt(w, "Eve", doorstep)
	theirs := enter(w, alice, "The crypt")
	equal(t, enter(w, bob, "The crypt"), theirs)
	eve.Move(ecs.Offset{Y: -1})
	w.Run(time.Second)
	equal(t, len(all[crypt](w)), 2)
	equal(t, eve.Sees(theirs) || eve.Sees(alice.ID), false)
}

func TestNobodyChangesPartyInsideACrypt(t *testing.T) {
	w := quiet(t)
	_, bob := team(w, "Alice", "Bob")
	space := enter(w, bob, "The crypt")
	w.Join("Eve").Do("invite", inviteArgs{"Bob"})
	equal(t, bob.Try("leaveParty", nil).Message, errInCrypt.Error())
	equal(t, bob.Try("accept", nil).Message, errInCrypt.Error())
	equal(t, w.Tick().At(bob.ID).Space(), space)
	enter(w, bob, "Way out")
	bob.Do("accept", nil)
}

func TestWhoeverLostItsPlaceInThePartyIsShownOutAndToldWhy(t *testing.T) {
	w := quiet(t)
	alice, bob := team(w, "Alice", "Bob")
	enter(w, alice, "The crypt")
	enter(w, bob, "The crypt")
	bob.Drop()
	w.Run(partyWaits + time.Second)
	bob.Rejoin()
	w.Step()
	equal(t, w.Tick().At(bob.ID), doorstep)
	equal(t, len(gametest.Events[shownOut](bob)), 1)
}

func TestTheFightGoesByStagesThatThePartySees(t *testing.T) {
	w := quiet(t)
	alice := w.Join("Alice")
	space := enter(w, alice, "The crypt")
	seen := func() crypt { c, _ := gametest.Seen[crypt](alice, space); return c }
	equal(t, seen(), crypt{Stage: guarded, Guards: 5})
	slayAll(w, alice)
	equal(t, seen(), crypt{Stage: risen, Boss: health{600, 600}})
	hurt(w.Tick(), alice.ID, gametest.Get[crypt](w, space).Lich, 300)

	enter(w, alice, "Way out")
	equal(t, enter(w, alice, "The crypt"), space)
	equal(t, seen(), crypt{Stage: enraged, Guards: 3, Boss: health{300, 600}})
	slayAll(w, alice)
	equal(t, seen(), crypt{Stage: cleared})
	enter(w, alice, "Way out")
	equal(t, enter(w, alice, "The crypt") != space, true)
}

func TestOnlyItsFinderSeesOrTakesLootInACrypt(t *testing.T) {
	w := quiet(t)
	alice, bob := team(w, "Alice", "Bob")
	enter(w, alice, "The crypt")
	enter(w, bob, "The crypt")
	slayAll(w, alice)
	equal(t, len(all[loot](w)), 10)
	for _, e := range all[loot](w) {
		owner, other := alice, bob
		if gametest.Get[finder](w, e).Player == bob.ID {
			owner, other = bob, alice
		}
		equal(t, []bool{owner.Sees(e), other.Sees(e)}, []bool{true, false})
		w.Tick().Place(alice.ID, w.Tick().At(e))
		w.Tick().Place(bob.ID, w.Tick().At(e))
		equal(t, other.Try("pickUp", pickUpArgs{e}).OK, false)
		owner.Do("pickUp", pickUpArgs{e})
	}
	equal(t, gametest.Get[bag](w, bob.ID).Items[gem], 10)
}

func TestTheBagOfOneWhoFallsInACryptWaitsAtItsDoor(t *testing.T) {
	w := quiet(t)
	alice, eve := w.Join("Alice"), w.Join("Eve")
	enter(w, alice, "The crypt")
	enter(w, alice, "guards")
	w.Until(func() bool { return inCamp(w.Tick(), alice.ID) })
	w.Restart()
	alice.Rejoin()
	eve.Rejoin()
	spilled := all[loot](w)[0]
	equal(t, eve.Sees(spilled), false)
	w.Tick().Place(alice.ID, doorstep)
	equal(t, gametest.Result[items](w, alice.Do("pickUp", pickUpArgs{spilled})), items{potion: 2})
}

func TestWhoeverReturnsToACryptThatIsGoneStandsAtItsDoor(t *testing.T) {
	w := quiet(t)
	alice := w.Join("Alice")
	space := enter(w, alice, "The crypt")
	alice.Drop()
	w.Run(cryptWaits / 2)
	alice.Rejoin()
	equal(t, w.Tick().At(alice.ID).Space(), space)

	alice.Logout()
	w.Run(cryptWaits + time.Second)
	equal(t, w.Tick().Exists(space), false)
	alice.Rejoin()
	equal(t, w.Tick().At(alice.ID), doorstep)

	enter(w, alice, "The crypt")
	w.Restart()
	alice.Rejoin()
	equal(t, w.Tick().At(alice.ID), doorstep)
}
