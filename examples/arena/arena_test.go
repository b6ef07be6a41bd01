package main

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
)

// meadow is open ground outside the camp.
var meadow = spot(10, 0)

// quiet starts the arena with no monsters, so that a test meets only those that it adds.
func quiet(t *testing.T) *gametest.World {
	w := gametest.New(t, install, gametest.Settings(settings{Duels: true, MonsterEvery: time.Hour}))
	for _, e := range all[monster](w) {
		w.Tick().Despawn(e)
	}
	return w
}

func joinAt(w *gametest.World, name string, at ecs.Position) *gametest.Player {
	p := w.Join(name)
	w.Tick().Place(p.ID, at)
	return p
}

func addSlime(w *gametest.World, at ecs.Position) ecs.Entity {
	return w.Tick().Spawn(at, monster{Kind: "slime"}, health{swordDamage, swordDamage})
}

func all[T any](w *gametest.World) (found []ecs.Entity) {
	for e := range game.All[T](w.Tick()) {
		found = append(found, e)
	}
	return found
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

func TestAPlayerSlidesAlongWallsAndCannotFly(t *testing.T) {
	w := quiet(t)
	alice := joinAt(w, "Alice", spot(15, 10))
	alice.Move(ecs.Offset{X: 1, Y: 1, Z: 1})
	w.Run(10 * time.Second)
	if gap := w.Tick().At(alice.ID).To(spot(17, 22)); gap.Length() > metre || gap.X < bodyRadius || gap.Y < bodyRadius || gap.Z != 0 {
		t.Fatalf("Alice is %v from the corner", gap)
	}
}

func TestNoSpeedCarriesAnyoneThroughAWall(t *testing.T) {
	w := quiet(t)
	alice := joinAt(w, "Alice", spot(16, 10))
	w.Tick().SetSpeed(alice.ID, 80*metre)
	alice.Move(ecs.Offset{X: 1})
	w.Step()
	equal(t, w.Tick().At(alice.ID), spot(16, 10))
}

func TestMonstersWanderNearTheirLairsAndAreReplaced(t *testing.T) {
	w := gametest.New(t, install)
	monsters := all[monster](w)
	w.Tick().Despawn(monsters[0])
	before := w.Tick().At(monsters[1])
	w.Run(time.Minute)
	equal(t, len(all[monster](w)), len(monsters))
	equal(t, w.Tick().At(monsters[1]) != before, true)
	for e, m := range game.All[monster](w.Tick()) {
		if strayed := w.Tick().At(e).To(lairs[m.Lair].at).Length(); strayed > 2*roamWithin {
			t.Errorf("a %s is %v mm from its lair", m.Kind, strayed)
		}
	}
}

func TestAMonsterChasesAndItsBlowCanBeDodged(t *testing.T) {
	w := quiet(t)
	alice, slime := joinAt(w, "Alice", meadow), addSlime(w, spot(16, 0))
	windingUp := func() bool { return game.Has[windUp](w.Tick(), slime) }
	w.Until(windingUp)
	w.Until(func() bool { return !windingUp() })
	equal(t, gametest.Events[hit](alice), []hit{{alice.ID, 10}})

	w.Until(windingUp)
	alice.Move(ecs.Offset{X: -1})
	w.Until(func() bool { return !windingUp() })
	equal(t, gametest.Get[health](w, alice.ID).Points, 90)
}

func TestTheCampIsSafeAndHeals(t *testing.T) {
	w := quiet(t)
	alice, slime := joinAt(w, "Alice", spot(4.9, 0)), addSlime(w, spot(6, 0))
	game.Edit[health](w.Tick(), alice.ID).Points = 1
	for range 200 {
		w.Tick().Walk(slime, ecs.Offset{X: -1})
		w.Step()
		equal(t, inCamp(w.Tick(), slime), false)
	}
	equal(t, gametest.Get[health](w, alice.ID).Points, 100)
	equal(t, alice.Try("swing", nil).Message, "No fighting in the camp.")
}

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
}

