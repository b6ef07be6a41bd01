// Package space owns where entities are and how they walk, and gives the one answer to "who sees what".
package space

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/motion"
)

// Map holds the positions of one world's entities.
type Map struct {
	Walks   Walks
	Watches Watches
	History History
	Nearby  Nearby

	port      *port.Port
	entities  *entity.Table
	positions entity.Builtin[ecs.Position]
	formerly  *entity.BySlot[motion.Pose] // of those flagged as Posed

	anchors      *entity.BySlot[anchor]
	slack, sight float64
	all, viewers *grid // by anchor
	crossings    []Crossing
	edge         []entity.Slot // room for finding those

	hasSpaces bool
	homes     *entity.BySlot[*ecs.Position]
}

// NewMap returns a map on which nothing is anywhere.
func NewMap(p *port.Port, entities *entity.Table) *Map {
	m := &Map{
		port: p, entities: entities, positions: entity.NewBuiltin[ecs.Position](entities),
		formerly: entity.NewBySlot[motion.Pose](entities), anchors: entity.NewBySlot[anchor](entities),
		hasSpaces: entities.HasSpaces(), homes: entity.NewBySlot[*ecs.Position](entities),
	}
	m.Walks = Walks{m: m, of: entity.NewBySlot[walk](entities), trails: map[entity.Slot][]ecs.Position{}}
	m.Watches = Watches{m: m, ends: entity.NewBySlot[*watches](entities), justEnded: map[watch]uint64{}}
	m.History = History{m: m, turns: make([][]turn, p.Settings.Ticks(p.Settings.MaxRewind)), pasts: entity.NewBySlot[past](entities)}
	m.Nearby = Nearby{m: m}
	m.setViewRadius(p.Settings.ViewRadius)
	return m
}

// Position returns where an entity is, if it is anywhere.
func (m *Map) Position(s entity.Slot) (ecs.Position, bool) {
	if at := m.positions.Get(s); at != nil {
		return *at, true
	}
	return ecs.Position{}, false
}

// OnMap reports whether an entity is in the world and has a position.
func (m *Map) OnMap(s entity.Slot) bool { return m.entities.Present(s) && m.anchors.Read(s).placed }

// Load gives an entity that is not yet in the world its saved position. That is no change.
func (m *Map) Load(s entity.Slot, at ecs.Position) { m.positions.Set(s, at) }

// Enter puts an entity in the world, where it last was. A viewer is one that has a view: a player.
func (m *Map) Enter(s entity.Slot, viewer bool) {
	m.rememberPlace(s)
	m.History.forget(s)
	m.entities.SetPresent(s, true)
	m.anchors.At(s).viewer = viewer
	m.reanchor(s)
}

// Leave takes an entity out of the world, and ends its walk and its watches. It keeps its position.
func (m *Map) Leave(s entity.Slot) {
	m.rememberPlace(s)
	m.Watches.endAll(s)
	m.entities.SetPresent(s, false)
	m.Walks.Walk(s, ecs.Offset{}, 0)
	m.unfile(s)
}

// Place makes an entity that is in the world jump to a position.
func (m *Map) Place(s entity.Slot, at ecs.Position) {
	m.rememberPlace(s)
	m.willChange(s)
	m.entities.SetDirty(s, Jumped)
	if m.anchors.At(s).viewer {
		m.keepHome(s, *m.positions.Get(s), at)
	}
	m.positions.Set(s, at)
	m.follow(s, &at)
}

// Unplace takes an entity's position away.
func (m *Map) Unplace(s entity.Slot) {
	m.rememberPlace(s)
	m.willChange(s)
	m.positions.Remove(s)
	m.reanchor(s)
}

// shift moves an entity that has a position.
func (m *Map) shift(s entity.Slot, by ecs.Offset) {
	at := m.positions.Get(s)
	m.moveWithinSpace(at, by)
	m.follow(s, at)
	if m.keptCourse(s, at) {
		m.entities.SetDirty(s, Steady)
	}
}

