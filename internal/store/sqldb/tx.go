// Package sqldb connects to SQLite and PostgreSQL, and runs the same SQL on both. It knows none of our tables.
package sqldb

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver
)

// Pool is a set of connections to one database.
type Pool struct {
	*sql.DB
	Postgres bool
}

// OpenSQLite returns a pool for a file. The options are those of the driver's URL.
func OpenSQLite(path string, size int, options string) Pool {
	escaped := strings.ReplaceAll(url.PathEscape(filepath.ToSlash(path)), "%2F", "/")
	db, _ := sql.Open("sqlite", "file:"+escaped+"?_pragma=busy_timeout(5000)&"+options) // fails only for an unknown driver
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return Pool{DB: db}
}

// Tx runs statements until one fails. From then on it does nothing and reads no rows, so
// its users check for an error once, at the end.
type Tx struct {
	Ctx      context.Context
	Postgres bool
	Err      error // the first

	AfterCommit func()   // if set, runs once the transaction has committed
	Notify      []string // what to tell other processes then

	on interface {
		ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
		QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
		PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
	}
}

// Auto returns a Tx in autocommit mode: each statement is a transaction of its own.
func (p Pool) Auto(ctx context.Context) *Tx { return &Tx{Ctx: ctx, Postgres: p.Postgres, on: p.DB} }

// Start begins a transaction, which end commits unless it has failed.
func (p Pool) Start(ctx context.Context, options *sql.TxOptions) (t *Tx, end func() error) {
	tx, err := p.BeginTx(ctx, options)
	t = &Tx{Ctx: ctx, Postgres: p.Postgres, Err: err, on: tx}
	return t, func() error {
		if t.Err == nil {
			if t.Err = tx.Commit(); t.Err == nil && t.AfterCommit != nil {
				t.AfterCommit()
			}
		} else if tx != nil {
			tx.Rollback()
		}
		return t.Err
	}
}

var errPanicked = errors.New("the transaction panicked")

// Transact commits what work does, unless it fails.
func (p Pool) Transact(ctx context.Context, work func(*Tx)) error {
	t, end := p.Start(ctx, nil)
	defer func() { t.Fail(errPanicked); end() }() // which does nothing once the transaction has ended
	work(t)
	return end()
}

// Fail ends the transaction with an error, unless that is nil or it has failed already.
func (t *Tx) Fail(err error) { t.Err = cmp.Or(t.Err, err) }

// Exec runs a statement, and returns how many rows it changed.
func (t *Tx) Exec(query string, args ...any) int {
	if t.Err != nil {
		return 0
	}
	result, err := t.on.ExecContext(t.Ctx, query, args...)
	if t.Err = err; err != nil {
		return 0
	}
	rows, _ := result.RowsAffected() // both drivers know
	return int(rows)
}

// Query is for a reader that must pull its rows.
func (t *Tx) Query(query string, args ...any) (*sql.Rows, error) {
	if t.Err != nil {
		return nil, t.Err
	}
	return t.on.QueryContext(t.Ctx, query, args...)
}

// Each scans each row of a query into targets, and calls visit.
func (t *Tx) Each(targets []any, visit func(), query string, args ...any) {
	rows, err := t.Query(query, args...)
	t.scan(rows, err, targets, visit)
}

func (t *Tx) scan(rows *sql.Rows, err error, targets []any, visit func()) {
	if t.Fail(err); err != nil {
		return
	}
	defer rows.Close()
	var batch tally
	for t.Err == nil && rows.Next() {
		if t.Err = rows.Scan(targets...); t.Err == nil {
			visit()
			batch.add(t.Ctx, targets)
		}
	}
	t.Fail(rows.Err())
}

// Row scans the one row of a query into targets, and reports whether there was one.
func (t *Tx) Row(targets []any, query string, args ...any) (found bool) {
	t.Each(targets, func() { found = true }, query, args...)
	return found && t.Err == nil
}

// Has reports whether a query of one column has a row.
func (t *Tx) Has(query string, args ...any) bool { return t.Row([]any{new(any)}, query, args...) }

// Value returns the result of a query of one column, or zero if it has no row.
func Value[T any](t *Tx, query string, args ...any) (value T) {
	t.Row([]any{&value}, query, args...)
	return value
}

// Column returns the rows of a query of one column.
func Column[T any](t *Tx, query string, args ...any) []T {
	return Collect(t, func(value *T) []any { return []any{value} }, query, args...)
}

// Collect returns the rows of a query, each scanned into the fields of a T.
func Collect[T any](t *Tx, fields func(*T) []any, query string, args ...any) (all []T) {
	var one T
	if t.Each(fields(&one), func() { all = append(all, one) }, query, args...); t.Err != nil {
		return nil
	}
	return all
}

// Clock is SQL for the database's time, in Unix milliseconds.
func (t *Tx) Clock() string {
	if t.Postgres {
		return `(extract(epoch FROM clock_timestamp()) * 1000)::bigint`
	}
	return `CAST(unixepoch('subsec') * 1000 AS INTEGER)`
}

// Locking returns a clause such as FOR UPDATE, or nothing on SQLite, which has one writer at a time.
func (t *Tx) Locking(clause string) string {
	if t.Postgres {
		return " " + clause
	}
	return ""
}

// InLockOrder is SQL that chooses a table's rows as a condition does, and locks them in order of a column of numbers.
// An UPDATE or a DELETE by itself locks in whatever order its plan meets them, so two could deadlock.
func (t *Tx) InLockOrder(table, column, condition string) string {
	if t.Postgres { // "+ 0" keeps the planner from walking the whole table in order
		return fmt.Sprintf(`%[2]s = ANY(ARRAY(SELECT %[2]s FROM %[1]s WHERE %[3]s ORDER BY %[2]s + 0 FOR UPDATE))`, table, column, condition)
	}
	return condition
}

// Numbers is SQL for the rows of a parameter that is a [List], in a column named value.
func (t *Tx) Numbers(parameter string) string {
	if t.Postgres {
		return `SELECT value::bigint FROM json_array_elements_text(` + parameter + `::text::json)`
	}
	return `SELECT value FROM json_each(` + parameter + `)`
}

// Among is SQL that tests for being in the [List] $1. Given IN, PostgreSQL expects a hundred numbers, and scans the table.
func (t *Tx) Among() string {
	if t.Postgres {
		return ` = ANY(ARRAY(` + t.Numbers("$1") + `))`
	}
	return ` IN (` + t.Numbers("$1") + `)`
}

// List makes numbers one parameter.
func List[N ~int64](numbers []N) string {
	text, _ := json.Marshal(append([]N{}, numbers...)) // numbers cannot fail
	return string(text)
}

// Texts adds some texts to a query's arguments, and returns SQL that tests for being among them.
func Texts(args *[]any, texts []string) string {
	list := ` IN (NULL`
	for _, text := range texts {
		*args = append(*args, text)
		list += fmt.Sprint(", $", len(*args))
	}
	return list + `)`
}
