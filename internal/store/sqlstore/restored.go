package sqlstore

import (
	"context"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store/datadir"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// A store that has gone back in time would give ids again, and honour tokens that were revoked since.

// detectBackup skips ids and voids tokens if world.db is a backup that was put in place by hand.
// It must come before the first use of the writer, which removes the sign of a backup.
func (d *db) detectBackup(ctx context.Context, path string) error {
	if d.restored = datadir.IsBackup(ctx, d.reads); !d.restored {
		return nil
	}
	pool := sqldb.OpenSQLite(path, 1, "_pragma=synchronous(FULL)")
	defer pool.Close()
	return d.transact(ctx, pool, func(t *sqldb.Tx) {
		format, _ := Describe(t)
		SkipIDs(t)
		// An upgrade keeps tokens good.
		if format == Format {
			VoidTokens(t, format, port.Actor{By: "server"}, "noticed at start")
		}
	})
}

// detectDump does the same if the database was restored from a dump. The one row of origin holds its own
// transaction id and its table's oid as text, and a dump keeps the text but neither of those.
func (d *db) detectDump(t *sqldb.Tx) {
	var same bool
	if t.Row([]any{&same}, `SELECT written = xmin::text || ' ' || tableoid::text FROM origin`) {
		if d.restored = !same; same {
			return
		}
		SkipIDs(t)
		VoidTokens(t, Format, port.Actor{By: "server"}, "noticed at start")
	}
	t.Exec(`DELETE FROM origin`)
	t.Exec(`INSERT INTO origin VALUES (txid_current() % 4294967296 || ' ' || 'origin'::regclass::oid)`)
}

// VoidTokens voids every token of a restored store, and enters the restore in the audit trail.
func VoidTokens(t *sqldb.Tx, format int, by port.Actor, detail string) {
	t.Exec(`UPDATE saves SET token_hash = '', token_generation = 0, token_expires = 0 WHERE token_hash <> ''`)
	if format > 2 {
		t.Exec(`UPDATE saves SET rejoin_hashes = '' WHERE rejoin_hashes <> ''`)
	}
	if format > 1 {
		WriteAudit(t, "", port.Entry{Actor: by, Action: "restore-world", Detail: detail})
	}
}
