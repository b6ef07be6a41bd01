// Package gametest runs a game on the real engine, in memory, with no socket, file or sleep.
//
// Time passes only when a test steps it. A test fails by itself if the game panics, does not balance its goods,
// holds a value that cannot be encoded, or writes through a [game.Frozen] value, an unexported pointer or an interface.
// Its log warns of a copy that was changed and never given to [game.Set], and at the end of a letter that waits for an unknown world.
// [Explore] looks for such failures by playing at random.
package gametest

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"reflect"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/internal/store/memstore"
	"github.com/tickworld/tickworld/net/protocol"
)

// World is a running game and its store.
type World struct {
	t         testing.TB
	cluster   *cluster
	install   func(*game.Game)
	config    rig.Config
	settings  any
	jobs      jobs
	server    *rig.Server
	clients   []*rig.Client // of this server
	mustCheck bool          // checkShared is to run as the test ends

	spreadChosen bool // by the test or the game

	setups     []func(*World)
	invariants []invariant
	exploring  exploreOptions
}

// New starts an empty world. It has the server's default settings, except that in a game with no map every
// new player starts at the origin. Its clock starts at midnight on 1 January 2030, UTC.
func New(t testing.TB, install func(*game.Game), options ...Option) *World {
	t.Helper()
	w := &World{t: t, config: rig.Config{Settings: forTests(port.DefaultSettings(), nil), Store: memstore.New(), Name: "main", Seed: 1}}
	w.cluster, w.jobs.stubs = &cluster{worlds: []*World{w}}, map[schema.Key]jobWork{}
	w.config.Fault = func(err error) { t.Error(err) }
	w.config.Log = slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	for _, option := range options {
		option.apply(w)
	}
	w.build(install)
	w.start()
	for _, setUp := range w.setups {
		setUp(w)
		w.Checkpoint()
	}
	return w
}

// checkShared finds a write to shared memory in a value that game code has not asked for since.
func (w *World) checkShared() {
	if w.server != nil && w.server.World != nil {
		w.server.World.Entities.Misuse.SuspectAll()
		w.server.World.ReportMisuse()
	}
}

func (w *World) build(install func(*game.Game)) {
	w.t.Helper()
	registry, err := sim.Build(func(r *sim.Registry) {
		r.Rules().World = w.config.Name
		install((*game.Game)(r))
	}, w.readSettings)
	if err != nil {
		w.t.Fatalf("the game cannot start: %v", err)
	}
	for _, job := range registry.Rules().Jobs {
		job.Work = w.supervised(job, job.Work)
	}
	w.applyStubs(registry.Rules())
	w.install, w.config.Game = install, registry
}

func (w *World) readSettings(into any) error {
	if w.settings == nil {
		return nil
	}
	wanted := reflect.ValueOf(into).Elem()
	if wanted.Type() != reflect.TypeOf(w.settings) {
		return fmt.Errorf("the test's settings are a %T, and the game reads a %v", w.settings, wanted.Type())
	}
	wanted.Set(reflect.ValueOf(w.settings))
	return nil
}

func (w *World) start() {
	w.t.Helper()
	if w.server != nil {
		w.checkShared()
		w.config.Now = w.server.Now
	}
	for _, c := range w.clients {
		c.Closed = true
	}
	w.clients, w.jobs.held = nil, nil
	config := w.config
	if !w.spreadChosen && config.Game.Rules().NewGround == nil { // with no walls, one start is as good as another
		config.Settings.SpawnSpread = 0
	}
	var err error
	if w.server, err = rig.Start(config); err != nil {
		w.t.Fatalf("the game cannot start: %v", err)
	}
}

// Tick returns the world as game code sees it, for a test to read or to set up between steps.
// Players hear of such changes at the next step. Do not keep it across a restart.
func (w *World) Tick() *game.Tick { return (*game.Tick)(w.server.World.AsTick()) }

// Step runs one tick.
func (w *World) Step() { w.cluster.step(w) }

// Run runs the ticks of a length of game time.
func (w *World) Run(d time.Duration) {
	for range w.config.Settings.Ticks(d) {
		w.Step()
	}
}

// Until steps until a condition holds, and fails the test if ten minutes of game time pass first.
func (w *World) Until(holds func() bool) {
	w.t.Helper()
	const patience = 10 * time.Minute
	for left := w.config.Settings.Ticks(patience); !holds(); left-- {
		if left == 0 {
			w.t.Fatalf("the condition did not hold within %v of game time", patience)
		}
		w.Step()
	}
}

// Checkpoint runs one tick that ends in a checkpoint. Others come by themselves: once a second, and
// in the tick in which a player leaves. A server may put that one off for a moment.
func (w *World) Checkpoint() {
	w.server.World.Saves.Want()
	w.Step()
}

// Crash loses all since the last checkpoint, and starts the world again. Players must [Player.Rejoin].
func (w *World) Crash() {
	w.t.Helper()
	w.start()
}

// Restart shuts the world down cleanly and starts it again. Players must [Player.Rejoin].
func (w *World) Restart() {
	w.t.Helper()
	w.shutDown()
	w.start()
}

// Upgrade is [World.Restart] with another version of the game, to test migrations and new steps.
// The options, such as another [TickRate], are added to those that the world had.
func (w *World) Upgrade(install func(*game.Game), options ...Option) {
	w.t.Helper()
	w.shutDown()
	w.cluster.foreignSaves = true
	for _, option := range options {
		option.apply(w)
	}
	w.build(install)
	w.start()
}

func (w *World) shutDown() {
	w.t.Helper()
	w.server.Inbox.Shutdown = true
	w.Step()
	w.Until(func() bool { return w.server.Out.Finished })
}

// Operate runs a command that the game registered for operators, and steps until it is answered.
func (w *World) Operate(name string, args any) protocol.Reply {
	w.t.Helper()
	text, err := json.Marshal(args)
	if err != nil {
		w.t.Fatal(err)
	}
	answer := w.ask(port.Request{Command: &port.Command{Name: name, Args: text}})
	return protocol.Reply{OK: answer.Code == "", Result: answer.Result, Code: answer.Code, Message: answer.Message}
}

// ask steps until an operator's request is answered.
func (w *World) ask(request port.Request) port.Answer {
	w.t.Helper()
	id := w.server.Ask(request)
	w.Until(func() bool { return w.server.Answers[id].ID != 0 })
	return w.server.Answers[id]
}

// Get returns any component of an entity that is in the world, and fails the test if there is none.
func Get[T any](w *World, e ecs.Entity) T {
	w.t.Helper()
	value, has := game.Get[T](w.Tick(), e)
	if !has {
		w.t.Fatalf("entity %d is not in the world, or has no %T", e, value)
	}
	return value
}
