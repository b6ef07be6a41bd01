package e2e

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/prometheus/procfs"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/topics"
	"github.com/tickworld/tickworld/internal/test/testclient"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
	"github.com/tickworld/tickworld/net/protocol"
)

func startChatter(t testing.TB, flags ...string) *testkit.Server {
	t.Helper()
	flags = append(flags, "--login-rate=0", "--max-connections-per-ip=0")
	return testkit.New(t, testkit.Build(t, "./internal/test/e2e/testdata/chatter"), flags...).Start()
}

// traffic is what the operator's command "send" takes.
type traffic struct {
	To              []ecs.Entity
	Letters         bool
	PerSecond, Left int
}

func (flow traffic) sendFrom(t testing.TB, s *testkit.Server) {
	t.Helper()
	body, _ := json.Marshal(flow)
	if status, answer := s.Admin("POST", "/commands/send", string(body)); status != 200 {
		t.Fatal(status, answer)
	}
}

// arrivals is how long each message took from the start of the tick that sent it to its player's client.
type arrivals struct {
	mu     sync.Mutex
	delays []time.Duration
}

func (a *arrivals) join(t testing.TB, s *testkit.Server, name string) *client.Client {
	t.Helper()
	c, err := a.tryJoin(t, s, name)
	testkit.Must(t, err)
	return c
}

func (a *arrivals) tryJoin(t testing.TB, s *testkit.Server, name string) (*client.Client, error) {
	return testclient.Connect(t, s.URL(), client.Options{Name: name, OnEvent: func(_ *client.Client, e protocol.Event) {
		var message struct{ Sent int64 }
		json.Unmarshal(e.Data, &message)
		a.mu.Lock()
		defer a.mu.Unlock()
		a.delays = append(a.delays, time.Since(time.UnixMilli(message.Sent)))
	}})
}

// take waits for exactly so many messages, and returns their delays in order of length.
func (a *arrivals) take(t testing.TB, count int) (delays []time.Duration) {
	t.Helper()
	testkit.Eventually(t, fmt.Sprint(count, " messages"), func() bool {
		a.mu.Lock()
		defer a.mu.Unlock()
		delays, a.delays = append(delays, a.delays...), nil
		return len(delays) >= count
	})
	if len(delays) > count {
		t.Fatalf("%d messages arrived, of %d", len(delays), count)
	}
	slices.Sort(delays)
	return delays
}

func whereIs(t *testing.T, asker *client.Client, player ecs.Entity) (world string) {
	t.Helper()
	testkit.Must(t, asker.Command("where", player).Result(testkit.Context(t), &world))
	return world
}

func TestMessagesCrossBetweenWorldsAndReplay(t *testing.T) {
	t.Parallel()
	database, recording := "--database="+testkit.Postgres(t), filepath.Join(t.TempDir(), "run.jsonl")
	east, west := startChatter(t, database, "--world=east"), startChatter(t, database, "--world=west", "--record="+recording)
	var heard arrivals
	alice, bob := heard.join(t, east, "Alice"), heard.join(t, west, "Bob")
	both := []ecs.Entity{alice.Me().ID, bob.Me().ID}
	for _, letters := range []bool{false, true} {
		for _, s := range []*testkit.Server{east, west} {
			traffic{both, letters, 1000, 100}.sendFrom(t, s)
		}
		heard.take(t, 200)
	}
	equal(t, "where Alice is", whereIs(t, bob, both[0]), "east")
	east.Kill()
	testkit.Eventually(t, "Alice to be offline", func() bool { return whereIs(t, bob, both[0]) == "" })

	west.Stop()
	output, err := world{west, t}.run("replay", recording)
	must(t, err)
	contains(t, "the replay", output, "ticks match")
}

func TestTopicsAndWhereNeedNoPostgreSQL(t *testing.T) {
	t.Parallel()
	var heard arrivals
	s := startChatter(t)
	alice, bob := heard.join(t, s, "Alice"), heard.join(t, s, "Bob")
	id := bob.Me().ID
	traffic{[]ecs.Entity{id}, false, 1000, 10}.sendFrom(t, s)
	heard.take(t, 10)
	equal(t, "where Bob is", whereIs(t, alice, id), "main")
	bob.Close()
	testkit.Eventually(t, "Bob to be offline", func() bool { return whereIs(t, alice, id) == "" })
}

var (
	trafficWorlds   = flag.Int("worlds", 4, "for BenchmarkTraffic")
	trafficMessages = flag.Int("messages", 1000, "for BenchmarkTraffic: how many all the worlds together send in a second")
	trafficFlags    = flag.String("world-flags", "", "for BenchmarkTraffic: more flags for each world")
)

