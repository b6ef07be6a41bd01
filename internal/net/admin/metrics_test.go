package admin_test

import (
	"encoding/json"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/net/admin"
	"github.com/tickworld/tickworld/internal/shell"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

func TestMetricsAreThoseOfTheDocs(t *testing.T) {
	config := still(t)
	m := config.Metrics
	m.Tick(40*time.Millisecond, []shell.Timing{{Name: "monsters", Took: 250 * time.Millisecond}})
	m.Tick(60*time.Millisecond, []shell.Timing{{Name: "monsters", Took: 500 * time.Millisecond}})
	m.Skipped(4)
	m.AddBackups(time.Hour, func() float64 { return 7 }, func() uint64 { return 0 })
	m.Checkpoint(time.Millisecond, nil)
	m.Booked([]port.Movement{{Amount: port.Amount{Count: 1}, To: port.Holder{Place: port.OnEntity}}})
	m.Checkpoint(time.Second, errors.New("the disk is full"))
	for counter, label := range map[port.Counter]string{
		port.Logins: "resume", port.Disconnects: "timeout", port.Panics: "bad\xff", port.EncodeFailures: "health",
		port.Failures: "system/rot", port.Unbalanced: "command/give", port.TopicLosses: "rate_limit",
	} {
		m.Count(port.Count{Counter: counter, Label: label})
	}
	text := send(admin.Handler(config), "GET /metrics", "").Body.String()
	holds(t, text, `world_tick_seconds_bucket{le="0.05"} 1`, "world_tick_seconds_count 2", `world_system_seconds_total{system="monsters"} 0.75`,
		"world_skipped_ticks_total 4", "world_checkpoint_seconds_count 2", "world_checkpoint_failures_total 1", "world_checkpoint_age_seconds 12",
		`world_logins_total{result="resume"} 1`, `world_disconnects_total{reason="timeout"} 1`, `world_panics_total{source="bad?"} 1`,
		`world_encode_failures_total{name="health"} 1`, "world_received_bytes_total 3", "world_sent_bytes_total 5", "world_healthy 1",
		"world_backup_age_seconds 7", "world_backup_interval_seconds 3600", "world_ready 0")

	docs, err := os.ReadFile("../../../docs/operations/monitoring.md")
	must(t, err)
	name := regexp.MustCompile(`\bworld_[a-z_]+`)
	holds(t, text, name.FindAllString(string(docs), -1)...)
	for _, declared := range regexp.MustCompile(`# TYPE (world_\w+)`).FindAllStringSubmatch(text, -1) {
		holds(t, string(docs), "| `"+declared[1])
	}
}

func TestEverySeriesWhoseRateAnAlertTakesStartsAtZero(t *testing.T) {
	rules, err := os.ReadFile("../../../deploy/alerts.yml")
	must(t, err)
	rates := regexp.MustCompile(`(?:rate|increase)\((world_[^[]+)\[\w+\]\)(?: > \d+)?`).FindAllStringSubmatch(string(rules), -1)
	if len(rates) == 0 {
		t.Fatal("no alert takes a rate")
	}
	config := still(t)
	config.Metrics.AddBackups(time.Hour, func() float64 { return 7 }, func() uint64 { return 0 })
	text := send(admin.Handler(config), "GET /metrics", "").Body.String()
	for _, rate := range rates {
		// A game's own labels are not known ahead, so an alert on them must be one that waits for a repeat.
		if waitsForRepeat := strings.Contains(rate[1], "=~") && strings.HasSuffix(rate[0], " > 1"); !waitsForRepeat {
			holds(t, text, "\n"+rate[1]+" 0\n")
		}
	}
}

func TestRecordingATickAllocatesNothing(t *testing.T) {
	m, timings := admin.NewMetrics(time.Second), []shell.Timing{{Name: "a", Took: 1}, {Name: "b", Took: 2}}
	if allocations := testing.AllocsPerRun(100, func() { m.Tick(3, timings) }); allocations != 0 {
		t.Errorf("%v allocations a tick", allocations)
	}
}

func TestChartAveragesEachSecondAndLeavesGaps(t *testing.T) {
	config := still(t)
	routes := admin.Handler(config)
	testkit.Bubble(t, func(t *testing.T) {
		tick := func(micros time.Duration, system string) {
			config.Metrics.Tick(2*micros*time.Microsecond, []shell.Timing{{Name: system, Took: micros * time.Microsecond}})
		}
		tick(999, "a") // in the place that the ring reuses next
		time.Sleep(120 * time.Second)
		tick(10, "a")
		tick(30, "b")
		time.Sleep(2 * time.Second)
		var overview struct {
			Chart struct{ Seconds []json.RawMessage }
		}
		must(t, json.Unmarshal(send(routes, "GET /overview", "").Body.Bytes(), &overview))
		seconds := overview.Chart.Seconds
		holds(t, string(seconds[117]), `{"ticks":2,"mean":40,"slowest":60,"systems":[5,15]}`)
		if left := slices.DeleteFunc(seconds, func(s json.RawMessage) bool { return string(s) == "null" }); len(left) != 1 {
			t.Errorf("want one second with ticks, got %s", left)
		}
	})
}

func TestARealWorldFeedsTheMetrics(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	join(t, s, "Alice")
	must(t, join(t, s, "Bob").Logout(t.Context()))
	for _, sample := range []string{
		`sessions\{state="playing"\} 1`, `logins_total\{result="login"\} 2`, `disconnects_total\{reason="logout"\} 1`,
		`system_seconds_total\{system="broadcast"\} `, `checkpoint_seconds_count [1-9]`, `sent_bytes_total [1-9]`, `received_bytes_total [1-9]`, `ready 1`,
	} {
		testkit.Eventually(t, sample, func() bool {
			return regexp.MustCompile(`(?m)^world_` + sample).MatchString(expect(t, s, 200, "GET /metrics", ""))
		})
	}
	expect(t, s, 200, "GET /debug/pprof/goroutine?debug=1", "", "goroutine profile")
}
