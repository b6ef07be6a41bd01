package rig

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/motion"
	"github.com/tickworld/tickworld/net/protocol"
)

// MoveAt sends a move that names the tick of its first step, and returns its seq.
func (c *Client) MoveAt(tick uint64, dir ecs.Offset) int64 {
	seq := c.Request(protocol.Request{Type: protocol.TypeMove, Dir: []float64{dir.X, dir.Y, dir.Z}, Tick: &tick})
	c.timed = append(c.timed, timedMove{seq, dir})
	return seq
}

type timedMove struct {
	seq int64
	dir ecs.Offset
}

// followMotion reads the last update, before the mirror does.
func (c *Client) followMotion() {
	var handled ecs.Offset
	for ; len(c.timed) > 0 && c.timed[0].seq <= c.Last.Ack; c.timed = c.timed[1:] {
		handled = c.timed[0].dir
	}
	if c.Motion == nil && c.Last.Walk.Speed != nil {
		c.Motion = &motion.State{}
	}
	if c.Motion != nil {
		c.Motion.Follow(c.Last.Tick-c.Tick, c.server.Settings.TickRate, handled, c.Last.Walk)
	}
}
