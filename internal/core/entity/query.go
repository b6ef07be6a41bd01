package entity

import (
	"cmp"
	"slices"

	"github.com/tickworld/tickworld/ecs"
)

// Filter picks entities by the columns in which they have a value.
type Filter struct{ With, Without []*Column }

// Select lists the entities in the world that pass a filter, in order of id, which is the same after a
// restart. It costs by the smallest column that they must be in. The list comes from [Table.TakeList].
func (t *Table) Select(f Filter) []Slot {
	found := t.TakeList()
	if len(f.With) == 0 {
		for s := range t.used {
			if t.Passes(s, f) {
				found = append(found, s)
			}
		}
		return t.SortByID(found)
	}
	smallest := slices.MinFunc(f.With, func(a, b *Column) int { return cmp.Compare(a.members.Len(), b.members.Len()) })
	if len(f.With) == 1 {
		f.With = nil
	}
	smallest.members.Ascend(func(m member) bool {
		if t.Passes(m.slot, f) {
			found = append(found, m.slot)
		}
		return true
	})
	return found
}

// Passes reports whether an entity is in the world and passes a filter.
func (t *Table) Passes(s Slot, f Filter) bool {
	for _, c := range f.With {
		if !c.Has(s) {
			return false
		}
	}
	return t.Present(s) && !hasAny(s, f.Without)
}

func hasAny(s Slot, columns []*Column) bool {
	for _, c := range columns {
		if c.Has(s) {
			return true
		}
	}
	return false
}

// HasSpaces reports whether the game has registered a component that makes a space.
func (t *Table) HasSpaces() bool { return len(t.spaces) > 0 }

// IsSpace reports whether an entity is a space.
func (t *Table) IsSpace(s Slot) bool { return hasAny(s, t.spaces) }

// NameSpaces returns, for each of these entities that is a space, the name of a component that makes it one.
func (t *Table) NameSpaces(ids []ecs.Entity) map[ecs.Entity]string {
	named := map[ecs.Entity]string{}
	for _, id := range ids {
		if s, found := t.Find(id); found && t.IsSpace(s) {
			named[id] = t.spaces[slices.IndexFunc(t.spaces, func(c *Column) bool { return c.Has(s) })].Name
		}
	}
	return named
}

// Hidden reports whether an entity has a component that hides it.
func (t *Table) Hidden(s Slot) bool { return hasAny(s, t.hiding) }

// SortByID sorts a list of entities, and returns it.
func (t *Table) SortByID(list []Slot) []Slot {
	slices.SortFunc(list, func(a, b Slot) int { return cmp.Compare(t.ID(a), t.ID(b)) })
	return list
}

// TakeList returns an empty list for the result of a query. Queries nest, so each needs its own.
func (t *Table) TakeList() (list []Slot) {
	if last := len(t.lists) - 1; last >= 0 {
		list, t.lists = t.lists[last], t.lists[:last]
	}
	return list
}

// ReturnList lets a later query reuse the memory of a list. One that is never returned is only garbage.
func (t *Table) ReturnList(list []Slot) { t.lists = append(t.lists, list[:0]) }
