package main

import (
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/tiles"
)

// A player has few barricades, and not for long, so that nobody can be walled in for good.
const (
	barricadeLasts = 30 * time.Second
	maxBarricades  = 3
)

// barricade blocks players, monsters and blows alike. It is not saved.
type barricade struct {
	Builder ecs.Entity `json:"-"`
	Falls   uint64     `json:"-"` // a tick
}

var byBuilder = game.NewIndex(func(b barricade) ecs.Entity { return b.Builder })

func installBarricades(g *game.Game) {
	game.Component[barricade](g, "barricade", game.Public, byBuilder)
	game.Command(g, "barricade", setBarricade, game.Cooldown(500*time.Millisecond))
	game.Each(g, game.Late, "barricades", func(t *game.Tick, e ecs.Entity, b barricade) error {
		if t.Number() >= b.Falls {
			t.Despawn(e)
		}
		return nil
	}, game.Every(time.Second))
}

// setBarricade builds on the builder's own tile. A walker can leave an obstacle that it overlaps,
// so the client's prediction is right even before it hears of the barricade.
func setBarricade(t *game.Tick, from ecs.Entity, _ struct{}) error {
	here := mapAt(t, t.At(from))
	tile, built := here.Middle(t.At(from)), 0
	for range byBuilder.Find(t, from) {
		built++
	}
	switch {
	case game.Has[dead](t, from):
		return errDead
	case isSafe(t, from):
		return game.Reject("You cannot build in the camp or at home.")
	case built >= maxBarricades:
		return game.Reject("You have %d barricades standing.", built)
	case !here.Fits(tile, 1):
		return game.Reject("Something stands here already.")
	}
	t.Spawn(tile, barricade{from, t.After(barricadeLasts)}, tiles.Obstacle{})
	return nil
}
