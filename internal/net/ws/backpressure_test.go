package ws

import (
	"testing"
	"time"

	"github.com/tickworld/tickworld/internal/test/testkit"
)

// link carries a stream of equal updates, one for each tick, on the clock of a [synctest] bubble.
type link struct {
	backpressure
	roundTrip, perUpdate time.Duration
	freeAt, answerAt     time.Time
}

func (l *link) sendProbe() {
	l.startProbe(time.Now())
	l.answerAt = time.Now().Add(l.queued() + l.roundTrip)
}

func (l *link) queued() time.Duration { return max(0, time.Until(l.freeAt)) }

// run returns how many ticks had no update, and the longest that one waited behind others.
func (l *link) run(ticks int) (skipped int, lag time.Duration) {
	const size, stepsInTick, step = 500, 5, 10 * time.Millisecond
	for range ticks {
		for range stepsInTick {
			if time.Sleep(step); l.probe != nil && !time.Now().Before(l.answerAt) && !l.answered(time.Now()) && l.behind {
				l.sendProbe()
			}
		}
		if l.behind {
			skipped++
			continue
		}
		if l.opensWithProbe(size) {
			l.sendProbe()
		}
		lag, l.freeAt = max(lag, l.queued()), time.Now().Add(l.queued()+l.perUpdate)
		if l.count(size) {
			l.sendProbe()
		}
		l.fallsBehind(0)
	}
	return skipped, lag
}

func TestALinkThatGrowsLongerGetsItsWholeStreamAgain(t *testing.T) {
	for _, longer := range []time.Duration{300 * time.Millisecond, 700 * time.Millisecond} {
		testkit.Bubble(t, func(t *testing.T) {
			l := &link{roundTrip: 20 * time.Millisecond}
			l.run(100)
			l.roundTrip, l.freeAt = longer, time.Now().Add(3*time.Second)
			if skipped, _ := l.run(200); skipped == 0 {
				t.Fatal("a stall did not put the client behind")
			}
			if skipped, _ := l.run(1200); skipped > 0 {
				t.Errorf("with a round trip of %v, %d ticks of 1200 had no update", longer, skipped)
			}
		})
	}
}

func TestANarrowLinkStaysCurrent(t *testing.T) {
	for _, roundTrip := range []time.Duration{20 * time.Millisecond, 150 * time.Millisecond} {
		testkit.Bubble(t, func(t *testing.T) {
			l := &link{roundTrip: roundTrip, perUpdate: 200 * time.Millisecond}
			l.run(400)
			if skipped, lag := l.run(1200); lag > 1500*time.Millisecond || skipped > 1000 {
				t.Errorf("with a round trip of %v, an update waited %v, and %d ticks of 1200 had none", roundTrip, lag, skipped)
			}
		})
	}
}
