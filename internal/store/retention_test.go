package store_test

import (
	"slices"
	"testing"
	"time"

	"github.com/tickworld/tickworld/internal/store"
)

func TestAHistoryIsBoundedAndReachesBackWeeks(t *testing.T) {
	for _, every := range []time.Duration{time.Minute, 10 * time.Minute, 7 * time.Hour} {
		const span = 80 * 24 * time.Hour
		var times []int64
		for now := time.Duration(0); now < span; now += every {
			times, _ = store.Thin(slices.Insert(times, 0, now.Milliseconds()), func(at int64) int64 { return at })
			if len(times) > store.MaxVersions || times[0] != now.Milliseconds() {
				t.Fatalf("with a version every %v, the history at %v is %v", every, now, times)
			}
		}
		if reach := span - time.Duration(times[len(times)-1])*time.Millisecond; reach < 6*7*24*time.Hour {
			t.Errorf("with a version every %v, the oldest is only %v old", every, reach)
		}
	}
}
