package replicate

import (
	"encoding/json"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/internal/core/wire"
	"github.com/tickworld/tickworld/internal/motion"
	"github.com/tickworld/tickworld/net/protocol"
)

// maxQueued bounds the bytes of events and replies that wait for a client that is behind.
const maxQueued = 2 << 20

// stream is the state of the updates to one connection.
type stream struct {
	conn     *session.Conn
	format   port.Format
	reset    bool      // its next update is one
	behind   bool      // it is sent no update until it has drained
	snapshot *snapshot // of what its client holds, from when it fell behind until its next update
	sentTick uint64
	motion   *motion.State // as its client holds it, if it predicts

	events     []*event // waiting for its next update
	eventBytes int
	replies    wire.List
}

// Open starts the update stream of a new connection.
func (vs *Views) Open(c *session.Conn, format port.Format) {
	vs.streams[c.ID()], vs.caches[format].used = &stream{conn: c, format: format, reset: true}, true
}

// StartOver makes a connection's next update a reset.
func (vs *Views) StartOver(c *session.Conn) { vs.streams[c.ID()].reset = true }

// SetBehind stops a connection's updates while it reads too slowly, or lets them go on.
// The next is then one delta for all the ticks that it missed.
func (vs *Views) SetBehind(c *session.Conn, behind bool) { vs.streams[c.ID()].behind = behind }

// Reply puts the answer to a command in a connection's next update.
func (vs *Views) Reply(c *session.Conn, reply protocol.Reply) {
	encoded, _ := json.Marshal(reply) // its result is JSON already
	vs.streams[c.ID()].replies.Add(encoded)
}

// EndTick forgets the connections that have closed.
func (vs *Views) EndTick() {
	for _, c := range vs.sessions.Closed() {
		delete(vs.streams, c.ID())
	}
}

// send gives a connection its update, if it needs one. One that is behind gets none, unless this is its last.
func (b *builder) send(st *stream, v *view, d *diff, stays bool) {
	if st.snapshot != nil {
		b.noteMissed(st.snapshot, v, d)
	}
	if st.behind && stays {
		for _, e := range d.events {
			st.events, st.eventBytes = append(st.events, e), st.eventBytes+e.size()
		}
		if st.eventBytes+len(st.replies) > maxQueued {
			b.outgoing = append(b.outgoing, outgoing{conn: st.conn, tooSlow: true})
		}
		return
	}
	w := &b.writers[st.format]
	u := &w.update
	u.Clear()
	switch {
	case !st.reset && st.snapshot == nil:
		w.addChanges(v, d)
	case !st.reset && w.canCatchUp(v, st.snapshot):
		w.addChangesSince(v, st.snapshot)
	default:
		w.addWholeView(v)
		st.reset = true
	}
	ack, ackTick := st.conn.Ack()
	u.Tick, u.Ack, u.Acked, u.Reset = b.port.Tick, ack, ackTick > st.sentTick, st.reset
	u.Replies, u.Walk = st.replies, b.walkCorrection(st, v.player)
	w.addEvents(st.format, st.events)
	w.addEvents(st.format, d.events)

	keepAlive := b.port.Tick-st.sentTick >= uint64(b.port.Settings.TickRate)
	clientSteps := w.steps == 0 && (d.flags|b.flags[v.player])&walking != 0
	if clientSteps || keepAlive || st.snapshot != nil || !u.Empty() {
		b.outgoing = append(b.outgoing, outgoing{conn: st.conn, frame: w.frame(st.conn.ID(), &b.frames[b.broadcast%2])})
		st.reset, st.snapshot, st.sentTick, st.events, st.eventBytes, st.replies = false, nil, b.port.Tick, nil, 0, nil
	}
}
