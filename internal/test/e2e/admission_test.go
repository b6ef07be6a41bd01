package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/tickworld/tickworld/internal/test/testkit"
)

func TestSeatsAndMaintenanceOutlastARestartAndReplay(t *testing.T) {
	t.Parallel()
	for name, database := range map[string]func(testing.TB) string{"SQLite": func(testing.TB) string { return "" }, "PostgreSQL": testkit.Postgres} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := start(t, "--max-players=1", "--database="+database(t))
			knock := func(name string, place int) socket {
				t.Helper()
				s := dial(t, w.URL()).send(loginMessage(name))
				equal(t, "the place of "+name, s.expect("queued", "").Place, place)
				return s
			}
			enter(t, w.URL(), "Alice")
			knock("Bob", 1)
			knock("Carol", 2)

			recording := filepath.Join(t.TempDir(), "recording")
			w.Stop()
			w.Flags = append(w.Flags, "--record="+recording)
			w.Start()
			carol, bob := knock("Carol", 2), knock("Bob", 1)
			alice, _ := enter(t, w.URL(), "Alice")
			alice.send(`{"type":"logout"}`)
			welcome := bob.expect("welcome", "")
			equal(t, "Carol's next place", carol.expect("queued", "").Place, 1)
			contains(t, "the status", w.operate("GET", "/status", ""), `"seats":{"max":1,"taken":1,"waiting":1}`)
			equal(t, "the metrics", []float64{w.metric("world_seats_taken"), w.metric("world_queue_length"), w.metric("world_maintenance")}, []float64{1, 1, 0})

			for _, bad := range []string{`{"role":"two words"}`, `{"message":"two\nlines"}`, `{"roles":["staff"]}`} {
				status, _ := w.Admin("PUT", "/maintenance", bad)
				equal(t, "the answer to "+bad, status, http.StatusBadRequest)
			}
			w.operate("PUT", "/players/Alice/roles/staff", "")
			w.operate("PUT", "/maintenance", `{"message":"Back at six","role":"staff"}`)
			bob.expect("bye", "maintenance")
			carol.expect("bye", "maintenance")
			w.Stop()
			output, err := w.run("replay", recording)
			equal(t, "the error of the replay, which says "+output, err, nil)

			w.Flags = w.Flags[:len(w.Flags)-1]
			w.Start()
			w.awaitReady()
			resume := fmt.Sprintf(`{"type":"resume","token":%q}`, welcome.Token)
			dial(t, w.URL()).send(resume).expect("error", "maintenance")
			alice, _ = enter(t, w.URL(), "Alice")
			contains(t, "the status", w.operate("GET", "/status", ""), `"maintenance":{"message":"Back at six","role":"staff","drain":false}`)
			equal(t, "the metric", w.metric("world_maintenance"), 1)

			w.operate("DELETE", "/maintenance", "")
			bob = dial(t, w.URL()).send(resume)
			bob.expect("queued", "")
			alice.send(`{"type":"logout"}`)
			bob.expect("welcome", "")
			trail := w.operate("GET", "/audit", "")
			contains(t, "the audit trail", trail, "begin maintenance")
			contains(t, "the audit trail", trail, "closed to all but the role staff: Back at six")
			contains(t, "the audit trail", trail, "end maintenance")
		})
	}
}
