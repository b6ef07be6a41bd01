// Package shell runs the core in real time. It does the slow work that each outbox asks for on other
// goroutines, and puts the results into a later inbox. Package machine decides when to retry, pause and stop.
package shell

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/net/ws"
	"github.com/tickworld/tickworld/internal/parallel"
	"github.com/tickworld/tickworld/internal/shell/auth"
	"github.com/tickworld/tickworld/internal/shell/journal"
	"github.com/tickworld/tickworld/internal/shell/machine"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/net/protocol"
)

// Config is all that a world is made of.
type Config struct {
	Game          *sim.Registry
	GameSettings  string // the TOML of the [game] table, for a recording
	Settings      port.Settings
	Build         string // as in [port.Start]
	Name, Address string
	Reachable     bool   // players who are sent to the address get there
	Shared        bool   // other worlds may use the store
	Record        string // a file, or empty
	Trial         bool   // under "world dev"

	SaveTimeout, ShutdownTimeout time.Duration

	Store   Store
	Checker *auth.Checker
	Hub     *ws.Hub
	Monitor Monitor
	Log     *slog.Logger
}

// Monitor hears how the world is doing. All but Checkpoint are called on the tick's goroutine.
type Monitor interface {
	Tick(total time.Duration, systems []Timing) // the list is reused
	Skipped(ticks int)
	Count(port.Count)
	Checkpoint(took time.Duration, err error)
	Booked([]port.Movement)
}

// World is a running world. Its exported methods are safe for concurrent use.
type World struct {
	config    Config
	core      *sim.World // only the tick's goroutine touches it, but for Running
	recorder  *journal.Recorder
	stopwatch stopwatch
	overload  overload
	meter     meter
	mailbox   mailbox

	machineLock sync.Mutex
	machine     *machine.Machine // use it through decide

	life     context.Context // of all the goroutines, which can read records in it; its cause is why the world cannot go on
	end      context.CancelCauseFunc
	workers  sync.WaitGroup
	working  chan struct{} // holds a token for each job whose work has not returned
	querying chan struct{} // and for each query

	started  time.Time
	lastTick atomic.Int64 // when it ended, in nanoseconds since started

	snapshotLock sync.RWMutex
	snapshot     port.Snapshot
}

// Start claims the world in the store, restores it and runs the game's start-up hooks.
func Start(ctx context.Context, config Config) (*World, error) {
	w := &World{config: config, started: time.Now(), working: make(chan struct{}, sim.MaxJobs), querying: make(chan struct{}, sim.MaxQueries)}
	w.meter.quick = config.Settings.TickLength() / 200
	w.overload.tickRate, w.overload.log = config.Settings.TickRate, config.Log
	w.life, w.end = context.WithCancelCause(w.WithRecords(context.WithoutCancel(ctx)))
	rules := machine.Config{
		Settings: config.Settings, SaveTimeout: config.SaveTimeout, ShutdownTimeout: config.ShutdownTimeout,
		Fenced: store.ErrFenced, Log: config.Log,
	}
	stored, leased, err := w.begin(ctx, rules)
	if err != nil {
		return nil, err
	}
	if stored.Checkpoint == 0 {
		config.Log.Warn("this world is NEW and EMPTY: if it should have saves, stop it, and check its store and --world", "world", config.Name)
	}
	w.machine = machine.New(rules, stored, leased)
	start := port.Start{Settings: config.Settings, Trial: config.Trial, Stored: stored, Build: config.Build, Seed: rand.Uint64(), Now: time.Now().UnixMilli()}
	var recorded []port.EntitySave // the core empties its own list
	if config.Record != "" {
		recorded = slices.Clone(stored.Entities)
	}
	if start.Worlds, err = w.readWorlds(ctx); err == nil {
		w.core, err = w.newCore(ctx, start)
	}
	start.Stored.Entities = recorded
	if err == nil && config.Record != "" {
		err = w.record(start)
	}
	if err != nil {
		ending, cancel := context.WithTimeout(w.life, time.Second)
		defer cancel()
		return nil, errors.Join(err, config.Store.End(ending))
	}
	debug.FreeOSMemory() // reading a large world leaves as much garbage again
	w.lastTick.Store(int64(time.Since(w.started)))
	config.Hub.Accept(true)
	return w, nil
}

