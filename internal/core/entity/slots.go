package entity

import arche "github.com/mlange-42/arche/ecs"

const slotsInPage = 256

// BySlot is what another package keeps for each entity. Each value starts as zero, and is zero
// again when its slot is reused. It never moves, so a pointer to it is good while its entity lasts.
type BySlot[T any] struct {
	pages []*[slotsInPage]T
	zero  T
}

// side is a BySlot of any type.
type side interface {
	addPage()
	clear(Slot)
}

// NewBySlot returns a value for each entity that a table has, or will have.
func NewBySlot[T any](t *Table) *BySlot[T] {
	b := &BySlot[T]{}
	for range (t.used + slotsInPage - 1) / slotsInPage {
		b.addPage()
	}
	t.sides = append(t.sides, b)
	return b
}

// At returns an entity's value.
func (b *BySlot[T]) At(s Slot) *T {
	page := &b.pages[s/slotsInPage]
	if *page == nil { // made at first use, since idle entities need few of these values
		*page = new([slotsInPage]T)
	}
	return &(*page)[s%slotsInPage]
}

// Read is [BySlot.At] for a caller that will not write. It changes nothing, so several cores may call it at once.
func (b *BySlot[T]) Read(s Slot) *T {
	if page := b.pages[s/slotsInPage]; page != nil {
		return &page[s%slotsInPage]
	}
	return &b.zero
}

// Get returns a copy of what [BySlot.Read] points at.
func (b *BySlot[T]) Get(s Slot) T { return *b.Read(s) }

func (b *BySlot[T]) addPage() { b.pages = append(b.pages, nil) }

func (b *BySlot[T]) clear(s Slot) {
	if page := b.pages[s/slotsInPage]; page != nil {
		var zero T
		page[s%slotsInPage] = zero
	}
}

func (t *Table) takeSlot() Slot {
	if last := len(t.free) - 1; last >= 0 {
		s := t.free[last]
		t.free = t.free[:last]
		return s
	}
	if t.used%slotsInPage == 0 {
		for _, side := range t.sides {
			side.addPage()
		}
	}
	t.flags, t.present = append(t.flags, 0), append(t.present, false)
	t.id, t.handles = append(t.id, 0), append(t.handles, arche.Entity{})
	t.used++
	return t.used - 1
}

func (t *Table) freeSlot(s Slot) {
	for _, side := range t.sides {
		side.clear(s)
	}
	t.id[s], t.handles[s] = 0, arche.Entity{}
	t.free = append(t.free, s)
}
