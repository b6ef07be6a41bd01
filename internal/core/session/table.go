// Package session owns who is connected: connections and their waiting input, logins in progress,
// sessions and their lifecycle, the index of players, and attached controllers.
package session

import (
	"net/netip"
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/names"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/space"
)

// The dirty flags of this package.
const (
	Changed  = space.NextFlag << iota // a session's token or cooldowns differ, which are saved with its player
	NextFlag                          // the first that the next package may use
)

// Table holds the connections and sessions of one world.
type Table struct {
	Seats Seats

	port     *port.Port
	entities *entity.Table
	space    *space.Map

	output  Output
	restart port.Restart
	spare   []port.Frame // the last tick's, which the shell has until the next

	states     entity.Builtin[ecs.SessionState]
	activities entity.Builtin[ecs.Activity]
	identities *entity.BySlot[ecs.Identity] // beside arche, which must hold no string

	all             []*Session
	bySlot          *entity.BySlot[*Session]
	players         map[ecs.Entity]*Session // the player index
	byName          map[string]*Session     // those that are in the world
	loading         map[uint64]*Session     // by the id of their load
	leaving         []*Session              // no longer Playing, but perhaps still in the world
	ending          []*Session              // Disconnecting
	presenceChanges []*Session              // in this tick
	found           []*Session              // by Where
	lastLoad        uint64

	conns       map[port.ConnID]*Conn
	attached    map[ecs.Entity][]*Conn
	controllers []*Conn // all attached connections, and until the end of the tick those that have closed
	closed      []*Conn // in this tick
	lost        []*Conn // their sockets closed in this tick, and their last input still counts
	inputs      []input // in order of arrival

	logins      []*Login // wait for the core
	arriving    []*Conn  // were bound to a session, and wait for a welcome
	revocations map[ecs.Entity]revocation
	changing    map[ecs.Entity]int // how many changes to each account are with the shell
	bans        []gameBan
	guestRate   rateLimiter[netip.Prefix]
	loginRate   rateLimiter[netip.Prefix]
	resumeRate  rateLimiter[ecs.Entity]
}

// NewTable returns a table with no connection.
func NewTable(p *port.Port, entities *entity.Table, m *space.Map) *Table {
	t := &Table{
		port: p, entities: entities, space: m,
		states:     entity.NewBuiltin[ecs.SessionState](entities),
		activities: entity.NewBuiltin[ecs.Activity](entities),
		identities: entity.NewBySlot[ecs.Identity](entities),
		bySlot:     entity.NewBySlot[*Session](entities),

		players: map[ecs.Entity]*Session{}, byName: map[string]*Session{}, loading: map[uint64]*Session{},
		conns: map[port.ConnID]*Conn{}, attached: map[ecs.Entity][]*Conn{},
		revocations: map[ecs.Entity]revocation{}, changing: map[ecs.Entity]int{},
		loginRate:  newRateLimiter[netip.Prefix](p, p.Settings.LoginRate, time.Minute),
		guestRate:  newRateLimiter[netip.Prefix](p, p.Settings.GuestRate, time.Hour),
		resumeRate: newRateLimiter[ecs.Entity](p, p.Settings.ResumeRate, time.Minute),
	}
	t.Seats = Seats{table: t, reserved: map[ecs.Entity]uint64{}, places: map[ecs.Entity]*place{}}
	return t
}

// All lists the sessions, oldest first. One that was removed stays on the list until the end of that tick.
func (t *Table) All() []*Session { return t.all }

// Of looks a player up in the index. It returns nil if the player has no session.
func (t *Table) Of(player ecs.Entity) *Session { return t.players[player] }

// At returns the session that an entity is, or nil for a non-player entity.
func (t *Table) At(s entity.Slot) *Session { return t.bySlot.Get(s) }

// Named returns the player in the world who goes by any spelling of a name, or nil.
func (t *Table) Named(name string) *Session { return t.byName[names.Key(name)] }

// Online counts the players in the world.
func (t *Table) Online() int { return len(t.byName) }

// Where lists the sessions whose state and activity pass a test, which must change nothing. The list is good until the next call.
func (t *Table) Where(test func(*ecs.SessionState, *ecs.Activity) bool) []*Session {
	slots := entity.Query(t.entities.TakeList(), t.states, t.activities, test)
	t.found = port.Emptied(t.found)
	for _, s := range slots {
		t.found = append(t.found, t.At(s))
	}
	t.entities.ReturnList(slots)
	return t.found
}

// Output is what connections and sessions want of the shell.
type Output struct {
	Frames []port.Frame
	Checks []port.Check
	Loads  []port.Load
}

// TakeOutput returns this tick's. Its frames are good until the next call.
func (t *Table) TakeOutput() Output {
	taken := t.output
	t.output, t.spare = Output{Frames: port.Emptied(t.spare)}, taken.Frames
	return taken
}

// EndTick forgets what has ended or expired.
func (t *Table) EndTick() {
	t.all = slices.DeleteFunc(t.all, func(s *Session) bool { return s.removed })
	t.ending = slices.DeleteFunc(t.ending, func(s *Session) bool { return s.removed })
	t.leaving = slices.DeleteFunc(t.leaving, func(s *Session) bool {
		s.leaving = s.State() != ecs.Playing && s.InWorld()
		return !s.leaving
	})
	t.controllers = slices.DeleteFunc(t.controllers, (*Conn).isClosed)
	t.closed, t.presenceChanges = port.Emptied(t.closed), port.Emptied(t.presenceChanges)
	t.forgetOldRevocations()
	t.loginRate.forgetIdle()
	t.guestRate.forgetIdle()
	t.resumeRate.forgetIdle()
}

// Census counts all that the table holds, so that a test can see that nothing is left over.
func (t *Table) Census(counts map[string]int) {
	counts["connections"], counts["sessions"] = len(t.conns), len(t.all)
	counts["players"], counts["names"] = len(t.players), len(t.byName)
	counts["attached"], counts["loads"] = len(t.attached)+len(t.controllers), len(t.loading)
	counts["revocations"], counts["login rate limits"] = len(t.revocations), len(t.loginRate.idleAt)+len(t.resumeRate.idleAt)
	counts["bans"], counts["guest rate limits"] = len(t.bans), len(t.guestRate.idleAt)
	counts["seats"], counts["places"] = t.Seats.Count().Taken, len(t.Seats.queue)+len(t.Seats.places)
	counts["queued"] = len(t.logins) + len(t.arriving) + len(t.inputs) + len(t.lost) + len(t.leaving) + len(t.ending)
}
