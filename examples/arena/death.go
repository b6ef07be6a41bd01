package main

import (
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

const deathLasts = 4 * time.Second

// dead is saved, so that logging in again revives nobody. Its deadline is by the wall clock,
// which unlike the tick number is the same in every world.
type dead struct {
	Until time.Time `json:"until"`
}

// epitaph stays until its owner has read it. An event would miss one who fell with the link down.
type epitaph struct {
	Killer  string     `json:"killer"`
	Dropped items      `json:"dropped"`
	When    time.Time  `json:"when,omitzero"`
	Bag     ecs.Entity `json:"bag,omitzero"` // the loot that it became, which its owner watches to find the way back
}

type slain struct {
	Victim string `json:"victim"`
	Killer string `json:"killer"`
}

var errDead = game.Reject("You are dead.")

func installDeath(g *game.Game) {
	game.Component[dead](g, "dead", game.Saved, game.Public)
	game.Component[epitaph](g, "epitaph", game.Saved, game.OwnerOnly)
	game.Event[slain](g, "slain")
	game.Command(g, "readEpitaph", func(t *game.Tick, from ecs.Entity, _ struct{}) error {
		game.Remove[epitaph](t, from)
		return nil
	})
	g.LimitStep(func(t *game.Tick, e ecs.Entity, step ecs.Offset) ecs.Offset {
		if game.Has[dead](t, e) {
			return ecs.Offset{}
		}
		return step
	})
	g.OnJoin(watchBag)
	game.Each(g, game.Simulate, "respawn", respawn)
}

func killPlayer(t *game.Tick, killer, player ecs.Entity) {
	carried, _ := game.Get[bag](t, player)
	game.Set(t, player, epitaph{title(t, killer), carried.Items, t.Now(), spillBag(t, player, carried.Items)})
	watchBag(t, player)
	game.Set(t, player, dead{Until: t.Now().Add(deathLasts)})
	fightFor(t, player, 0)
	t.SendAll(slain{Victim: t.Name(player), Killer: title(t, killer)})
}

func watchBag(t *game.Tick, player ecs.Entity) {
	if note, _ := game.Get[epitaph](t, player); t.Exists(note.Bag) {
		t.Watch(player, note.Bag)
	}
}

func title(t *game.Tick, e ecs.Entity) string {
	if m, is := game.Get[monster](t, e); is {
		return "the " + m.Kind
	}
	return t.Name(e)
}

func respawn(t *game.Tick, player ecs.Entity, d dead) error {
	if !t.Now().Before(d.Until) {
		game.Remove[dead](t, player)
		life := game.Edit[health](t, player)
		life.Points = life.Most
		takeSharesAlong(t, player)
		t.Place(player, landmark(landOf(t).Map, "from death").At)
	}
	return nil
}
