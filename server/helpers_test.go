package server_test

import (
	"context"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/test/testclient"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/server"
)

// program is a game with its options, run inside the test's process.
type program struct {
	install func(*game.Game)
	options []server.Option
}

func with(options ...server.Option) program { return program{options: options} }

func (p program) run(ctx context.Context, stdout, stderr io.Writer, args []string) error {
	if p.install == nil {
		p.install = func(*game.Game) {}
	}
	return server.Run(ctx, args, stdout, stderr, p.install, p.options...)
}

// command runs a command that ends by itself, and returns what it printed.
func (p program) command(t *testing.T, args ...string) (string, error) {
	var out testkit.Output
	err := p.run(testkit.Context(t), &out, &out, args)
	return out.String(), err
}

type running struct {
	play, operate string   // URLs with no final slash
	token         []string // the header for the admin routes, if the server made its own token
	log           testkit.Output
	stop          func() error
}

var banner = regexp.MustCompile(`Play at +(\S+)/\nOperate at +(\S+)/\n`)

// try serves on free ports until the test ends, or returns why it could not.
func (p program) try(t *testing.T, flags ...string) (*running, error) {
	t.Helper()
	args := append([]string{"serve", "--listen=127.0.0.1:0", "--admin-listen=127.0.0.1:0", "--data=" + t.TempDir()}, flags...)
	ctx, cancel := context.WithCancel(context.Background())
	var stdout testkit.Output
	r, ended := &running{}, make(chan error, 1)
	go func() { ended <- p.run(ctx, &stdout, &r.log, args) }()
	r.stop = sync.OnceValue(func() error { cancel(); return <-ended })
	t.Cleanup(func() { r.stop() })
	testkit.Eventually(t, "the server to start or fail", func() bool { return len(ended) > 0 || stdout.String() != "" })
	urls := banner.FindStringSubmatch(stdout.String())
	if urls == nil {
		return nil, r.stop()
	}
	r.play, r.operate = urls[1], urls[2]
	r.token = []string{"Authorization", "Bearer " + testkit.AdminToken(args)}
	return r, nil
}

func (p program) serve(t *testing.T, flags ...string) *running {
	t.Helper()
	r, err := p.try(t, flags...)
	must(t, err)
	return r
}

// refuses expects a start to fail with one line that holds all of these words.
func (p program) refuses(t *testing.T, flags []string, words ...string) string {
	t.Helper()
	r, err := p.try(t, flags...)
	if err == nil {
		r.stop()
		t.Errorf("%q started, want a refusal that says %q", flags, words)
		return ""
	}
	holds(t, err.Error(), words...)
	if strings.Contains(err.Error(), "\n") {
		t.Errorf("want one line, got %q", err)
	}
	return err.Error()
}

// get expects a status, and returns the body and the headers. The header is names and values in turn.
func get(t *testing.T, want int, url string, header ...string) (string, http.Header) {
	t.Helper()
	response, body := testkit.Fetch(t, http.MethodGet, url, "", header...)
	if response.StatusCode != want {
		t.Errorf("GET %s: status %d, want %d: %s", url, response.StatusCode, want, body)
	}
	return body, response.Header
}

func writeFile(t *testing.T, name, text string) string {
	return testkit.Write(t, filepath.Join(t.TempDir(), name), text)
}

func config(t *testing.T, text string) string { return "--config=" + writeFile(t, "world.toml", text) }

var (
	must, holds   = testkit.Must, testkit.Contains
	connect, join = testclient.Connect, testclient.Join
)

func TestMain(m *testing.M) {
	testkit.MostlyWaiting()
	m.Run()
}
