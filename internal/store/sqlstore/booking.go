package sqlstore

import (
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// bookCheckpoint enters a checkpoint's movements in the ledger, once its saves are written. Their rows
// are locked by then, so a deletion of an account has either ended or is waiting.
func (r *run) bookCheckpoint(t *sqldb.Tx, c *port.Checkpoint, dropped []port.Movement) {
	repairs := store.BookRepairs(c, func(player ecs.Entity) store.Balances { return readBalances(t, player) }, time.Now().UnixMilli())
	movements := slices.Concat(c.Movements, dropped, repairs)
	late := store.BookLateSaves(movements, func(players []ecs.Entity) []ecs.Entity {
		return sqldb.Column[ecs.Entity](t, `SELECT value FROM (`+t.Numbers("$1")+`) AS moved
			WHERE (SELECT player FROM saves WHERE player = value) IS NULL ORDER BY value`, sqldb.List(players))
	})
	r.book(t, r.id, append(movements, late...))
}

// bookOutsideCheckpoint enters movements under the totals of [NoWorld], so that no checkpoint waits for those rows.
func (r *run) bookOutsideCheckpoint(t *sqldb.Tx, movements []port.Movement) {
	if len(movements) > 0 && t.Postgres {
		t.Exec(`SELECT pg_advisory_xact_lock($1)`, lockKey("totals"))
	}
	r.book(t, NoWorld, movements)
}

func (r *run) book(t *sqldb.Tx, totalsOf int64, movements []port.Movement) {
	if len(movements) == 0 {
		return
	}
	t.Write(sqldb.Batch{
		Columns: "world bigint, at bigint, rule text, kind text, serial bigint, count bigint, from_place bigint, from_entity bigint, to_place bigint, to_entity bigint, reason text",
		SQL:     `INSERT INTO movements (world, ` + movementColumns + `) SELECT * FROM batch`,
	}, func(add sqldb.Add) {
		for _, m := range movements {
			add(r.id, m.At, m.Rule, m.Kind, m.Serial, m.Count, int64(m.From.Place), int64(m.From.Entity), int64(m.To.Place), int64(m.To.Entity), m.Reason)
		}
	})
	changeHolders(t, r.id, store.HolderChanges(movements))
	byDay := map[store.Day][]store.Total{}
	for _, total := range store.TotalsOf(movements) {
		byDay[total.Day] = append(byDay[total.Day], total)
	}
	for day, added := range byDay {
		addToTotals(t, totalsOf, day, added)
	}
	if r.Booked != nil {
		t.AfterCommit = func() { r.Booked(movements) }
	}
}

func changeHolders(t *sqldb.Tx, world int64, changes []store.Holding) {
	t.Write(sqldb.Batch{
		Columns: "serial bigint, kind text, place bigint, entity bigint, count bigint, world bigint",
		SQL: `INSERT INTO unique_items SELECT * FROM batch WHERE true
			ON CONFLICT (serial, kind, place, entity) DO UPDATE SET count = unique_items.count + excluded.count`,
	}, func(add sqldb.Add) {
		for _, c := range changes {
			add(c.Serial, c.Kind, int64(c.Holder.Place), int64(c.Holder.Entity), c.Count, world)
		}
	})
	t.Write(sqldb.Batch{
		Columns: "serial bigint, kind text, place bigint, entity bigint",
		SQL:     `DELETE FROM unique_items WHERE (serial, kind, place, entity) IN (SELECT * FROM batch) AND count <= 0`,
	}, func(add sqldb.Add) {
		for _, c := range changes {
			if c.Count < 0 {
				add(c.Serial, c.Kind, int64(c.Holder.Place), int64(c.Holder.Entity))
			}
		}
	})
}

// addToTotals adds to the totals of one world's day, which no other transaction is writing.
func addToTotals(t *sqldb.Tx, world int64, day store.Day, added []store.Total) {
	kinds := map[string]bool{store.Other: true}
	for _, total := range added {
		kinds[total.Kind] = true
	}
	var stored []store.Total
	var total store.Total
	t.Write(sqldb.Batch{
		Columns:   "day bigint, kind text, world bigint",
		SQL:       `SELECT ` + totalColumns + ` FROM goods_totals WHERE (day, kind, world) IN (SELECT * FROM batch)`,
		Returning: totalFields(&total),
		Visit:     func() { stored = append(stored, total) },
	}, func(add sqldb.Add) {
		for kind := range kinds {
			add(int64(day), kind, world)
		}
	})
	changed := store.AddToDay(stored, func() int {
		return sqldb.Value[int](t, `SELECT count(*) FROM goods_totals WHERE day = $1 AND world = $2`, int64(day), world)
	}, added)
	t.Write(sqldb.Batch{
		Columns: "day bigint, kind text, world bigint, reason text, minted text, burned text",
		SQL:     `INSERT INTO goods_totals SELECT * FROM batch WHERE true ON CONFLICT (day, kind, world, reason) DO UPDATE SET minted = excluded.minted, burned = excluded.burned`,
	}, func(add sqldb.Add) {
		for _, total := range changed {
			add(int64(day), total.Kind, world, total.Reason, total.Minted.String(), total.Burned.String())
		}
	})
}
