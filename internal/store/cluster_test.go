package store_test

import (
	"cmp"
	"database/sql"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tickworld/tickworld/internal/test/testkit"
)

// cluster is the PostgreSQL servers of one test. It begins with the data folder "first".
type cluster struct {
	testkit.Cluster
	t *testing.T
}

func newCluster(t *testing.T) cluster { return cluster{testkit.NewCluster(t, "first"), t} }

// start serves a data folder until the test ends, and returns its address.
func (c cluster) start(name string) string { return c.startAt(name, testkit.FreeAddress(c.t)) }

func (c cluster) startAt(name, address string) string {
	c.Start(name, address, "fsync=off")
	return address
}

func (c cluster) at(hosts string) database {
	return database{TB: c.t, url: "postgres://postgres@" + hosts + "/postgres?sslmode=disable"}
}

// behindPgBouncer is the same database through a pooler with these lines of configuration.
func (d database) behindPgBouncer(settings string) database {
	program := testkit.Need(d, "pgbouncer", "/usr/sbin/pgbouncer")
	address, err := url.Parse(d.url)
	ok(d, err)
	target := fmt.Sprintf("host=%s port=%s user=%s", address.Hostname(), cmp.Or(address.Port(), "5432"), address.User.Username())
	if password, has := address.User.Password(); has {
		target += " password='" + password + "'"
	}
	_, port, _ := net.SplitHostPort(testkit.FreeAddress(d))
	file := filepath.Join(d.TempDir(), "pgbouncer.ini")
	if os.Getuid() == 0 {
		settings += "\nuser = nobody"
	}
	ok(d, os.WriteFile(file, fmt.Appendf(nil,
		"[databases]\n* = %s\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = %s\nunix_socket_dir =\nauth_type = any\n%s\n", target, port, settings), 0o600))
	process := exec.Command(program, "--quiet", file)
	ok(d, process.Start())
	d.Cleanup(func() { process.Process.Kill(); process.Wait() })

	address.Host = "127.0.0.1:" + port
	db, err := sql.Open("pgx", address.String())
	ok(d, err)
	defer db.Close()
	testkit.Eventually(d, "PgBouncer to answer", func() bool { return db.Ping() == nil })
	return database{TB: d.TB, url: address.String()}
}

// with adds an option to the URL.
func (d database) with(option, value string) database {
	address, err := url.Parse(d.url)
	ok(d, err)
	options := address.Query()
	options.Set(option, value)
	address.RawQuery = options.Encode()
	return database{TB: d.TB, url: address.String()}
}
