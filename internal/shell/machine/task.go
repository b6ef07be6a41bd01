package machine

import (
	"errors"
	"fmt"
	"time"
)

const (
	firstBackoff = 25 * time.Millisecond
	maxBackoff   = 500 * time.Millisecond
)

// Work is one kind of call to the store, such as a [*Commit] or a [*Load]. Its exported
// fields say what to ask, and take the answer.
//
// A new kind is a type with these methods, a line in [Machine.Dispatch] and in [Machine.Collect],
// and a case in each driver.
type Work interface {
	// deadline is when to abandon the attempt that is under way.
	deadline(m *Machine, t *Task) time.Time
	// finish hears how an attempt went, and reports whether the task is done with.
	finish(m *Machine, t *Task, now time.Time, err error) bool
}

// Task is work that is attempted, once at a time, until the machine is done with it.
// For each attempt a driver calls [Machine.Attempt], then the store, and then [Machine.Finish].
type Task struct {
	Work Work

	asked   time.Time     // when the task was made
	heard   time.Time     // when this attempt began, or last made progress
	silence time.Duration // the longest in this attempt
	backoff time.Duration
}

func (m *Machine) start(now time.Time, work Work) *Task {
	t := &Task{Work: work, asked: now, heard: now}
	m.fresh = append(m.fresh, t)
	return t
}

// NewTasks returns the tasks to start now. Each is returned once.
func (m *Machine) NewTasks() []*Task {
	fresh := m.fresh
	m.fresh = nil
	return fresh
}

// Attempt notes that the driver is about to call the store.
func (m *Machine) Attempt(now time.Time, t *Task) { t.heard, t.silence = now, 0 }

// Progress notes that the store has got further with the attempt, which may move its deadline.
func (m *Machine) Progress(now time.Time, t *Task) { t.heard, t.silence = now, t.longestSilence(now) }

func (t *Task) longestSilence(now time.Time) time.Duration { return max(t.silence, now.Sub(t.heard)) }

// Deadline returns when the driver must interrupt the attempt. It still calls [Machine.Finish].
func (m *Machine) Deadline(t *Task) time.Time { return t.Work.deadline(m, t) }

// Finish hears the end of an attempt, and returns whether to make another and after what wait.
func (m *Machine) Finish(now time.Time, t *Task, err error) (wait time.Duration, again bool) {
	if m.ended != nil {
		return 0, false
	}
	if err != nil && !now.Before(m.Deadline(t)) {
		err = fmt.Errorf("the store did not answer in time: %w", err)
	}
	done := t.Work.finish(m, t, now, err)
	if err != nil && errors.Is(err, m.config.Fenced) {
		m.end(err)
	}
	if done || m.ended != nil {
		return 0, false
	}
	t.backoff = min(max(2*t.backoff, firstBackoff), maxBackoff)
	return t.backoff, true
}
