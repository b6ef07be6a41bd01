package main

import (
	"slices"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
	"github.com/tickworld/tickworld/game/tiles"
)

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
	equal(t, w.Tick().At(alice.ID), spot(16.6, 10))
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
	equal(t, alice.Try("swing", nil).Message, "No fighting here.")
}

func TestAPlayerWhoLoggedOutWhereAWallNowIsCanWalkToTheCamp(t *testing.T) {
	w := gametest.New(t, func(*game.Game) {})
	alice := joinAt(w, "Alice", spot(-10.5, -7)) // in the house
	w.Upgrade(install)
	alice.Rejoin()
	equal(t, fieldMap.Fits(w.Tick().At(alice.ID), bodyRadius), true)

	for x := -31.5; x < 32; x++ {
		for y := -21.5; y < 22; y++ {
			room, _ := fieldMap.Nearest(spot(x, y), bodyRadius)
			if _, arrives := fieldMap.Path(room, mainland.camp.At, bodyRadius, 5000); !arrives {
				t.Errorf("there is no way from %v", room)
			}
		}
	}
}

func TestTheMapsNameOnlyMonstersAndDoorsThatExist(t *testing.T) {
	atlas := mainland.atlas
	for _, m := range atlas {
		for _, lair := range m.Objects("lair") {
			equal(t, bestiary[lair.Properties.Text("monster")].health > 0, true)
		}
		for _, door := range m.Objects("door") {
			to := atlas[slices.IndexFunc(atlas, func(to *tiles.Map) bool { return to.Name() == door.Properties.Text("to") })]
			equal(t, to.Fits(landmark(to, "from "+m.Name()).At, bodyRadius), true)
		}
	}
}
