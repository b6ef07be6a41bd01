package sim

import (
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
)

// TimeShare gives each player a fair share of the time that commands take, so that none can hold up the tick.
//
// The core reads no clock. The shell times each command, and reports the slow ones in the next inbox, so
// a replay makes the same decisions. A player owes that time, and pays it off at a tenth of a tick in each
// tick, or at less if more than five players owe. While it owes more than a whole tick, its input waits.
type TimeShare struct {
	port     *port.Port
	debts    map[ecs.Entity]time.Duration
	expected map[ecs.Entity]time.Duration // of the commands that have run in this tick
	slow     map[string]slowCommand       // by name
}

// slowCommand is what a command has been measured to take. One slow run may be a stall of
// the machine, so a figure counts in full only once it has been repeated.
type slowCommand struct {
	last, usual         time.Duration // usual was seen twice in one tick
	lastTick, usualTick uint64        // when each was last seen
}

func newTimeShare(p *port.Port) *TimeShare {
	return &TimeShare{p, map[ecs.Entity]time.Duration{}, map[ecs.Entity]time.Duration{}, map[string]slowCommand{}}
}

// BeginTick takes the measurements of the last tick, and pays off a share of each debt.
func (ts *TimeShare) BeginTick(measured []port.CommandTime) {
	tick := ts.port.Settings.TickLength()
	for _, m := range measured {
		c := ts.recent(m.Command)
		ts.debts[m.Player] += min(m.Took, max(c.last, tick))
		if c.lastTick == ts.port.Tick {
			c.usual = max(c.usual, min(m.Took, c.last))
		}
		if c.last, c.lastTick = m.Took, ts.port.Tick; m.Took >= c.usual/2 {
			c.usualTick = ts.port.Tick
		}
		ts.slow[m.Command] = c
	}
	share := tick / time.Duration(max(10, 2*len(ts.debts)))
	for player, debt := range ts.debts { // all pay alike, so the order does not matter
		if ts.debts[player] = debt - share; debt <= share {
			delete(ts.debts, player)
		}
	}
	clear(ts.expected)
}

func (ts *TimeShare) recent(command string) slowCommand {
	if known := ts.slow[command]; ts.port.Tick-known.usualTick <= ts.port.Settings.Ticks(10*time.Second) {
		return known
	}
	return slowCommand{}
}

// Spent reports whether a player's input must wait for a later tick.
func (ts *TimeShare) Spent(player ecs.Entity) bool {
	tick := ts.port.Settings.TickLength()
	return ts.debts[player] > tick || ts.expected[player] > tick/10
}

// Expect charges a player what a command usually takes. Otherwise a whole burst would run before the first was measured.
func (ts *TimeShare) Expect(player ecs.Entity, command string) {
	if usual := ts.recent(command).usual; usual > 0 {
		ts.expected[player] += usual
	}
}
