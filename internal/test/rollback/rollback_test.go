package rollback

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/internal/store/memstore"
	_ "github.com/tickworld/tickworld/internal/test/testkit" // which makes the garbage collector run less often
)

var seeds = flag.Uint64("seeds", 8, "how many runs of the property test")

func TestWhatFailedMightNeverHaveRun(t *testing.T) {
	counts := map[string]int{}
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			tried, spared := newWorld(t), newWorld(t)
			tried.runsFailures, tried.counts = true, counts
			for range 40 {
				s := newScript(random)
				tried.play(s)
				spared.play(s)
				compare(t, tried, spared)
				tried.checkNoSharing()
			}
		})
	}
	var wanted []string
	for _, end := range []ending{commits, rejects, errs, panics, leavesNaN, jamsLock, mergesKeys, breaksKey, badReply} {
		wanted = append(wanted, "ended by "+string(end))
	}
	for _, a := range actions {
		wanted = append(wanted, "rolled back: "+a.name)
	}
	for _, callback := range callbacks {
		wanted = append(wanted, "rolled back in "+callback.name)
	}
	for _, what := range wanted {
		if counts[what] == 0 && !t.Failed() {
			t.Errorf("%q never happened", what)
		}
	}
}

// script is what game code does in one tick.
type script struct {
	plans  map[string][]*plan // for the first few calls of each kind of callback
	logout int
}

var names = []string{"Ann", "Bea", "Cal"}

func newScript(random *rand.Rand) script {
	s := script{map[string][]*plan{}, random.IntN(20)}
	for _, callback := range callbacks {
		for range 2 {
			s.plans[callback.name] = append(s.plans[callback.name], newPlan(random, callback.failures))
		}
	}
	return s
}

// world is one of the two, with a client for each player.
type world struct {
	script
	taken   map[string]int // of each callback's plans
	t       *testing.T
	server  *rig.Server
	clients []*rig.Client
	kept    []stirrer
	kit     bag // which the game gives to many

	runsFailures bool
	idsTaken     int
	counts       map[string]int
}

func (w *world) count(what string) {
	if w.counts != nil {
		w.counts[what]++
	}
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, kit: newBag(7), clients: make([]*rig.Client, len(names))}
	registry, err := sim.Build(func(r *sim.Registry) { w.install((*game.Game)(r)) }, func(any) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	config := rig.Config{Game: registry, Settings: port.DefaultSettings(), Store: memstore.New(), Name: "main", Fault: w.fault}
	config.Settings.LoginRate, config.Settings.ViewRadius, config.Settings.SpawnSpread = 0, 5000, 4000
	config.Settings.SaveEvery = 2 * config.Settings.TickLength()
	if w.server, err = rig.Start(config); err != nil {
		t.Fatal(err)
	}
	return w
}

func (w *world) fault(err error) {
	for _, meant := range []string{onPurpose, "cannot be stored", "its reply cannot be encoded"} {
		if strings.Contains(err.Error(), meant) {
			return
		}
	}
	w.t.Error(err)
}

func (w *world) play(s script) {
	w.script, w.taken = s, map[string]int{}
	if core := w.server.World; core.Tick%10 == 9 { // as the store does when an account is deleted
		core.Letters.Post(port.Letter{To: port.Address{World: "main"}, Type: port.DeletionLetter, Version: 1, Body: []byte("99")})
	}
	for i, c := range w.clients {
		if c == nil || c.Closed {
			w.clients[i] = w.server.ConnectFrom("192.0.2.1", []port.Format{port.JSON, port.Binary2, port.Binary2}[i]).Login(names[i])
		} else if c.Welcome != nil {
			if c.Command("plan", nil); i == s.logout {
				c.Logout()
			}
		}
	}
	w.server.Ask(port.Request{Command: &port.Command{Name: "plan", Args: []byte("{}")}})
	w.server.Step()
}
