package sqldb

import (
	"context"
	"database/sql"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/tickworld/tickworld/internal/store"
)

const (
	// Progress is reported, and a statement sent to PostgreSQL, at whichever of these comes first.
	batchRows  = 2000
	batchBytes = 1 << 20

	// sqliteRows to a statement is few, as the driver binds parameters in quadratic time.
	sqliteRows = 25

	// A checkpoint can take longer than a tick. On a core that they share, Go would give each 10 ms in turn, and
	// updates would be late once a second. So a write gives way this often, and mostly runs between ticks.
	yieldEvery = time.Millisecond
)

// Batch is a statement that reads many rows of values from a table named batch.
type Batch struct {
	Columns string // such as "id bigint, save bytea", in PostgreSQL's types
	SQL     string // it has no parameters

	// If the statement returns rows, each is scanned into Returning, and Visit is called.
	Returning []any
	Visit     func()
}

// Add adds a row to a [Batch]. Its values are of Go's basic types.
type Add func(values ...any)

// Write runs a batch's statement on the rows that fill adds, a bounded number at a time.
func (t *Tx) Write(b Batch, fill func(Add)) {
	w := &batchWriter{Tx: t, Batch: b, width: strings.Count(b.Columns, ",") + 1}
	yielded := time.Now()
	fill(func(values ...any) {
		if time.Since(yielded) > yieldEvery {
			runtime.Gosched()
			yielded = time.Now()
		}
		w.values = append(w.values, values...)
		if w.tally.add(t.Ctx, values) || !t.Postgres && len(w.values) == sqliteRows*w.width {
			w.flush()
		}
	})
	if w.flush(); w.tally.rows > 0 && t.Err == nil {
		store.ReportProgress(t.Ctx)
	}
}

type batchWriter struct {
	*Tx
	Batch
	width    int
	values   []any // row after row
	tally    tally
	prepared *sql.Stmt // SQLite's, for sqliteRows; the transaction closes it
}

func (w *batchWriter) flush() {
	values := w.values
	if w.values = values[:0]; len(values) == 0 || w.Err != nil {
		return
	}
	var rows *sql.Rows
	var err error
	ctx := context.WithoutCancel(w.Ctx) // the transaction watches it, and SQLite's driver would start a goroutine each time
	switch count := len(values) / w.width; {
	case w.Postgres:
		rows, err = w.on.QueryContext(w.Ctx, w.statement(count), w.arrays(values)...)
	case count < sqliteRows:
		rows, err = w.on.QueryContext(ctx, w.statement(count), values...)
	default:
		if w.prepared == nil {
			w.prepared, err = w.on.PrepareContext(ctx, w.statement(count))
		}
		if err == nil {
			rows, err = w.prepared.QueryContext(ctx, values...)
		}
	}
	w.scan(rows, err, w.Returning, w.Visit)
}

// statement takes one array for each column on PostgreSQL, and one parameter for each value on SQLite.
func (w *batchWriter) statement(rows int) string {
	var names, arrays []string
	for i, column := range strings.Split(w.Columns, ", ") {
		name, kind, _ := strings.Cut(column, " ")
		names, arrays = append(names, name), append(arrays, fmt.Sprintf("$%d::%s[]", i+1, kind))
	}
	source := "SELECT * FROM unnest(" + strings.Join(arrays, ", ") + ")"
	if !w.Postgres {
		row := "(?" + strings.Repeat(", ?", w.width-1) + ")"
		source = "VALUES " + row + strings.Repeat(", "+row, rows-1)
	}
	return "WITH batch (" + strings.Join(names, ", ") + ") AS (" + source + ") " + w.SQL
}

func (w *batchWriter) arrays(values []any) []any {
	arrays := make([]any, w.width)
	for column := range arrays {
		array := make([]any, len(values)/w.width)
		for row := range array {
			array[row] = values[row*w.width+column]
		}
		arrays[column] = array
	}
	return arrays
}

// tally counts the rows and bytes since progress was last reported.
type tally struct{ rows, bytes int }

// add counts a row of values or of scan targets, and reports whether that made a whole batch.
func (t *tally) add(ctx context.Context, row []any) bool {
	for _, value := range row {
		switch blob := value.(type) {
		case []byte:
			t.bytes += len(blob)
		case *sql.RawBytes:
			t.bytes += len(*blob)
		case *[]byte:
			t.bytes += len(*blob)
		}
	}
	if t.rows++; t.rows < batchRows && t.bytes < batchBytes {
		return false
	}
	*t = tally{}
	store.ReportProgress(ctx)
	return true
}

// NotNull keeps empty bytes from being taken for NULL.
func NotNull(blob []byte) []byte {
	if blob == nil {
		return []byte{}
	}
	return blob
}