func TestExactlyOnePlayerGetsTheLoot(t *testing.T) {
	w := quiet(t)
	alice, bob, far := joinAt(w, "Alice", meadow), joinAt(w, "Bob", meadow), w.Join("Far")
	addSlime(w, meadow)
	alice.Do("swing", nil)
	args := pickUpArgs{all[loot](w)[0]}
	tooFar, first, second := far.Send("pickUp", args), bob.Send("pickUp", args), alice.Send("pickUp", args)
	equal(t, []bool{tooFar().OK, first().OK, second().OK}, []bool{false, true, false})
	equal(t, gametest.Result[items](w, first())[gem], 1)
	equal(t, []int{gametest.Get[bag](w, bob.ID).Items[gem], gametest.Get[bag](w, alice.ID).Items[gem]}, []int{1, 0})
}

func TestLootRots(t *testing.T) {
	w := quiet(t)
	dropLoot(w.Tick(), meadow, items{gem: 1})
	w.Run(lootLasts - time.Second)
	w.Restart()
	equal(t, len(all[loot](w)), 1)
	w.Run(2 * time.Second)
	equal(t, len(all[loot](w)), 0)
}

func TestGemsBuyBladesThatHitHarderAndPotionsHeal(t *testing.T) {
	w := quiet(t)
	alice, bob := w.Join("Alice"), joinAt(w, "Bob", meadow)
	game.Set(w.Tick(), alice.ID, bag{items{gem: 9}})
	alice.Do("forge", nil)
	equal(t, alice.Try("forge", nil).OK, false)
	equal(t, bob.Try("drink", nil).Message, "You are not hurt.")

	w.Tick().Place(alice.ID, meadow)
	alice.Do("swing", nil)
	equal(t, gametest.Get[health](w, bob.ID).Points, 100-swordDamage-bladeDamage)
	bob.Do("drink", nil)
	equal(t, gametest.Get[health](w, bob.ID).Points, 100)
	equal(t, gametest.Get[bag](w, bob.ID).Items, items{potion: 1})
}

func TestTheChestKeepsWhatItIsGivenAndACrashDuplicatesNothing(t *testing.T) {
	w := quiet(t)
	alice, box := w.Join("Alice"), all[chest](w)[0]
	equal(t, alice.Try("store", transfer{potion, 1}).Message, "The chest is out of reach.")
	w.Tick().Place(alice.ID, w.Tick().At(box))
	for _, bad := range []transfer{{potion, 3}, {potion, -1}, {"moon", 1}} {
		equal(t, alice.Try("store", bad).OK, false)
	}
	alice.Do("store", transfer{potion, 2})
	w.Checkpoint()
	alice.Do("take", transfer{potion, 5})

	w.Crash()
	alice.Rejoin()
	equal(t, all[chest](w), []ecs.Entity{box})
	equal(t, gametest.Get[chest](w, box).Items, items{potion: 5})
	equal(t, gametest.Get[bag](w, alice.ID).Items, items{})
}

func TestTheLeaderboardKeepsTheBestFive(t *testing.T) {
	w := quiet(t)
	for i := 1; i <= 6; i++ {
		p := joinAt(w, fmt.Sprint("Hero", i), meadow)
		for range i {
			addSlime(w, meadow)
		}
		p.Do("swing", nil)
	}
	w.Restart()
	board, _ := gametest.SeenResource[leaderboard](w.Join("Visitor"))
	equal(t, board.Best, []rank{{6, "Hero6", 6}, {5, "Hero5", 5}, {4, "Hero4", 4}, {3, "Hero3", 3}, {2, "Hero2", 2}})
}

func TestAnOldPurseBecomesABag(t *testing.T) {
	w := gametest.New(t, func(g *game.Game) {
		game.Component[purse](g, "purse", game.Saved, game.Default(purse{Gems: 7}))
	})
	alice := w.Join("Alice")
	w.Upgrade(install)
	alice.Rejoin()
	equal(t, gametest.Get[bag](w, alice.ID).Items, items{gem: 7})
}
