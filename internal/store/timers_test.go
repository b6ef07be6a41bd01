package store_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/internal/store/memstore"
)

type alarm struct{ N int }

// timers is a core that fetches from and commits to a store under test.
type timers struct {
	*rig.Server
	store *anyWorld
	rung  []int
}

func newTimers(w *anyWorld) *timers {
	ts := &timers{store: w}
	registry, err := sim.Build(func(r *sim.Registry) {
		game.Letter((*game.Game)(r), "alarm", func(_ *game.Tick, _ ecs.Entity, a alarm) error { ts.rung = append(ts.rung, a.N); return nil })
	}, func(any) error { return nil })
	ok(w.t, err)
	ts.Server, err = rig.Start(rig.Config{Game: registry, Settings: port.DefaultSettings(), Store: memstore.New(), Name: "main"})
	ok(w.t, err)
	return ts
}

// post stores timers that have all fallen due, in another order than that of their posting.
func (ts *timers) post(count int) {
	letters := make([]port.Letter, count)
	for n := range letters {
		letters[n] = port.Letter{To: toMain, Type: "alarm", Version: 1, Body: fmt.Appendf(nil, `{"N":%d}`, n), Due: rig.Epoch.UnixMilli() - int64(n*7919%count)}
	}
	ts.store.post(letters...)
	ts.rung = nil
}

func (ts *timers) step() {
	if ts.Tick(); ts.Checkpoint != nil {
		ts.store.commit(*ts.Checkpoint)
		ts.Inbox.Durable, ts.Checkpoint = ts.Checkpoint.Number, nil
	}
	if ts.Fetch != nil {
		ts.Inbox.Fetched, ts.Fetch = new(ts.store.fetch(*ts.Fetch)), nil
	}
}

func TestTimersThatFallDueTogetherAreSortedOnceAndComeInOrder(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		const count = 10*port.PageLetters + 5
		ts, sorts := newTimers(d.begin("main", longLease)), 0
		ts.post(count)
		for tick := range 15 {
			if ts.step(); tick == 3 { // as when other addressees have filled the fetch
				ts.Inbox.Fetched = &port.Fetched{More: []port.Address{toMain}}
			}
			if ts.Inbox.Fetched != nil {
				sorts += len(ts.Inbox.Fetched.Queues)
			}
		}
		equal(t, "the count, the order and the sorts", []any{len(ts.rung), slices.IsSorted(ts.rung), sorts}, []any{count, true, 1})
	})
}

// BenchmarkTimersDueTogether is the cost of each timer, with its handler and its deletion.
func BenchmarkTimersDueTogether(b *testing.B) {
	for name, open := range map[string]func(testing.TB) database{"sqlite": sqlite, "postgres": postgres} {
		for _, count := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				ts := newTimers(open(b).begin("main", time.Hour))
				for b.Loop() {
					b.StopTimer()
					ts.post(count)
					b.StartTimer()
					for len(ts.rung) < count {
						ts.step()
					}
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*count), "µs/timer")
			})
		}
	}
}
