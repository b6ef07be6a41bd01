package main

import (
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

const (
	fare        = 1 // gems
	boardWithin = 3 * metre
)

// ferry is the mooring at the end of a jetty. The boat is there while the world across the water is up.
type ferry struct {
	Runs bool `json:"runs"`
}

var across = map[string]string{mainWorld: isleWorld, isleWorld: mainWorld}

func installFerry(g *game.Game) {
	game.Component[ferry](g, "ferry", game.Public)
	g.OnStart(func(t *game.Tick) { t.Spawn(landmark(landOf(t).Map, "ferry").At, ferry{}) })
	game.Each(g, game.Late, "ferry", func(t *game.Tick, e ecs.Entity, _ ferry) error {
		game.Set(t, e, ferry{slices.ContainsFunc(t.Worlds(), func(w game.World) bool { return w.Name == across[t.World()] })})
		return nil
	}, game.Every(time.Second))
	game.Command(g, "sail", sail)

	// After a crossing, the engine sends every login to the right world. Before the first, the isle's address would be a free ride.
	g.Admit(func(t *game.Tick, player ecs.Entity) error {
		if landOf(t) == isle && !t.Bound(player) {
			return t.Transfer(player, mainWorld, t.At(player))
		}
		return nil
	})
}

// sail is one transaction, so the fare is paid only if the player crosses. What it carries and its mailbox go along.
func sail(t *game.Tick, from ecs.Entity, _ struct{}) error {
	moored := slices.Collect(t.Near(t.At(from), boardWithin, game.With[ferry]()))
	if len(moored) == 0 {
		return game.Reject("The ferry leaves from the end of the jetty.")
	}
	switch boat, _ := game.Get[ferry](t, moored[0]); {
	case !boat.Runs:
		return game.Reject("No ferry runs just now.")
	case game.Has[dead](t, from):
		return errDead
	case game.Has[fighting](t, from): // a transfer would break the hold
		return game.Reject(inAFight)
	case game.Edit[bag](t, from).Items.take(gem, fare) != nil:
		return game.Reject("The fare is a gem. Slay a slime for one.")
	}
	t.Burn(string(gem), fare, "ferry")
	game.Remove[epitaph](t, from) // the bag that it points to stays on this shore
	to := across[t.World()]
	return t.Transfer(from, to, landmark(landIn(to).Map, "from ferry").At)
}
