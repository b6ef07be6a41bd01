package client

import (
	"math"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/motion"
	"github.com/tickworld/tickworld/net/protocol"
)

// trajectory is the player's predicted path: its last position from the server, with the unacknowledged moves replayed on top.
type trajectory struct {
	tickRate int
	limit    func(from ecs.Position, step ecs.Offset) ecs.Offset

	tick   uint64 // of the last update
	motion motion.State
	synced bool // the server has said how the player walks; until then the motion is a guess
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

func (t *trajectory) begun() bool { return len(t.path) > 0 }

// follow starts afresh from an update, and returns the last move that it acknowledges, or zero.
func (t *trajectory) follow(u protocol.Update, at ecs.Position) (handled plannedMove) {
	for len(t.moves) > 0 && t.moves[0].seq != 0 && t.moves[0].seq <= u.Ack {
		handled, t.moves = t.moves[0], t.moves[1:]
	}
	ticks := u.Tick - t.tick
	if u.Reset {
		ticks = 1
	}
	t.synced = t.synced || u.Walk != protocol.Walk{}
	t.motion.Follow(ticks, t.tickRate, handled.dir, u.Walk)
	t.tick, t.path = u.Tick, append(t.path[:0], waypoint{at, t.motion.Carry})
	return handled
}

// turn plans a turn at a fractional tick. The server turns only between ticks, so the tick under way
// gets the mean of its headings, which ends it where a turn at this very moment would.
func (t *trajectory) turn(moment float64, dir ecs.Offset) {
	tick, after := uint64(moment)+1, motion.Heading(dir)
	mean := t.headingIn(tick).Add(minus(after, t.heading()).Scale(float64(tick) - moment))
	t.moves = slices.DeleteFunc(t.moves, func(m plannedMove) bool { return m.seq == 0 && m.tick >= tick })
	if mean == after {
		t.moves = append(t.moves, plannedMove{tick: tick, dir: dir})
	} else {
		t.moves = append(t.moves, plannedMove{tick: tick, dir: mean}, plannedMove{tick: tick + 1, dir: dir})
	}
	t.path = t.path[:min(len(t.path), max(1, int(tick-t.tick)))]
}

// drop forgets a move that the server has refused.
func (t *trajectory) drop(seq int64) {
	t.moves = slices.DeleteFunc(t.moves, func(m plannedMove) bool { return m.seq == seq })
}

// heading is the one that the last of the moves leaves.
func (t *trajectory) heading() ecs.Offset { return t.headingIn(math.MaxUint64) }

// headingIn has a move wait behind any that was sent before it, as the server does.
func (t *trajectory) headingIn(tick uint64) ecs.Offset {
	heading := t.motion.Heading
	for _, m := range t.moves {
		if m.tick > tick {
			break
		}
		heading = motion.Heading(m.dir)
	}
	return heading
}

// at returns the position at the end of a tick. It stands still from two seconds after the last update.
func (t *trajectory) at(tick uint64) ecs.Position {
	ahead := max(0, min(int(tick-t.tick), 2*t.tickRate))
	for len(t.path) <= ahead {
		last := t.path[len(t.path)-1]
		state := motion.State{Speed: t.motion.Speed, Heading: t.headingIn(t.tick + uint64(len(t.path))), Carry: last.carry}
		if step := state.Step(t.tickRate); state.Heading != (ecs.Offset{}) {
			last.at = last.at.Add(t.limit(last.at, step))
		}
		t.path = append(t.path, waypoint{last.at, state.Carry})
	}
	return t.path[ahead].at
}

func minus(a, b ecs.Offset) ecs.Offset { return a.Add(b.Scale(-1)) }
