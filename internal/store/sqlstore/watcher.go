package sqlstore

import (
	"context"
	"fmt"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// Watcher is a standby's one connection to PostgreSQL. It writes nothing, and reads a store of any format.
type Watcher struct {
	pool  sqldb.Pool
	world string
}

// Watch connects to the database at a postgres:// URL, and looks at who has a world's name.
func Watch(ctx context.Context, url, world string) (*Watcher, port.Incumbent, error) {
	config, _, err := sqldb.ParsePrimary(url) // a replica has none of the primary's locks
	if err != nil {
		return nil, port.Incumbent{}, err
	}
	w := &Watcher{sqldb.OpenPostgres(config, 1), world}
	t := w.pool.Auto(ctx)
	t.Fail(sqldb.RefuseSharedSessions(ctx, config))
	var incumbent port.Incumbent
	if t.Has(`SELECT 1 WHERE to_regclass('tickworld_migrations') IS NOT NULL AND to_regclass('worlds') IS NOT NULL`) {
		incumbent = w.look(t)
	}
	if t.Err != nil {
		w.Close()
		return nil, incumbent, fmt.Errorf("cannot open the database: %s", sqldb.OneLine(t.Err))
	}
	return w, incumbent, nil
}

// Look looks again. The store must have its tables.
func (w *Watcher) Look(ctx context.Context) (port.Incumbent, error) {
	ctx, cancel := context.WithTimeout(ctx, listenTimeout)
	defer cancel()
	t := w.pool.Auto(ctx)
	incumbent := w.look(t)
	return incumbent, t.Err
}

func (w *Watcher) look(t *sqldb.Tx) (h port.Incumbent) {
	var id int64
	var format int
	var schema string
	if t.Row([]any{&id, &h.Epoch, &h.LeaseUntil, &h.Leased, &h.SeenOver, &schema, &format}, `
		SELECT id, epoch, lease_until, lease_until > `+t.Clock()+`, pg_backend_pid() || ' ' || pg_postmaster_start_time(),
			current_schema(), (SELECT max(version_id) FROM tickworld_migrations)
		FROM worlds WHERE name = $1`, w.world) {
		h.Listening = isListening(t, listenKey(lockSchema(schema, format), id, h.Epoch))
	}
	return h
}

// CheckUpgrade fails if the store's format could not be updated once the watched world has left.
func (w *Watcher) CheckUpgrade(ctx context.Context) error {
	t := w.pool.Auto(ctx)
	if format, _ := Describe(t); format < Format {
		refuseOlderWorlds(t, sqldb.Value[string](t, `SELECT current_schema()`), format, w.world)
	}
	return t.Err
}

// Close frees the connection.
func (w *Watcher) Close() { w.pool.Close() }
