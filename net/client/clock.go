package client

import (
	"cmp"
	"slices"
)

// Times are in milliseconds, here and in the other files for prediction.
const (
	margin       = 30   // to spare, for jitter that has not been met yet
	sampleWindow = 4000 // for which a slow message counts
	leastSamples = 3
	mostRaise    = 100 // at a time, since one very slow message says little of the next
	slew         = 0.1 // the share by which the clock runs fast or slow while it adjusts
	stall        = 500 // a lead that is too long by this much means that the server paused, and not that the link got quicker
)

// lead is the clock of a client that predicts. It runs just so far ahead of the server's that a move
// which is sent when it shows n arrives in time for tick n. The JavaScript SDK's lead.js is its twin.
type lead struct {
	tickLength float64
	samples    []sample

	// The offset is the ticks' time less ours. It has been going from one to the other since a time.
	from, to, since float64
}

// sample is an offset that was enough for one message, by less than a tick.
type sample struct{ time, offset float64 }

// restart forgets all but one message: when it was sent, and the tick that took it in.
func (l *lead) restart(time, tick float64) {
	offset := tick*l.tickLength - time
	l.samples, l.from, l.to = []sample{{time, offset}}, offset+margin, offset+margin
}

func (l *lead) tickAt(time float64) float64 { return (time + l.offsetAt(time)) / l.tickLength }

// learn takes in another message. A tick is a coarse measure, so the clock moves only if that
// message would have been late, or if all of the last few had time to spare.
func (l *lead) learn(time, tick, now float64) {
	present, offset := l.offsetAt(now), tick*l.tickLength-time
	if offset < present-l.tickLength-stall {
		l.restart(time, tick)
		return
	}
	l.samples = append(l.samples, sample{time, min(offset, present+max(mostRaise, l.tickLength))})
	for len(l.samples) > leastSamples && l.samples[0].time < time-sampleWindow {
		l.samples = l.samples[1:]
	}
	enough := slices.MaxFunc(l.samples, func(a, b sample) int { return cmp.Compare(a.offset, b.offset) }).offset + margin
	if late := offset-l.tickLength > l.to-1; late || enough < l.to {
		l.from, l.to, l.since = present, enough, now
	}
}

func (l *lead) offsetAt(time float64) float64 {
	most := max(0, time-l.since) * slew
	return l.from + max(-most, min(l.to-l.from, most))
}
