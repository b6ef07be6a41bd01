package sqldb

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// The time for one host to answer. Among several it is short, so that one which is silent leaves time for the next.
const (
	soleHostTimeout = 5 * time.Second
	nextHostTimeout = 2 * time.Second
)

var schemaName = regexp.MustCompile(`^[a-z_][a-z0-9_]{0,62}$`)

// ParsePostgres reads a URL, and the one option in it that is ours: the schema, or empty.
func ParsePostgres(url string) (config *pgx.ConnConfig, schema string, err error) {
	config, err = pgx.ParseConfig(url)
	// In a URL that is wrongly escaped, any part may hold the password. So none is quoted.
	if err != nil || strings.Contains(config.Host+config.Database, "@") {
		return nil, "", errors.New("the database URL is not valid: write postgres://user:password@host:port/database, " +
			"with special characters percent-encoded, and check its options and the files that they name")
	}
	timeout := soleHostTimeout
	if slices.ContainsFunc(config.Fallbacks, func(f *pgconn.FallbackConfig) bool { return f.Host != config.Host || f.Port != config.Port }) {
		timeout = nextHostTimeout
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, timeout)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "tickworld")

	// These are not startup parameters, as PgBouncer refuses those that it does not know.
	setup := `SET default_transaction_isolation = 'read committed'` // a load must see what was committed while it waited
	schema, chosen := config.RuntimeParams["schema"]
	if chosen {
		if !schemaName.MatchString(schema) {
			return nil, "", errors.New("the schema in the database URL must be 1 to 63 small letters, digits and underscores, and not start with a digit")
		}
		delete(config.RuntimeParams, "schema")
		setup += `; SET search_path = ` + pgx.Identifier{schema}.Sanitize()
	}
	config.AfterConnect = func(ctx context.Context, conn *pgconn.PgConn) error { return conn.Exec(ctx, setup).Close() }
	return config, schema, nil
}

// ParsePrimary is [ParsePostgres] for one who writes or locks. Of several hosts, its connections go to the primary.
func ParsePrimary(url string) (config *pgx.ConnConfig, schema string, err error) {
	if config, schema, err = ParsePostgres(url); err == nil {
		config.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	}
	return config, schema, err
}

// DescribePostgres says where a URL leads, with no user or password.
func DescribePostgres(url string) (string, error) {
	config, schema, err := ParsePostgres(url)
	if err != nil {
		return "", err
	}
	where := fmt.Sprintf("%s:%d/%s", config.Host, config.Port, config.Database)
	if schema != "" {
		where += ", schema " + schema
	}
	return where, nil
}

// OneLine flattens an error such as that of a connection, which has a line for each host.
func OneLine(err error) string { return strings.Join(strings.Fields(err.Error()), " ") }

// OpenPostgres returns a pool.
func OpenPostgres(config *pgx.ConnConfig, size int) Pool {
	db := stdlib.OpenDB(*config, stdlib.OptionResetSession(func(ctx context.Context, conn *pgx.Conn) error {
		// A primary can be made read-only without losing its connections. It then says so on each.
		if config.ValidateConnect != nil && conn.PgConn().ParameterStatus("default_transaction_read_only") == "on" &&
			config.ValidateConnect(ctx, conn.PgConn()) != nil {
			return driver.ErrBadConn
		}
		return nil
	}))
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return Pool{DB: db, Postgres: true}
}

// CloseConn closes a connection, without waiting long for the server.
func CloseConn(conn *pgx.Conn) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	conn.Close(ctx)
}

// AskForDurability is SQL that makes a transaction's commit wait for the disk, whatever the server,
// the database, the role or the URL says. Every other value of the setting does that already, and is kept.
const AskForDurability = `set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true)`

var errPooled = errors.New("its connections share sessions, as behind PgBouncer with pool_mode = transaction, " +
	"and a world needs sessions of its own for LISTEN and its advisory lock: use pool_mode = session, or connect directly")

// RefuseSharedSessions finds a pooler in transaction or statement mode. One that lends its
// sessions in turn changes a connection's; one that lends the last used gives two connections the same.
func RefuseSharedSessions(ctx context.Context, config *pgx.ConnConfig) error {
	bare := config.Copy()
	bare.AfterConnect = nil // or its settings would stay in a session that others use
	var conns [2]*pgx.Conn
	for i := range conns {
		conn, err := pgx.ConnectConfig(ctx, bare)
		if err != nil {
			return err
		}
		defer CloseConn(conn)
		conns[i] = conn
	}
	var sessions [2]string
	for _, i := range []int{0, 0, 1, 1, 0, 1} {
		var session string
		err := conns[i].QueryRow(ctx, `SELECT pg_backend_pid() || ' ' || pg_postmaster_start_time()`, pgx.QueryExecModeSimpleProtocol).Scan(&session)
		if err != nil {
			return err
		}
		if sessions[i] = cmp.Or(sessions[i], session); session != sessions[i] || session == sessions[1-i] {
			return errPooled
		}
	}
	return nil
}
