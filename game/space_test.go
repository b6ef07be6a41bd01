package game_test

import (
	"math"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
)

func TestAnythingWalksAtItsOwnSpeed(t *testing.T) {
	w := start(t)
	alice, tick := w.Join("Alice"), w.Tick()
	snail, wolf := tick.Spawn(ecs.Position{}), tick.Spawn(ecs.Position{})
	tick.SetSpeed(snail, 3) // far less than a millimetre a tick
	tick.SetSpeed(wolf, 8000)
	tick.Walk(snail, ecs.Offset{Y: 1e9})
	tick.Walk(wolf, ecs.Offset{X: -0.5})
	alice.Move(east)
	w.Run(time.Second)
	equal(t, []ecs.Position{tick.At(alice.ID), tick.At(snail), tick.At(wolf)}, []ecs.Position{ecs.At(5000, 0, 0), ecs.At(0, 3, 0), ecs.At(-4000, 0, 0)})
	equal(t, tick.Heading(snail), ecs.Offset{Y: 1})
	equal(t, []float64{tick.Speed(alice.ID), tick.Speed(wolf)}, []float64{5000, 8000})

	tick.Walk(alice.ID, ecs.Offset{})
	w.Run(time.Second)
	equal(t, tick.At(alice.ID), ecs.At(5000, 0, 0))
}

func TestStepHooksLimitWalkingInOrderAndDoNotSeeAJump(t *testing.T) {
	w := start(t, func(g *game.Game) {
		g.LimitStep(func(_ *game.Tick, _ ecs.Entity, step ecs.Offset) ecs.Offset { return step.Scale(2) })
		g.LimitStep(func(t *game.Tick, e ecs.Entity, step ecs.Offset) ecs.Offset {
			step.X = min(step.X, t.At(e).To(ecs.At(700, 0, 0)).X) // a wall
			return step
		})
	})
	alice := w.Join("Alice")
	alice.Move(east)
	for _, x := range []int64{500, 700, 700} {
		w.Step()
		equal(t, w.Tick().At(alice.ID), ecs.At(x, 0, 0))
	}
	alice.Move(ecs.Offset{})
	w.Tick().Place(alice.ID, ecs.At(9000, 0, 0))
	w.Step()
	equal(t, w.Tick().At(alice.ID), ecs.At(9000, 0, 0))
}

func TestAStepHookMayDespawnTheWalker(t *testing.T) {
	w := start(t, func(g *game.Game) {
		g.LimitStep(func(t *game.Tick, arrow ecs.Entity, step ecs.Offset) ecs.Offset {
			t.Despawn(arrow)
			return step
		})
	})
	arrow := w.Tick().Spawn(ecs.Position{})
	w.Tick().Walk(arrow, east)
	w.Run(time.Second)
	equal(t, w.Tick().Exists(arrow), false)
}

func TestOffsetsAndDistancesAreExactFloatsFarFromTheOrigin(t *testing.T) {
	far := ecs.Position{}.Add(ecs.Offset{X: 0x1p100})
	w := gametest.New(t, basics, gametest.Spawn(far, 0), gametest.ViewRadius(1000))
	alice, tick := w.Join("Alice").ID, w.Tick()
	rat, owl, ghost := tick.Spawn(far.Add(ecs.Offset{X: 3, Y: -4})), tick.Spawn(far.Add(ecs.Offset{Z: 1300})), tick.Spawn()
	equal(t, tick.Offset(alice, rat), ecs.Offset{X: 3, Y: -4})
	equal(t, tick.Distance(alice, rat), 5)
	equal(t, []bool{tick.Sees(alice, rat), tick.Sees(alice, owl), tick.Sees(alice, ghost)}, []bool{true, false, false})

	equal(t, has(tick.Position(ghost)), false)
	equal(t, tick.Offset(alice, ghost), ecs.Offset{})
	equal(t, tick.Distance(alice, 404), math.Inf(1))
}
