package testkit

import (
	"net/http"
	"strings"
	"testing"
)

// Ferry is two worlds of the game in testdata/ferry, on one database. Main has a single seat, and Isle ticks ten times a second.
type Ferry struct{ Main, Isle *Server }

// StartFerry runs both worlds until the test ends.
func StartFerry(t testing.TB) Ferry {
	t.Helper()
	binary, database := Build(t, "./internal/test/testkit/testdata/ferry"), "--database="+Postgres(t)
	isle := New(t, binary, database, "--guests", "--world=isle", "--tick-rate=10").Start()
	f := Ferry{New(t, binary, database, "--max-players=1", "--guests").Start(), isle}
	Eventually(t, "the worlds to find each other", func() bool {
		_, list := isle.Get("/worlds")
		return strings.Contains(list, f.Main.Addr)
	})
	return f
}

// Actions are what a test can have done to the worlds.
func (f Ferry) Actions() map[string]func() {
	return map[string]func(){
		"stop-isle":  func() { f.Isle.Stop() },
		"start-isle": func() { f.Isle.Start() },
		"close":      func() { f.Main.Admin(http.MethodPut, "/maintenance", `{"message":"Back at <b>noon</b>"}`) },
		"open":       func() { f.Main.Admin(http.MethodDelete, "/maintenance", "") },
	}
}
