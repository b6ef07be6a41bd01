// Package tiles gives a game the walls, objects and tiles of maps made in Tiled (https://www.mapeditor.org).
// [Load] reads a map, and [Atlas.Install] makes walkers slide along its walls and sends them to clients.
//
// A map lies in the plane of x and y, with y growing downward as in Tiled, and all beyond its edge is
// solid. A walker is a square that reaches its radius, in millimetres, from its position along each
// axis. The page docs/guide/maps.md has the rules in full.
package tiles

import (
	"encoding/json"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/tilemap"
)

// Map is one map. One from [Load] never changes, so worlds and goroutines can share it.
// For [Map.Slide], [Map.Fits], [Map.Nearest], [Map.InSight] and [Map.Path], nil is open ground without end.
type Map struct {
	name       string
	properties Properties
	objects    []Object
	layers     []Layer
	grid       *tilemap.Grid
}

// Name returns the name of the map's file, without its folder and extension.
func (m *Map) Name() string { return m.name }

// Properties returns the map's custom properties.
func (m *Map) Properties() Properties { return m.properties }

// Objects returns the objects of some classes, or all if no class is given, in the order of the file.
func (m *Map) Objects(classes ...string) []Object {
	var found []Object
	for _, object := range m.objects {
		if len(classes) == 0 || slices.Contains(classes, object.Class) {
			found = append(found, object)
		}
	}
	return found
}

// Object returns the first object with a name, and whether there is one.
func (m *Map) Object(name string) (Object, bool) {
	if i := slices.IndexFunc(m.objects, func(o Object) bool { return o.Name == name }); i >= 0 {
		return m.objects[i], true
	}
	return Object{}, false
}

// Layers returns the tile layers, from the bottom up.
func (m *Map) Layers() []Layer { return slices.Clone(m.layers) }

// Layer returns the lowest tile layer with a name, and whether there is one.
func (m *Map) Layer(name string) (Layer, bool) {
	if i := slices.IndexFunc(m.layers, func(l Layer) bool { return l.Name == name }); i >= 0 {
		return m.layers[i], true
	}
	return Layer{}, false
}

func (m *Map) walls() *tilemap.Grid {
	if m == nil {
		return nil
	}
	return m.grid
}

// Slide returns as much of a step as the walls allow, in whole millimetres and with no Z.
// The walker slides along a wall that it meets at an angle, and round a corner that it only clips.
// One that starts in a wall or off the map steps out to the nearest open ground instead.
// One that is too wide for where it stands squeezes on, as wide as one tile, until there is room.
func (m *Map) Slide(from ecs.Position, step ecs.Offset, radius int64) ecs.Offset {
	return m.walls().Slide(from, step, radius)
}

// Middle returns the middle of the tile that a position is on, in the same space: the place for an [Obstacle].
func (m *Map) Middle(at ecs.Position) ecs.Position {
	if m == nil {
		return at
	}
	middle := m.grid.Middle(m.grid.Cell(at))
	middle.Z = at.Z
	return middle
}

// Fits reports whether a walker can stand at a position. It may touch a wall.
func (m *Map) Fits(at ecs.Position, radius int64) bool { return m.walls().Fits(at, radius) }

// Nearest returns the nearest position where a walker fits, and whether there is one within 32 tiles.
// It never looks beyond a wall, except one that the position is in. For a position off the map, it looks from the map's edge.
func (m *Map) Nearest(at ecs.Position, radius int64) (ecs.Position, bool) {
	return m.walls().Nearest(at, radius)
}

// InSight reports whether two positions are in one space, with no wall on the line between them.
// The line does not slip between two tiles that meet at a corner.
func (m *Map) InSight(a, b ecs.Position) bool { return m.walls().InSight(a, b) }

// Path returns the points that a walker passes on its way to a goal, each in a straight line from the
// one before, and whether the last is the goal. It starts where [Map.Slide] would free the walker, and a goal where that
// does not fit counts as the [Map.Nearest] room. The search looks at no more than effort tiles; if it does not get there, the path
// leads to the closest tile that it found. There is none to another space.
func (m *Map) Path(from, to ecs.Position, radius int64, effort int) (way []ecs.Position, arrives bool) {
	return m.walls().Path(from, to, radius, effort)
}

// MarshalJSON writes the walls alone, at one bit for each tile, as the SDKs read them.
func (m *Map) MarshalJSON() ([]byte, error) { return json.Marshal(m.grid) }

// UnmarshalJSON reads what [Map.MarshalJSON] writes, for a client in Go. The map has no name, objects or layers.
func (m *Map) UnmarshalJSON(data []byte) error {
	var grid tilemap.Grid
	if err := json.Unmarshal(data, &grid); err != nil {
		return err
	}
	*m = Map{grid: &grid}
	return nil
}
