package client

import (
	"cmp"
	"slices"
)

// Times are in milliseconds, here and in the other files for prediction.
const (
	margin       = 30   // to spare, for jitter that has not been met yet
	sampleWindow = 4000 // for which a slow message counts
	minSamples   = 3
	maxRaise     = 100 // at a time, since one very slow message says little of the next
	slew         = 0.1 // the share by which the clock runs fast or slow while it adjusts
	stall        = 500 // a clock that is this much too far ahead means that the server paused, and not that the link got quicker
)

// predictionClock is the clock of a client that predicts. It runs just so far ahead of the server's that a move
// which is sent when it shows n arrives in time for tick n. The JavaScript SDK's clock.js is its twin.
type predictionClock struct {
	tickLength float64
	samples    []sample

	// The offset is the ticks' time minus ours. It changes gradually: from the value from, which it had at the time since, toward to.
	from, to, since float64
}

// sample is the offset at which one message would have been on time, to within a tick.
type sample struct{ time, offset float64 }

// restart forgets all but one message: when it was sent, and the tick that took it in.
func (c *predictionClock) restart(time, tick float64) {
	offset := tick*c.tickLength - time
	c.samples, c.from, c.to = []sample{{time, offset}}, offset+margin, offset+margin
}

func (c *predictionClock) tickAt(time float64) float64 {
	return (time + c.offsetAt(time)) / c.tickLength
}

// learn takes in another message. A tick is a coarse measure, so the clock moves only if that
// message would have been late, or if all of the last few had time to spare.
func (c *predictionClock) learn(time, tick, now float64) {
	present, offset := c.offsetAt(now), tick*c.tickLength-time
	if offset < present-c.tickLength-stall {
		c.restart(time, tick)
		return
	}
	c.samples = append(c.samples, sample{time, min(offset, present+max(maxRaise, c.tickLength))})
	for len(c.samples) > minSamples && c.samples[0].time < time-sampleWindow {
		c.samples = c.samples[1:]
	}
	enough := slices.MaxFunc(c.samples, func(a, b sample) int { return cmp.Compare(a.offset, b.offset) }).offset + margin
	if late := offset-c.tickLength > c.to-1; late || enough < c.to {
		c.from, c.to, c.since = present, enough, now
	}
}

func (c *predictionClock) offsetAt(time float64) float64 {
	most := max(0, time-c.since) * slew
	return c.from + max(-most, min(c.to-c.from, most))
}
