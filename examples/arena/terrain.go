package main

import (
	"math"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

const (
	metre      = 1000
	bodyRadius = 0.4 * metre
)

// box is a rectangle around a centre, in metres.
type box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// terrain is a public resource, so that the page draws the same walls that the rules enforce.
type terrain struct {
	Field box   `json:"field"`
	Camp  box   `json:"camp"` // no monster enters it, and nobody is hurt in it
	Walls []box `json:"walls"`
}

var arena = terrain{
	Field: box{0, 0, 64, 44},
	Camp:  box{0, 0, 10, 8},
	Walls: []box{
		{-4, 4.5, 4, 1}, {4, 4.5, 4, 1}, {-4, -4.5, 4, 1}, {4, -4.5, 4, 1}, // the camp's corners
		{-5.5, 3, 1, 2}, {5.5, 3, 1, 2}, {-5.5, -3, 1, 2}, {5.5, -3, 1, 2},
		{-17.5, -8, 1, 12}, {-17.5, 10, 1, 10}, {-25, 2.5, 6, 1}, // the wolves' woods
		{17.5, 13, 1, 18}, {17.5, -13, 1, 18}, {24, 7, 2, 2}, {24, -7, 2, 2}, // the ogre's hall
		{-7, -13, 2, 2}, {8, -14.5, 6, 1}, {-8, 14.5, 6, 1}, {9, 12, 2, 2}, // ruins
	},
}

func installTerrain(g *game.Game) {
	game.Resource[terrain](g, "terrain", game.Public, game.Default(arena))
	g.LimitStep(slideAlongWalls)
	g.OnJoin(func(t *game.Tick, player ecs.Entity) {
		if blocked(t.At(player), bodyRadius) { // an update built a wall where this player logged out
			t.Place(player, ecs.At(0, 0, 0))
		}
	})
}

// slideAlongWalls keeps walkers on the ground, and takes as much of a step as the walls allow.
func slideAlongWalls(t *game.Tick, e ecs.Entity, step ecs.Offset) ecs.Offset {
	from, beast := t.At(e), game.Has[monster](t, e)
	for _, try := range []ecs.Offset{{X: step.X, Y: step.Y}, {X: step.X}, {Y: step.Y}} {
		if clearWay(from, try, bodyRadius) && !(beast && arena.Camp.holds(from.Add(try), bodyRadius)) {
			return try
		}
	}
	return ecs.Offset{}
}

// holds reports whether a position is in the box, grown by a margin in millimetres.
func (b box) holds(at ecs.Position, margin float64) bool {
	o := spot(b.X, b.Y).To(at)
	return math.Abs(o.X) < b.Width*metre/2+margin && math.Abs(o.Y) < b.Height*metre/2+margin
}

func blocked(at ecs.Position, radius float64) bool {
	return !arena.Field.holds(at, -radius) || slices.ContainsFunc(arena.Walls, func(wall box) bool { return wall.holds(at, radius) })
}

// clearWay looks every half metre, which no wall is thin enough to slip between.
func clearWay(from ecs.Position, way ecs.Offset, radius float64) bool {
	looks := math.Ceil(way.Length() / (metre / 2))
	for look := 1.0; look <= looks; look++ {
		if blocked(from.Add(way.Scale(look/looks)), radius) {
			return false
		}
	}
	return true
}

// canReach reports whether two entities are within a distance, with no wall between them.
func canReach(t *game.Tick, a, b ecs.Entity, distance float64) bool {
	return t.Distance(a, b) <= distance && clearWay(t.At(a), t.Offset(a, b), 0)
}

func inCamp(t *game.Tick, e ecs.Entity) bool { return arena.Camp.holds(t.At(e), 0) }

// spot is a position given in metres.
func spot(x, y float64) ecs.Position { return ecs.At(int64(x*metre), int64(y*metre), 0) }
