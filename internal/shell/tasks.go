package shell

import (
	"context"
	"fmt"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/shell/machine"
	"github.com/tickworld/tickworld/internal/store"
)

// Store is what a world needs of a [store.Store].
type Store interface {
	Begin(context.Context, store.World) (port.Stored, error)
	Commit(context.Context, *port.Checkpoint) error
	Load(context.Context, port.Load) (port.Loaded, error)
	Fetch(context.Context, *port.Fetch) (port.Fetched, error)
	Sweep(context.Context, *port.Sweep) (port.Swept, error)
	ReserveIDs(context.Context) (port.IDBlock, error)
	Listen(context.Context, func([]port.Notice))
	Publish([]port.Publication)
	Heard() port.Notifications
	End(context.Context) error
	sim.Records
	store.Directory
}

// decide is the only way to the machine. It lets use have it, and carries out what follows.
func (w *World) decide(use func(m *machine.Machine, now time.Time)) {
	w.machineLock.Lock()
	defer w.machineLock.Unlock()
	m, now := w.machine, time.Now()
	wasOpen := m.Open()
	use(m, now)
	if m.Open() != wasOpen {
		w.config.Hub.Accept(m.Open())
	}
	if cause := m.Ended(now); cause != nil {
		w.end(cause)
		return
	}
	for _, task := range m.NewTasks() {
		w.workers.Go(func() { w.runTask(task) })
	}
}

// runTask attempts a task until the machine is done with it, or the world ends.
func (w *World) runTask(task *machine.Task) {
	for {
		var wait time.Duration
		var again bool
		err := w.attempt(task)
		w.decide(func(m *machine.Machine, now time.Time) { wait, again = m.Finish(now, task, err) })
		if !again {
			return
		}
		select {
		case <-time.After(wait):
		case <-w.life.Done():
			return
		}
	}
}

// attempt calls the store once, and interrupts it at the machine's deadline.
func (w *World) attempt(task *machine.Task) error {
	note := func(event func(*machine.Machine, time.Time, *machine.Task)) (deadline time.Time) {
		w.decide(func(m *machine.Machine, now time.Time) {
			event(m, now, task)
			deadline = m.Deadline(task)
		})
		return deadline
	}
	ctx, cancel := untilStoreStalls(w.life, note((*machine.Machine).Attempt), func() time.Time { return note((*machine.Machine).Progress) })
	defer cancel()
	return w.callStore(ctx, task.Work)
}

// untilStoreStalls returns a context that ends at a deadline. Whenever the store makes progress, progress gives a new one.
func untilStoreStalls(ctx context.Context, deadline time.Time, progress func() time.Time) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	timer := time.AfterFunc(time.Until(deadline), cancel)
	return store.WithProgress(ctx, func() { timer.Reset(time.Until(progress())) }), func() {
		timer.Stop()
		cancel()
	}
}

func (w *World) callStore(ctx context.Context, work machine.Work) (err error) {
	switch work := work.(type) {
	case *machine.Commit:
		began := time.Now()
		err = w.config.Store.Commit(ctx, work.Checkpoint)
		w.config.Monitor.Checkpoint(time.Since(began), err)
	case *machine.Load:
		work.Loaded, err = w.config.Store.Load(ctx, work.Load)
	case *machine.Fetch:
		work.Fetched, err = w.config.Store.Fetch(ctx, work.Fetch)
	case *machine.Sweep:
		work.Swept, err = w.config.Store.Sweep(ctx, work.Sweep)
	case *machine.ReserveIDs:
		work.Block, err = w.config.Store.ReserveIDs(ctx)
	case *machine.Query:
		work.Result, err = w.runQuery(ctx, work.Query)
	case *machine.RankStored:
		work.Next, work.Done, err = w.config.Game.Rules().RankStored(ctx, w.config.Store, work.After, w.config.Log)
	default:
		panic(fmt.Sprintf("the shell cannot do a %T", work))
	}
	return err
}
