package systems_test

import (
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/internal/store/memstore"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/protocol"
)

type (
	coins struct{ N int }       // saved, and sent to its owner
	mood  struct{ Word string } // public, and never saved
	note  struct{ N int }       // an event
)

var east = ecs.Offset{X: 1}

// world is the core with a small game, stepped by hand.
type world struct {
	*rig.Server
	t     testing.TB
	hooks []string // each one that has run, such as "join Alice"
}

func newWorld(t testing.TB, change ...func(*port.Settings)) *world {
	w := &world{t: t}
	registry, err := sim.Build(func(r *sim.Registry) { w.install((*game.Game)(r)) }, func(any) error { return nil })
	equal(t, err, nil)
	config := rig.Config{Game: registry, Settings: port.DefaultSettings(), Store: memstore.New(), Fault: func(err error) { t.Error(err) }}
	config.Settings.LoginRate, config.Settings.SaveGap = 0, 0
	for _, change := range change {
		change(&config.Settings)
	}
	w.Server, err = rig.Start(config)
	equal(t, err, nil)
	return w
}

func noGrace(s *port.Settings)     { s.Grace = 0 }
func reject(s *port.Settings)      { s.RejectDuplicates = true }
func flying(s *port.Settings)      { s.Flying = true }
func rareSaves(s *port.Settings)   { s.SaveEvery = time.Hour }
func allAtOrigin(s *port.Settings) { s.SpawnSpread = 0 }

func (w *world) install(g *game.Game) {
	game.Component[coins](g, "coins", game.Saved, game.OwnerOnly, game.Default(coins{100}))
	game.Component[mood](g, "mood", game.Public)
	game.Event[note](g, "note")
	game.Command(g, "earn", func(t *game.Tick, from ecs.Entity, n int) error {
		game.Edit[coins](t, from).N += n
		return nil
	})
	ran := func(hook string) func(*game.Tick, ecs.Entity) {
		return func(t *game.Tick, player ecs.Entity) { w.hooks = append(w.hooks, hook+" "+t.Name(player)) }
	}
	g.OnCreate(ran("create"))
	g.OnJoin(ran("join"))
	g.OnLeave(func(t *game.Tick, player ecs.Entity, why game.Reason) { ran(string(why))(t, player) })
}

// crash starts the world again from its last checkpoint.
func (w *world) crash() {
	server, err := rig.Start(w.Config)
	equal(w.t, err, nil)
	w.Server = server
}

func (w *world) game() *game.Tick { return (*game.Tick)(w.World.AsTick()) }

func (w *world) steps(n int) {
	for range n {
		w.Step()
	}
}

// admit steps until a connection that has sent credentials gets in.
func (w *world) admit(c *rig.Client) *rig.Client {
	w.t.Helper()
	for range 10 {
		if w.Step(); c.Welcome != nil || c.Attached != nil {
			return c
		}
	}
	w.t.Fatalf("no welcome: errors %+v, bye %+v", c.Errors, c.Bye)
	return nil
}

func (w *world) join(name string) *rig.Client {
	w.t.Helper()
	return w.admit(w.Connect().Login(name))
}

// state is that of the session that the player index names, or Removed.
func (w *world) state(name string) ecs.SessionState {
	if account := w.Store.Account(name); account != nil && w.World.Sessions.Of(account.ID) != nil {
		return w.World.Sessions.Of(account.ID).State()
	}
	return ecs.Removed
}

func (w *world) session(c *rig.Client) *session.Session {
	return w.World.Sessions.Conn(c.Conn).Session()
}

func (w *world) entities() int { return w.World.Census()["entities"] }

func (w *world) savedCoins(name string) int {
	w.t.Helper()
	save := testkit.Decode[struct {
		Components struct{ Coins struct{ Data coins } }
	}](w.t, w.Store.Account(name).Save)
	return save.Components.Coins.Data.N
}

func seenCoins(t testing.TB, c *rig.Client, player ecs.Entity) int {
	t.Helper()
	return testkit.Decode[coins](t, c.Entities[player].Components["coins"]).N
}

func errorsOf(c *rig.Client) (codes []protocol.Code) {
	for _, e := range c.Errors {
		codes = append(codes, e.Code)
	}
	return codes
}

func refused(t testing.TB, c *rig.Client, want ...protocol.Code) {
	t.Helper()
	equal(t, errorsOf(c), want)
}

func saidBye(t testing.TB, c *rig.Client, code protocol.ByeCode, saved bool) {
	t.Helper()
	if c.Bye == nil || c.Bye.Code != code || c.Bye.Saved != saved {
		t.Fatalf("got bye %+v, want %s with saved %v", c.Bye, code, saved)
	}
}

func equal[T any](t testing.TB, got, want T) { t.Helper(); testkit.Equal(t, got, want) }