// keptCourse reports whether an entity is one plain step on from its former pose. Most walkers are,
// and to ask now, while all this is in the cache, spares the rest of the tick from looking at them.
func (m *Map) keptCourse(s entity.Slot, at *ecs.Position) bool {
	was, w := m.formerly.At(s), m.Walks.of.At(s)
	if w.stride != was.Stride || was.Nowhere || *at == was.At || nearAnEnd(at) || m.entities.IsDirty(s, Jumped) {
		return false
	}
	expected := *was
	expected.Step()
	return *at == expected.At && w.carry == expected.Carry
}

// willChange comes before every change to an entity's pose.
func (m *Map) willChange(s entity.Slot) {
	m.entities.NoteMoved(s)
	m.entities.ClearDirty(s, Steady)
	if !m.entities.IsDirty(s, Posed) {
		m.entities.SetDirty(s, Posed)
		m.ReadPose(s, m.formerly.At(s))
	}
}

// ReadPose says where an entity is and how it last stepped, which is all that a client needs to follow it.
func (m *Map) ReadPose(s entity.Slot, into *motion.Pose) {
	w, at := m.Walks.of.Read(s), m.positions.Get(s)
	if into.Stride, into.Carry, into.Nowhere = w.stride, w.carry, at == nil; at != nil {
		into.At = *at
	} else {
		into.At = ecs.Position{}
	}
}

// FormerPose returns the pose with which an entity that is flagged as Posed began the tick.
func (m *Map) FormerPose(s entity.Slot) *motion.Pose { return m.formerly.At(s) }

// Settle ends the tick's movement, and flags the entities that are not where they began it.
func (m *Map) Settle() {
	m.History.begin(m.port.Tick)
	clear(m.Watches.justEnded)
	m.Walks.order()
	for _, s := range m.entities.Dirty() {
		if m.entities.IsDirty(s, Sight) {
			m.History.noteHiding(s)
		}
		if !m.entities.IsDirty(s, Posed) {
			continue
		}
		if !m.entities.IsDirty(s, Steady) {
			if m.whereItWas(s) {
				m.entities.ClearDirty(s, Jumped)
				m.History.record(s) // it may have stopped
				continue
			}
			m.History.record(s)
		}
		m.entities.SetDirty(s, Moved)
		if m.port.Digest == nil {
			continue
		}
		if at := m.positions.Get(s); at != nil {
			m.port.Digest.Add("position", uint64(m.entities.ID(s)),
				uint64(at.X.Hi), uint64(at.X.Lo), uint64(at.Y.Hi), uint64(at.Y.Lo), uint64(at.Z.Hi), uint64(at.Z.Lo))
		}
	}
}

// EndTick forgets what lasts for one tick.
func (m *Map) EndTick() {
	m.crossings = m.crossings[:0]
	m.Walks.endTick()
}

// Census counts what the map holds for viewers, so that a test can see that nothing is left over.
func (m *Map) Census(counts map[string]int) {
	counts["viewers"], counts["watches"] = len(m.viewers.cells), m.Watches.count
}

func (m *Map) whereItWas(s entity.Slot) bool {
	at, was := m.positions.Get(s), m.formerly.At(s)
	return at == nil && was.Nowhere || at != nil && !was.Nowhere && *at == was.At
}

// SquaredDistance is the square of the distance between two entities that have positions.
func (m *Map) SquaredDistance(a, b entity.Slot) float64 {
	return squaredDistance(m.positions.Get(a), m.positions.Get(b))
}

func within(a, b *ecs.Position, radius float64) bool { return squaredDistance(a, b) <= radius*radius }

func squaredDistance(a, b *ecs.Position) float64 {
	x, y, z := b.X.Sub(a.X).Float64(), b.Y.Sub(a.Y).Float64(), b.Z.Sub(a.Z).Float64()
	return float64(x*x) + float64(y*y) + float64(z*z)
}
