package space

import (
	"math"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
)

// A Crossing is a viewer and an entity that a step has brought into each other's range, or out of it.
type Crossing struct{ Viewer, Target entity.Slot }

// Crossings lists those of this tick. A pair may be in it twice.
func (m *Map) Crossings() []Crossing { return m.crossings }

// drift moves a walker's anchor a short way. That can change the sight of only those at the edge of
// its range, so it lists them, where [Map.reanchor] has every view around it looked at again.
func (m *Map) drift(s entity.Slot, to *ecs.Position) {
	a, others := m.anchors.At(s), m.viewers
	if a.viewer {
		others = m.all
	}
	margin := 1.01 * math.Sqrt(squaredDistance(&a.at, to)) // with room for rounding
	m.edge = others.appendBetween(m.edge[:0], to, m.sight-margin, m.sight+margin)
	for _, other := range m.edge {
		b := m.anchors.At(other)
		if within(&a.at, &b.at, m.sight) == within(to, &b.at, m.sight) {
			continue
		}
		if a.viewer {
			m.crossings = append(m.crossings, Crossing{s, other})
		}
		if b.viewer {
			m.crossings = append(m.crossings, Crossing{other, s})
		}
	}
	a.at = *to
	m.fileAnchor(s)
}
