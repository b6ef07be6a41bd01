package machine_test

import (
	"errors"
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/shell/machine"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

const second, ms = time.Second, time.Millisecond

var errDown, errFenced = errors.New("the disk is full"), errors.New("fenced")

// driver is a machine with a lease of 15 s, after checkpoint 7, on a clock that the test moves.
type driver struct {
	*machine.Machine
	t   *testing.T
	now time.Time
}

func newDriver(t *testing.T) *driver {
	config := machine.Config{
		Settings:    port.Settings{SaveEvery: 5 * second, LoginTimeout: 10 * second},
		SaveTimeout: 10 * second, ShutdownTimeout: 20 * second, Fenced: errFenced, Log: slog.New(slog.DiscardHandler),
	}
	now := time.Unix(1e9, 0)
	return &driver{machine.New(config, port.Stored{Checkpoint: 7}, now), t, now}
}

func running(t *testing.T) *driver {
	d := newDriver(t)
	d.equal("the first tick runs", d.MayTick(d.now), true)
	return d
}

func (d *driver) equal(what string, got, want any) {
	d.t.Helper()
	testkit.Equal(d.t, got, want, what)
}

func (d *driver) pass(time time.Duration) { d.now = d.now.Add(time) }

// take begins an attempt at the one new task.
func (d *driver) take() *machine.Task {
	d.t.Helper()
	tasks := d.NewTasks()
	d.equal("new tasks", len(tasks), 1)
	d.Attempt(d.now, tasks[0])
	return tasks[0]
}

func (d *driver) ask(out port.Outbox) *machine.Task {
	d.t.Helper()
	d.Dispatch(d.now, &out)
	return d.take()
}

func (d *driver) save(number uint64) *machine.Task {
	d.t.Helper()
	return d.ask(port.Outbox{Checkpoint: &port.Checkpoint{Number: number, Players: make([]port.PlayerSave, 1)}})
}

// finish ends an attempt, and begins the next at once if there is to be one.
func (d *driver) finish(task *machine.Task, err error) (again bool) {
	if _, again = d.Finish(d.now, task, err); again {
		d.Attempt(d.now, task)
	}
	return again
}

func (d *driver) inbox() (in port.Inbox) {
	d.Collect(&in)
	return in
}

func (d *driver) patience(task *machine.Task) time.Duration { return d.Deadline(task).Sub(d.now) }

func (d *driver) pausesAfter(want time.Duration) {
	d.t.Helper()
	d.pass(want - 1)
	d.equal("it ticks just before", d.MayTick(d.now), true)
	d.pass(1)
	d.equal("it ticks, is paused and is open", []bool{d.MayTick(d.now), d.Paused(), d.Open()}, []bool{false, true, false})
}

func TestRetriesBackOffToHalfASecond(t *testing.T) {
	d := running(t)
	task := d.ask(port.Outbox{WantIDs: true})
	for _, want := range []time.Duration{25, 50, 100, 200, 400, 500, 500} {
		wait, again := d.Finish(d.now, task, errDown)
		d.equal("the retry", []any{wait, again}, []any{want * ms, true})
		d.pass(time.Hour)
		d.Attempt(d.now, task)
		d.equal("the time for an attempt", d.patience(task), 10*second)
	}
	d.equal("the inbox meanwhile", d.inbox(), port.Inbox{})
	block := port.IDBlock{First: 5, End: 9}
	task.Work.(*machine.ReserveIDs).Block = block
	d.equal("a retry after success", d.finish(task, nil), false)
	d.equal("the inbox", d.inbox(), port.Inbox{IDs: block})
	d.equal("the next inbox", d.inbox(), port.Inbox{})
}

func TestALoadIsGivenUpAfterHalfTheLoginDeadline(t *testing.T) {
	d := running(t)
	task := d.ask(port.Outbox{Loads: []port.Load{{ID: 3}}})
	d.pass(5 * second)
	d.equal("a retry at half", d.finish(task, errDown), true)
	d.equal("the time for it", d.patience(task), 5*second)
	d.pass(1)
	d.equal("a retry after half", d.finish(task, errDown), false)
	d.equal("the loads", d.inbox().Loads, []port.Loaded{{ID: 3, Result: port.Failed}})
}

func TestTheWorldPausesAtTheSaveTimeoutAndGoesOnAfterACommit(t *testing.T) {
	d := running(t)
	task := d.save(8)
	d.pass(second)
	d.finish(task, errDown)
	d.equal("the trouble", []any{d.Failing(d.now), d.Failure()}, []any{true, errDown})
	d.pausesAfter(9 * second)
	d.equal("other tasks and the inbox", []any{len(d.NewTasks()), d.inbox()}, []any{0, port.Inbox{}})

	d.finish(task, errDown)
	d.pass(3 * second)
	d.finish(task, nil)
	d.equal("all is well", []any{d.inbox().Durable, d.Failing(d.now), d.SavedAt()}, []any{uint64(8), false, d.now})
	d.pausesAfter(11 * second) // the lease counts from before the commit
}

func TestAStalledWorldRenewsItsLeaseOnceBeforeItGoesOn(t *testing.T) {
	d := running(t)
	d.finish(d.save(8), nil)
	d.pausesAfter(14 * second)
	d.MayTick(d.now)
	renewal := d.take()
	d.equal("the renewal", renewal.Work, &machine.Commit{Checkpoint: &port.Checkpoint{Number: 8}})
	d.finish(renewal, nil)
	d.equal("other tasks", len(d.NewTasks()), 0)
	d.pausesAfter(14 * second)
}

func TestCheckpointsAreCommittedOneAtATime(t *testing.T) {
	d := running(t)
	first := d.save(8)
	d.Dispatch(d.now, &port.Outbox{Checkpoint: &port.Checkpoint{Number: 9}})
	d.equal("tasks meanwhile", len(d.NewTasks()), 0)
	d.finish(first, nil)
	d.equal("the next", d.take().Work.(*machine.Commit).Checkpoint.Number, uint64(9))
}

func TestBeingFencedInAnyWorkEndsTheRun(t *testing.T) {
	for _, out := range []port.Outbox{{Checkpoint: &port.Checkpoint{Number: 8}}, {Loads: make([]port.Load, 1)}, {WantIDs: true}} {
		d, err := running(t), fmt.Errorf("wrapped: %w", errFenced)
		d.equal("a retry", d.finish(d.ask(out), err), false)
		d.Dispatch(d.now, &port.Outbox{Finished: true})
		d.equal("the end", d.Ended(d.now), err)
	}
}

func TestAShutdownEndsWhenAllIsSavedOrTimeIsUp(t *testing.T) {
	for _, want := range []error{machine.ErrFinished, machine.ErrOutOfTime} {
		d := running(t)
		stopBy := d.Stop(d.now)
		d.equal("the time to save", stopBy.Sub(d.now), 19*second)
		d.pass(19*second - 1)
		d.equal("a second request", d.Stop(d.now), stopBy)
		d.equal("shutdown, open and the end", []any{d.inbox().Shutdown, d.Open(), d.Ended(d.now)}, []any{true, false, nil})
		d.Dispatch(d.now, &port.Outbox{Finished: want == machine.ErrFinished})
		d.equal("the end", d.Ended(stopBy), want)
	}
}

func TestASlowCheckpointFinishesAndKeepsTheLease(t *testing.T) {
	d := running(t)
	task := d.save(8)
	for range 15 {
		d.pass(4 * second)
		d.equal("it is failing", d.Failing(d.now), false)
		d.Progress(d.now, task)
		d.equal("the time until it is interrupted", d.patience(task), 5*second)
	}
	d.equal("it ticks with a minute unsaved", d.MayTick(d.now), false)
	d.pass(second)
	d.finish(task, nil)
	d.pausesAfter(13 * second)
}

func TestPatienceWithASilentStoreFollowsHowSlowItIs(t *testing.T) {
	d := running(t)
	task := d.save(8)
	d.pass(5*second + 1)
	d.equal("it is failing", d.Failing(d.now), true)
	d.finish(task, errDown)
	d.equal("the failure", d.Failure().Error(), "the store did not answer in time: the disk is full")
	d.finish(task, errDown) // at once, which says nothing of its speed
	d.equal("the patience of a retry", d.patience(task), 10*second)
	d.pass(6 * second)
	d.finish(task, nil)

	d.pass(time.Minute)
	d.MayTick(d.now)
	d.finish(d.take(), nil) // nor does a renewal
	task = d.save(9)
	d.equal("the patience after a slow commit", d.patience(task), 10*second)
	d.finish(task, nil)
	d.equal("the patience after a quick one", d.patience(d.save(10)), 5*second)
}

func TestASlowStartRenewsTheLeaseWithoutAPause(t *testing.T) {
	for _, err := range []error{nil, errDown} {
		d := newDriver(t)
		d.pass(time.Minute)
		d.equal("it ticks and is paused", []bool{d.MayTick(d.now), d.Paused()}, []bool{false, false})
		d.finish(d.take(), err)
		d.equal("it then ticks and is paused", []bool{d.MayTick(d.now), d.Paused()}, []bool{err == nil, err != nil})
	}
}
