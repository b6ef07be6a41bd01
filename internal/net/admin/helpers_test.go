package admin_test

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/net/admin"
	"github.com/tickworld/tickworld/internal/net/ws"
	"github.com/tickworld/tickworld/internal/shell/auth"
	"github.com/tickworld/tickworld/internal/store/sqlstore"
	"github.com/tickworld/tickworld/internal/test/testclient"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
)

const password, adminToken = testclient.Password, "the admin token"

// stillWorld is a world that shows one snapshot and answers no request.
type stillWorld struct{ snapshot port.Snapshot }

func (stillWorld) Healthy() error               { return nil }
func (stillWorld) Overloaded() error            { return nil }
func (stillWorld) Ready() error                 { return errors.New("saves are failing") }
func (w stillWorld) Snapshot() port.Snapshot    { return w.snapshot }
func (stillWorld) CheckpointAge() time.Duration { return 12 * time.Second }
func (stillWorld) Ask(context.Context, port.Request) (port.Answer, error) {
	return port.Answer{}, context.DeadlineExceeded
}

// still returns the configuration of routes over a stillWorld and a real store that knows Alice.
func still(t *testing.T) *admin.Config {
	saves, err := sqlstore.OpenSQLite(t.Context(), t.TempDir(), nil)
	must(t, err)
	t.Cleanup(func() { saves.Close() })
	_, err = saves.Accounts.Create(t.Context(), account.New{Name: "Alice"})
	must(t, err)
	return &admin.Config{
		Name: "main", Access: admin.Access{Token: adminToken}, World: stillWorld{}, Store: saves, Metrics: admin.NewMetrics(50 * time.Millisecond),
		Checker:    auth.New(t.Context(), auth.Config{Mode: auth.Open, LoginTimeout: testkit.Patience}, saves),
		InTheClear: ws.NewHub(ws.Config{}).InTheClear,
		Traffic:    func() (uint64, uint64) { return 3, 5 }, Log: slog.New(slog.DiscardHandler),
	}
}

// send makes a request, such as "GET /status", with the token and no socket. The header is names and values in turn.
func send(routes http.Handler, request, body string, header ...string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(request, " ")
	r, w := httptest.NewRequest(method, "http://127.0.0.1:7781"+path, strings.NewReader(body)), httptest.NewRecorder()
	r.RemoteAddr = "127.0.0.1:50000"
	r.Header.Set("Authorization", "Bearer "+adminToken)
	for i := 0; i < len(header); i += 2 {
		r.Header.Set(header[i], header[i+1])
	}
	if host := r.Header.Get("Host"); host != "" {
		r.Host = host
	}
	routes.ServeHTTP(w, r)
	return w
}

// expect calls a real server, and checks the status and that the answer holds these parts.
func expect(t *testing.T, s *testkit.Server, want int, request, body string, parts ...string) string {
	t.Helper()
	method, path, _ := strings.Cut(request, " ")
	status, answer := s.Admin(method, path, body)
	if status != want {
		t.Errorf("%s: status %d, want %d: %s", request, status, want, answer)
	}
	holds(t, answer, parts...)
	return answer
}

// ending waits for a client to end, and returns why it did.
func ending(t *testing.T, c *client.Client) string {
	t.Helper()
	testkit.Eventually(t, "the client to end", func() bool { return c.Err() != nil })
	return c.Err().Error()
}

var must, holds = testkit.Must, testkit.Contains

func connect(t *testing.T, s *testkit.Server, options client.Options) (*client.Client, error) {
	return testclient.Connect(t, s.Addr, options)
}

func join(t *testing.T, s *testkit.Server, name string) *client.Client {
	return testclient.Join(t, s.Addr, name)
}
