package main

import (
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

const (
	swordReach  = 2.2 * metre
	lagStride   = 2 * metre // how far the fastest target walks within --max-rewind
	swordDamage = 10
	bladeDamage = 4 // more, for each blade in the bag
	maxBlades   = 5 // that count
	fightLasts  = 5 * time.Second
	inAFight    = "You cannot leave in the middle of a fight."
)

type health struct {
	Points int `json:"points"`
	Most   int `json:"most"`
}

// fighting shows a player its hold, which the engine does not send.
type fighting struct {
	Until uint64 `json:"-"` // a tick
}

type swung struct {
	By    ecs.Entity `json:"by"`
	Reach float64    `json:"reach"`
}

type hit struct {
	Target ecs.Entity `json:"target"`
	Damage int        `json:"damage"`
}

func installCombat(g *game.Game, duels bool) {
	game.Component[health](g, "health", game.Saved, game.Public, game.Default(health{100, 100}))
	game.Component[fighting](g, "fighting", game.OwnerOnly)
	game.Event[swung](g, "swung")
	game.Event[hit](g, "hit")
	game.Command(g, "swing", func(t *game.Tick, from ecs.Entity, _ struct{}) error {
		return swing(t, from, duels)
	}, game.Cooldown(400*time.Millisecond))
	game.Each(g, game.Late, "calm", func(t *game.Tick, player ecs.Entity, f fighting) error {
		if t.Number() >= f.Until {
			game.Remove[fighting](t, player)
		}
		return nil
	})
	game.Each(g, game.Simulate, "rest", rest, game.Every(500*time.Millisecond))
}

// swing hits every monster in reach. It hits players only with no monster about, so that strangers can share a fight.
func swing(t *game.Tick, from ecs.Entity, duels bool) error {
	if game.Has[dead](t, from) {
		return errDead
	}
	if isSafe(t, from) {
		return game.Reject("No fighting here.")
	}
	game.Remove[cloaked](t, from)
	carried, _ := game.Get[bag](t, from)
	damage := swordDamage + bladeDamage*min(carried.Items[blade], maxBlades)
	targets := targetsOf(t, from, swordReach, game.With[monster]())
	if duels && len(targetsOf(t, from, noticeWithin, game.With[monster]())) == 0 {
		targets = targetsOf(t, from, swordReach, game.OnlyPlayers())
	}
	t.SendNear(from, swung{from, swordReach})
	for _, target := range targets {
		hurt(t, from, target, damage)
	}
	return nil
}

// targetsOf lists those whom an attacker could hurt, nearest first. A player's swing is judged by
// where its screen showed them, so that it lands on a slow link too.
func targetsOf(t *game.Tick, attacker ecs.Entity, reach float64, kind game.Filter) (targets []ecs.Entity) {
	for e := range t.Near(t.At(attacker), reach+lagStride, kind) {
		if e != attacker && exposed(t, e) && !allied(t, attacker, e) && canReach(t, attacker, t.AsSeen(attacker, e), reach) {
			targets = append(targets, e)
		}
	}
	return targets
}

// exposed reports whether an entity can be hunted and hurt.
func exposed(t *game.Tick, e ecs.Entity) bool {
	return t.Exists(e) && !game.Has[dead](t, e) && !game.Has[cloaked](t, e) && !isSafe(t, e)
}

// fightFor keeps a player in the world, so that closing the tab is no escape. Zero ends the fight.
func fightFor(t *game.Tick, player ecs.Entity, d time.Duration) {
	t.HoldBecause(player, d, inAFight)
	game.Set(t, player, fighting{t.After(d)})
}

func hurt(t *game.Tick, attacker, target ecs.Entity, damage int) {
	if t.IsPlayer(attacker) {
		fightFor(t, attacker, fightLasts)
	}
	if t.IsPlayer(target) {
		fightFor(t, target, fightLasts)
	} else {
		noteFoe(t, target, attacker)
	}
	life := game.Edit[health](t, target)
	life.Points = max(life.Points-damage, 0)
	t.SendNear(target, hit{target, damage})
	switch {
	case life.Points > 0:
	case t.IsPlayer(target):
		killPlayer(t, attacker, target)
	default:
		killMonster(t, attacker, target)
	}
}

func rest(t *game.Tick, e ecs.Entity, life health) error {
	if life.Points < life.Most && t.IsPlayer(e) && !game.Has[dead](t, e) && isSafe(t, e) {
		heal(t, e, 5)
	}
	return nil
}

func heal(t *game.Tick, e ecs.Entity, points int) {
	life := game.Edit[health](t, e)
	life.Points = min(life.Points+points, life.Most)
}
