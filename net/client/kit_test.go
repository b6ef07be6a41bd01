package client_test

import (
	"context"
	"errors"
	"net"
	"os"
	"sync/atomic"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib" // for testkit.Postgres
	"go.uber.org/goleak"

	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
	"github.com/tickworld/tickworld/net/protocol"
)

func TestMain(m *testing.M) {
	if url := os.Getenv(stalledClientURL); url != "" {
		runStalledClient(url)
	}
	goleak.VerifyTestMain(m)
}

var quick = client.Backoff{First: 10 * time.Millisecond, Max: 50 * time.Millisecond, Tries: 10_000}

func start(t *testing.T, flags ...string) *testkit.Server {
	t.Parallel()
	return testkit.Start(t, append([]string{"--login-rate=0", "--tick-rate=50"}, flags...)...)
}

var within = testkit.Context

func connect(t *testing.T, url string, o client.Options) *client.Client {
	t.Helper()
	if o.Reconnect == (client.Backoff{}) && url != nowhere {
		o.Reconnect = quick
	}
	c, err := client.Connect(within(t), url, o)
	must(t, err)
	t.Cleanup(func() { c.Close() })
	return c
}

func await(t *testing.T, c *client.Client, what string, met func(client.View) bool) client.View {
	t.Helper()
	v, err := c.Wait(within(t), met)
	if err != nil {
		t.Fatalf("waiting for %s: %v; the view is %+v", what, err, v)
	}
	return v
}

func connected(v client.View) bool    { return v.Connected }
func disconnected(v client.View) bool { return !v.Connected }

func ended(t *testing.T, c *client.Client) error {
	t.Helper()
	testkit.Receive(t, c.Done())
	return c.Err()
}

type wallet struct{ Coins int }

func coins(v client.View) int {
	w, _ := client.Component[wallet](v.Me, "wallet")
	return w.Coins
}

func give(from, to *client.Client, coins int) *client.Call {
	return from.Command("give", map[string]any{"to": to.Session().ID, "coins": coins})
}

func awaitCoins(t *testing.T, c *client.Client, want int) {
	t.Helper()
	await(t, c, "a number of coins", func(v client.View) bool { return v.Connected && coins(v) == want })
}

var must = testkit.Must

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	testkit.Identical(t, got, want, what)
}

var is = testkit.ErrorIs

func isRefusal(t *testing.T, err error, code protocol.Code) {
	t.Helper()
	if refused, ok := errors.AsType[*client.Error](err); !ok || refused.Code != code {
		t.Fatalf("got the error %v, want a refusal as %s", err, code)
	}
}

func isBye(t *testing.T, err error, code protocol.ByeCode) protocol.Bye {
	t.Helper()
	bye, ok := errors.AsType[*client.ByeError](err)
	if !ok || bye.Code != code {
		t.Fatalf("got the error %v, want a bye as %s", err, code)
	}
	return bye.Bye
}

// An ear loses what the server sends while it is deaf, and still carries what the client sends.
type ear struct {
	deaf         atomic.Bool
	deafOnceOpen atomic.Bool // turn deaf when the next upgrade has been answered
}

func (e *ear) dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	e.deaf.Store(false)
	return &earConn{Conn: conn, ear: e}, err
}

type earConn struct {
	net.Conn
	*ear
	reads int
}

func (c *earConn) Read(b []byte) (int, error) {
	if c.reads++; c.reads == 2 && c.deafOnceOpen.Swap(false) {
		c.deaf.Store(true)
	}
	for {
		if n, err := c.Conn.Read(b); err != nil || !c.deaf.Load() {
			return n, err
		}
	}
}