// BenchmarkTraffic runs real worlds on one PostgreSQL, each with 25 players who walk. For ten seconds each, the worlds
// send nothing, then events, and then letters, all for players in other worlds. The database must be on this machine.
func BenchmarkTraffic(b *testing.B) {
	const players, seconds = 25, 10
	each := *trafficMessages / max(*trafficWorlds, 1)
	if *trafficWorlds < 2 || each < 1 || each > topics.PerSecond {
		b.Fatalf("it takes two worlds or more, and 1 to %d messages a second for each", topics.PerSecond)
	}
	database := testkit.Postgres(b)
	var heard arrivals
	var worlds []*testkit.Server
	var ids []ecs.Entity
	for i := range *trafficWorlds {
		s := startChatter(b, append(strings.Fields(*trafficFlags), "--database="+database, fmt.Sprint("--world=w", i))...)
		clients, errs := make([]*client.Client, players), make([]error, players)
		var joining sync.WaitGroup
		for j := range players {
			joining.Go(func() { clients[j], errs[j] = heard.tryJoin(b, s, fmt.Sprintf("Player %d of %d", j, i)) })
		}
		joining.Wait()
		testkit.Must(b, errors.Join(errs...))
		for _, c := range clients {
			c.Move(ecs.Offset{X: 1})
			ids = append(ids, c.Me().ID)
		}
		worlds = append(worlds, s)
	}
	for _, kind := range []string{"quiet", "events", "letters"} {
		b.Run(kind, func(b *testing.B) {
			before := measureWorlds(b, database, worlds)
			if kind == "quiet" {
				time.Sleep(seconds * time.Second)
			} else {
				for i, s := range worlds {
					traffic{slices.Concat(ids[(i+1)*players:], ids[:i*players]), kind == "letters", each, each * seconds}.sendFrom(b, s)
				}
				delays := heard.take(b, each*seconds*len(worlds))
				for name, share := range map[string]float64{"median": 0.5, "p99": 0.99, "worst": 1} {
					b.ReportMetric(delays[int(share*float64(len(delays)-1))].Seconds()*1000, "delay-"+name+"-ms")
				}
			}
			after := measureWorlds(b, database, worlds)
			worldSeconds := after.at.Sub(before.at).Seconds() * float64(len(worlds))
			var all, listening float64
			for pid, cpu := range after.cpu {
				if all += cpu - before.cpu[pid]; after.listens[pid] {
					listening += cpu - before.cpu[pid]
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(1000*(after.saving-before.saving)/(after.checkpoints-before.checkpoints), "checkpoint-ms")
			b.ReportMetric((after.checkpoints-before.checkpoints)/worldSeconds, "checkpoints/s/world")
			b.ReportMetric(100*all/worldSeconds, "db-%core/world")
			b.ReportMetric(100*listening/worldSeconds, "listen-%core/world") // the share that grows with the other worlds' traffic
		})
	}
}

// worldsUsage is what some worlds have used so far.
type worldsUsage struct {
	at                  time.Time
	checkpoints, saving float64         // how many, and their seconds
	cpu                 map[int]float64 // the seconds of each of PostgreSQL's processes
	listens             map[int]bool
}

func measureWorlds(t testing.TB, database string, worlds []*testkit.Server) worldsUsage {
	u := worldsUsage{at: time.Now(), cpu: map[int]float64{}, listens: map[int]bool{}}
	for _, s := range worlds {
		_, metrics := s.Admin("GET", "/metrics", "")
		for name, sum := range map[string]*float64{"count": &u.checkpoints, "sum": &u.saving} {
			_, rest, _ := strings.Cut(metrics, "\nworld_checkpoint_seconds_"+name+" ")
			value, err := strconv.ParseFloat(strings.Fields(rest)[0], 64)
			testkit.Must(t, err)
			*sum += value
		}
	}
	conn, err := pgx.Connect(t.Context(), database)
	testkit.Must(t, err)
	defer conn.Close(t.Context())
	var pid int
	var listens bool
	rows, _ := conn.Query(t.Context(), `
		SELECT pid, pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND mode = 'ShareLock')
		FROM pg_stat_activity WHERE pid <> pg_backend_pid()`)
	_, err = pgx.ForEachRow(rows, []any{&pid, &listens}, func() error {
		if process, err := procfs.NewProc(pid); err == nil { // it may just have ended
			stat, _ := process.Stat()
			u.cpu[pid], u.listens[pid] = stat.CPUTime(), listens
		}
		return nil
	})
	testkit.Must(t, err)
	return u
}
