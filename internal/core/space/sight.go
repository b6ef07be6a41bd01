package space

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
)

// An anchor is where an entity counts as standing, for who sees whom. It jumps to the entity's
// position whenever that has strayed by more than the slack, and two entities are in range when
// their anchors are within the view radius plus twice the slack. So all within the radius are seen
// and none beyond 9/8 of it, and sight can change only when an anchor jumps, which for a
// walker is about one tick in twelve.
type anchor struct {
	at     ecs.Position
	placed bool
	viewer bool
}

func (m *Map) setViewRadius(viewRadius int64) {
	const usualRadius = 100_000 // sizes the cells and the slack when there is no limit
	radius := cmp.Or(viewRadius, usualRadius)
	m.slack, m.sight = float64(radius)/32, math.Inf(1)
	if viewRadius > 0 {
		m.sight = float64(viewRadius) + 2*m.slack
	}
	shift := bits.Len64(uint64(radius)) - 1
	m.all, m.viewers = m.newGrid(shift), m.newGrid(shift+1)
}

// Sees reports whether one entity sees another: itself, what it watches, and what is in range and not
// hidden. Frames, events and game code all ask here, and whenever the answer may have changed, one of
// the two is flagged with [Sight], the viewer with [Rewatched], or they are a [Crossing].
// A viewer that has left the world still sees from where it was, for its last update.
func (m *Map) Sees(viewer, target entity.Slot) bool {
	if !m.entities.Present(target) {
		return false
	}
	from, to := m.anchors.Read(viewer), m.anchors.Read(target)
	inRange := from.placed && to.placed && m.close(&from.at, &to.at, m.sight)
	return inRange && (viewer == target || !m.entities.Hidden(target)) || m.Watches.Has(viewer, target)
}

// close reports whether two positions are in one space, and within a distance.
func (m *Map) close(a, b *ecs.Position, distance float64) bool {
	return within(a, b, distance) && m.spaceOf(a) == m.spaceOf(b)
}

// AppendInRange appends all that is in range of a viewer, itself included, and a few that are not.
func (m *Map) AppendInRange(list []entity.Slot, viewer entity.Slot) []entity.Slot {
	return m.all.appendAround(list, &m.anchors.Read(viewer).at, m.sight)
}

// AppendMaybeSeeing appends, once each, all the viewers that see an entity, and a few that do not.
func (m *Map) AppendMaybeSeeing(list []entity.Slot, target entity.Slot) []entity.Slot {
	start := len(list)
	switch {
	case m.OnMap(target):
		list = m.viewers.appendAround(list, &m.anchors.At(target).at, m.sight)
	case m.entities.Present(target) && m.entities.IsSpace(target):
		list = m.viewers.appendAround(list, new(ecs.Position{}.In(m.entities.ID(target))), math.Inf(1))
	}
	watchers := m.Watches.of(target).watchers
	if len(watchers) == 0 {
		return list
	}
	others := slices.DeleteFunc(list[start:], func(viewer entity.Slot) bool { return m.Watches.asked(viewer, target) })
	return append(list[:start+len(others)], watchers...)
}

// follow keeps an anchor within the slack of an entity that has moved.
func (m *Map) follow(s entity.Slot, to *ecs.Position) {
	switch a := m.anchors.At(s); {
	case a.placed && m.close(&a.at, to, m.slack):
		m.Nearby.follow(s, to)
	case !m.entities.IsDirty(s, Jumped) && m.close(&a.at, to, 4*m.slack): // a jump may yet be rolled back
		m.drift(s, to)
		m.Nearby.follow(s, to)
	default:
		m.reanchor(s)
	}
}

func (m *Map) reanchor(s entity.Slot) {
	m.entities.SetDirty(s, outlook)
	a := m.anchors.At(s)
	a.at, a.placed = m.Position(s)
	m.file(s)
}

// file puts an entity in the grids under its anchor, or takes it out if it is not on the map.
func (m *Map) file(s entity.Slot) {
	if !m.OnMap(s) {
		m.unfile(s)
		return
	}
	m.Nearby.file(s, m.positions.Get(s))
	m.fileAnchor(s)
}

func (m *Map) fileAnchor(s entity.Slot) {
	a := m.anchors.At(s)
	m.all.put(s, &a.at)
	if a.viewer {
		m.viewers.put(s, &a.at)
	}
}

func (m *Map) unfile(s entity.Slot) {
	m.Nearby.unfile(s)
	m.all.remove(s)
	m.viewers.remove(s)
}
