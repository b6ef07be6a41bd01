package sqlstore

import (
	"context"
	"fmt"
	"hash/fnv"

	"github.com/jackc/pgx/v5"

	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// A world has at most twelve connections: these three pools, its LISTEN connection and its sender's.
const (
	ownConnections    = 2 // one for checkpoints, one for notices
	loginConnections  = 6
	recordConnections = 2 // opened only if the game reads or ranks
	loginWriters      = 4 // the rest of loginConnections are kept for look-ups
)

// OpenPostgres opens the database at a postgres:// URL, and makes or updates its tables.
func OpenPostgres(ctx context.Context, url string) (*store.Store, error) {
	config, schema, err := sqldb.ParsePrimary(url)
	if err != nil {
		return nil, err
	}
	d := &db{
		own:      sqldb.OpenPostgres(config, ownConnections),
		reads:    sqldb.OpenPostgres(config, loginConnections),
		records:  sqldb.OpenPostgres(config, recordConnections),
		writers:  make(chan struct{}, loginWriters),
		postgres: config,
	}
	d.writes = d.reads
	d.run.Store(&run{})
	d.sender = startSender(d)
	if err = sqldb.RefuseSharedSessions(ctx, config); err == nil {
		err = d.migratePostgres(ctx, schema)
	}
	if err != nil {
		d.Close()
		return nil, fmt.Errorf("cannot open the database: %s", sqldb.OneLine(err))
	}
	return d.store(), nil
}

// migratePostgres makes worlds that start together take turns. The lock that goose
// offers would not cover the making of its own table.
func (d *db) migratePostgres(ctx context.Context, schema string) error {
	turn, end := d.own.Start(ctx, nil)
	defer end()
	if turn.Exec(`SELECT pg_advisory_xact_lock($1)`, lockKey("migrations")); turn.Err != nil {
		return turn.Err
	}
	// A chosen schema is made only if it is missing, since to ask at all needs a right that the role may lack.
	t := d.writes.Auto(ctx)
	if d.schema = sqldb.Value[string](t, `SELECT coalesce(current_schema(), '')`); schema != "" && d.schema != schema {
		d.schema = schema
		t.Exec(`CREATE SCHEMA ` + pgx.Identifier{schema}.Sanitize())
	}
	if t.Err != nil {
		return t.Err
	}
	// Not within turn, whose locks on the tables would hold up the migration.
	mayUpgrade := func(from int) error {
		return d.transact(ctx, d.own, func(t *sqldb.Tx) { refuseOlderWorlds(t, d.schema, from, "") })
	}
	if err := migrate(ctx, d.writes, mayUpgrade); err != nil {
		return err
	}
	if err := d.write(ctx, d.detectDump); err != nil {
		return err
	}
	return d.fillNames(ctx)
}

// refuseOlderWorlds keeps the format from changing under a world of an older release, but for one that is about to leave.
// A world is running if it has both its lease and its LISTEN connection.
func refuseOlderWorlds(t *sqldb.Tx, schema string, format int, leaving string) {
	leased := sqldb.Collect(t, func(r *run) []any { return []any{&r.id, &r.epoch, &r.Name} },
		`SELECT id, epoch, name FROM worlds WHERE name <> $1 AND lease_until > `+t.Clock()+` ORDER BY name`, leaving)
	for _, r := range leased {
		if isListening(t, listenKey(lockSchema(schema, format), r.id, r.epoch)) {
			t.Fail(fmt.Errorf("this release must update its format, and the world %q is running an older one: stop every world, then start them again", r.Name))
		}
	}
}

// lockSchema is the schema that the worlds of a format name in their locks. Those of the first name none.
func lockSchema(schema string, format int) string {
	if format == 1 {
		return usualSchema
	}
	return schema
}

// lockKey numbers an advisory lock. All releases must agree on it.
func lockKey(name string) int64 {
	hash := fnv.New64a()
	hash.Write([]byte("tickworld " + name))
	return int64(hash.Sum64())
}
