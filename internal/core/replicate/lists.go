package replicate

import (
	"slices"

	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
)

// lists gathers a list for each viewer in the course of a tick. They are linked through one array, so that to tell
// fifty viewers of something reads none of their views, which are seldom in the processor's cache.
type lists[T any] struct {
	last  *entity.BySlot[int32] // one more than an index of nodes
	nodes []node[T]
}

type node[T any] struct {
	value    T
	viewer   entity.Slot
	previous int32 // as in last
}

func newLists[T any](entities *entity.Table) lists[T] {
	return lists[T]{last: entity.NewBySlot[int32](entities)}
}

func (l *lists[T]) add(viewer entity.Slot, value T) {
	last := l.last.At(viewer)
	l.nodes = append(l.nodes, node[T]{value, viewer, *last})
	*last = int32(len(l.nodes))
}

// read returns a viewer's list in order, in the memory of another.
func (l *lists[T]) read(viewer entity.Slot, room []T) []T {
	list := room[:0]
	for i := l.last.Get(viewer); i != 0; i = l.nodes[i-1].previous {
		list = append(list, l.nodes[i-1].value)
	}
	slices.Reverse(list)
	return list
}

func (l *lists[T]) clear() {
	for i := range l.nodes {
		*l.last.At(l.nodes[i].viewer) = 0
	}
	if cap(l.nodes) > 8*len(l.nodes)+1<<14 {
		l.nodes = nil // so many come at once only now and then
	}
	l.nodes = port.Emptied(l.nodes)
}
