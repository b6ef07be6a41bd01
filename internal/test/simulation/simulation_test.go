package simulation

import (
	"flag"
	"fmt"
	"log/slog"
	"maps"
	"runtime/debug"
	"slices"
	"sync"
	"testing"

	_ "github.com/tickworld/tickworld/internal/test/testkit" // which makes the garbage collector run less often
)

var onlySeed = flag.Uint64("seed", 0, "run only this seed, with the worlds' logs")

const roundsOfStorm = 1200

// mustHappen keeps the simulation from passing by doing nothing.
var mustHappen = []string{
	"login", "login to a session", "resume of a session", "resume from the store", "attached to control", "attached to observe",
	"logout confirmed", "logout not confirmed", "tick of a held body",
	"leave: logout", "leave: disconnected", "leave: kicked", "leave: shutdown", "leave: moved",
	"bye: replaced", "bye: timeout", "bye: login_timeout", "bye: kicked", "bye: too_slow", "bye: rate_limited",
	"bye: save_and_disconnect", "bye: save_unavailable", "bye: shutdown",
	"error: already_online", "error: invalid_token", "error: banned", "error: held", "error: read_only", "error: player_offline",
	"kick by the game", "kick from a hook", "kick by an operator", "operator's command", "repair: done", "repair: already_online",
	"rejected halfway", "rejected before Set", "reply not encoded", "unstorable value from a command", "NaN from a system", "system rolled back",
	"OnCreate failed halfway", "OnJoin failed halfway", "OnLeave failed halfway", "LimitStep failed halfway", "Each failed halfway",
	"pouch stored as a part", "pouch migrated", "pouch kept by an earlier release", "refused by an earlier release",
	"trade", "chest made", "chest removed", "teleport", "push", "motion followed", "stopped for silence", "rejoin", "rewound",
	"despawn: out_of_view", "despawn: removed", "despawn: logout", "despawn: disconnected",
	"pulse sent", "whisper heard", "watched while hidden", "watched in another space", "space razed under a player", "entry in a space",
	"news heard", "news from another world", "news rolled back", "notifications lost", "woken for a letter", "found in another world",
	"mirror complete", "mirror crowded", "client drained",
	"check failed", "load failed", "load outlived its session", "save damaged",
	"attempt interrupted", "checkpoint failed", "checkpoint repeated", "committed, but reported failure", "crash", "clean shutdown",
	"ids reserved", "reserving ids failed", "out of ids", "slow checkpoint", "slow start",
	"query: ", "query: rejected", "query: rate_limited", "query: player_offline", "query: internal", "stored players ranked", "told what is durable",
	"hop", "player is elsewhere", "notice late", "notice doubled",
	"world paused", "world frozen", "world cut off", "world fenced", "world supplanted", "fenced world exited",
}

func TestSimulation(t *testing.T) {
	if *onlySeed != 0 {
		simulate(t, *onlySeed)
		return
	}
	checkCoverage(t, simulateMany(t, 1, 26))
}

// With this seed, maintenance begins while a player who has the role is being called from the queue.
func TestMaintenanceKeepsTheQueuesOrder(t *testing.T) { simulate(t, 116100062) }

// With this seed, a player is called, refused by the game, and queued again on the same connection.
func TestARefusedPlayerQueuesAgainAtTheEnd(t *testing.T) { simulate(t, 662677982) }

func TestASeedDecidesEveryFrame(t *testing.T) {
	trace := func() uint32 {
		r := newRun(t, 2)
		r.storm(roundsOfStorm / 3)
		return r.trace.Sum32()
	}
	if first, second := trace(), trace(); first != second || first == 0 {
		t.Errorf("two runs of one seed sent frames that hash to %x and %x", first, second)
	}
}

// simulateMany runs consecutive seeds side by side, and adds up what happened.
func simulateMany(t *testing.T, first, seeds uint64) map[string]int {
	var mu sync.Mutex
	counts := map[string]int{}
	t.Run("seed", func(t *testing.T) {
		for seed := first; seed < first+seeds; seed++ {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				r := simulate(t, seed)
				mu.Lock()
				defer mu.Unlock()
				for what, n := range r.counts {
					counts[what] += n
				}
			})
		}
	})
	return counts
}

func simulate(t *testing.T, seed uint64) (r *run) {
	r = newRun(t, seed)
	if *onlySeed != 0 {
		r.log = slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{
			Level: slog.LevelDebug,
			ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
				if a.Key == slog.TimeKey {
					a.Value = slog.DurationValue(r.now)
				}
				return a
			},
		}))
	}
	defer func() {
		if cause := recover(); cause != nil {
			t.Errorf("[no fault] panic: %v\n%s", cause, debug.Stack())
		}
		if t.Failed() {
			t.Logf("seed %d failed after %v, with %d worlds and %+v\nto run it again: go test ./internal/test/simulation -run Simulation -seed %d",
				seed, r.now, len(r.worlds), r.settings, seed)
		}
	}()
	r.storm(roundsOfStorm)
	r.settle()
	return r
}

func checkCoverage(t *testing.T, counts map[string]int) {
	if t.Failed() {
		return
	}
	for _, what := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%9d %s", counts[what], what)
	}
	for _, what := range slices.Concat(mustHappen, lettersMustHappen, returnsMustHappen, accountsMustHappen, historyMustHappen, admissionMustHappen, transfersMustHappen) {
		if counts[what] == 0 {
			t.Errorf("%q never happened", what)
		}
	}
}
