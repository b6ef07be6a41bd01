package memstore

import (
	"context"
	"maps"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
)

// Ledger is the part of a [store.Ledger] that tests of a world read. Its totals have no bound.
type Ledger struct {
	store     *Store
	movements []store.Movement // oldest first
	last      int64
	balances  store.Balances
	totals    []store.Total
}

func (l *Ledger) bookCheckpoint(world string, c *port.Checkpoint, dropped []port.Movement) {
	movements := slices.Concat(c.Movements, dropped, store.BookRepairs(c, func(ecs.Entity) store.Balances { return maps.Clone(l.balances) }, l.store.Now.UnixMilli()))
	late := store.BookLateSaves(movements, func(players []ecs.Entity) []ecs.Entity {
		return slices.DeleteFunc(players, func(player ecs.Entity) bool { return l.store.Accounts[player] != nil })
	})
	l.book(world, append(movements, late...))
}

func (l *Ledger) book(world string, movements []port.Movement) {
	for _, m := range movements {
		l.last++
		l.balances.Add(m)
		l.movements = append(l.movements, store.Movement{Movement: m, ID: l.last, World: world})
	}
	if added := store.TotalsOf(movements); len(added) > 0 {
		l.totals = store.SumTotals(append(l.totals, added...))
	}
}

func (l *Ledger) nameOf(holder port.Holder) string {
	if a := l.store.Accounts[holder.Entity]; a != nil {
		return a.Name
	}
	return ""
}

// OfPlayer lists a player's movements.
func (l *Ledger) OfPlayer(_ context.Context, player ecs.Entity, before int64, most int) (found []store.Movement, _ error) {
	for _, m := range slices.Backward(l.movements) {
		if (before == 0 || m.ID < before) && len(found) < most && (m.From.Entity == player || m.To.Entity == player) {
			m.FromName, m.ToName = l.nameOf(m.From), l.nameOf(m.To)
			found = append(found, m)
		}
	}
	return found, nil
}

// Totals returns the daily totals of a kind.
func (l *Ledger) Totals(_ context.Context, kind string, since, until store.Day) ([]store.Total, error) {
	return slices.DeleteFunc(slices.Clone(l.totals), func(t store.Total) bool { return t.Day < since || t.Day > until || kind != "" && t.Kind != kind }), nil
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
