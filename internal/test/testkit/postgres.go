package testkit

import (
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"strings"
	"testing"
)

// Postgres returns the URL of an empty database that lasts as long as the test.
// It is made on the server that TICKWORLD_TEST_POSTGRES names.
//
// A test that does not link the store must import github.com/jackc/pgx/v5/stdlib itself.
// Importing that driver here would slow the linking of every package's tests.
func Postgres(t testing.TB) string {
	t.Helper()
	Slow(t)
	server := os.Getenv("TICKWORLD_TEST_POSTGRES")
	if server == "" {
		Missing(t, "PostgreSQL, at the URL in TICKWORLD_TEST_POSTGRES")
	}
	address, err := url.Parse(server)
	Must(t, err)
	db, err := sql.Open("pgx", server)
	Must(t, err)
	name := "test_" + strings.ToLower(rand.Text())
	_, err = db.Exec("CREATE DATABASE " + name)
	Must(t, err)
	t.Cleanup(func() {
		defer db.Close()
		_, err := db.Exec("DROP DATABASE " + name + " WITH (FORCE)")
		Must(t, err)
	})
	address.Path = "/" + name
	return address.String()
}
