package ws

import "time"

const (
	behindBytes = 1 << 20
	maxOverdue  = 4 << 20

	// A client that keeps up gets its first probe at so many bytes, and then one after so many bytes or frames.
	firstProbeBytes = 4 << 10
	probeBytes      = 32 << 10
	probeFrames     = 40

	longestRoundTrip = time.Second            // that is put down to distance
	mostLate         = 500 * time.Millisecond // that an answer may be, on top of the round trip
	mostLateWhenSlow = 100 * time.Millisecond
	slowFor          = 5 * time.Second // after it was last late or behind
)

// backpressure judges whether a client keeps up with what it is sent.
//
// The server's own backlog shows that too late, since both kernels, and any proxy, first take many seconds of a stream.
// So now and then a frame is followed by a probe: a WebSocket ping, which the client answers when it has read that far.
// A client is behind if its answer is late, and more has been sent since the probe than it had to read to get there.
// It has caught up when it answers a probe that was sent after that. One that never answers goes by the backlog alone.
// The link is then clear, so it is timed afresh: one that has only grown longer would otherwise seem late for ever.
//
// One message may be very large, so each bound on the backlog is on top of the largest so far.
type backpressure struct {
	largest   int
	behind    bool
	overdue   int       // bytes sent since it fell behind
	slowUntil time.Time // until then, it is probed as often as it answers

	bytes, frames int           // since the last probe
	probes        int           // so far
	probe         *probe        // that awaits its answer, or nil
	roundTrip     time.Duration // the quickest answer since the link was last clear, or 0 before any
	clear         bool          // it has just caught up, and nothing has been sent since
}

type probe struct {
	sentAt time.Time
	unread int // about how many bytes lay before it
	slow   bool
	last   bool // the client was behind already, so no updates follow it
	timing bool // the link was clear
}

// opensWithProbe reports whether a probe is to go before a frame, to time the link while that is still clear.
func (p *backpressure) opensWithProbe(size int) bool {
	return p.clear || p.probes == 0 && p.bytes+size >= firstProbeBytes
}

// count is told of each frame, and reports whether a probe is to follow it.
func (p *backpressure) count(size int) bool {
	p.bytes, p.frames = p.bytes+size, p.frames+1
	if p.behind {
		p.overdue += size
	}
	return p.probes > 0 && p.probe == nil && (p.bytes >= probeBytes || p.frames >= probeFrames || !p.slowUntil.IsZero())
}

// startProbe notes that a probe is being sent.
func (p *backpressure) startProbe(now time.Time) {
	if now.After(p.slowUntil) {
		p.slowUntil = time.Time{}
	}
	p.probe = &probe{sentAt: now, unread: p.bytes, slow: !p.slowUntil.IsZero(), last: p.behind, timing: p.clear}
	if !p.probe.slow {
		p.probe.unread -= probeBytes
	}
	p.bytes, p.frames, p.probes, p.clear = 0, 0, p.probes+1, false
}

// payload tells the latest probe from others, and from the heartbeat's pings.
func (p *backpressure) payload() byte { return byte(p.probes) }

// answered is told of the answer to the probe, and reports whether the client has caught up with that.
func (p *backpressure) answered(now time.Time) bool {
	took, last := now.Sub(p.probe.sentAt), p.probe.last
	if took > p.roundTrip+mostLate {
		p.slowUntil = now.Add(slowFor)
	}
	if p.roundTrip == 0 || p.probe.timing || took < p.roundTrip {
		p.roundTrip = max(1, min(took, longestRoundTrip))
	}
	p.probe, p.clear = nil, last && p.catchUp(now)
	return p.clear
}

// drained is told that nothing waits in the server, and reports whether the client has caught up with that.
func (p *backpressure) drained(now time.Time) bool { return p.roundTrip == 0 && p.catchUp(now) }

func (p *backpressure) catchUp(now time.Time) (wasBehind bool) {
	if wasBehind = p.behind; wasBehind {
		p.behind, p.overdue, p.slowUntil = false, 0, now.Add(slowFor)
	}
	return wasBehind
}

// fallsBehind is told what waits in the server after each frame.
func (p *backpressure) fallsBehind(waiting int) bool {
	if p.behind {
		return false
	}
	p.behind = waiting > p.largest+behindBytes || p.isLate()
	return p.behind
}

func (p *backpressure) isLate() bool {
	if p.probe == nil || p.roundTrip == 0 || p.bytes < p.probe.unread {
		return false
	}
	late := time.Since(p.probe.sentAt) - p.roundTrip
	return late > mostLate || p.probe.slow && late > mostLateWhenSlow
}

// exceeded reports whether so much has come since the client fell behind that it must go.
func (p *backpressure) exceeded() bool { return p.overdue > maxOverdue }
