package testkit

import (
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
)

var bubbles struct {
	sync.Mutex
	running    int
	processors int // to go back to
}

// Bubble is [synctest.Test] on one processor. In Go 1.26, all the timers of a bubble share one context
// of the race detector, which can crash if two of them fire at once.
func Bubble(t *testing.T, test func(*testing.T)) {
	t.Helper()
	bubbles.Lock()
	if bubbles.running++; bubbles.running == 1 {
		bubbles.processors = runtime.GOMAXPROCS(1)
	}
	bubbles.Unlock()
	defer func() {
		bubbles.Lock()
		defer bubbles.Unlock()
		if bubbles.running--; bubbles.running == 0 {
			runtime.GOMAXPROCS(bubbles.processors)
		}
	}()
	synctest.Test(t, test)
}
