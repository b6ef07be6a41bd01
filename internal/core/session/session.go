package session

import (
	"fmt"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/names"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

// transitions is the lifecycle: the states that may follow each state.
var transitions = map[ecs.SessionState][]ecs.SessionState{
	0:                  {ecs.Authenticating},
	ecs.Authenticating: {ecs.Loading, ecs.Disconnecting, ecs.Removed},
	ecs.Loading:        {ecs.Playing, ecs.Disconnecting},
	ecs.Playing:        {ecs.Suspended, ecs.Disconnecting},
	ecs.Suspended:      {ecs.Playing, ecs.Disconnecting},
	ecs.Disconnecting:  {ecs.Removed},
}

// Session is what a session entity carries beside the components of package ecs.
type Session struct {
	JoinReason JoinReason // of its last entry into the world

	table   *Table
	slot    entity.Slot
	conn    *Conn  // nil while it has none
	since   uint64 // the tick of its last transition
	loadID  uint64
	played  bool // it has been in the world
	seated  bool // it counts toward the limit on players
	repair  bool // it exists to write an operator's save
	removed bool

	transferred bool // it is bound to another world, so no hold keeps it here

	generation int64
	profile    port.Profile
	token      port.Token
	unverified string // the hash of the token that it came by, which the loaded save must still admit

	lastSeq     int64 // the ack of its previous connection
	handled     int   // inputs, in the tick handledTick
	handledTick uint64
	cooldowns   []cooldown

	reason     Reason // why it is not Playing
	leaving    bool   // it is on the table's list
	leftTick   uint64 // when it stopped Playing
	holdUntil  uint64 // the first tick in which it may leave the world
	holdReason string
	bye        protocol.Bye
	lastSave   uint64   // the checkpoint that holds its last state, once taken
	requests   []uint64 // of operators, to answer when it is removed
}

func (t *Table) newSession() *Session {
	s := &Session{table: t, slot: t.entities.Create()}
	t.all, *t.bySlot.At(s.slot) = append(t.all, s), s
	t.states.Set(s.slot, 0)
	t.activities.Set(s.slot, ecs.Activity{})
	s.transition(ecs.Authenticating, "created")
	return s
}

// Reserve makes a session with no connection, in Loading. It keeps the player's logins waiting
// while the world gives up its lease on the player, or, for a repair, while it writes an operator's save.
func (t *Table) Reserve(who ecs.Identity, repair bool, why string) *Session {
	s := t.newSession()
	s.repair = repair
	s.identify(who, why)
	return s
}

// Slot returns the entity that the session is.
func (s *Session) Slot() entity.Slot { return s.slot }

// Conn returns the session's own connection, or nil.
func (s *Session) Conn() *Conn { return s.conn }

// Connected reports whether the session has a connection whose socket is still open.
func (s *Session) Connected() bool { return s.conn != nil && s.conn.lost == "" }

// State returns where the session stands in its lifecycle.
func (s *Session) State() ecs.SessionState {
	if s.removed {
		return ecs.Removed
	}
	return *s.table.states.Get(s.slot)
}

// TicksInState is how long ago the last transition was.
func (s *Session) TicksInState() uint64 { return s.table.port.Tick - s.since }

// Identity returns whose session this is, or zero if that is not known or the session is nil.
func (s *Session) Identity() ecs.Identity {
	if s != nil && !s.removed {
		return s.table.identities.Get(s.slot)
	}
	return ecs.Identity{}
}

// Repairing reports whether the session exists to write an operator's save.
func (s *Session) Repairing() bool { return s.repair }

// InWorld reports whether the session's player is in the world.
func (s *Session) InWorld() bool { return !s.removed && s.table.entities.Present(s.slot) }

// transition makes every change of state. One outside the table is a fault in the engine, so it panics.
func (s *Session) transition(to ecs.SessionState, why string) {
	t, from, who := s.table, s.State(), s.Identity()
	if !slices.Contains(transitions[from], to) {
		panic(fmt.Sprintf("the session of player %d cannot go from %v to %v (%s)", who.Player, from, to, why))
	}
	t.port.Log.Debug("session", "player", who.Name, "from", from.String(), "to", to.String(), "reason", why, "tick", t.port.Tick)
	t.port.Digest.Add("sessions", uint64(who.Player), uint64(to))
	*t.states.Get(s.slot), s.since = to, t.port.Tick
	s.notePresenceChange()

	switch from {
	case ecs.Loading:
		delete(t.loading, s.loadID)
	case ecs.Playing:
		if s.leftTick = t.port.Tick; !s.leaving {
			s.leaving, t.leaving = true, append(t.leaving, s)
		}
	}
	switch to {
	case ecs.Disconnecting:
		t.ending = append(t.ending, s)
	case ecs.Removed:
		delete(t.players, who.Player)
		t.entities.Destroy(s.slot)
		if s.removed = true; s.seated {
			t.Seats.taken, s.seated = t.Seats.taken-1, false
		}
	}
}

// identify makes a session the player's one session, and moves it to Loading.
func (s *Session) identify(who ecs.Identity, why string) {
	t := s.table
	if t.players[who.Player] != nil || s.Identity().Player != 0 {
		panic(fmt.Sprintf("player %d has a session, or this session has a player", who.Player))
	}
	*t.identities.At(s.slot) = who
	t.entities.IdentifyPlayer(s.slot, who.Player)
	t.players[who.Player] = s
	s.transition(ecs.Loading, why)
}

// RequestLoad asks the shell for the save of a session that is Loading.
func (s *Session) RequestLoad(load port.Load) {
	t := s.table
	t.lastLoad++
	load.ID, load.Player, s.loadID = t.lastLoad, s.Identity().Player, t.lastLoad
	t.loading[load.ID] = s
	t.output.Loads = append(t.output.Loads, load)
}

// Awaiting returns the session that asked for a load, or nil if it has ended meanwhile.
func (t *Table) Awaiting(load uint64) *Session { return t.loading[load] }

// Play makes a session Playing, and reports whether it was not. Its connection must have a login.
func (s *Session) Play() bool {
	if s.State() == ecs.Playing {
		return false
	}
	s.transition(ecs.Playing, string(s.conn.login.check.Type))
	return true
}

// JoinReason is why a player enters the world.
type JoinReason string

// The reasons for entering.
const (
	LoggedIn    JoinReason = "login"
	Reconnected JoinReason = "reconnected"
	Arrived     JoinReason = "arrived" // from another world
)

// Enter puts the session's player in the world.
func (s *Session) Enter(why JoinReason) {
	s.played, s.JoinReason = true, why
	s.notePresenceChange()
	s.table.indexName(s)
	s.table.space.Enter(s.slot, true)
}

// Leave takes the session's player out of the world.
func (s *Session) Leave() {
	s.holdUntil = 0
	s.notePresenceChange()
	s.table.unindexName(s)
	s.table.space.Leave(s.slot)
}

// TakeBackEntry undoes an [Session.Enter] of this tick, which nobody has seen.
func (s *Session) TakeBackEntry() {
	s.Leave()
	s.played = false
}

func (t *Table) indexName(s *Session) { t.byName[names.Key(s.Identity().Name)] = s }

func (t *Table) unindexName(s *Session) {
	if key := names.Key(s.Identity().Name); t.byName[key] == s { // another account may have taken the name since
		delete(t.byName, key)
	}
}
