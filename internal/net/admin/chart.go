package admin

import (
	"maps"
	"slices"
	"sync"
	"time"
)

const chartSeconds = 120

// recentTicks keeps the tick times of the last two minutes, so that a dashboard opens on a full chart.
type recentTicks struct {
	mu      sync.Mutex // never held while a system runs or a response is written
	systems []string
	seconds [chartSeconds]second // a ring, indexed by Unix time
	failed  map[string]failure
}

// second sums the ticks that ended in one second.
type second struct {
	unix           int64
	ticks          int
	total, slowest time.Duration
	systems        []time.Duration
}

func (h *recentTicks) addTick(unix int64, took time.Duration) *second {
	s := &h.seconds[unix%chartSeconds]
	if s.unix != unix {
		clear(s.systems)
		*s = second{unix: unix, systems: s.systems}
	}
	s.ticks++
	s.total += took
	s.slowest = max(s.slowest, took)
	return s
}

func (h *recentTicks) addColumn(system string) int {
	h.systems = append(h.systems, system)
	for i := range h.seconds {
		h.seconds[i].systems = append(h.seconds[i].systems, 0)
	}
	return len(h.systems) - 1
}

// chart is the recent ticks as the dashboard draws it. Times are in microseconds.
type chart struct {
	Budget  int64    `json:"budget"`
	Systems []string `json:"systems"`
	Seconds []*bar   `json:"seconds"` // oldest first; null where no tick ended
}

// bar describes one second. Mean and Systems are averages for a tick.
type bar struct {
	Ticks   int     `json:"ticks"`
	Mean    int64   `json:"mean"`
	Slowest int64   `json:"slowest"`
	Systems []int64 `json:"systems"`
}

// chart returns the seconds up to and including now.
func (h *recentTicks) chart(now int64, budget time.Duration) chart {
	h.mu.Lock()
	defer h.mu.Unlock()
	c := chart{budget.Microseconds(), append([]string{}, h.systems...), make([]*bar, chartSeconds)}
	for _, s := range &h.seconds {
		if age := now - s.unix; age >= 0 && age < chartSeconds {
			mean := func(sum time.Duration) int64 { return (sum / time.Duration(s.ticks)).Microseconds() }
			b := &bar{s.ticks, mean(s.total), s.slowest.Microseconds(), make([]int64, len(s.systems))}
			for i, sum := range s.systems {
				b.Systems[i] = mean(sum)
			}
			c.Seconds[chartSeconds-1-age] = b
		}
	}
	return c
}

// failure counts the rollbacks of one rule, since it last went two minutes without one.
type failure struct {
	Rule  string `json:"rule"`
	Times int    `json:"times"`
	last  int64
}

func (h *recentTicks) addFailure(unix int64, rule string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	f := h.failed[rule]
	if unix-f.last >= chartSeconds {
		f = failure{Rule: rule}
	}
	f.Times, f.last = f.Times+1, unix
	h.failed[rule] = f
}

// failures lists the rules that have failed in the last two minutes, by name.
func (h *recentTicks) failures(now int64) []failure {
	h.mu.Lock()
	defer h.mu.Unlock()
	recent := []failure{}
	for _, rule := range slices.Sorted(maps.Keys(h.failed)) {
		if f := h.failed[rule]; now-f.last < chartSeconds {
			recent = append(recent, f)
		}
	}
	return recent
}
