//go:build unix

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/test/e2e/testdata/testgame/rules"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
)

var chaosWorlds = []string{"east", "west", "north"}

func TestPlayersHopTradeAndMailWhileWorldsFail(t *testing.T) {
	t.Parallel()
	hopWhileWorldsFail(t, 2*len(mishaps), false)
}

// With ferries the game also transfers its players, while an operator bans them and worlds are stopped for releases.
func hopWhileWorldsFail(t *testing.T, rounds int, ferries bool) {
	const lease = 1200 * time.Millisecond
	database := testkit.Postgres(t)
	var worlds []fragile
	bots := &hoppers{ferries: ferries}
	for _, name := range chaosWorlds {
		w := startFragile(t, database, name, "--save-every=200ms", "--save-timeout=1s", "--grace=1s", "--log-level=debug", "--log-format=json")
		worlds, bots.urls = append(worlds, w), append(bots.urls, w.URL())
	}
	names, db := worlds[0].signUp(12), open(t, "pgx", database)
	bots.players = len(names)
	mishaps, operate := mishaps, func(string) {}
	if ferries {
		office := startOn(t, database, "office")
		operate = func(path string) { office.Admin("POST", path, "") } // it is stored even if some world is slow to confirm it
		mishaps = append(slices.Clip(mishaps), mishap{"stopped", func(w fragile) func() {
			w.Signal(syscall.SIGTERM)
			return func() { w.Wait() }
		}})
	}
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	for _, name := range names {
		running.Go(func() { bots.play(ctx, name) })
	}

	last := startOn(t, database, "last", "--save-every=200ms") // which no mishap strikes
	audits, readdressed := 0, 0
	audit := func() {
		equal(t, "the saved coins", db.total(), int64(100*len(names)))
		audits++
	}
	revive := func() {
		for _, w := range worlds {
			if w.Exited() {
				w.Start()
			}
		}
	}
	for round := range rounds {
		w, mishap := worlds[rand.N(len(worlds))], mishaps[round%len(mishaps)]
		length := rand.N(lease) // each mishap is by turns shorter than the lease, and long enough to lose it
		if round/len(mishaps)%2 == 1 {
			length += 3 * lease / 2
		}
		suspect := "/players/" + names[rand.N(len(names))]
		operate(suspect + "/ban")
		end := mishap.begin(w)
		for began := time.Now(); time.Since(began) < length; time.Sleep(20 * time.Millisecond) {
			audit()
			readdressed += readdressOne(last, db, names[rand.N(len(names))])
		}
		end()
		operate(suspect + "/unban")
		enough := bots.trades.Load() + 20
		testkit.Eventually(t, "trade to go on after a world was "+mishap.name, func() bool {
			revive()
			audit()
			return bots.trades.Load() >= enough
		})
	}
	stop()
	running.Wait()

	testkit.Eventually(t, "every world to have its lease", func() bool {
		revive()
		var leased int
		must(t, db.QueryRow(`SELECT count(*) FROM worlds WHERE name <> 'office' AND to_timestamp(lease_until / 1000.0) > now()`).Scan(&leased))
		return leased == len(worlds)+1
	})
	for _, name := range names { // nobody is left stuck in a world
		last.arrive(name)
	}
	testkit.Eventually(t, "every letter to be handled", func() bool {
		var waiting int
		must(t, db.QueryRow(`SELECT count(*) FROM letters`).Scan(&waiting))
		return waiting == 0
	})
	audit()
	var stays []*stay
	fenced, returned := 0, 0
	for i, w := range worlds {
		log := w.Kill().Log()
		stays, fenced = append(stays, staysIn(i, log)...), fenced+strings.Count(log, "fencing a world")
		returned += strings.Count(log, "a consignment came back")
	}
	hops := checkNoOverlap(t, stays)
	t.Logf("%d mishaps, %d fenced worlds, %d stays, %d changes of world, %d trades, %d letters, %d returned, %d re-addressed, %d audits of the coins",
		rounds, fenced, len(stays), hops, bots.trades.Load(), bots.letters.Load(), returned, readdressed, audits)
	equal(t, "players changed world and sent mail", hops > 0 && bots.letters.Load() > 0, true)
	if ferries {
		t.Logf("%d transfers", bots.transfers.Load())
		equal(t, "players were transferred", bots.transfers.Load() > 0, true)
	}
	equal(t, "letters were returned and re-addressed", returned > 0 && readdressed > 0, true)
}

