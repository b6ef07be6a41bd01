package check

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/persist"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/datatools"
)

// stock is the goods that a store holds.
type stock struct {
	kinds  map[string]ecs.Int128
	first  map[port.Good]string // who has each unique item
	copies map[port.Good]*group // of those that are there more than once
}

func newStock() stock {
	return stock{map[string]ecs.Int128{}, map[port.Good]string{}, map[port.Good]*group{}}
}

// add counts the goods of one save or letter.
func (s stock) add(goods []port.Amount, whose func() string) {
	var holder string
	for _, amount := range goods {
		kind := amount.Kind
		if _, known := s.kinds[kind]; !known && len(s.kinds) >= maxGroups {
			kind = store.Other
		}
		if s.kinds[kind] = s.kinds[kind].Add(ecs.Int(amount.Count)); amount.Serial == 0 {
			continue
		}
		if holder == "" {
			holder = whose()
		}
		first, seen := s.first[amount.Good]
		if !seen {
			if s.first[amount.Good] = holder; amount.Count == 1 {
				continue
			}
		}
		if s.copies[amount.Good] == nil {
			if s.copies[amount.Good] = new(group); seen {
				*s.copies[amount.Good] = group{1, []string{first}}
			}
		}
		g := s.copies[amount.Good]
		if g.count += int(amount.Count); len(g.examples) < maxExamples {
			g.examples = append(g.examples, holder)
		}
	}
}

func (s stock) print(w io.Writer) {
	for _, kind := range slices.Sorted(maps.Keys(s.kinds)) {
		fmt.Fprintf(w, "%-8s  %s: %v\n", "goods", printable(kind), s.kinds[kind])
	}
	for i, good := range slices.SortedFunc(maps.Keys(s.copies), schema.CompareGoods) {
		if i == maxGroups {
			fmt.Fprintf(w, "%-8s  and %d more\n", "twice", len(s.copies)-i)
			break
		}
		g := s.copies[good]
		fmt.Fprintf(w, "%-8s  %s with the serial %d, %d times: %s\n", "twice", printable(cmp.Or(good.Kind, `""`)), good.Serial, g.count, printable(strings.Join(g.examples, ", ")))
	}
}

// Unbooked finds the unique items that the ledger cannot know of: those in saves and letters
// that have not been loaded since the game declared them as goods.
func Unbooked(rules *sim.Rules, saves *datatools.Reader) (found []store.Holding, err error) {
	note := func(where store.Holding, has, booked []port.Amount) {
		for _, where.Amount = range persist.Difference(booked, has) {
			if where.IsUnique() && where.Count > 0 {
				found = append(found, where)
			}
		}
	}
	noteSave := func(where store.Holding, save *port.EntitySave, inspected persist.Inspection) {
		if where.Holder = (port.Holder{Place: port.OnEntity, Entity: save.ID}); slices.ContainsFunc(inspected.Goods, port.Amount.IsUnique) {
			note(where, inspected.Goods, persist.Booked(save.Save, save.Parts))
		}
	}
	// A reader that has failed reads nothing more, and keeps returning its first error.
	saves.Players(func(name string, save *port.EntitySave) {
		noteSave(store.Holding{Name: name}, save, persist.InspectPlayer(rules.Registry, save.Save, save.Parts))
	})
	saves.Worlds(func(w *datatools.StoredWorld) error {
		noteSave(store.Holding{World: w.Name}, &port.EntitySave{Parts: w.Resources}, persist.InspectResources(rules.Registry, w.Resources))
		return saves.Entities(w, func(save *port.EntitySave) {
			noteSave(store.Holding{World: w.Name}, save, persist.InspectEntity(rules.Registry, save.Save, save.Parts))
		})
	})
	err = saves.Letters(func(letter *port.Letter) {
		note(store.Holding{Holder: letter.To.Holder()}, rules.GoodsIn(letter), letter.Goods)
	})
	return found, err
}
