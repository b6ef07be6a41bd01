// Package game is what a designer writes against. A game is one function that registers its
// components, commands, events, systems and hooks with a [Game]; they then work through a [Tick].
//
// Each call into game code is a transaction: if it is rejected, fails or panics, all that it did is rolled back.
// Game code only ever holds copies of the world's values, and changes them with [Set] and [Edit].
//
// It all runs on one goroutine, inside a tick. To stay replayable it takes time and random numbers from the Tick
// alone, and keeps its state in components and resources. Package gametest runs a game in memory.
package game

import (
	"cmp"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/internal/core/sim"
)

// Game collects a game's rules before the world starts.
// A mistake in them, such as a name used twice, stops the server with a message that names it.
type Game sim.Registry

func (g *Game) rules() *sim.Rules {
	rules := (*sim.Registry)(g).Rules()
	rules.MustBeOpen()
	return rules
}

// Settings returns the game's own settings: the defaults, overridden by the [game] table of the
// config file. T is a struct; a key matches a field's name or its `toml` tag. Call it at most once.
func Settings[T any](g *Game, defaults T) T {
	g.rules().ReadSettings(&defaults)
	return defaults
}

// World returns the name of the world that is starting, as [Tick.World] will, so that each can have its own map.
// Register the same types and commands in every world, since players and their clients move between them.
func (g *Game) World() string { return cmp.Or(g.rules().World, "main") }

// Once adds a step that runs once in a world's life, at the first start that knows its name.
// An update adds content by adding a step. A panic in it stops the start, and nothing is saved.
func (g *Game) Once(name string, run func(t *Tick)) {
	rules := g.rules()
	rules.Reserve("step", name)
	rules.Steps = append(rules.Steps, startHook("once/"+name, run))
}

// OnStart adds a hook that runs at each start, once the world is loaded and the [Game.Once] steps
// have run. It is the place to spawn what is not saved. A panic in it stops the start.
func (g *Game) OnStart(run func(t *Tick)) {
	g.rules().OnStart = append(g.rules().OnStart, startHook("hook/start", run))
}

// OnTickRateChange lets a world start at another tick rate than it had. A saved tick number, such as a deadline
// from [Tick.After], would then mean another time, so the hook replaces each with what convert returns for it.
// It runs at that start for the resources, with an e of 0, and for each persistent entity; a panic stops the start.
// It runs for each player when it next enters, before [Game.OnJoin].
//
// Letters go by [Tick.Now], since they pass between worlds whose tick numbers differ. Put no tick number in one.
func (g *Game) OnTickRateChange(run func(t *Tick, e ecs.Entity, convert func(tick uint64) uint64)) {
	g.rules().OnTickRateChange(func(t *sim.Tick, e ecs.Entity, convert func(uint64) uint64) { run((*Tick)(t), e, convert) })
}

// OnCreate adds a hook that runs once in a player's life, before the first [Game.OnJoin].
// All such hooks are one transaction. If it fails, the login is refused and nothing is saved.
func (g *Game) OnCreate(run func(t *Tick, player ecs.Entity)) {
	g.rules().OnCreate = append(g.rules().OnCreate, playerHook(run))
}

// OnJoin adds a hook that runs whenever a player enters the world, also after a lost connection: see [Tick.JoinReason].
// If it panics it is rolled back, and the player enters all the same.
func (g *Game) OnJoin(run func(t *Tick, player ecs.Entity)) {
	g.rules().OnJoin = append(g.rules().OnJoin, playerHook(run))
}

// Reason is why a player leaves the world.
type Reason string

// The reasons for leaving.
const (
	LoggedOut    = Reason(session.LoggedOut)
	Disconnected = Reason(session.Disconnected) // the connection was lost
	Kicked       = Reason(session.Kicked)       // by the game or an operator
	ShutDown     = Reason(session.ShutDown)
	MovedAway    = Reason(session.MovedAway) // the player was transferred to another world, or logged in there
)

// OnLeave adds a hook that runs just before a player leaves the world; what it changes is saved.
// It cannot run after a crash, so saved state must not depend on it.
func (g *Game) OnLeave(run func(t *Tick, player ecs.Entity, why Reason)) {
	g.rules().OnLeave = append(g.rules().OnLeave, func(t *sim.Tick, player ecs.Entity, why session.Reason) {
		run((*Tick)(t), player, Reason(why))
	})
}

// LimitStep adds a hook that sees each step before it is taken, in whole millimetres, and returns
// the step to take: the same, a shorter one along a wall, or none. Several apply in the order added.
// If one panics, that step is not taken, and what the hooks wrote for it is rolled back.
func (g *Game) LimitStep(limit func(t *Tick, e ecs.Entity, step ecs.Offset) ecs.Offset) {
	g.rules().LimitStep = append(g.rules().LimitStep, func(t *sim.Tick, e ecs.Entity, step ecs.Offset) ecs.Offset {
		return limit((*Tick)(t), e, step)
	})
}

func startHook(label string, run func(*Tick)) sim.StartHook {
	return sim.StartHook{Label: label, Run: func(t *sim.Tick) { run((*Tick)(t)) }}
}

func playerHook(run func(*Tick, ecs.Entity)) func(*sim.Tick, ecs.Entity) {
	return func(t *sim.Tick, player ecs.Entity) { run((*Tick)(t), player) }
}
