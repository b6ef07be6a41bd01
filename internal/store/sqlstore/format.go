package sqlstore

import (
	"context"
	"embed"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/names"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

//go:embed migrations
var migrations embed.FS

// migrate brings a database to the newest format. If it has an older one, mayUpgrade, if any, is asked first.
func migrate(ctx context.Context, pool sqldb.Pool, mayUpgrade func(from int) error) error {
	dialect, folder := goose.DialectSQLite3, "migrations/sqlite"
	if pool.Postgres {
		dialect, folder = goose.DialectPostgres, "migrations/postgres"
	}
	files, err := fs.Sub(migrations, folder)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, pool.DB, files,
		goose.WithTableName("tickworld_migrations"), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	found, err := provider.GetDBVersion(ctx)
	switch {
	case err != nil:
	case found > Format:
		err = newerFormat(int(found))
	case found > 0 && found < Format && mayUpgrade != nil:
		err = mayUpgrade(int(found))
	}
	if err == nil {
		_, err = provider.Up(ctx)
	}
	return err
}

func newerFormat(found int) error {
	return fmt.Errorf("it was written by a newer release (its schema is version %d, and this release knows %d)", found, Format)
}

// Describe returns a store's format and its game. It refuses a format that this release does not know.
func Describe(t *sqldb.Tx) (format int, game string) {
	switch format = sqldb.Value[int](t, `SELECT max(version_id) FROM tickworld_migrations`); {
	case format > Format:
		t.Fail(newerFormat(format))
	case format > 1:
		game = sqldb.Value[string](t, `SELECT name FROM game`)
	}
	return format, game
}

// fillNames works out what a migration has left open about names, as its SQL cannot. If it is interrupted, the next start goes on.
func (d *db) fillNames(ctx context.Context) error {
	t := d.reads.Auto(ctx)
	d.fillLooks(t, "accounts", "name")
	d.fillLooks(t, "held_names", "name_key") // of a held name only the key is stored
	d.fillFormerKeys(t)
	return t.Err
}

func (d *db) fillFormerKeys(t *sqldb.Tx) {
	for {
		entries := sqldb.Collect(t, func(e *store.AuditEntry) []any { return []any{&e.ID, &e.Action, &e.Detail} },
			`SELECT id, action, detail FROM audit WHERE former_key <> '' AND former_key = ' ' LIMIT 5000`) // as the partial index needs
		if len(entries) == 0 {
			return
		}
		d.writeFrom(t, func(t *sqldb.Tx) {
			t.Write(sqldb.Batch{Columns: "entry bigint, key text", SQL: `UPDATE audit SET former_key = key FROM batch WHERE id = entry`}, func(add sqldb.Add) {
				for _, e := range entries {
					add(e.ID, names.Key(account.FormerName(port.Entry{Action: e.Action, Detail: e.Detail})))
				}
			})
		})
	}
}

// fillLooks works out what the names in one column of a table look like.
func (d *db) fillLooks(t *sqldb.Tx, table, name string) {
	for {
		rows := sqldb.Collect(t, func(r *[2]string) []any { return []any{&r[0], &r[1]} }, `SELECT name_key, `+name+` FROM `+table+` WHERE look IS NULL LIMIT 5000`)
		if len(rows) == 0 {
			return
		}
		d.writeFrom(t, func(t *sqldb.Tx) {
			t.Write(sqldb.Batch{
				Columns: "key text, shown bigint, folded bigint",
				SQL:     `UPDATE ` + table + ` SET look = shown, look_folded = folded FROM batch WHERE name_key = key`,
			}, func(add sqldb.Add) {
				for _, row := range rows {
					looks := names.LooksOf(row[1])
					add(row[0], looks.Shown, looks.Folded)
				}
			})
		})
	}
}
