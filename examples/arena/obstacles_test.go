package main

import (
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
)

func TestTheGateOpensForPlayersAndKeepsMonstersIn(t *testing.T) {
	w := quiet(t)
	slime := addSlime(w, spot(19, 0))
	for range 60 {
		w.Tick().Walk(slime, ecs.Offset{X: -1})
		w.Step()
	}
	equal(t, w.Tick().At(slime), spot(18.4, 0))
	w.Tick().Despawn(slime)

	alice := joinAt(w, "Alice", spot(6, 0))
	alice.Move(ecs.Offset{X: 1})
	w.Run(4 * time.Second)
	equal(t, w.Tick().At(alice.ID), spot(26, 0))
	equal(t, canReach(w.Tick(), alice.ID, meadow, 50*metre), false) // it has shut behind her
}

func TestABarricadeBlocksUntilItFalls(t *testing.T) {
	w := quiet(t)
	alice := joinAt(w, "Alice", spot(0, 0))
	equal(t, alice.Try("barricade", nil).Message, "You cannot build in the camp or at home.")
	for _, y := range []float64{1.5, 0.5, -0.5} {
		w.Tick().Place(alice.ID, spot(8.2, y))
		alice.Do("barricade", nil)
		w.Run(time.Second)
	}
	w.Tick().Place(alice.ID, spot(7, 0.5))
	equal(t, alice.Try("barricade", nil).Message, "You have 3 barricades standing.")
	alice.Move(ecs.Offset{X: 1})
	w.Run(time.Second)
	equal(t, w.Tick().At(alice.ID), spot(7.6, 0.5))

	alice.Move(ecs.Offset{})
	w.Run(barricadeLasts)
	equal(t, len(all[barricade](w)), 0)
}
