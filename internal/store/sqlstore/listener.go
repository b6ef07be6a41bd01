package sqlstore

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

const (
	listenPing    = 2 * time.Second
	listenTimeout = 5 * time.Second
	listenRedial  = 200 * time.Millisecond
)

// listener is a world's LISTEN connection to PostgreSQL. It hears notifications, and holds
// an advisory lock by which another process under its name can tell that this one still exists.
type listener struct {
	config   *pgx.ConnConfig
	key      int64
	channel  string
	receiver receiver
	log      *slog.Logger

	lastDown atomic.Pointer[time.Time]
	stop     context.CancelFunc
	kept     sync.WaitGroup
}

// usualSchema is not named in the keys of its locks.
const usualSchema = "public"

// listenKey names the schema, since all the schemas of a database share its advisory locks.
func listenKey(schema string, world, epoch int64) int64 {
	name := fmt.Sprintf("world %d epoch %d", world, epoch)
	if schema != usualSchema {
		name += " in " + schema
	}
	return lockKey(name)
}

// isListening reports whether the process that began a world's epoch is still connected.
func isListening(t *sqldb.Tx, key int64) bool {
	return sqldb.Value[bool](t, `SELECT NOT pg_try_advisory_xact_lock($1)`, key)
}

// listeningKeys returns the keys of the worlds that are connected. Unlike isListening it takes no lock,
// which a standby would mistake for the connection of a world that has died.
func listeningKeys(t *sqldb.Tx) []int64 {
	return sqldb.Column[int64](t, `
		SELECT classid::bigint << 32 | objid::bigint FROM pg_locks
		WHERE locktype = 'advisory' AND mode = 'ShareLock' AND granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`)
}

// listen connects, and then reconnects as needed until it is closed.
func (d *db) listen(ctx context.Context, r *run, key int64) (*listener, error) {
	l := &listener{config: d.postgres, key: key, channel: channel(d.schema), receiver: receiver{d, r, map[int64]position{}}, log: r.Log}
	conn, err := l.dial(ctx)
	if err != nil {
		return nil, err
	}
	ctx, l.stop = context.WithCancel(context.WithoutCancel(ctx))
	l.kept.Go(func() { l.keep(ctx, conn) })
	return l, nil
}

func (l *listener) close() {
	if l != nil {
		l.stop()
		l.kept.Wait()
	}
}

// downWithin reports whether the database was out of reach at some time in the last d.
func (l *listener) downWithin(d time.Duration) bool {
	down := l.lastDown.Load()
	return down != nil && time.Since(*down) < d
}

func (l *listener) dial(ctx context.Context) (*pgx.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, listenTimeout+time.Duration(len(l.config.Fallbacks))*l.config.ConnectTimeout)
	defer cancel()
	conn, err := pgx.ConnectConfig(ctx, l.config)
	if err != nil {
		return nil, err
	}
	// The lock is shared because the server may not know yet that our previous connection is dead.
	if _, err := conn.Exec(ctx, fmt.Sprintf(`SELECT pg_advisory_lock_shared(%d); LISTEN %s`, l.key, pgx.Identifier{l.channel}.Sanitize())); err != nil {
		sqldb.CloseConn(conn)
		return nil, err
	}
	return conn, nil
}

func (l *listener) keep(ctx context.Context, conn *pgx.Conn) {
	for {
		var err error
		for err == nil {
			err = l.receive(ctx, conn)
		}
		sqldb.CloseConn(conn)
		if ctx.Err() != nil {
			return
		}
		l.log.Warn("lost the connection to the database", "error", err)
		for err != nil {
			l.lastDown.Store(new(time.Now()))
			if !store.Pause(ctx, listenRedial, nil) {
				return
			}
			conn, err = l.dial(ctx)
		}
		l.lastDown.Store(new(time.Now()))
		l.log.Info("connected to the database again")
	}
}

// receive passes on one notification, or after a silence checks that the server is still there, and still the primary.
func (l *listener) receive(ctx context.Context, conn *pgx.Conn) error {
	quiet, cancel := context.WithTimeout(ctx, listenPing)
	defer cancel()
	notification, err := conn.WaitForNotification(quiet)
	if err == nil {
		l.receiver.receive(notification.Payload)
		return nil
	}
	if !pgconn.Timeout(err) {
		return err
	}
	ctx, cancel = context.WithTimeout(ctx, listenTimeout)
	defer cancel()
	return l.config.ValidateConnect(ctx, conn.PgConn())
}
