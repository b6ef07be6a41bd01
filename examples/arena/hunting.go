package main

import (
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

const (
	noticeWithin = 8 * metre
	roamWithin   = 4 * metre  // of its lair
	chaseWithin  = 14 * metre // of its lair, which is short of where the way back would lead through the camp
	wakeWithin   = 50 * metre // of a player, which is beyond what any can see
	pathEffort   = 400        // tiles
)

// chasing is a monster's memory of its prey, which it follows round walls and out of sight.
type chasing struct{ Prey ecs.Entity }

// windUp is a blow on its way. It is public, so that players can see it coming and step back.
type windUp struct {
	From  uint64  `json:"from"` // ticks
	Lands uint64  `json:"lands"`
	Reach float64 `json:"reach"`
}

func installHunting(g *game.Game) {
	game.Component[chasing](g, "chasing")
	game.Component[windUp](g, "windUp", game.Public)
	game.Each(g, game.Input, "prowl", prowl, game.Every(200*time.Millisecond), game.NearPlayers(wakeWithin))
	game.Each(g, game.Input, "chase", chase)
	game.Each(g, game.Simulate, "strike", strike)
}

// prowl makes an idle monster go for the nearest player that it can see, or else wander near its lair.
func prowl(t *game.Tick, e ecs.Entity, m monster) error {
	if game.Has[chasing](t, e) || game.Has[windUp](t, e) {
		return nil
	}
	prey := targetsOf(t, e, noticeWithin, game.OnlyPlayers())
	switch i := slices.IndexFunc(prey, func(player ecs.Entity) bool { return m.wants(t, player) }); {
	case i >= 0:
		game.Set(t, e, chasing{prey[i]})
	case slices.Collect(t.Near(t.At(e), wakeWithin, game.OnlyPlayers())) == nil: // its last turn before it sleeps
		t.Walk(e, ecs.Offset{})
	case t.At(e).To(m.Lair).Length() > roamWithin:
		landOf(t).atlas.Steer(t, e, m.Lair, pathEffort)
		t.Walk(e, t.Heading(e).Scale(0.5))
	case t.Rand().IntN(8) == 0:
		t.Walk(e, anyDirection(t).Scale(0.35))
	}
	return nil
}

func (m monster) wants(t *game.Tick, player ecs.Entity) bool {
	return exposed(t, player) && t.At(player).Space() == m.Lair.Space() && m.Lair.To(t.At(player)).Length() <= chaseWithin
}

func chase(t *game.Tick, e ecs.Entity, c chasing) error {
	m, _ := game.Get[monster](t, e)
	switch s := bestiary[m.Kind]; {
	case game.Has[windUp](t, e):
	case !m.wants(t, c.Prey):
		t.Walk(e, ecs.Offset{})
		game.Remove[chasing](t, e)
	case canReach(t, e, t.At(c.Prey), 0.8*s.reach):
		t.Walk(e, ecs.Offset{})
		game.Set(t, e, windUp{From: t.Number(), Lands: t.After(s.windUp), Reach: s.reach})
	default:
		landOf(t).atlas.Steer(t, e, t.At(c.Prey), pathEffort)
		t.Walk(e, t.Heading(e).Add(elbowRoom(t, e)))
	}
	return nil
}

// elbowRoom leads away from a monster that is too close, so that a pack fans out.
func elbowRoom(t *game.Tick, e ecs.Entity) ecs.Offset {
	for other := range t.Near(t.At(e), 1.3*metre, game.With[monster]()) {
		if other != e {
			return t.Offset(other, e).Unit().Scale(0.6)
		}
	}
	return ecs.Offset{}
}

func strike(t *game.Tick, e ecs.Entity, blow windUp) error {
	targets := targetsOf(t, e, blow.Reach, game.OnlyPlayers())
	if t.Number() < blow.Lands {
		for _, player := range targets {
			fightFor(t, player, fightLasts) // a blow is dodged on foot, and not by leaving
		}
		return nil
	}
	m, _ := game.Get[monster](t, e)
	game.Remove[windUp](t, e)
	game.Remove[chasing](t, e) // it looks again for who is nearest
	t.SendNear(e, swung{e, blow.Reach})
	for _, player := range targets {
		t.Push(player, t.Offset(e, player).Unit().Scale(bestiary[m.Kind].shove))
		hurt(t, e, player, bestiary[m.Kind].damage)
	}
	return nil
}
