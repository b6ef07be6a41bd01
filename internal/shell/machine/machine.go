// Package machine makes the shell's decisions: when to try the store again and when to give up, when
// to pause, when to renew the lease, and when a run is over. It has no goroutine, lock, store or
// clock. Its driver tells it the time and does the work, so the real shell and the fault simulation
// run the same rules.
//
// When a tick is due, a driver asks [Machine.MayTick], fills the inbox with [Machine.Collect] and
// gives the outbox to [Machine.Dispatch]. After any call it starts the [Machine.NewTasks], and stops
// if the run has [Machine.Ended].
package machine

import (
	"errors"
	"log/slog"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
)

// Config is what the decisions depend on.
type Config struct {
	Settings                     port.Settings
	SaveTimeout, ShutdownTimeout time.Duration

	Fenced error // what the store fails with once it has moved on without this run
	Log    *slog.Logger
}

// Lease is how long after a checkpoint the world's players stay its own.
func (c Config) Lease() time.Duration { return c.Settings.SaveEvery + c.SaveTimeout }

// StartPatience is how long the store may be silent while the world is read. It is long, as a start is not retried.
func (c Config) StartPatience() time.Duration { return max(c.SaveTimeout, 30*time.Second) }

// A run ends with one of these, or with the store's error when it is fenced.
var (
	ErrFinished  = errors.New("the world has stopped")
	ErrOutOfTime = errors.New("not everything was saved within --shutdown-timeout")
)

// Machine is the state of one run of a world. It is not safe for concurrent use.
type Machine struct {
	config  Config
	saves   saves
	fresh   []*Task    // that the driver has yet to start
	results port.Inbox // that the core has yet to hear

	starting bool // it has neither ticked nor heard from the store
	paused   bool
	stopBy   time.Time // zero until the shutdown begins
	ended    error

	queryLogged time.Time // when a timeout last was
}

// New returns the machine of a world that the store has begun, and leased no earlier than leased.
func New(config Config, stored port.Stored, leased time.Time) *Machine {
	last := port.Checkpoint{Number: stored.Checkpoint, Tick: stored.Tick}
	return &Machine{
		config: config, starting: true,
		saves: saves{last: last, durable: last.Number, patience: config.SaveTimeout / 2, leaseFrom: leased, savedAt: leased},
	}
}

// MayTick decides whether the tick that is due runs. If not, the world is paused, or is about to start.
func (m *Machine) MayTick(now time.Time) bool {
	// A large world uses up its lease while it is restored. That is no failure, and needs no pause.
	m.starting = m.starting && now.Sub(m.saves.leaseFrom) > m.config.SaveTimeout/10 && !m.Failing(now)
	if m.starting {
		m.renew(now)
		return false
	}
	paused := !now.Before(m.pauseAt())
	switch {
	case paused && !m.paused && m.saves.task == nil:
		m.config.Log.Warn("the world has stalled for as long as its lease, and renews that before it goes on")
	case paused && !m.paused:
		m.config.Log.Error("the world is paused until a checkpoint succeeds")
	case !paused && m.paused:
		m.config.Log.Info("the world goes on")
	}
	if m.paused = paused; paused {
		m.renew(now)
	}
	return !paused
}

// Collect adds to an inbox what has come of the tasks, and whether to shut down.
func (m *Machine) Collect(in *port.Inbox) {
	in.Loads, in.IDs, in.Durable, in.Shutdown = m.results.Loads, m.results.IDs, m.results.Durable, m.Stopping()
	in.Queries = m.results.Queries
	in.Fetched, in.Swept = m.results.Fetched, m.results.Swept
	m.results = port.Inbox{}
}

// Dispatch makes a task of all that an outbox asks of the store.
func (m *Machine) Dispatch(now time.Time, out *port.Outbox) {
	if out.Checkpoint != nil {
		m.save(now, out.Checkpoint)
	}
	for _, load := range out.Loads {
		m.start(now, &Load{Load: load})
	}
	if out.Fetch != nil {
		m.start(now, &Fetch{Fetch: out.Fetch})
	}
	if out.Sweep != nil {
		m.start(now, &Sweep{Sweep: out.Sweep})
	}
	if out.WantIDs {
		m.start(now, &ReserveIDs{})
	}
	for _, query := range out.Queries {
		m.start(now, &Query{Query: query})
	}
	if out.RankStored {
		m.start(now, &RankStored{})
	}
	if out.Finished {
		m.end(ErrFinished)
	}
}

// Stop begins the shutdown, unless it has begun, and returns when the run ends at the latest.
func (m *Machine) Stop(now time.Time) time.Time {
	if !m.Stopping() {
		reserve := min(m.config.ShutdownTimeout/10, time.Second) // kept for telling clients that it failed
		m.stopBy = now.Add(m.config.ShutdownTimeout - reserve)
	}
	return m.stopBy
}

// Ended returns why the run is over, or nil if it goes on. The first cause is kept.
func (m *Machine) Ended(now time.Time) error {
	if m.Stopping() && !now.Before(m.stopBy) {
		m.end(ErrOutOfTime)
	}
	return m.ended
}

func (m *Machine) end(cause error) {
	if m.ended == nil {
		m.ended = cause
	}
}

// Paused reports whether the world waits for a checkpoint before it ticks again.
func (m *Machine) Paused() bool { return m.paused }

// Stopping reports whether the shutdown has begun.
func (m *Machine) Stopping() bool { return !m.stopBy.IsZero() }

// Open reports whether the world takes new connections.
func (m *Machine) Open() bool { return !m.paused && !m.Stopping() }
