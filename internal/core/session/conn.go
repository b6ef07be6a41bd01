package session

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/wire"
	"github.com/tickworld/tickworld/net/protocol"
)

// Conn is a connection. While it is open it has a session or is attached to a player, never both.
type Conn struct {
	table  *Table
	id     port.ConnID
	addr   string
	slot   entity.Slot // holds its Activity: its session, or an entity of its own if it is attached
	lost   string      // why its socket closed, if it did in this tick
	closed bool

	ignorePongs bool // only its messages count as signs of life

	session    *Session
	attachment *attachment
	login      *Login  // until it is welcomed or refused
	change     *change // until its authentication result
	loginFrom  uint64  // the tick from which the login deadline counts
	guesses    int     // wrong passwords and tokens

	backlog port.Backlog
	ack     int64
	ackTick uint64
	timing  timing
}

// Accept makes a new socket a session.
func (t *Table) Accept(id port.ConnID, addr string) *Conn {
	c, p := &Conn{table: t, id: id, addr: addr, loginFrom: t.port.Tick}, t.port
	t.conns[id] = c
	c.join(t.newSession(), ecs.Activity{OpenedTick: p.Tick, HeardTick: p.Tick, OpenedAt: p.Now, HeardAt: p.Now, MessageAt: p.Now})
	p.Log.Info("connect", "conn", id, "addr", addr)
	return c
}

func (c *Conn) join(s *Session, activity ecs.Activity) {
	c.session, c.slot, s.conn = s, s.slot, c
	c.table.activities.Set(s.slot, activity)
}

// Conn returns an open connection, or nil.
func (t *Table) Conn(id port.ConnID) *Conn { return t.conns[id] }

// Closed lists the connections that have closed in this tick.
func (t *Table) Closed() []*Conn { return t.closed }

// ID returns the number that the shell gave the connection.
func (c *Conn) ID() port.ConnID { return c.id }

// Open reports whether the connection has yet to be closed or dropped.
func (c *Conn) Open() bool { return !c.closed }

// Session returns the connection's own session, or nil if it is attached or closed.
func (c *Conn) Session() *Session { return c.session }

// Who returns the player that a connection speaks for, or zero.
func (c *Conn) Who() ecs.Identity {
	if c.attachment != nil {
		return c.attachment.who
	}
	return c.session.Identity()
}

// Send sends a message at once, ahead of this tick's update.
func (c *Conn) Send(kind protocol.Type, fields any) {
	c.SendFrame(port.Frame{Conn: c.id, Data: wire.Encode(kind, fields)})
}

// SendFrame sends a frame that has been encoded already.
func (c *Conn) SendFrame(frame port.Frame) {
	c.table.output.Frames = append(c.table.output.Frames, frame)
}

// Refuse answers a message with an error.
func (c *Conn) Refuse(m *port.Message, code protocol.Code, why string) {
	c.Send(protocol.TypeError, protocol.Error{Code: code, Message: why, Seq: seqOf(m)})
}

// RefuseFor answers a message that may be sent again after some milliseconds.
func (c *Conn) RefuseFor(m *port.Message, wait int64, why string) {
	c.Send(protocol.TypeError, protocol.Error{Code: protocol.RateLimited, Message: why, Seq: seqOf(m), RetryAfter: wait})
}

func seqOf(m *port.Message) *int64 {
	if !m.HasSeq {
		return nil
	}
	return new(m.Seq)
}

// ByeFrame returns a connection's last frame.
func ByeFrame(conn port.ConnID, bye protocol.Bye) port.Frame {
	bye.Reconnect = bye.Code.Reconnect()
	return port.Frame{Conn: conn, Data: wire.Encode(protocol.TypeBye, bye), CloseCode: uint16(bye.Code.CloseCode())}
}

// Close says goodbye to a connection and forgets it. Its session is left as it is.
func (c *Conn) Close(bye protocol.Bye) {
	c.SendFrame(ByeFrame(c.id, bye))
	c.forget(string(bye.Code))
}

// Dismiss closes a connection, and its session goes on as after any lost connection.
func (c *Conn) Dismiss(bye protocol.Bye) {
	c.SendFrame(ByeFrame(c.id, bye))
	c.drop(string(bye.Code))
}

// Lose notes that the socket has closed. If the connection could act, it lasts until
// [Table.DropLost]: a client that sends a logout and hangs up at once means to log out.
func (c *Conn) Lose(why string) {
	if c.session != nil && c.session.State() != ecs.Playing {
		c.drop(why)
		return
	}
	c.lost, c.table.lost = why, append(c.table.lost, c)
	c.timing.goodbyes++
}

// DropLost forgets the connections whose sockets have closed.
func (t *Table) DropLost() {
	for _, c := range t.lost {
		if !c.closed {
			c.drop(c.lost)
		}
	}
	t.lost = port.Emptied(t.lost)
}

func (c *Conn) drop(why string) {
	s := c.session
	c.forget(why)
	s.loseConnection(why)
}

func (c *Conn) forget(why string) {
	t, who := c.table, c.Who()
	t.port.Log.Info("disconnect", "conn", c.id, "player", who.Name, "reason", why)
	t.port.Count(port.Disconnects, why)
	if driven := c.ActsFor(); driven != nil {
		t.space.Walks.LoseDriver(driven.slot, c.id)
	}
	if s := c.session; s != nil {
		s.conn, s.lastSeq = nil, c.ack
	} else {
		c.detach()
	}
	c.closed, c.session, c.login = true, nil, nil
	t.closed = append(t.closed, c)
	delete(t.conns, c.id)
}
