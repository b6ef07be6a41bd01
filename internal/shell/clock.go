package shell

import (
	"time"

	"github.com/tickworld/tickworld/internal/shell/machine"
	"github.com/tickworld/tickworld/systems"
)

// mostCaughtUp is how many late ticks are run back to back after a stall. Any more are skipped.
const mostCaughtUp = 3

// keepTime runs ticks on absolute deadlines, so that they do not drift, until the world ends.
func (w *World) keepTime() {
	if w.recorder != nil {
		defer w.recorder.Close()
	}
	length := w.config.Settings.TickLength()
	timer := time.NewTimer(0)
	skipped := 0 // since the last tick
	for due := time.Now(); ; due = due.Add(length) {
		timer.Reset(time.Until(due))
		select {
		case <-timer.C:
		case <-w.life.Done():
			return
		}
		if missed := int(time.Since(due)/length) - mostCaughtUp; missed > 0 {
			due = due.Add(time.Duration(missed) * length)
			w.config.Monitor.Skipped(missed)
			w.overload.fellBehind()
			skipped += missed
		}
		if !w.mayTick() {
			w.config.Monitor.Skipped(1)
			w.overload.restart()
			skipped++
			continue
		}
		if w.tick(uint64(skipped)) {
			return
		}
		skipped = 0
	}
}

// mayTick also closes, as the world pauses, the connections that were waiting for their saves.
func (w *World) mayTick() (may bool) {
	var pausing bool
	w.decide(func(m *machine.Machine, now time.Time) {
		wasPaused := m.Paused()
		may = m.MayTick(now)
		pausing = m.Paused() && !wasPaused
	})
	if pausing {
		w.config.Hub.Deliver(w.core.Sessions.UnsavedByes())
	}
	return may
}

// tick runs one tick, and reports whether it was the last.
func (w *World) tick(skipped uint64) bool {
	began := w.stopwatch.start()
	inbox, handled := w.mailbox.collect()
	inbox.Now, inbox.Skipped, inbox.Net, inbox.CommandTimes = began.UnixMilli(), skipped, w.config.Hub.Take(), w.meter.take()
	inbox.Heard = w.config.Store.Heard()
	w.decide(func(m *machine.Machine, _ time.Time) { m.Collect(inbox) })
	if w.recorder != nil {
		w.recorder.Inbox(inbox)
	}
	out := systems.Step(w.core, inbox)
	if w.recorder != nil {
		w.recorder.Digest(w.core.TakeDigest())
	}

	w.stopwatch.lap("send")
	if w.snapshotLock.TryLock() { // before the frames, so that no client knows more than the status does
		w.core.Sessions.Snapshot(&w.snapshot)
		w.core.Admission.Describe(&w.snapshot)
		w.snapshotLock.Unlock()
	}
	w.config.Hub.Deliver(out.Frames)
	w.dispatch(out)
	if handled != nil {
		close(handled)
	}
	ended := w.stopwatch.stop()
	w.lastTick.Store(int64(ended.Sub(w.started)))
	w.config.Monitor.Tick(ended.Sub(began), w.stopwatch.timings)
	w.overload.ticked(began, ended, w.stopwatch.timings)
	return out.Finished
}

// Timing is the time that one system took in a tick.
type Timing struct {
	Name string
	Took time.Duration
}

// stopwatch times the systems. Laps of one name are added up.
type stopwatch struct {
	timings []Timing
	index   map[string]int
	current int
	since   time.Time
}

func (s *stopwatch) start() time.Time {
	for i := range s.timings {
		s.timings[i].Took = 0
	}
	s.current, s.since = -1, time.Now()
	return s.since
}

func (s *stopwatch) lap(name string) {
	s.stop()
	i, known := s.index[name]
	if !known {
		if s.index == nil {
			s.index = map[string]int{}
		}
		i, s.index[name] = len(s.timings), len(s.timings)
		s.timings = append(s.timings, Timing{Name: name})
	}
	s.current = i
}

func (s *stopwatch) stop() time.Time {
	now := time.Now()
	if s.current >= 0 {
		s.timings[s.current].Took += now.Sub(s.since)
	}
	s.since = now
	return now
}
