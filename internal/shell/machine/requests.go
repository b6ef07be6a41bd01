package machine

import (
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
)

// untilAnswered is work that is never given up, since the core does not ask again until it is answered.
type untilAnswered struct{}

func (untilAnswered) deadline(m *Machine, t *Task) time.Time {
	return t.heard.Add(m.config.SaveTimeout)
}

// Fetch is the work of reading letters.
type Fetch struct {
	untilAnswered
	Fetch   *port.Fetch
	Fetched port.Fetched // the answer
}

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
	untilAnswered
	Sweep *port.Sweep
	Swept port.Swept // the answer
}

func (s *Sweep) finish(m *Machine, t *Task, _ time.Time, err error) bool {
	if err == nil {
		m.results.Swept = &s.Swept
	} else if t.backoff == 0 {
		m.config.Log.Warn("letters could not be returned, which will be retried", "error", err.Error())
	}
	return err == nil
}

// ReserveIDs is the work of taking another block of entity ids.
type ReserveIDs struct {
	untilAnswered
	Block port.IDBlock // the answer
}

func (r *ReserveIDs) finish(m *Machine, _ *Task, _ time.Time, err error) bool {
	if err == nil {
		m.results.IDs = r.Block
	}
	return err == nil
}
