package sqlstore

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// ledger implements [store.Ledger].
type ledger struct{ *db }

const (
	movementColumns = `at, rule, kind, serial, count, from_place, from_entity, to_place, to_entity, reason`
	totalColumns    = `day, kind, reason, minted, burned`

	// Players' movements are indexed within each segment of so many ids. One index over all would have
	// every checkpoint write a page for each player; this way it writes a few, and a reader asks each segment.
	segmentSize     = 16384
	segmentsInQuery = 256

	movementsInPrune = 500 // rows in a transaction, for which a checkpoint may have to wait
)

func nameIn(table, id string) string {
	return `coalesce((SELECT name FROM ` + table + ` WHERE ` + table + `.id = ` + id + `), '')`
}

// readMovements returns the movements whose ids a query gives, newest first.
func readMovements(t *sqldb.Tx, ids string, args ...any) []store.Movement {
	return sqldb.Collect(t, func(m *store.Movement) []any {
		return []any{&m.ID, &m.At, &m.Rule, &m.Kind, &m.Serial, &m.Count, &m.From.Place, (*int64)(&m.From.Entity), &m.To.Place, (*int64)(&m.To.Entity), &m.Reason,
			&m.World, &m.FromName, &m.ToName}
	}, `SELECT id, `+movementColumns+`, `+nameIn("worlds", "world")+`, `+nameIn("accounts", "from_entity")+`, `+nameIn("accounts", "to_entity")+`
		FROM movements WHERE id IN (`+ids+`) ORDER BY id + 0 DESC`, args...)
}

func (s ledger) OfPlayer(ctx context.Context, player ecs.Entity, before int64, most int) ([]store.Movement, error) {
	t := s.reads.Auto(ctx)
	movements := ReadMovements(t, player, before, most)
	return movements, t.Err
}

// ReadMovements is [store.Ledger.OfPlayer] in a transaction.
func ReadMovements(t *sqldb.Tx, player ecs.Entity, before int64, most int) (found []store.Movement) {
	side := func(column string) string {
		return fmt.Sprintf(`SELECT id FROM (SELECT id FROM movements WHERE %s AND id + 0 < $3 ORDER BY id / %d DESC, id DESC LIMIT $4) AS %s`,
			playerIs(t, column), segmentSize, column)
	}
	before = cmp.Or(before, math.MaxInt64)
	for segments := range segmentsBefore(t, before) {
		found = append(found, readMovements(t, side("from_entity")+` UNION `+side("to_entity")+` ORDER BY id DESC LIMIT $4`,
			segments, int64(player), before, most-len(found))...)
		if len(found) == most {
			break
		}
	}
	return found
}

// playerIs is SQL for a column being the player $2, within the segments $1. It repeats the condition of that column's partial index.
func playerIs(t *sqldb.Tx, column string) string {
	return fmt.Sprintf(`id / %d %s AND %[3]s = $2 AND %[3]s BETWEEN 1 AND 4294967295`, segmentSize, t.Among(), column)
}

// segmentsBefore yields, a [sqldb.List] at a time and newest first, the segments that may have movements below an id.
func segmentsBefore(t *sqldb.Tx, before int64) iter.Seq[string] {
	return func(yield func(string) bool) {
		// Each list begins at a movement, since a restore leaves a gap in the ids.
		for newest := newestBefore(t, before); newest != 0; {
			var segments []int64
			for segment := newest / segmentSize; segment >= 0 && len(segments) < segmentsInQuery; segment-- {
				segments = append(segments, segment)
			}
			if !yield(sqldb.List(segments)) {
				return
			}
			newest = newestBefore(t, slices.Min(segments)*segmentSize)
		}
	}
}

func newestBefore(t *sqldb.Tx, id int64) int64 {
	return sqldb.Value[int64](t, `SELECT id FROM movements WHERE id < $1 ORDER BY id DESC LIMIT 1`, id)
}

