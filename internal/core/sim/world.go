// Package sim joins the parts of the core into a [World], and runs a game's code on it: commands,
// hooks, jobs, and what happens as players and other entities enter and leave.
// Package systems decides when; package game offers some of it to designers.
package sim

import (
	"log/slog"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/goods"
	"github.com/tickworld/tickworld/internal/core/letters"
	"github.com/tickworld/tickworld/internal/core/persist"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/replicate"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/internal/core/space"
	"github.com/tickworld/tickworld/internal/core/topics"
	"github.com/tickworld/tickworld/net/protocol"
)

// Tick is the world as game code holds it, with no exported field for package game to show.
type Tick struct{ world *World }

// World returns the world.
func (t *Tick) World() *World { return t.world }

// Options are the ways to run and observe a world. None changes what it does.
type Options struct {
	Log      *slog.Logger
	Parallel port.Parallel     // nil for one core
	System   func(name string) // called as each system begins
	Meter    Meter             // nil unless commands are timed
	Digest   bool              // keep a digest of each tick, for a recording
	// Fault, for tests, hears of panics, of values that cannot be stored, and of writes that a transaction cannot see.
	Fault func(error)
}

// Meter times players' commands for the next inbox. See [TimeShare].
type Meter interface {
	Start()
	Stop(player ecs.Entity, command string)
}

// World is the whole core. It belongs to one goroutine.
type World struct {
	port.Port
	Name  string
	Rules *Rules
	Rand  *rand.Rand

	Entities *entity.Table
	Space    *space.Map
	Sessions *session.Table
	Saves    *persist.Saves
	Letters  *letters.Letters
	Views    *replicate.Views
	Ground   Ground // or nil

	Mail          *Mail
	Topics        Topics
	Jobs          *Jobs
	Queries       *Queries
	Confirmations Confirmations
	TimeShare     *TimeShare
	Clock         Clock
	Goods         Goods
	Absences      Absences
	Admission     Admission
	Transfers     Transfers
	OnlinePlayers OnlinePlayers

	stopping bool
	call     Call         // the call into game code that is running
	result   *any         // where the running command's result goes
	caller   ecs.Entity   // the running command's sender
	shapes   []port.Shape // for the first checkpoint
	wereNear map[*System][]ecs.Entity
	faults   faultLog
	options  Options
	running  atomic.Pointer[string]
	tick     Tick
	sent     port.Outbox // of the last tick
	out      port.Outbox // of this one; no other package writes to it
}

// New restores a world and runs the game's start-up hooks. If either fails, nothing has been saved.
func New(game *Registry, start port.Start, options Options) (*World, error) {
	w := &World{
		Port:  port.Port{Settings: start.Settings, Tick: start.Stored.Tick, Now: start.Now, In: &port.Inbox{}, Log: options.Log, Parallel: options.Parallel},
		Rules: game.Rules(), Rand: rand.New(rand.NewPCG(start.Seed, start.Stored.Tick)),
		Name: start.Stored.Name, options: options, wereNear: map[*System][]ecs.Entity{},
	}
	w.tick.world, w.faults = w, faultLog{port: &w.Port, failTest: options.Fault, warned: map[[2]string]bool{}}
	w.Mail, w.Jobs, w.TimeShare = &Mail{world: w}, newJobs(w, &start), newTimeShare(&w.Port)
	w.Queries = &Queries{world: w, running: map[uint64]runningQuery{}, awaited: map[*session.Conn][]uint64{}}
	w.Clock.world, w.Absences = w, Absences{w, map[ecs.Entity]bool{}}
	w.Transfers = Transfers{world: w, Directory: start.Worlds, made: map[ecs.Entity]bool{}, routes: map[route]error{}}
	w.Port.Run = protocol.Run{World: w.Name, Began: start.Now, From: start.Stored.Tick}
	w.Port.Release = protocol.Release{Build: start.Build, Types: w.Rules.bindings.Types}
	w.Entities = entity.NewTable(&w.Port, w.Rules.Registry, start.Stored.IDs)
	w.Space = space.NewMap(&w.Port, w.Entities)
	w.Sessions = session.NewTable(&w.Port, w.Entities, w.Space)
	w.Saves = persist.NewSaves(&w.Port, w.Rules.Registry, w.Entities, w.Space, w.Sessions)
	w.Goods = Goods{w, goods.New(w.Rules.Registry, w.Entities, w.Saves)}
	w.Letters = letters.New(&w.Port, w.Saves, w.Sessions)
	w.Views = replicate.NewViews(&w.Port, w.Entities, w.Space, w.Sessions)
	w.Topics = Topics{topics.New(&w.Port, w.Entities, w.Views), w}
	w.keepRanks()
	if w.Rules.NewGround != nil {
		w.Ground = w.Rules.NewGround(w)
	}
	if options.Digest {
		w.Digest = port.Digest{}
	}
	if start.Trial || options.Fault != nil {
		w.Entities.DetectMisuse()
	}
	if err := w.checkShapes(&start); err != nil {
		return nil, err
	}
	if err := w.Saves.Restore(start.Stored); err != nil {
		if stack := w.notePanicInLoad(err); stack != nil {
			w.Log.Error("panic in game code", append([]any{"in", "load", "error", err.Error()}, stack...)...)
		}
		return nil, err
	}
	if err := w.checkStoredPlaces(); err != nil {
		return nil, err
	}
	w.Admission.world = w
	w.Admission.restore()
	w.Mail.openMailbox(port.Address{World: w.Name})
	if err := w.runStartHooks(); err != nil {
		return nil, err
	}
	return w, w.checkSpawnPoint()
}

