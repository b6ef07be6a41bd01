package e2e

import (
	"fmt"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/protocol"
)

// world is a real process of the game in testdata/testgame.
type world struct {
	*testkit.Server
	t *testing.T
}

// prepare lifts the limits on one address, since every client here has the same.
func prepare(t *testing.T, flags ...string) world {
	t.Helper()
	flags = append([]string{"--login-rate=0", "--max-connections-per-ip=0"}, flags...)
	return world{testkit.New(t, testkit.Build(t, "./internal/test/e2e/testdata/testgame"), flags...), t}
}

func start(t *testing.T, flags ...string) world {
	t.Helper()
	w := prepare(t, flags...)
	w.Start()
	return w
}

// run runs another command of the world's binary to its end.
func (w world) run(args ...string) (output string, err error) {
	text, err := exec.CommandContext(patient(w.t), w.Binary, args...).CombinedOutput()
	return string(text), err
}

// operate calls an admin route that must succeed.
func (w world) operate(method, path, body string) string {
	w.t.Helper()
	status, answer := w.Admin(method, path, body)
	if status >= 300 {
		w.t.Fatalf("%s %s: %d %s", method, path, status, answer)
	}
	return answer
}

// save returns once all that has happened is durable.
func (w world) save() {
	w.t.Helper()
	w.operate("POST", "/commands/save", "{}")
}

func (w world) status(name string) protocol.PlayerStatus {
	w.t.Helper()
	return testkit.Decode[protocol.PlayerStatus](w.t, w.operate("GET", "/status/"+name, ""))
}

// awaitState waits for a player's session to be in a state, or with "" to be gone.
func (w world) awaitState(name, want string) {
	w.t.Helper()
	testkit.Eventually(w.t, fmt.Sprintf("the state of %s to be %q", name, want), func() bool {
		state := w.status(name).State
		return state == nil && want == "" || state != nil && *state == want
	})
}

func (w world) awaitProbe(path string, status int, text string) {
	w.t.Helper()
	testkit.Eventually(w.t, fmt.Sprintf("%s to answer %d with %q", path, status, text), func() bool {
		got, body := w.Get(path)
		return got == status && strings.Contains(body, text)
	})
}

func (w world) awaitReady() { w.t.Helper(); w.awaitProbe("/readyz", http.StatusOK, "ok") }
func (w world) awaitPaused() {
	w.t.Helper()
	w.awaitProbe("/healthz", http.StatusServiceUnavailable, "paused")
}

func (w world) awaitLog(text string) {
	w.t.Helper()
	testkit.Eventually(w.t, "the log to say "+text, func() bool { return strings.Contains(w.Log(), text) })
}

// metric adds up the series that start with any of the prefixes, in one reading.
func (w world) metric(prefixes ...string) (sum float64) {
	w.t.Helper()
	for line := range strings.Lines(w.operate("GET", "/metrics", "")) {
		for _, prefix := range prefixes {
			if strings.HasPrefix(line, prefix) {
				value, err := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndex(line, " "):]), 64)
				must(w.t, err)
				sum += value
			}
		}
	}
	return sum
}

// heap is the MiB that the process keeps after a collection.
func (w world) heap() float64 {
	w.t.Helper()
	for range 2 { // a sync.Pool outlives one
		w.operate("GET", "/debug/pprof/heap?gc=1", "")
	}
	return w.metric("go_memstats_heap_alloc_bytes ") / (1 << 20)
}

func receive[T any](t *testing.T, what string, from <-chan T) T {
	t.Helper()
	return testkit.Receive(t, from, what)
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	testkit.Equal(t, got, want, what)
}

func contains(t *testing.T, what, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Fatalf("%s lacks %q:\n%s", what, part, text)
	}
}

var must, patient = testkit.Must, testkit.Context
