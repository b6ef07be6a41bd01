package sqlstore

import (
	"context"
	"slices"

	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

const (
	pruneBatch = 200     // rows in a transaction, for which a checkpoint may have to wait
	maxPruned  = 200_000 // versions in one call
)

func (s history) Prune(ctx context.Context, bounds store.Bounds) error {
	t := s.reads.Auto(ctx)
	// One statement measures and chooses, so that worlds which prune together choose the same versions.
	versions := sqldb.Column[int64](t, `
		WITH RECURSIVE oldest (id, excess) AS (
			SELECT min(id), CAST(sum(size) AS bigint) - $1 FROM history
			UNION ALL
			SELECT (SELECT min(id) FROM history WHERE id > oldest.id), excess - (SELECT size FROM history WHERE id = oldest.id)
			FROM oldest WHERE excess > 0)
		SELECT id FROM oldest WHERE excess > 0 LIMIT $2`, bounds.HistoryBytes, maxPruned)
	for some := range slices.Chunk(versions, pruneBatch) {
		s.deleteRows(t, "history", some)
	}
	for more := bounds.AuditAge != 0; more; {
		more = s.deleteRows(t, "audit", sqldb.Column[int64](t,
			`SELECT id FROM (SELECT id, at FROM audit ORDER BY id LIMIT $1) AS oldest WHERE at < `+t.Clock()+` - $2`, pruneBatch, bounds.AuditAge.Milliseconds()))
	}
	for expired := `SELECT name_key FROM held_names WHERE expires <= ` + t.Clock(); t.Has(expired + ` LIMIT 1`); {
		s.writeFrom(t, func(t *sqldb.Tx) {
			accountTx{Tx: t}.LockNames()
			t.Exec(`DELETE FROM held_names WHERE name_key IN (`+expired+` LIMIT $1)`, pruneBatch)
		})
	}
	return t.Err
}

// deleteRows deletes, in a transaction of its own, the rows that reading has found.
// It reports whether there were any, and it deleted all. It never waits for another world.
func (d *db) deleteRows(reading *sqldb.Tx, table string, ids []int64) (all bool) {
	if len(ids) > 0 {
		d.writeFrom(reading, func(t *sqldb.Tx) {
			free := `SELECT id FROM ` + table + ` WHERE id` + t.Among() + t.Locking(`FOR UPDATE SKIP LOCKED`)
			all = t.Exec(`DELETE FROM `+table+` WHERE id IN (`+free+`)`, sqldb.List(ids)) == len(ids)
		})
	}
	return all
}
