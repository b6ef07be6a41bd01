// Package systems holds the engine's own systems, one to a file, and the list that orders them.
// It is not for games, which add their systems through package game.
package systems

import (
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
)

// order is one tick.
var order = []struct {
	name string
	run  func(*sim.World)
}{
	{"intake", intake},             // sockets become sessions; frames touch Activity; input is queued
	{"confirm", confirm},           // clients that have asked hear which tick is durable
	{"evict", evict},               // kicks, bans, logins elsewhere and the shutdown end sessions
	{"accounts", finishChanges},    // players' changes to their own accounts come into force
	{"authenticate", authenticate}, // credentials go out; authentication results come back; duplicates are settled
	{"timeouts", sweepTimeouts},    // the login deadline, the heartbeat and the end of grace
	{"activate", activate},         // loaded saves enter the world; new connections are welcomed
	{"operate", operate},           // operators' commands and repairs
	{"jobs", finishJobs},           // slow work reports back
	{"letters", deliverLetters},    // letters are offered to the game, and more are asked for
	{"queries", finishQueries},     // answers from the records go to those who asked
	{"input", handleInput},         // moves and commands, in order of arrival
	{"game", phase(sim.Input)},     // the game's systems that act on input
	{"movement", move},             // walkers take a step
	{"game", phase(sim.Simulate)},  // the game's rules
	{"game", phase(sim.Late)},      // the game's systems that must see the outcome
	{"disconnect", disconnect},     // leaving players run their hooks, leave, and ask for a checkpoint
	{"topics", exchangeEvents},     // published events go to other worlds, and theirs to subscribers here
	{"encode", encode},             // each change is marshalled once, for saves and frames alike
	{"checkpoint", checkpoint},     // the whole world's changes are taken as one transaction
	{"broadcast", broadcast},       // one update for each client, despawns included
	{"remove", remove},             // sessions whose last save is durable say goodbye and cease to exist
}

// Step runs one tick. The outbox is good until the next.
func Step(w *sim.World, in *port.Inbox) *port.Outbox {
	w.BeginTick(in)
	for i := range order {
		w.BeginSystem(&order[i].name)
		order[i].run(w)
	}
	return w.EndTick()
}