// AsTick returns the world as game code holds it.
func (w *World) AsTick() *Tick { return &w.tick }

// BeginTick opens the next tick.
func (w *World) BeginTick(in *port.Inbox) {
	w.Tick++
	w.In, w.Now, w.stopping = in, in.Now, w.stopping || in.Shutdown
	if in.Skipped > 0 { // cooldowns and checkpoints go by the wall clock; all else waits for the ticks
		w.Sessions.ShortenCooldowns(time.Duration(in.Skipped) * w.Settings.TickLength())
		w.Saves.Skip(in.Skipped)
	}
	if w.Saves.Committed(in.Durable); w.Saves.Durable() == w.Saves.LastTaken() {
		w.Letters.Committed()
	}
	w.Sessions.BansCommitted(w.Saves.Durable())
	w.Entities.AddIDs(in.IDs)
	w.Transfers.beginTick(in)
	w.TimeShare.BeginTick(in.CommandTimes)
	w.setUp(&betweenTicks, func(*Tick) {})
}

// Stopping reports whether the shutdown has begun.
func (w *World) Stopping() bool { return w.stopping }

// BeginSystem tells the observer that a system is about to run.
func (w *World) BeginSystem(name *string) {
	w.running.Store(name)
	if w.options.System != nil {
		w.options.System(*name)
	}
}

// Running names the system, command or hook that is running. Any goroutine may call it.
func (w *World) Running() string {
	if name := w.running.Load(); name != nil {
		return *name
	}
	return ""
}

// EndTick closes the tick and returns its outbox, which is good until the next tick begins.
func (w *World) EndTick() *port.Outbox {
	w.ReportMisuse()
	w.out.Finished, w.out.WantIDs = w.Saves.Finished(), w.Entities.WantsIDs()
	w.faults.logRepeats(w.out.Finished)
	w.Views.EndTick()
	w.Sessions.EndTick()
	w.Space.EndTick()
	w.Entities.EndTick()
	w.running.Store(nil)
	sessions := w.Sessions.TakeOutput()
	w.out.Frames, w.out.Checks, w.out.Loads = sessions.Frames, sessions.Checks, sessions.Loads
	w.out.Counts, w.out.Answers = w.TakeReports()
	w.sent, w.out = w.out, port.Outbox{}
	return &w.sent
}

// ReportMisuse reports the writes that game code has made to memory which it shares with the world.
func (w *World) ReportMisuse() {
	w.Entities.Misuse.Report(func(err error) {
		w.faults.log("a write can be neither rolled back nor saved", "the game", "", "error", err.Error())
		w.faults.report(err)
	})
}

// TakeDigest returns the hashes of what changed since it was last called, by the name of the part.
func (w *World) TakeDigest() port.Digest {
	taken := w.Digest
	w.Digest = port.Digest{}
	return taken
}

// Census counts all that the world holds, by name, so that a test can see that nothing is left over.
func (w *World) Census() map[string]int {
	counts := map[string]int{"entities": w.Entities.Len(), "jobs": len(w.Jobs.pending) + len(w.Jobs.failed)}
	counts["queries"] = len(w.Queries.running) + len(w.Queries.awaited)
	counts["confirmations"] = len(w.Confirmations.wanted)
	counts["departures"] = len(w.Transfers.departures)
	w.Space.Census(counts)
	w.Sessions.Census(counts)
	w.Saves.Census(counts)
	w.Letters.Census(counts)
	w.Views.Census(counts)
	w.Topics.Census(counts)
	return counts
}
