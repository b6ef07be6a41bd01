package machine

import (
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
)

// Fetch is the work of reading letters.
type Fetch struct {
	Fetch   *port.Fetch
	Fetched port.Fetched // the answer
}

func (*Fetch) deadline(m *Machine, t *Task) time.Time { return t.heard.Add(m.config.SaveTimeout) }

// finish never gives up, since the core asks for no more until it is answered.
func (f *Fetch) finish(m *Machine, t *Task, _ time.Time, err error) bool {
	if err == nil {
		m.results.Fetched = &f.Fetched
	} else if t.backoff == 0 {
		m.config.Log.Warn("letters cannot be read, and will be tried for again", "error", err.Error())
	}
	return err == nil
}

// Sweep is the work of returning letters that cannot be delivered.
type Sweep struct {
	Sweep *port.Sweep
	Swept port.Swept // the answer
}

func (*Sweep) deadline(m *Machine, t *Task) time.Time { return t.heard.Add(m.config.SaveTimeout) }

// finish never gives up, as for a fetch.
func (s *Sweep) finish(m *Machine, t *Task, _ time.Time, err error) bool {
	if err == nil {
		m.results.Swept = &s.Swept
	} else if t.backoff == 0 {
		m.config.Log.Warn("letters could not be returned, which will be retried", "error", err.Error())
	}
	return err == nil
}
