package client

import (
	"math"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/motion"
	"github.com/tickworld/tickworld/net/protocol"
)

// course is where the server will have the player in the ticks to come: its last word, and the
// moves that it has yet to handle.
type course struct {
	tickRate int
	limit    func(from ecs.Position, step ecs.Offset) ecs.Offset

	tick   uint64 // of the last update
	motion motion.State
	told   bool // the server has said how the player walks; until then the motion is a guess
	moves  []plannedMove
	path   []waypoint // from the last update on, as far as was asked for
}

type plannedMove struct {
	tick  uint64 // of its first step
	dir   ecs.Offset
	seq   int64   // 0 until it is sent
	dueAt float64 // when it was sent, or should have been
}

type waypoint struct {
	at    ecs.Position
	carry motion.Fine
}

func (c *course) begun() bool { return len(c.path) > 0 }

// follow starts afresh from an update, and returns the last move that it acknowledges, or zero.
func (c *course) follow(u protocol.Update, at ecs.Position) (handled plannedMove) {
	for len(c.moves) > 0 && c.moves[0].seq != 0 && c.moves[0].seq <= u.Ack {
		handled, c.moves = c.moves[0], c.moves[1:]
	}
	ticks := u.Tick - c.tick
	if u.Reset {
		ticks = 1
	}
	c.told = c.told || u.Walk != protocol.Walk{}
	c.motion.Follow(ticks, c.tickRate, handled.dir, u.Walk)
	c.tick, c.path = u.Tick, append(c.path[:0], waypoint{at, c.motion.Carry})
	return handled
}

// turn plans a turn at a fractional tick. The server turns only between ticks, so the tick under way
// gets the mean of its headings, which ends it where a turn at this very moment would.
func (c *course) turn(moment float64, dir ecs.Offset) {
	tick, after := uint64(moment)+1, motion.Heading(dir)
	mean := c.headingIn(tick).Add(minus(after, c.heading()).Scale(float64(tick) - moment))
	c.moves = slices.DeleteFunc(c.moves, func(m plannedMove) bool { return m.seq == 0 && m.tick >= tick })
	if mean == after {
		c.moves = append(c.moves, plannedMove{tick: tick, dir: dir})
	} else {
		c.moves = append(c.moves, plannedMove{tick: tick, dir: mean}, plannedMove{tick: tick + 1, dir: dir})
	}
	c.path = c.path[:min(len(c.path), max(1, int(tick-c.tick)))]
}

// drop forgets a move that the server has refused.
func (c *course) drop(seq int64) {
	c.moves = slices.DeleteFunc(c.moves, func(m plannedMove) bool { return m.seq == seq })
}

// heading is the one that the last of the moves leaves.
func (c *course) heading() ecs.Offset { return c.headingIn(math.MaxUint64) }

// headingIn has a move wait behind any that was sent before it, as the server does.
func (c *course) headingIn(tick uint64) ecs.Offset {
	heading := c.motion.Heading
	for _, m := range c.moves {
		if m.tick > tick {
			break
		}
		heading = motion.Heading(m.dir)
	}
	return heading
}

// at returns the position at the end of a tick. It stands still from two seconds after the last update.
func (c *course) at(tick uint64) ecs.Position {
	ahead := max(0, min(int(tick-c.tick), 2*c.tickRate))
	for len(c.path) <= ahead {
		last := c.path[len(c.path)-1]
		state := motion.State{Speed: c.motion.Speed, Heading: c.headingIn(c.tick + uint64(len(c.path))), Carry: last.carry}
		if step := state.Step(c.tickRate); state.Heading != (ecs.Offset{}) {
			last.at = last.at.Add(c.limit(last.at, step))
		}
		c.path = append(c.path, waypoint{last.at, state.Carry})
	}
	return c.path[ahead].at
}

func minus(a, b ecs.Offset) ecs.Offset { return a.Add(b.Scale(-1)) }
