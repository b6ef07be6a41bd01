package store_test

import (
	"context"
	"database/sql"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqlstore"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var ctx = context.Background()

const (
	longLease  = time.Hour
	shortLease = 50 * time.Millisecond
)

// database is a data folder or a PostgreSQL URL.
type database struct {
	testing.TB
	dir, url string
}

func sqlite(t testing.TB) database {
	return database{TB: t, dir: filepath.Join(t.TempDir(), "my world?#%20")}
}

func postgres(t testing.TB) database { return database{TB: t, url: testkit.Postgres(t)} }

func onBoth(t *testing.T, test func(*testing.T, database)) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { test(t, sqlite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, postgres(t)) })
}

func (d database) tryOpen() (s *store.Store, err error) {
	if d.url != "" {
		s, err = sqlstore.OpenPostgres(ctx, d.url)
	} else {
		s, err = sqlstore.OpenSQLite(ctx, d.dir, nil)
	}
	if err == nil {
		d.Cleanup(func() { s.Close() })
	}
	return s, err
}

func (d database) open() *store.Store {
	d.Helper()
	s, err := d.tryOpen()
	ok(d, err)
	return s
}

// raw goes behind the store's back.
func (d database) raw() *sql.DB {
	driver, source := "pgx", d.url
	if d.url == "" {
		driver, source = "sqlite", "file:"+strings.NewReplacer("%", "%25", "?", "%3F", "#", "%23").Replace(d.dir)+"/world.db"
	}
	db, err := sql.Open(driver, source)
	ok(d, err)
	d.Cleanup(func() { db.Close() })
	return db
}

func (d database) exec(query string) {
	d.Helper()
	_, err := d.raw().Exec(query)
	ok(d, err)
}

// awaitCount waits until a query of the form "SELECT count(*) FROM " + from gives want.
func (d database) awaitCount(from string, want int) {
	d.Helper()
	db := d.raw()
	testkit.Eventually(d, "the count of "+from, func() bool {
		var count int
		ok(d, db.QueryRow("SELECT count(*) FROM "+from).Scan(&count))
		return count == want
	})
}

func (d database) begin(name string, lease time.Duration) *anyWorld {
	d.Helper()
	return beginOn(d.TB, d.open(), name, lease)
}

func saving(player ecs.Entity, save string) port.Checkpoint {
	return port.Checkpoint{Players: []port.PlayerSave{{Player: player, Save: []byte(save)}}}
}

func releasing(player ecs.Entity, save string) port.Checkpoint {
	c := saving(player, save)
	c.Released = []ecs.Entity{player}
	return c
}

var ok = testkit.Must

var is = testkit.ErrorIs

var says = testkit.ErrorSays

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	testkit.Equal(t, got, want, what)
}
