package main

import (
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
)

// twoShores starts both worlds, and waits for the ferry.
func twoShores(t *testing.T) (here, there *gametest.World) {
	here = quiet(t)
	there = here.Beside(isleWorld)
	here.Run(3 * time.Second)
	return here, there
}

func toTheFerry(w *gametest.World, p *gametest.Player) {
	room, _ := landOf(w.Tick()).Nearest(landmark(landOf(w.Tick()).Map, "ferry").At, bodyRadius)
	w.Tick().Place(p.ID, room)
}

func cross(w *gametest.World, p *gametest.Player) {
	toTheFerry(w, p)
	p.Do("sail", nil)
	p.Follow()
}

func TestTheFerryCostsAGemEachWayAndTheHomeWaits(t *testing.T) {
	here, there := twoShores(t)
	alice := joinWith(here, "Alice", items{gem: 2, potion: 1})
	hers := enter(here, alice, "Your home")
	enter(here, alice, "Way out")
	cross(here, alice)
	equal(t, there.Tick().At(alice.ID), landmark(isleMap, "from ferry").At)
	equal(t, carriedBy(there, alice), items{gem: 1, potion: 1})
	equal(t, isSafe(there.Tick(), alice.ID), true)

	alice.Logout()
	equal(t, here.Join("Alice").World(), there) // whichever address she uses

	alice.Rejoin()
	cross(there, alice)
	equal(t, carriedBy(here, alice), items{potion: 1})
	equal(t, enter(here, alice, "Your home"), hers)
}

func TestARefusedCrossingSaysWhyAndCostsNothing(t *testing.T) {
	w := quiet(t)
	alice, poor := joinWith(w, "Alice", items{gem: 1}), w.Join("Poor")
	equal(t, alice.Try("sail", nil).Message, "The ferry leaves from the end of the jetty.")
	toTheFerry(w, alice)
	toTheFerry(w, poor)
	w.Run(3 * time.Second)
	equal(t, alice.Try("sail", nil).Message, "No ferry runs just now.")
	w.Beside(isleWorld)
	w.Run(3 * time.Second)
	equal(t, poor.Try("sail", nil).Message, "The fare is a gem. Slay a slime for one.")
	fightFor(w.Tick(), alice.ID, fightLasts)
	equal(t, alice.Try("sail", nil).Message, inAFight)
	equal(t, carriedBy(w, alice), items{gem: 1})
}

func TestTheIslesAddressIsNoFreeRide(t *testing.T) {
	here, there := twoShores(t)
	equal(t, there.Join("Newcomer").World(), here)
	joinAt(here, "Alice", meadow).Logout()
	alice := there.Join("Alice")
	equal(t, here.Tick().At(alice.ID), meadow)
}

func TestACrashLeavesAPlayerOnOneShoreWithTheFarePaidOrNot(t *testing.T) {
	for ticks := range 3 {
		here, there := twoShores(t)
		alice := joinWith(here, "Alice", items{gem: 1})
		toTheFerry(here, alice)
		here.Checkpoint()
		alice.Send("sail", nil)
		for range ticks * ticks {
			here.Step()
		}
		here.Crash()
		alice.Rejoin()
		equal(t, carriedBy(alice.World(), alice)[gem] == 0, alice.World() == there)
		equal(t, alice.World() == there, ticks > 0)
	}
}

func TestEachShoreHasItsOwnMarketAndPaysASellerOnTheOther(t *testing.T) {
	here, there := twoShores(t)
	alice, bob := joinWith(here, "Alice", items{blade: 1, gem: 1}), joinWith(here, "Bob", items{gem: 7})
	alice.Do("sell", bladeForSeven)
	cross(here, alice)
	equal(t, []int{onOffer(here), onOffer(there)}, []int{1, 0})
	bob.Do("buy", offerArgs{1})
	collectAll(there, alice)
	equal(t, carriedBy(there, alice), items{gem: 7})
}

func TestTheSlainOfTheIsleWakeInItsCamp(t *testing.T) {
	here, there := twoShores(t)
	alice := joinWith(here, "Alice", items{gem: 1})
	cross(here, alice)
	there.Tick().Place(alice.ID, spot(0, 17)) // among the skeletons
	there.Until(func() bool { return game.Has[dead](there.Tick(), alice.ID) })
	there.Until(func() bool { return isle.camp.Contains(there.Tick().At(alice.ID)) })
}

func TestEveryLairAndJettyCanBeReachedFromItsCamp(t *testing.T) {
	for _, l := range []*land{mainland, isle} {
		goals := []ecs.Position{landmark(l.Map, "from ferry").At, landmark(l.Map, "chest").At}
		for _, lair := range l.Objects("lair") {
			equal(t, bestiary[lair.Properties.Text("monster")].health > 0, true)
			goals = append(goals, lair.At)
		}
		for _, goal := range goals {
			_, arrives := l.Path(l.camp.At, goal, bodyRadius, 5000)
			equal(t, arrives && l.Fits(goal, bodyRadius), true)
		}
	}
}
