package gametest

import (
	"maps"
	"slices"
	"time"

	"github.com/tickworld/tickworld/net/protocol"
)

// cluster is the worlds that share a store and a clock.
type cluster struct {
	worlds         []*World
	foreignSaves   bool // the store may hold saves that another version of the game wrote
	warnsOfLetters bool // a letter has been posted to an unknown world
}

// Beside starts another world of the same game on the same store, as several servers share PostgreSQL.
// It has this world's options, and then those given. From now on, stepping any world steps them all.
func (w *World) Beside(name string, options ...Option) *World {
	w.t.Helper()
	if w.cluster.find(name) != nil {
		w.t.Fatalf("there is a world named %q already", name)
	}
	other := &World{t: w.t, cluster: w.cluster, config: w.config, settings: w.settings, jobs: w.jobs, invariants: slices.Clone(w.invariants)}
	other.jobs.stubs, other.spreadChosen = maps.Clone(w.jobs.stubs), w.spreadChosen
	other.config.Name, other.config.Now = name, w.server.Now
	other.config.Seed += uint64(len(w.cluster.worlds))
	for _, option := range options {
		option.apply(other)
	}
	if other.config.Store != w.config.Store || other.config.Now != w.server.Now {
		w.t.Fatalf("worlds share their store and their clock, so From and At are for New alone")
	}
	other.build(w.install)
	other.start()
	for _, earlier := range w.cluster.worlds { // so that a transfer needs no step first
		earlier.server.World.Transfers.Directory = earlier.server.Writer.KnownWorlds()
	}
	w.cluster.worlds = append(w.cluster.worlds, other)
	return other
}

// Named returns the world with a name: this one, or any that shares its store. It fails the test if there is none.
func (w *World) Named(name string) *World {
	w.t.Helper()
	found := w.cluster.find(name)
	if found == nil {
		w.t.Fatalf("there is no world named %q: start it with Beside", name)
	}
	return found
}

func (r *cluster) find(name string) *World {
	for _, w := range r.worlds {
		if w.config.Name == name {
			return w
		}
	}
	return nil
}

// step runs one tick of a world, and the ticks of the others that fall due by then.
func (r *cluster) step(lead *World) {
	lead.tick()
	for _, w := range r.worlds {
		for !w.server.Now.Add(w.config.Settings.TickLength()).After(lead.server.Now) {
			w.tick()
		}
	}
}

func (w *World) tick() {
	w.holdJobs()
	w.server.Listen()
	w.server.Step()
	w.checkLoadedGoods()
	w.checkLetterAddresses()
	w.checkInvariants()
	if !w.mustCheck && w.server.World.Entities.Misuse.HasShared() {
		w.mustCheck = true
		w.t.Cleanup(w.checkShared) // only now, as an Example's stand-in for a test may have no Cleanup
	}
}

// MoveTo logs the player in to another world on the same store, and steps until it is there.
// The world that it leaves runs its leave hooks with [game.MovedAway]. A player who is bound to a world is sent back to that one.
func (p *Player) MoveTo(w *World) {
	w.t.Helper()
	if w.cluster != p.world.cluster {
		w.t.Fatalf("%s can move only among worlds that were started with Beside", p.name)
	}
	p.world = w
	p.Rejoin()
}

// Skip lets a long time pass at once, in all worlds, and then runs them for three seconds.
//
// What goes by the wall clock follows: [game.Tick.Now], letters that are due, and cooldowns. The ticks
// between never run, so nobody walks or times out, and no deadline from [game.Tick.After] comes nearer.
func (w *World) Skip(d time.Duration) {
	w.t.Helper()
	if d < 0 {
		w.t.Fatalf("time cannot go back, so cannot skip %v", d)
	}
	for _, each := range w.cluster.worlds {
		each.server.Skip(d)
	}
	w.Run(3 * time.Second)
}

// Follow does what a client does after [game.Tick.Transfer] to another world: it steps until the player
// is told where to go, and then until it is there. It fails the test if the player was not transferred.
func (p *Player) Follow() {
	w := p.world
	w.t.Helper()
	for left := w.config.Settings.Ticks(2 * w.config.Settings.SaveEvery); left > 0 && p.client.Bye == nil; left-- {
		w.Step()
	}
	bye := p.client.Bye
	if bye == nil || bye.Code != protocol.ByeMoved || bye.World == "" {
		w.t.Fatalf("%s has not been transferred to another world, so cannot follow", p.name)
		return
	}
	p.MoveTo(w.Named(bye.World))
}

// World returns the world that the player last joined.
func (p *Player) World() *World { return p.world }
