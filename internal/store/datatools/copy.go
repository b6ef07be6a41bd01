package datatools

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/tickworld/tickworld/internal/store/sqldb"
	"github.com/tickworld/tickworld/internal/store/sqlstore"
)

// Copy puts the stopped SQLite world in dir into an empty PostgreSQL database, under the given name.
// It is one transaction, and leaves the folder as it was.
func Copy(ctx context.Context, dir, url, worldName string) error {
	folder, err := lockStopped(ctx, dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	from := &Reader{}
	defer from.Close()
	file, err := from.scratchCopy(ctx, dir, false)
	if err == nil {
		err = from.openUpgraded(ctx, file)
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", dir, err)
	}
	sqlstore.RenameWorld(from.tx, worldName)
	from.tx.Exec(`UPDATE worlds SET address = '', epoch = 0, lease_until = 0, online = 0`)
	from.tx.Exec(`DELETE FROM reserved_items`) // which only the old epoch made void

	to, err := sqlstore.OpenPostgres(ctx, url) // which makes the tables
	if err != nil {
		return err
	}
	to.Close()
	config, _, _ := sqldb.ParsePrimary(url)     // it has just been opened
	conn, err := pgx.ConnectConfig(ctx, config) // database/sql has no COPY
	if err == nil {
		defer sqldb.CloseConn(conn)
		err = pgx.BeginFunc(ctx, conn, func(to pgx.Tx) error { return copyTables(from.tx, to) })
	}
	if err != nil {
		return fmt.Errorf("cannot copy %s: %w", dir, err)
	}
	return nil
}

// copyTables copies every table that the file has, in the order of their making, which suits their foreign keys.
func copyTables(from *sqldb.Tx, to pgx.Tx) error {
	// No world can start and no account be made without a counter, so this also keeps the database empty.
	if _, err := to.Exec(from.Ctx, `DELETE FROM counters; SELECT `+sqldb.AskForDurability); err != nil {
		return err
	}
	var used bool
	if err := to.QueryRow(from.Ctx, `SELECT EXISTS (SELECT FROM worlds) OR EXISTS (SELECT FROM accounts)`).Scan(&used); err != nil {
		return err
	}
	if used {
		return errors.New("the database is not empty: it already has a world or an account")
	}
	for _, table := range sqldb.Column[string](from, `
		SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name <> 'tickworld_migrations' ORDER BY rowid`) {
		if err := copyTable(from, to, table); err != nil {
			return fmt.Errorf("table %s: %w", table, err)
		}
	}
	// Sequences go by the last id that was given, whose row may be gone.
	ids := sqlstore.ReadIDs(from)
	ids["worlds"] = 1
	for kind, last := range ids {
		_, err := to.Exec(from.Ctx, `SELECT setval(pg_get_serial_sequence($1, 'id'), $2::bigint) WHERE $2 > 0 AND $1 NOT IN (SELECT name FROM counters)`, kind, last)
		from.Fail(err)
	}
	return from.Err
}

// copyTable copies every column by its name, in place of any rows that a migration or a trigger has put there.
func copyTable(from *sqldb.Tx, to pgx.Tx, table string) error {
	name := pgx.Identifier{table}
	if _, err := to.Exec(from.Ctx, `DELETE FROM `+name.Sanitize()); err != nil {
		return err
	}
	rows, err := from.Query(`SELECT * FROM ` + name.Sanitize())
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	values, targets := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	_, err = to.CopyFrom(from.Ctx, name, columns, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		err := rows.Scan(targets...)
		for i, value := range values {
			if blob, ok := value.([]byte); ok {
				values[i] = sqldb.NotNull(blob)
			}
		}
		return values, err
	}))
	return err
}
