package memstore

import (
	"context"
	"maps"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
)

// Ledger has the methods of a [store.Ledger] that only read and prune.
type Ledger struct {
	store     *Store
	movements []store.Movement // oldest first
	last      int64
	balances  store.Balances
	holdings  map[int64][]store.Holding // by serial
	totals    map[string]dailyTotals    // by world; those of no checkpoint are under ""
}

// dailyTotals implements [store.DailyTotals].
type dailyTotals map[store.Day][]store.Total

func (d dailyTotals) Count(day store.Day) int { return len(d[day]) }

func (d dailyTotals) OfKinds(day store.Day, kinds []string) []store.Total {
	return slices.DeleteFunc(slices.Clone(d[day]), func(t store.Total) bool { return !slices.Contains(kinds, t.Kind) })
}

func (l *Ledger) bookCheckpoint(world string, c *port.Checkpoint, dropped []port.Movement) {
	movements := slices.Concat(c.Movements, dropped, store.BookRepairs(c, func(ecs.Entity) store.Balances { return maps.Clone(l.balances) }, l.store.Now.UnixMilli()))
	late := store.BookLateSaves(movements, func(players []ecs.Entity) []ecs.Entity {
		return slices.DeleteFunc(players, func(player ecs.Entity) bool { return l.store.Accounts[player] != nil })
	})
	l.book(world, world, append(movements, late...))
}

func (l *Ledger) book(world, totalsOf string, movements []port.Movement) {
	for _, m := range movements {
		l.last++
		l.balances.Add(m)
		l.movements = append(l.movements, store.Movement{Movement: m, ID: l.last, World: world})
	}
	for _, c := range store.HolderChanges(movements) {
		held := l.holdings[c.Serial]
		i, found := slices.BinarySearchFunc(held, c, store.CompareHoldings)
		if c.World = world; !found {
			held = slices.Insert(held, i, c)
		} else {
			held[i].Count += c.Count
		}
		l.holdings[c.Serial] = slices.DeleteFunc(held, func(h store.Holding) bool { return h.Count <= 0 })
	}
	if l.totals[totalsOf] == nil {
		l.totals[totalsOf] = dailyTotals{}
	}
	days := l.totals[totalsOf]
	for _, total := range store.AddToTotals(days, movements) {
		days[total.Day] = append(slices.DeleteFunc(days[total.Day], func(t store.Total) bool { return t.Kind == total.Kind && t.Reason == total.Reason }), total)
	}
}

func (l *Ledger) nameOf(holder port.Holder) string {
	if a := l.store.Accounts[holder.Entity]; a != nil {
		return a.Name
	}
	return ""
}

func (l *Ledger) list(before int64, most int, chosen func(store.Movement) bool) (found []store.Movement, _ error) {
	for _, m := range slices.Backward(l.movements) {
		if (before == 0 || m.ID < before) && len(found) < most && chosen(m) {
			m.FromName, m.ToName = l.nameOf(m.From), l.nameOf(m.To)
			found = append(found, m)
		}
	}
	return found, nil
}

// OfPlayer lists a player's movements.
func (l *Ledger) OfPlayer(_ context.Context, player ecs.Entity, before int64, most int) ([]store.Movement, error) {
	return l.list(before, most, func(m store.Movement) bool { return m.From.Entity == player || m.To.Entity == player })
}

// OfItem lists a unique item's movements.
func (l *Ledger) OfItem(_ context.Context, serial, before int64, most int) ([]store.Movement, error) {
	return l.list(before, most, func(m store.Movement) bool { return m.Serial == serial && serial != 0 })
}

// Holders says who has some unique items.
func (l *Ledger) Holders(_ context.Context, serials []int64) (holdings []store.Holding, _ error) {
	for _, serial := range slices.Compact(slices.Sorted(slices.Values(serials))) {
		for _, h := range l.holdings[serial] {
			h.Name = l.nameOf(h.Holder)
			holdings = append(holdings, h)
		}
	}
	return holdings, nil
}

// Kinds lists the kinds that have entered or left from one day to another.
func (l *Ledger) Kinds(_ context.Context, since, until store.Day) ([]string, error) {
	kinds := map[string]bool{}
	for _, t := range l.chooseTotals(func(t store.Total) bool { return t.Day >= since && t.Day <= until }) {
		kinds[t.Kind] = true
	}
	return slices.Sorted(maps.Keys(kinds))[:min(len(kinds), store.MostTotals)], nil
}

// Totals returns the daily totals of a kind.
func (l *Ledger) Totals(_ context.Context, kind string, since, until store.Day) ([]store.Total, error) {
	return l.chooseTotals(func(t store.Total) bool { return t.Day >= since && t.Day <= until && (kind == "" || t.Kind == kind) }), nil
}

func (l *Ledger) chooseTotals(chosen func(store.Total) bool) (totals []store.Total) {
	for _, days := range l.totals {
		for _, ofDay := range days {
			for _, t := range ofDay {
				if chosen(t) {
					totals = append(totals, t)
				}
			}
		}
	}
	return store.SumTotals(totals)
}

// Prune deletes the oldest movements.
func (l *Ledger) Prune(_ context.Context, bounds store.Bounds) error {
	kept := slices.DeleteFunc(l.movements, func(m store.Movement) bool {
		return bounds.Movements != 0 && m.ID <= l.last-bounds.Movements || bounds.LedgerAge != 0 && m.At < l.store.Now.Add(-bounds.LedgerAge).UnixMilli()
	})
	l.movements = slices.Clone(kept) // which frees the rest
	return nil
}

// Balance returns a player's goods.
func (l *Ledger) Balance(_ context.Context, player ecs.Entity) ([]port.Amount, error) {
	return l.balances.Of(player), nil
}
