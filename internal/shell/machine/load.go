package machine

import (
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
)

// Load is the work of claiming a player and reading its save.
type Load struct {
	Load   port.Load
	Loaded port.Loaded // the answer
}

func (*Load) deadline(m *Machine, t *Task) time.Time {
	return t.asked.Add(m.config.Settings.LoginTimeout)
}

// finish keeps trying for half a login deadline, which leaves time to tell the client to try again.
func (l *Load) finish(m *Machine, t *Task, now time.Time, err error) bool {
	if err != nil {
		if now.Sub(t.asked) <= m.config.Settings.LoginTimeout/2 {
			return false
		}
		m.config.Log.Error("a save could not be loaded", "id", l.Load.Player, "error", err.Error())
		l.Loaded = port.Loaded{Result: port.Failed}
	}
	l.Loaded.ID = l.Load.ID
	m.results.Loads = append(m.results.Loads, l.Loaded)
	return true
}