// begin reads the world, for as long as the store makes progress. It has its lease from no earlier than leased.
func (w *World) begin(ctx context.Context, rules machine.Config) (stored port.Stored, leased time.Time, err error) {
	progress := func() time.Time {
		leased = time.Now()
		return leased.Add(rules.StartPatience())
	}
	limited, cancel := untilStoreStalls(ctx, progress(), progress)
	defer cancel()
	c := &w.config
	stored, err = c.Store.Begin(limited, store.World{
		Name: c.Name, Address: c.Address, Lease: rules.Lease(), Log: c.Log, HearsDeletions: c.Game.Rules().OnDelete != nil,
		Booked: c.Monitor.Booked, Reachable: c.Reachable, MaxPlayers: c.Settings.MaxPlayers, Shapes: c.Game.Rules().DescribeComponents(),
	})
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		err = fmt.Errorf("the store did not answer for %v: %w", rules.StartPatience(), err)
	}
	return stored, leased, err
}

// newCore gives up when ctx ends, even on a start-up hook that never returns.
func (w *World) newCore(ctx context.Context, start port.Start) (*sim.World, error) {
	var core *sim.World
	done := make(chan error, 1)
	go func() {
		var err error
		core, err = sim.New(w.config.Game, start, sim.Options{
			Log: w.config.Log, Parallel: parallel.OnAllCores, System: w.stopwatch.lap, Meter: &w.meter, Digest: w.config.Record != "",
		})
		done <- err
	}()
	select {
	case err := <-done:
		return core, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (w *World) record(start port.Start) error {
	file, err := journal.Create(w.config.Record)
	if err != nil {
		return fmt.Errorf("--record: %w", err)
	}
	w.recorder = journal.Record(file, start, w.config.GameSettings, w.config.Log)
	return nil
}

// Run ticks until ctx ends, and then shuts down. It returns nil only if all was saved.
func (w *World) Run(ctx context.Context) error {
	ticking := make(chan struct{})
	go func() {
		defer close(ticking)
		w.keepTime()
	}()
	w.workers.Go(w.logStuckTicks)
	w.workers.Go(w.watchWorlds)
	w.workers.Go(func() { w.config.Store.Listen(w.life, w.handleNotices) })
	w.workers.Go(func() { w.config.Checker.ExpireGuests(w.life, w.postNotice) })

	select {
	case <-ctx.Done():
		w.config.Log.Info("shutting down")
	case <-w.life.Done():
	}
	deadline := time.Now().Add(w.config.ShutdownTimeout)
	err := w.shutDown()

	closing, cancel := context.WithTimeout(context.Background(), min(time.Until(deadline), time.Second))
	defer cancel()
	if err == machine.ErrFinished {
		err = nil
		if err := w.config.Store.End(closing); err != nil {
			w.config.Log.Warn("all is saved, but the lease is left to lapse", "error", err.Error())
		}
	}
	w.config.Hub.Close(closing, shutdownBye())
	w.awaitGoroutines(closing, ticking)
	return err
}

// shutDown waits for the end of the run, and returns its cause.
func (w *World) shutDown() error {
	var stopBy time.Time
	w.decide(func(m *machine.Machine, now time.Time) { stopBy = m.Stop(now) })
	select {
	case <-w.life.Done():
	case <-time.After(time.Until(stopBy)):
		w.decide(func(*machine.Machine, time.Time) {}) // it sees that the time is up
	}
	cause := context.Cause(w.life)
	if cause == machine.ErrOutOfTime {
		return fmt.Errorf("%w: %w", cause, w.shutdownBlocker())
	}
	return cause
}

// shutdownBye goes to the connections that the core did not close.
func shutdownBye() port.Frame {
	return session.ByeFrame(0, protocol.Bye{Code: protocol.ByeShutdown, Message: "the server is shutting down"})
}

// awaitGoroutines gives up on any that is stuck, in game code or on a disk.
func (w *World) awaitGoroutines(closing context.Context, ticking <-chan struct{}) {
	ended := make(chan struct{})
	go func() {
		<-ticking
		w.workers.Wait()
		close(ended)
	}()
	deadline, _ := closing.Deadline()
	select {
	case <-ended:
	case <-time.After(max(time.Until(deadline), 50*time.Millisecond)):
	}
}
