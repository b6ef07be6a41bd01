package sim

import (
	"fmt"
	"runtime"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
)

// faultLog reports the faults of game code. One may come on every tick, so it is logged
// in full the first time, and after that only counted until it stops.
type faultLog struct {
	port     *port.Port
	failTest func(error) // nil on a server
	recent   []repeatedFault
	warned   map[[2]string]bool
}

// repeatedFault is a fault that has been logged in full, and how often it has come since.
type repeatedFault struct {
	message, in, kind string
	since             uint64
	repeats           int
}

const (
	// repeatsEvery is how often the log says that a fault has gone on.
	repeatsEvery = 10 * time.Second
	// maxKinds is how many kinds of one fault are told apart in one place, since an error's text may be new each time.
	maxKinds = 8
)

// isNew counts a fault, and reports whether to log it in full.
func (f *faultLog) isNew(message, in, kind string) bool {
	kinds := 0
	for i := range f.recent {
		if r := &f.recent[i]; r.message == message && r.in == in {
			if kinds++; r.kind == kind || kinds == maxKinds {
				r.repeats++
				return false
			}
		}
	}
	f.recent = append(f.recent, repeatedFault{message: message, in: in, kind: kind, since: f.port.Tick})
	return true
}

func (f *faultLog) log(message, in, kind string, details ...any) {
	if f.isNew(message, in, kind) {
		f.port.Log.Error(message, append([]any{"in", in, "tick", f.port.Tick}, details...)...)
	}
}

// warnOnce logs something that is probably a mistake but may be deliberate, the first time that it happens.
func (f *faultLog) warnOnce(in, message string, details ...any) {
	if key := [2]string{in, message}; !f.warned[key] {
		f.warned[key] = true
		f.port.Log.Warn(message, append([]any{"in", in}, details...)...)
	}
}

// report fails the test, if one is running.
func (f *faultLog) report(err error) {
	if f.failTest != nil {
		f.failTest(err)
	}
}

// unencodable logs, counts and reports a named value that JSON cannot hold.
func (f *faultLog) unencodable(message, in, name string, err error) {
	f.log(message, in, name, "error", err.Error())
	f.port.Count(port.EncodeFailures, name)
	f.report(fmt.Errorf("%s: %w", in, err))
}

// logRepeats logs the counts that are due, or all of them, and forgets the faults that have stopped.
func (f *faultLog) logRepeats(all bool) {
	kept, p := f.recent[:0], f.port
	for _, r := range f.recent {
		if all || p.Tick-r.since >= p.Settings.Ticks(repeatsEvery) {
			if r.repeats == 0 {
				continue
			}
			p.Log.Error(r.message+", again", "in", r.in, "tick", p.Tick, "times", r.repeats)
			r.since, r.repeats = p.Tick, 0
		}
		kept = append(kept, r)
	}
	f.recent = kept
}

// panicSite tells one panic from another by the calls that led to it, since its text may hold an id.
func panicSite() string {
	var calls [12]uintptr
	return fmt.Sprint(calls[:runtime.Callers(4, calls[:])])
}
