package main

import (
	"fmt"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/tiles"
)

const (
	metre      = 1000
	bodyRadius = 0.4 * metre
)

func installTerrain(g *game.Game) {
	g.LimitStep(func(t *game.Tick, e ecs.Entity, step ecs.Offset) ecs.Offset {
		if game.Has[monster](t, e) && isCamp(t, t.At(e).Add(mapAt(t, t.At(e)).Slide(t.At(e), step, bodyRadius))) {
			return ecs.Offset{}
		}
		return step
	})
	landIn(g.World()).atlas.Install(g, bodyRadius)
	g.OnJoin(func(t *game.Tick, player ecs.Entity) {
		if at := t.At(player); !mapAt(t, at).Fits(at, bodyRadius) { // a wall or a barricade now stands where this player logged out
			room, _ := mapAt(t, at).Nearest(at, bodyRadius)
			t.Place(player, room)
		}
	})
}

// landmark returns an object that the rules count on.
func landmark(m *tiles.Map, name string) tiles.Object {
	found, ok := m.Object(name)
	if !ok {
		panic(fmt.Sprintf("the map %s has no object named %q", m.Name(), name))
	}
	return found
}

// canReach reports whether a position is within a distance of an entity, with no wall between them.
func canReach(t *game.Tick, e ecs.Entity, to ecs.Position, distance float64) bool {
	from := t.At(e)
	return from.To(to).Length() <= distance && mapAt(t, from).InSight(from, to)
}

// isCamp counts the jetty as part of the camp, so that nobody steps off the ferry into a fight.
func isCamp(t *game.Tick, at ecs.Position) bool {
	return at.Space() == 0 && (landOf(t).camp.Contains(at) || landOf(t).jetty.Contains(at))
}

func inCamp(t *game.Tick, e ecs.Entity) bool { return isCamp(t, t.At(e)) }

// isSafe reports whether an entity is where wounds heal and nobody fights.
func isSafe(t *game.Tick, e ecs.Entity) bool {
	return inCamp(t, e) || game.Has[home](t, t.At(e).Space())
}
