package main

import (
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

const (
	noticeWithin = 8 * metre
	roamWithin   = 4 * metre // of its lair
)

type species struct {
	health, damage, glory, gems int
	speed, reach                float64
	windUp                      time.Duration
}

var bestiary = map[string]species{
	"slime": {health: 30, damage: 10, glory: 1, gems: 1, speed: 2.2 * metre, reach: 1.6 * metre, windUp: 700 * time.Millisecond},
	"wolf":  {health: 60, damage: 16, glory: 4, gems: 2, speed: 4.4 * metre, reach: 1.9 * metre, windUp: 450 * time.Millisecond},
	"ogre":  {health: 500, damage: 45, glory: 30, gems: 12, speed: 3.2 * metre, reach: 3.8 * metre, windUp: 900 * time.Millisecond},
}

var lairs = []struct {
	kind string
	pack int
	at   ecs.Position
}{
	{"slime", 3, spot(1, -14)}, {"slime", 3, spot(0, 15)}, {"slime", 2, spot(13, -7)}, {"slime", 2, spot(-13, 7)},
	{"wolf", 3, spot(-25, -11)}, {"wolf", 3, spot(-25, 13)}, {"ogre", 1, spot(26, 0)},
}

// monster is not saved: each start fills the lairs afresh.
type monster struct {
	Kind string `json:"kind"`
	Lair int    `json:"-"`
}

// windUp is a blow on its way. It is public, so that players can see it coming and step back.
type windUp struct {
	From  uint64  `json:"from"` // ticks
	Lands uint64  `json:"lands"`
	Reach float64 `json:"reach"`
}

func installMonsters(g *game.Game, every time.Duration) {
	game.Component[monster](g, "monster", game.Public)
	game.Component[windUp](g, "windUp", game.Public)
	g.OnStart(func(t *game.Tick) {
		for i, lair := range lairs {
			for range lair.pack {
				spawnMonster(t, i)
			}
		}
	})
	g.System(game.Input, "hunt", hunt, game.Every(200*time.Millisecond))
	g.System(game.Simulate, "strike", strike)
	g.System(game.Late, "breed", breed, game.Every(every))
}

func spawnMonster(t *game.Tick, lair int) {
	kind := lairs[lair].kind
	s := bestiary[kind]
	e := t.Spawn(lairs[lair].at.Add(anyDirection(t).Scale(1.5*metre)), monster{kind, lair}, health{s.health, s.health})
	t.SetSpeed(e, s.speed)
}

func breed(t *game.Tick) {
	alive := make([]int, len(lairs))
	for _, m := range game.All[monster](t) {
		alive[m.Lair]++
	}
	for i, lair := range lairs {
		if alive[i] < lair.pack {
			spawnMonster(t, i)
		}
	}
}

// hunt makes each monster chase the nearest player that it can see, or else wander near its lair.
func hunt(t *game.Tick) {
	for e, m := range game.All[monster](t, game.Without[windUp]()) {
		s, home := bestiary[m.Kind], t.At(e).To(lairs[m.Lair].at)
		switch prey := targetsOf(t, e, noticeWithin, game.OnlyPlayers()); {
		case len(prey) > 0 && t.Distance(e, prey[0]) < 0.8*s.reach:
			t.Walk(e, ecs.Offset{})
			game.Set(t, e, windUp{From: t.Number(), Lands: t.After(s.windUp), Reach: s.reach})
		case len(prey) > 0:
			t.Walk(e, t.Offset(e, prey[0]).Unit().Add(elbowRoom(t, e)))
		case home.Length() > roamWithin:
			t.Walk(e, home.Unit().Add(anyDirection(t)).Scale(0.5))
		case t.Rand().IntN(8) == 0:
			t.Walk(e, anyDirection(t).Scale(0.35))
		}
	}
}

// elbowRoom leads away from a monster that is too close, so that a pack fans out.
func elbowRoom(t *game.Tick, e ecs.Entity) ecs.Offset {
	for other := range t.Near(t.At(e), 1.3*metre, game.With[monster]()) {
		if other != e {
			return t.Offset(other, e).Unit().Scale(0.8)
		}
	}
	return ecs.Offset{}
}

func strike(t *game.Tick) {
	for e, blow := range game.All[windUp](t) {
		if t.Number() >= blow.Lands {
			m, _ := game.Get[monster](t, e)
			game.Remove[windUp](t, e)
			t.SendNear(e, swung{e, blow.Reach})
			for _, player := range targetsOf(t, e, blow.Reach, game.OnlyPlayers()) {
				hurt(t, e, player, bestiary[m.Kind].damage)
			}
		}
	}
}

func killMonster(t *game.Tick, killer, e ecs.Entity) {
	m, _ := game.Get[monster](t, e)
	spoils := items{gem: bestiary[m.Kind].gems}
	if t.Rand().IntN(4) == 0 {
		spoils[potion] = 1
	}
	if m.Kind == "ogre" {
		t.SendAll(slain{Victim: title(t, e), Killer: t.Name(killer)})
	}
	dropLoot(t, t.At(e), spoils)
	awardGlory(t, killer, bestiary[m.Kind].glory)
	t.Despawn(e)
}

func anyDirection(t *game.Tick) ecs.Offset {
	return ecs.Offset{X: t.Rand().Float64() - 0.5, Y: t.Rand().Float64() - 0.5}.Unit()
}
