package main

import (
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

// meadow is open ground outside the camp.
var meadow = spot(10, 0)

// spot is a position given in metres.
func spot(x, y float64) ecs.Position { return ecs.At(int64(x*metre), int64(y*metre), 0) }

// quiet starts the arena with no monsters, so that a test meets only those that it adds.
func quiet(t *testing.T) *gametest.World {
	w := gametest.New(t, install, gametest.Server(options), gametest.Settings(settings{Duels: true, MonsterEvery: time.Hour}))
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
	return w.Tick().Spawn(at, monster{"slime", at}, health{swordDamage, swordDamage})
}

func all[T any](w *gametest.World) (found []ecs.Entity) {
	for e := range game.All[T](w.Tick()) {
		found = append(found, e)
	}
	return found
}

func equal[T any](t testing.TB, got, want T) { t.Helper(); testkit.Equal(t, got, want) }

// team joins players in the camp, in one party.
func team(w *gametest.World, first, second string) (a, b *gametest.Player) {
	a, b = w.Join(first), w.Join(second)
	a.Do("invite", inviteArgs{second})
	b.Do("accept", nil)
	return a, b
}

// enter puts a player on a door of the map that it is in, and returns the space to which that leads.
func enter(w *gametest.World, p *gametest.Player, door string) ecs.Entity {
	at := w.Tick().At(p.ID)
	w.Tick().Place(p.ID, landmark(mapAt(w.Tick(), at), door).At.In(at.Space()))
	w.Step()
	return w.Tick().At(p.ID).Space()
}
