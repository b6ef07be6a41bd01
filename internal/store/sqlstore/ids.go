package sqlstore

import (
	"context"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"regexp"
	"strings"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

const (
	playerCounter = "player"
	entityCounter = "thing" // as it is stored
	idLimit       = 1 << 53
)

func (s saves) ReserveIDs(ctx context.Context) (block port.IDBlock, err error) {
	if err = s.write(ctx, func(t *sqldb.Tx) { block = reserveIDs(t) }); err != nil {
		return port.IDBlock{}, err
	}
	return block, nil
}

func reserveIDs(t *sqldb.Tx) port.IDBlock {
	first := takeIDs(t, entityCounter, store.IDBlockSize, idLimit)
	return port.IDBlock{First: first, End: first + store.IDBlockSize}
}

// takeIDs advances a counter by count, and returns where it stood.
func takeIDs(t *sqldb.Tx, counter string, count, limit ecs.Entity) ecs.Entity {
	end := sqldb.Value[ecs.Entity](t, `UPDATE counters SET next = next + $2 WHERE name = $1 RETURNING next`, counter, count)
	if end > limit {
		t.Fail(fmt.Errorf("every %s id has been used", strings.Replace(counter, entityCounter, "entity", 1)))
	}
	return end - count
}

// IDs is the counter of each kind of id in a SQLite file. A kind is a row of counters, or a table whose rows the database numbers.
type IDs map[string]int64

// ReadIDs reads a file of any format.
func ReadIDs(t *sqldb.Tx) IDs {
	ids := IDs{}
	var kind string
	var count int64
	t.Each([]any{&kind, &count}, func() { ids[kind] = count },
		`SELECT name, next FROM counters UNION ALL SELECT name, seq FROM sqlite_sequence WHERE name <> 'tickworld_migrations'`)
	return ids
}

// Next returns the ids that the next player and the next other entity would get.
func (ids IDs) Next() (player, entity ecs.Entity) {
	return ecs.Entity(ids[playerCounter]), ecs.Entity(ids[entityCounter])
}

// Behind reports whether a store has given fewer players or entities their ids than another.
func (ids IDs) Behind(other IDs) bool {
	return ids[playerCounter] < other[playerCounter] || ids[entityCounter] < other[entityCounter]
}

// SkipIDs moves each kind of id past those that a lost store is likely to have given, in a store of any format.
// Each margin is random, so that two restores of one backup do not give the same ids either.
func SkipIDs(t *sqldb.Tx) {
	margin := func(least int64) int64 { return least + rand.Int64N(16*least) }
	t.Exec(`UPDATE counters SET next = next + $2 WHERE name = $1`, playerCounter, margin(1<<20))
	t.Exec(`UPDATE counters SET next = next + $2 WHERE name = $1`, entityCounter, margin(4096)*store.IDBlockSize)
	for _, table := range numberedTables() {
		if !t.Postgres {
			IDs{table: ReadIDs(t)[table] + margin(1<<32)}.Write(t)
		} else if t.Has(`SELECT 1 WHERE to_regclass($1) IS NOT NULL`, table) {
			t.Exec(`SELECT setval(ids, nextval(ids) + $2) FROM pg_get_serial_sequence($1, 'id') AS ids`, table, margin(1<<32))
		}
	}
}

// numberedTables finds the tables whose rows the database numbers, so that no list of them has to be kept.
func numberedTables() (tables []string) {
	numbered := regexp.MustCompile(`CREATE TABLE (\w+) \([^;]*AUTOINCREMENT`)
	files, _ := fs.Glob(migrations, "migrations/sqlite/*") // they are embedded, so this cannot fail
	for _, file := range files {
		text, _ := migrations.ReadFile(file)
		for _, match := range numbered.FindAllSubmatch(text, -1) {
			tables = append(tables, string(match[1]))
		}
	}
	return tables
}

// Write stores them in a file of any format. SQLite heeds the row of a table that only a later migration will make.
func (ids IDs) Write(t *sqldb.Tx) {
	for kind, count := range ids {
		if t.Exec(`UPDATE counters SET next = $2 WHERE name = $1`, kind, count) == 0 {
			t.Exec(`DELETE FROM sqlite_sequence WHERE name = $1; INSERT INTO sqlite_sequence VALUES ($1, $2)`, kind, count)
		}
	}
}
