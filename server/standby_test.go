package server

import (
	"testing"
	"time"

	"github.com/tickworld/tickworld/internal/test/testkit"
)

func TestAStandbyIsReadyFromItsChecksUntilFiveMinutesLater(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		var s standby
		expect := func(when string, healthy, ready bool) {
			if (s.Healthy() == nil) != healthy || (s.Ready() == nil) != ready {
				t.Errorf("%s: /healthz says %v, and /readyz %v", when, s.Healthy(), s.Ready())
			}
		}
		expect("before its checks", false, false)
		s.since.Store(new(time.Now()))
		time.Sleep(5 * time.Minute)
		expect("for five minutes", true, true)
		time.Sleep(time.Second)
		expect("after that", true, false)
	})
}