// readdressOne races the worlds for a letter that they are about to return, and counts 1 if it wins.
// It leaves most, so that they win too.
func readdressOne(through world, db database, to string) int {
	var id int64
	db.QueryRow(`SELECT id FROM letters WHERE type = 'consignment' AND returned = '' AND id % 3 = 0 AND (set_aside <> '' OR expires > 0)
		ORDER BY random() LIMIT 1`).Scan(&id) // 0 if there is none
	if status, _ := through.Admin("PUT", fmt.Sprintf("/letters/%d/to", id), fmt.Sprintf(`{"player":%q}`, to)); status == http.StatusOK {
		return 1
	}
	return 0
}

// hoppers go from world to world, and leave each in any way that a player can.
type hoppers struct {
	urls                       []string
	players                    int
	ferries                    bool
	trades, letters, transfers atomic.Int64
}

func (h *hoppers) play(ctx context.Context, name string) {
	var token string
	var lingering []*client.Client
	defer func() {
		for _, c := range lingering {
			c.Close()
		}
	}()
	for ctx.Err() == nil {
		o := client.Options{Name: name, NoCreate: true, Reconnect: never}
		if rand.N(3) == 0 {
			o.Token = token
		}
		visit, cancel := context.WithTimeout(ctx, time.Second+rand.N(time.Second))
		if c, err := client.Connect(visit, h.urls[rand.N(len(h.urls))], o); err != nil {
			time.Sleep(50 * time.Millisecond)
		} else {
			token = c.Session().Token
			for range 1 + rand.N(10) {
				h.trades.Add(trade(visit, c))
			}
			if c.Command("mail", rules.Gift{To: ecs.Entity(1 + rand.N(h.players)), Coins: 1}).Wait(visit) == nil {
				h.letters.Add(1)
			}
			c.Command("consign", rules.Consignment{ // half of them to nobody
				To: ecs.Entity(1 + rand.N(2*h.players)), Coins: 1, Life: time.Duration(rand.N(3)) * 200 * time.Millisecond, Unwanted: rand.N(3) == 0,
			}).Wait(visit)
			if h.ferries && rand.N(2) == 0 && c.Command("sail", chaosWorlds[rand.N(len(chaosWorlds))]).Wait(visit) == nil {
				h.transfers.Add(1)
			}
			switch rand.N(3) {
			case 0:
				c.Logout(visit)
				c.Close()
			case 1:
				c.Close()
			default: // it trades on until it is taken over
				lingering = append(slices.DeleteFunc(lingering, func(c *client.Client) bool { return c.Err() != nil }), c)
				go func() {
					for c.Err() == nil && ctx.Err() == nil {
						h.trades.Add(trade(ctx, c))
					}
				}()
			}
		}
		cancel()
	}
}

// stay is a time for which a world had a player: from the join to the start of the last tick that had it.
type stay struct {
	world       int
	player      ecs.Entity
	first, last time.Time
}

// staysIn reads the test game's roll calls from a log. All the processes share one clock.
func staysIn(world int, log string) (stays []*stay) {
	current := map[ecs.Entity]*stay{}
	for line := range strings.Lines(log) {
		var entry struct {
			Msg         string
			Time, Began time.Time
			Players     []ecs.Entity
		}
		json.Unmarshal([]byte(line), &entry) // the banner is not JSON, and a kill can cut a line
		for _, player := range entry.Players {
			if entry.Msg == "joined" {
				current[player] = &stay{world, player, entry.Time, entry.Time}
				stays = append(stays, current[player])
			} else {
				current[player].last = entry.Began
			}
		}
	}
	return stays
}

func checkNoOverlap(t *testing.T, stays []*stay) (hops int) {
	slices.SortFunc(stays, func(a, b *stay) int { return a.first.Compare(b.first) })
	previous := map[ecs.Entity]*stay{}
	for _, s := range stays {
		if before := previous[s.player]; before != nil && before.last.After(s.first) {
			t.Fatalf("player %d joined world %d at %v, and was in world %d until %v", s.player, s.world, s.first, before.world, before.last)
		} else if before != nil && before.world != s.world {
			hops++
		}
		previous[s.player] = s
	}
	return hops
}
