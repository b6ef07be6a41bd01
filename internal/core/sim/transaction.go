package sim

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
)

// Call describes one call into game code.
type Call struct {
	Label   *string    // what logs and metrics know it by
	Subject ecs.Entity // the player or entity that it runs for, if any
	// Strict is for a command, a letter or a job's result, whose input may come from outside.
	// See [entity.Transaction.Prepare].
	Strict bool
}

// Failure is the error of game code that panicked, returned an unexpected error or left an invalid value.
// It is in the log already, and players learn only that something failed.
type Failure struct{ error }

// Transact runs game code as a transaction: unless it returns nil, all that it did is rolled back.
// The error is a [Rejection], a [BadArgs] or a [Failure].
func (w *World) Transact(call Call, run func(*Tick) error) error {
	tx := &w.Entities.Tx
	tx.Begin()
	err := w.prepare(call, run)
	if err != nil {
		tx.Rollback()
	} else {
		tx.Commit()
	}
	w.Goods.close(call, err)
	return err
}

// setUp runs game code with no undo log, where a failure stops the start or fails a test.
func (w *World) setUp(label *string, run func(*Tick)) error {
	err := w.prepare(Call{Label: label}, func(t *Tick) error {
		run(t)
		return nil
	})
	w.Entities.Tx.Commit()
	w.Goods.close(Call{Label: label}, err)
	return err
}

var engineLabel = "engine"

// setResource writes one of the engine's own resources outside any transaction, and commits that so that this tick encodes it.
func setResource[T any](w *World, value T) {
	w.setUp(&engineLabel, func(*Tick) { entity.Resource[T](w.Entities).Set(entity.World, value) })
}

// prepare runs game code and validates what it wrote. An error's methods and an index's key function
// are game code too, so they are called here, where a panic is caught.
func (w *World) prepare(call Call, run func(*Tick) error) (err error) {
	outer := w.running.Load()
	if w.call = call; outer != call.Label { // for a system that runs once for each entity it is set already
		w.running.Store(call.Label)
		defer w.running.Store(outer)
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = w.panicked(cause)
		}
		if _, failed := err.(Failure); failed {
			w.Count(port.Failures, *call.Label)
		}
		w.call = Call{}
	}()
	if err := run(&w.tick); err != nil {
		return w.classify(err)
	}
	if lost := w.Entities.Misuse.LostWrite(); lost != "" && call.Label != &betweenTicks {
		w.faults.warnOnce(*call.Label, "a copy was changed and never Set, so the change is lost: call Set, or use Edit", "value", lost)
	}
	for _, invalid := range w.Entities.Tx.Prepare(call.Strict) {
		if w.reportInvalid(invalid); !invalid.Sanitised {
			err = Failure{invalid}
		}
	}
	if err == nil && w.Goods.books != nil {
		return w.Goods.balance()
	}
	return err
}

// betweenTicks labels what a test does to the world by hand.
var betweenTicks = "a test, between ticks"

func (w *World) classify(err error) error {
	if rejection, ok := errors.AsType[Rejection](err); ok {
		return rejection
	}
	if bad, ok := errors.AsType[BadArgs](err); ok {
		return bad
	}
	cause := err.Error()
	w.faults.log("game code failed, and was rolled back", *w.call.Label, cause, "for", w.call.Subject, "error", cause)
	return Failure{errors.New(cause)}
}

func (w *World) panicked(cause any) error {
	label := *w.call.Label
	err := fmt.Errorf("panic in %s: %v", label, cause)
	if w.faults.isNew("panic in game code", label, panicSite()) {
		w.Log.Error("panic in game code", "in", label, "tick", w.Tick, "for", w.call.Subject, "panic", fmt.Sprint(cause), "stack", string(debug.Stack()))
	}
	if w.Count(port.Panics, label); w.faults.failTest != nil {
		w.faults.failTest(fmt.Errorf("%w\n%s", err, debug.Stack()))
	}
	return Failure{err}
}

func (w *World) reportInvalid(invalid entity.Invalid) {
	message := "game code left a value that cannot be stored, and was rolled back"
	if invalid.Sanitised {
		message = "a value was sanitised"
	}
	w.faults.unencodable(message, *w.call.Label, invalid.Component.Name, invalid)
}

// Encode marshals what was written in this tick.
func (w *World) Encode() {
	w.publishGround()
	w.Clock.storeRate()
	w.Entities.Encode(func(invalid entity.Invalid) {
		w.faults.unencodable("a value was discarded", "encode", invalid.Component.Name, invalid)
	})
	if w.faults.failTest != nil {
		w.reportOwnerless()
	}
}

// reportOwnerless tells a test of a mistake that a server lets pass, since finding it takes time.
func (w *World) reportOwnerless() {
	for _, s := range w.Entities.Dirty() {
		if !w.Entities.IsDirty(s, entity.PrivateChanged) || w.Sessions.At(s) != nil {
			continue
		}
		for _, p := range w.Entities.Parts(s) {
			if c := p.Component(); c.OwnerOnly && p.JSON() != nil && p.ChangedIn() == w.Entities.Round() {
				w.faults.report(fmt.Errorf("component %q is OwnerOnly, and entity %d is not a player, so it is sent to nobody: use Watchers, or another type", c.Name, w.Entities.ID(s)))
			}
		}
	}
}
