package main

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/tiles"
)

// gateOpensWithin is measured from a gate's middle. It is far enough that a client hears of the opening
// before its player gets there, so that prediction needs no correction.
const gateOpensWithin = 7 * metre

// gate is one tile of a door that opens for players, and for nobody else.
type gate struct {
	Middle ecs.Position `json:"-"` // of the whole door, so that its tiles open together
}

// A gate is a rectangle of the class "gate", drawn along the edges of tiles.
func installGates(g *game.Game) {
	game.Component[gate](g, "gate", game.Public)
	g.OnStart(func(t *game.Tick) {
		for _, door := range landOf(t).Objects("gate") {
			size := door.Points[0].To(door.Points[2])
			for y := 0.5 * metre; y < size.Y; y += metre {
				for x := 0.5 * metre; x < size.X; x += metre {
					t.Spawn(door.Points[0].Add(ecs.Offset{X: x, Y: y}), gate{door.At}, tiles.Obstacle{})
				}
			}
		}
	})
	game.Each(g, game.Late, "gates", func(t *game.Tick, e ecs.Entity, g gate) error {
		for range t.Near(g.Middle, gateOpensWithin, game.OnlyPlayers(), game.Without[dead]()) {
			game.Remove[tiles.Obstacle](t, e)
			return nil
		}
		if !game.Has[tiles.Obstacle](t, e) {
			game.Set(t, e, tiles.Obstacle{})
		}
		return nil
	})
}
