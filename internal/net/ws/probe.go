package ws

import (
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
)

const (
	probeSize = 3 // with its header

	// A client may skip a pong, as for a later ping. One that is behind would then wait for ever.
	repeatProbeAfter = 2 * time.Second
)

// newProbe returns the frame of another probe. See [backpressure].
func (w *writer) newProbe() []byte {
	w.backpressure.startProbe(time.Now())
	return w.probeFrame()
}

func (w *writer) probeFrame() []byte {
	return append(appendHeader(nil, port.Ping, 1), w.backpressure.payload())
}

// judge comes after each frame.
func (w *writer) judge() {
	waiting := 0
	if w.draining {
		waiting = w.backlog.size + w.socket.overflowSize()
	}
	if !w.backpressure.fallsBehind(waiting) {
		return
	}
	if w.report(port.Behind); w.backpressure.probe == nil {
		w.write(w.newProbe())
	}
	if w.reminder == nil {
		w.reminder = time.AfterFunc(repeatProbeAfter, w.repeatProbe)
	} else {
		w.reminder.Reset(repeatProbeAfter)
	}
}

func (w *writer) repeatProbe() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.backpressure.behind && !w.ended && !w.closing && !w.closed.Load() {
		w.write(w.probeFrame())
		w.reminder.Reset(repeatProbeAfter)
	}
}

// takeAnswer reports whether a pong answers the probe.
func (w *writer) takeAnswer(pong string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	p := &w.backpressure
	if p.probe == nil || len(pong) != 1 || pong[0] != p.payload() {
		return false
	}
	if p.answered(time.Now()) {
		w.report(port.Drained)
	} else if p.behind && !w.ended {
		w.write(w.newProbe())
	}
	return true
}
