package main

import (
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/tiles"
)

type species struct {
	health, damage, glory int
	speed, reach, shove   float64
	windUp                time.Duration
	spoils                items
	famous                bool // its death is news to all
}

var bestiary = map[string]species{
	"slime":    {health: 30, damage: 10, glory: 1, spoils: items{gem: 1}, speed: 2.2 * metre, reach: 1.6 * metre, windUp: 700 * time.Millisecond},
	"wolf":     {health: 60, damage: 16, glory: 4, spoils: items{gem: 2}, speed: 4.4 * metre, reach: 1.9 * metre, windUp: 450 * time.Millisecond},
	"skeleton": {health: 50, damage: 12, glory: 3, spoils: items{gem: 2}, speed: 3.4 * metre, reach: 1.8 * metre, windUp: 600 * time.Millisecond},
	"ogre": {health: 500, damage: 45, glory: 30, spoils: items{gem: 12}, speed: 3.2 * metre, reach: 3.8 * metre, windUp: 900 * time.Millisecond,
		shove: 2 * metre, famous: true},
	"lich": {health: 600, damage: 20, glory: 50, spoils: items{gem: 10, blade: 1}, speed: 2.6 * metre, reach: 3.4 * metre, windUp: 1000 * time.Millisecond,
		shove: 3 * metre, famous: true},
}

// monster is not saved: each start fills the lairs afresh.
type monster struct {
	Kind string       `json:"kind"`
	Lair ecs.Position `json:"-"`
}

// A lair is an object of the class "lair", with the properties "monster", a kind, and "pack", how many.
func installMonsters(g *game.Game, every time.Duration) {
	game.Component[monster](g, "monster", game.Public)
	g.OnStart(func(t *game.Tick) { fillLairs(t, landOf(t).Map, 0) })
	g.System(game.Late, "breed", breed, game.Every(every))
}

func fillLairs(t *game.Tick, m *tiles.Map, space ecs.Entity) {
	for _, lair := range m.Objects("lair") {
		for range lair.Properties.Int("pack") {
			spawnMonster(t, lair.Properties.Text("monster"), lair.At.In(space))
		}
	}
}

func spawnMonster(t *game.Tick, kind string, lair ecs.Position) ecs.Entity {
	s := bestiary[kind]
	e := t.Spawn(lair.Add(anyDirection(t).Scale(metre)), monster{kind, lair}, health{s.health, s.health})
	t.SetSpeed(e, s.speed)
	return e
}

// breed replaces one monster of each lair in the open. A crypt's stay dead.
func breed(t *game.Tick) {
	alive := map[ecs.Position]int{}
	for _, m := range game.All[monster](t, game.In(0)) {
		alive[m.Lair]++
	}
	for _, lair := range landOf(t).Objects("lair") {
		if alive[lair.At] < lair.Properties.Int("pack") {
			spawnMonster(t, lair.Properties.Text("monster"), lair.At)
		}
	}
}

func killMonster(t *game.Tick, killer, e ecs.Entity) {
	m, _ := game.Get[monster](t, e)
	s := bestiary[m.Kind]
	if s.famous {
		t.SendAll(slain{Victim: title(t, e), Killer: t.Name(killer)})
	}
	shareOut(t, e, s)
	t.Despawn(e)
}

func anyDirection(t *game.Tick) ecs.Offset {
	return ecs.Offset{X: t.Rand().Float64() - 0.5, Y: t.Rand().Float64() - 0.5}.Unit()
}