func (s ledger) OfItem(ctx context.Context, serial, before int64, most int) ([]store.Movement, error) {
	t := s.reads.Auto(ctx)
	movements := readMovements(t, `SELECT id FROM movements WHERE serial = $1 AND serial <> 0 AND id + 0 < $2 ORDER BY id + 0 DESC LIMIT $3`,
		serial, cmp.Or(before, math.MaxInt64), most)
	return movements, t.Err
}

func (s ledger) Holders(ctx context.Context, serials []int64) ([]store.Holding, error) {
	t := s.reads.Auto(ctx)
	holdings := readHolders(t, serials)
	return holdings, t.Err
}

func readHolders(t *sqldb.Tx, serials []int64) []store.Holding {
	return sqldb.Collect(t, func(h *store.Holding) []any {
		return []any{&h.Serial, &h.Kind, &h.Count, &h.Holder.Place, (*int64)(&h.Holder.Entity), &h.Name, &h.World}
	}, `SELECT serial, kind, count, place, entity, `+nameIn("accounts", "entity")+`, `+nameIn("worlds", "world")+`
		FROM unique_items WHERE serial`+t.Among()+` ORDER BY serial, kind, place, entity`, sqldb.List(serials))
}

func (s ledger) Kinds(ctx context.Context, since, until store.Day) ([]string, error) {
	t := s.reads.Auto(ctx)
	kinds := sqldb.Column[string](t, `SELECT DISTINCT kind FROM goods_totals WHERE day BETWEEN $1 AND $2 ORDER BY kind LIMIT $3`, int64(since), int64(until), store.MaxTotals)
	return kinds, t.Err
}

func (s ledger) Totals(ctx context.Context, kind string, since, until store.Day) ([]store.Total, error) {
	t := s.reads.Auto(ctx)
	totals := sqldb.Collect(t, totalFields, `SELECT `+totalColumns+` FROM goods_totals WHERE day BETWEEN $1 AND $2 AND $3 IN (kind, '')`, int64(since), int64(until), kind)
	return store.SumTotals(totals), t.Err
}

func totalFields(t *store.Total) []any {
	return []any{(*int64)(&t.Day), &t.Kind, &t.Reason, decimal{&t.Minted}, decimal{&t.Burned}}
}

// decimal scans a number that is stored as text, since SQLite has none so wide.
type decimal struct{ *ecs.Int128 }

func (d decimal) Scan(text any) error { return d.UnmarshalText(fmt.Appendf(nil, "%s", text)) }

func (s ledger) Prune(ctx context.Context, bounds store.Bounds) error {
	t := s.reads.Auto(ctx)
	keptFrom, oldest := oldestKept(t, bounds.Movements), int64(0)
	if bounds.LedgerAge != 0 {
		oldest = sqldb.Value[int64](t, `SELECT `+t.Clock()) - bounds.LedgerAge.Milliseconds()
	}
	for s.carryForward(t, sqldb.Column[int64](t,
		`SELECT id FROM (SELECT id, at FROM movements ORDER BY id LIMIT $1) AS oldest WHERE id < $2 OR at < $3`, movementsInPrune, keptFrom, oldest)) {
	}
	return t.Err
}

// oldestKept returns the lowest id among the newest movements, or 0 if there are fewer. It counts by ids
// so that it need read no others, and steps over the gaps that restores leave.
func oldestKept(t *sqldb.Tx, most int64) (lowest int64) {
	for before := int64(math.MaxInt64); most > 0; before = lowest {
		newest := newestBefore(t, before)
		if newest == 0 {
			return 0
		}
		lowest = sqldb.Value[int64](t, `SELECT id FROM movements WHERE id > $1 ORDER BY id LIMIT 1`, newest-most)
		if lowest == 0 || lowest > newest { // another world is pruning
			return 0
		}
		most -= newest - lowest + 1
	}
	return lowest
}
