package main

import (
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
)

func TestASwingSparesThoseBehindAWallAndAlliesInAFight(t *testing.T) {
	w := quiet(t)
	alice := joinAt(w, "Alice", spot(16.5, 10))
	joinAt(w, "Bob", spot(16, 10))
	addSlime(w, spot(18.5, 10))
	near := addSlime(w, spot(16, 11))
	alice.Do("swing", nil)
	addSlime(w, spot(16, 17)) // on its way, and not yet in reach
	w.Until(func() bool { return alice.Try("swing", nil).OK })
	equal(t, gametest.Events[hit](alice), []hit{{near, swordDamage}})
}

func TestDuelsCanBeTurnedOff(t *testing.T) {
	w := gametest.New(t, install, gametest.Settings(settings{MonsterEvery: time.Hour}))
	alice, bob := joinAt(w, "Alice", meadow), joinAt(w, "Bob", meadow)
	alice.Do("swing", nil)
	equal(t, gametest.Get[health](w, bob.ID).Points, 100)
}

func TestTheDeadDropTheirBagsLieStillAndWakeInTheCamp(t *testing.T) {
	w := quiet(t)
	alice, bob := joinAt(w, "Alice", meadow), joinAt(w, "Bob", meadow)
	game.Edit[health](w.Tick(), bob.ID).Points = 1
	alice.Do("swing", nil)
	equal(t, gametest.Events[slain](alice), []slain{{Victim: "Bob", Killer: "Alice"}})
	spilled := all[loot](w)[0]
	equal(t, gametest.Get[loot](w, spilled).Items, items{potion: 2})
	equal(t, gametest.Get[bag](w, bob.ID).Items, items{})

	equal(t, bob.Logout(), true)
	bob.Rejoin()
	bob.Move(ecs.Offset{X: 1})
	equal(t, bob.Try("pickUp", pickUpArgs{spilled}).Message, "You are dead.")
	equal(t, w.Tick().At(bob.ID), meadow)

	w.Until(func() bool { return inCamp(w.Tick(), bob.ID) })
	equal(t, gametest.Get[health](w, bob.ID).Points, 100)
}

func TestPullingTheCableIsNoEscapeFromAFight(t *testing.T) {
	w := quiet(t)
	alice, bob := joinAt(w, "Alice", meadow), joinAt(w, "Bob", meadow)
	alice.Do("swing", nil)
	equal(t, bob.Logout(), false)
	bob.Drop()
	for alice.Sees(bob.ID) {
		alice.Try("swing", nil)
	}
	bob.Rejoin()
	equal(t, game.Has[dead](w.Tick(), bob.ID), true)

	bob.Drop()
	w.Run(2 * time.Minute)
	bob.Rejoin()
	told, _ := gametest.Seen[epitaph](bob, bob.ID)
	equal(t, told, epitaph{"Alice", items{potion: 2}, told.When, told.Bag})
	equal(t, w.Tick().Now().Sub(told.When).Round(time.Minute), 2*time.Minute)
	bob.Do("readEpitaph", nil)
	equal(t, game.Has[epitaph](w.Tick(), bob.ID), false)
}

func TestAPlayerIsShownAFightForAsLongAsItCannotLeave(t *testing.T) {
	w := quiet(t)
	alice, bob := joinAt(w, "Alice", meadow), joinAt(w, "Bob", meadow)
	shown := func(p *gametest.Player) bool { _, is := gametest.Seen[fighting](p, p.ID); return is }
	alice.Do("swing", nil)
	w.Run(fightLasts - 200*time.Millisecond)
	equal(t, []bool{shown(alice), shown(bob), bob.Logout()}, []bool{true, true, false})
	w.Until(func() bool { return !shown(bob) })
	equal(t, bob.Logout(), true)
}

func TestTheSlainSeeTheirBagFromAfarUntilTheyHaveItBack(t *testing.T) {
	w := quiet(t)
	far := spot(-31, -21)
	alice, bob := joinAt(w, "Alice", far), joinAt(w, "Bob", far)
	hurt(w.Tick(), alice.ID, bob.ID, 100)
	w.Until(func() bool { return inCamp(w.Tick(), bob.ID) })
	w.Tick().Place(bob.ID, spot(31, 21))
	w.Restart()
	bob.Rejoin()
	told, _ := gametest.Seen[epitaph](bob, bob.ID)
	pile, _ := gametest.Seen[loot](bob, told.Bag)
	equal(t, pile.Items, items{potion: 2})

	w.Tick().Place(bob.ID, far)
	bob.Do("pickUp", pickUpArgs{told.Bag})
	equal(t, game.Has[epitaph](w.Tick(), bob.ID), false)
}

func TestASwingLandsOnWhatTheScreenShowedInReach(t *testing.T) {
	w := quiet(t)
	alice, bob := joinAt(w, "Alice", spot(7, 0)), joinAt(w, "Bob", spot(9, 0))
	alice.Do("cloak", nil) // even from an ambush
	shown := float64(w.Tick().Number())
	bob.Move(ecs.Offset{X: 1})
	w.Run(300 * time.Millisecond)
	equal(t, w.Tick().Distance(alice.ID, bob.ID) > swordReach, true)
	alice.Seeing(shown).Do("swing", nil)
	equal(t, gametest.Events[hit](alice), []hit{{bob.ID, swordDamage}})
}
