package tiles

import (
	"fmt"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/tilemap"
)

// Atlas is a game's maps. The first is that of the main space, or nil if that has none.
type Atlas []*Map

// Level is the component that gives a space its map. It is saved, and sent to the players in the space.
// One that names no map of the atlas rolls its transaction back, and in a save it stops the start.
type Level struct {
	Map string `json:"map"` // a [Map.Name] in the atlas
}

// Walker is the component of an entity that is not of the usual size. It is public, and not saved.
type Walker struct {
	Radius int64 `json:"radius"`          // in millimetres
	Ghost  bool  `json:"ghost,omitempty"` // walls do not stop it
}

// room is the component that holds the radius for which a walker last had room, once that has differed from the usual one.
// It tells the obstacles that the walker has grown into from those that were built on it.
// It is saved, since a small walker that logs in again grows to the usual size.
type room struct {
	Radius int64 `json:"radius"`
}

// Terrain is the public resource from which clients predict steps and draw walls. Rules only read it.
type Terrain struct {
	Radius int64           `json:"radius"`         // of an entity with no [Walker]
	Main   string          `json:"main,omitempty"` // the name of the main space's map
	Maps   map[string]*Map `json:"maps"`           // the walls of that map, and of no other
}

// Install makes every walker slide along the walls of the space that it is in, with a radius in millimetres.
// New players start on open ground from which they can walk to the spawn point, and each player is sent the walls around it.
// It registers [Terrain] as "tiles", [Level] as "tiles_level", [Walker] as "tiles_walker",
// [Obstacle] as "tiles_obstacle", and three of its own, "tiles_walls", "tiles_room" and "tiles_route".
// It panics if two maps have one name.
func (a Atlas) Install(g *game.Game, radius int64) {
	terrain := Terrain{Radius: radius, Maps: map[string]*Map{}}
	for i, m := range a {
		if m != nil && (m.name == "" || a[:i].named(m.name) != nil) {
			panic(fmt.Sprintf("each map of an atlas needs a name of its own, and %q is not", m.name))
		}
	}
	if len(a) > 0 && a[0] != nil {
		terrain.Main, terrain.Maps[a[0].name] = a[0].name, a[0]
	}
	rules := (*sim.Registry)(g).Rules()
	game.Resource[Terrain](g, "tiles", game.Public, game.Frozen, game.Default(terrain))
	schema.AddComponent[Level](rules.Registry, schema.Declaration{Name: "tiles_level", Saved: true, Public: true, Validate: a.checkLevel})
	game.Component[Walker](g, "tiles_walker", game.Public)
	game.Component[Obstacle](g, "tiles_obstacle", game.Saved, game.Public)
	game.Component[spaceWalls](g, "tiles_walls", game.OwnerOnly)
	game.Component[room](g, "tiles_room", game.Saved)
	game.Component[tilemap.Route](g, "tiles_route")
	rules.NewGround = func(w *sim.World) sim.Ground { return newGround(a, radius, w) }
	g.LimitStep(func(t *game.Tick, e ecs.Entity, step ecs.Offset) ecs.Offset {
		from := t.At(e)
		walls, radius := a.wallsFor(t, e, from)
		return walls.Slide(from, step, radius)
	})
}

func (a Atlas) named(name string) *Map {
	for _, m := range a {
		if m != nil && m.name == name {
			return m
		}
	}
	return nil
}

func (a Atlas) checkLevel(pointer any) error {
	if name := pointer.(*Level).Map; a.named(name) == nil {
		return fmt.Errorf("it names the map %q, which is not in the atlas: keep a map there for as long as any space has it", name)
	}
	return nil
}

// At returns the map of the space that holds a position, or nil if that has none.
// It panics if the space's [Level] names a map that is not in the atlas.
//
// For a space with an [Obstacle] it returns a copy that has the obstacles, which is good until they change or
// the transaction ends. So to tell one map from another, compare their names.
func (a Atlas) At(t *game.Tick, at ecs.Position) *Map {
	m := a.mapOf(t, at.Space())
	if g, installed := (*sim.Tick)(t).World().Ground.(*ground); installed {
		return g.obstacles.on(m, at.Space())
	}
	return m
}

func (a Atlas) mapOf(t *game.Tick, space ecs.Entity) *Map {
	if space == 0 && len(a) > 0 {
		return a[0]
	}
	level, has := game.Get[Level](t, space)
	if !has {
		return nil
	}
	m := a.named(level.Map)
	if m == nil {
		panic(fmt.Sprintf("space %d has the map %q, which is not in the atlas", space, level.Map))
	}
	return m
}

// InSight reports whether two entities are in one space, with no wall or obstacle between them. Distance plays no part.
func (a Atlas) InSight(t *game.Tick, viewer, target ecs.Entity) bool {
	from, placed := t.Position(viewer)
	to, placedToo := t.Position(target)
	return placed && placedToo && a.At(t, from).InSight(from, to)
}

// Steer makes an entity walk along its [Map.Path] to a goal, and reports whether that arrives.
// Call it in each tick: it heads for the next turn, and slows down so as not to overshoot.
//
// It keeps the path, and searches again only when something has changed. A goal that is out of reach
// and merely walks about is searched for once or twice a second.
func (a Atlas) Steer(t *game.Tick, e ecs.Entity, goal ecs.Position, effort int) (arrives bool) {
	from := t.At(e)
	walls, radius := a.wallsFor(t, e, from)
	route, _ := game.Get[tilemap.Route](t, e)
	// A route is never saved, so this avoids Tick.Number, which would tie the world to its tick rate.
	w := (*sim.Tick)(t).World()
	wait := w.Settings.Ticks(time.Second / 2)
	next, arrives, changed := walls.Follow(&route, tilemap.Trip{
		From: from, To: goal, Radius: radius, Effort: effort,
		Now: w.Tick, Retry: w.Tick + wait + uint64(e)%wait, // by id, so that a pack does not search all in one tick
	})
	if changed {
		game.Set(t, e, route)
	}
	var direction ecs.Offset
	if stride := t.Speed(e) * t.Length().Seconds(); stride > 0 {
		direction = from.To(next).Scale(1 / stride)
	}
	t.Walk(e, direction)
	return arrives
}

// wallsFor returns the walls that stop an entity, if any do, and the entity's radius. It keeps its [room] up to date.
func (a Atlas) wallsFor(t *game.Tick, e ecs.Entity, at ecs.Position) (*tilemap.Grid, int64) {
	usual := game.GetResource[Terrain](t).Radius
	walker, has := game.Get[Walker](t, e)
	if !has {
		walker.Radius = usual
	}
	m := a.At(t, at)
	if m == nil || walker.Ghost {
		return nil, 0
	}
	former, has := game.Get[room](t, e)
	if !has {
		former.Radius = usual
	}
	walls, radius := m.grid.Grow(at, former.Radius, walker.Radius)
	if radius != former.Radius {
		game.Set(t, e, room{radius})
	}
	return walls, walker.Radius
}
