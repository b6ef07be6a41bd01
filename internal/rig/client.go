package rig

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/wire"
	"github.com/tickworld/tickworld/internal/delta"
	"github.com/tickworld/tickworld/internal/motion"
	"github.com/tickworld/tickworld/net/protocol"
)

// Client is one connection, and all that it has been sent. Its messages pass through the real codecs.
type Client struct {
	Conn   port.ConnID
	Closed bool
	Mute   bool // it leaves pings unanswered

	delta.Mirror
	Welcome  *protocol.Welcome
	Attached *protocol.Attached
	Bye      *protocol.Bye
	Last     protocol.Update
	Motion   *motion.State // of its player, once it has been told
	Resets   int
	Durable  uint64 // the last tick that it was told is
	Errors   []protocol.Error
	Queued   []protocol.Queued
	Stops    []protocol.Stopped
	Restarts []protocol.Restart
	Pongs    []protocol.Pong
	Statuses []protocol.PlayerStatus
	Accounts []protocol.Account
	Events   []protocol.Event
	Despawns []protocol.Despawn
	Replies  []protocol.Reply

	server *Server
	seq    int64
	timed  []timedMove // not yet acknowledged
}

// Connect opens a connection that takes updates in the binary form.
func (s *Server) Connect() *Client { return s.ConnectFrom("192.0.2.1", port.Binary2) }

// ConnectFrom opens a connection from an address.
func (s *Server) ConnectFrom(addr string, format port.Format) *Client {
	s.lastConn++
	c := &Client{Conn: s.lastConn, server: s}
	s.clients[c.Conn] = c
	s.Inbox.Net = append(s.Inbox.Net, port.NetEvent{Conn: c.Conn, Kind: port.Opened, Addr: addr, Format: format})
	return c
}

// Do tells the core of something that the socket did.
func (c *Client) Do(kind port.NetKind) {
	c.server.Inbox.Net = append(c.server.Inbox.Net, port.NetEvent{Conn: c.Conn, Kind: kind})
}

// Drop closes the socket.
func (c *Client) Drop() {
	c.server.Inbox.Net = append(c.server.Inbox.Net, port.NetEvent{Conn: c.Conn, Kind: port.Closed, Reason: "closed"})
	c.close()
}

func (c *Client) close() {
	c.Closed = true
	delete(c.server.clients, c.Conn)
}

// SendText sends any text.
func (c *Client) SendText(text []byte) *Client {
	c.server.Inbox.Net = append(c.server.Inbox.Net, port.NetEvent{Conn: c.Conn, Kind: port.Received, Message: wire.Decode(text)})
	return c
}

// Send sends a message.
func (c *Client) Send(request protocol.Request) *Client { return c.SendText(mustMarshal(request)) }

// Login sends a login.
func (c *Client) Login(name string) *Client {
	return c.Send(protocol.Request{Type: protocol.TypeLogin, Name: name})
}

// Resume sends a resume.
func (c *Client) Resume(token string) *Client {
	return c.Send(protocol.Request{Type: protocol.TypeResume, Token: token})
}

// Attach sends an attach.
func (c *Client) Attach(name string, mode protocol.Mode) *Client {
	return c.Send(protocol.Request{Type: protocol.TypeAttach, Name: name, Mode: mode})
}

// Logout sends a logout.
func (c *Client) Logout() { c.Send(protocol.Request{Type: protocol.TypeLogout}) }

// Request sends a message with the next seq, and returns that.
func (c *Client) Request(request protocol.Request) int64 {
	c.seq++
	request.Seq = &c.seq
	c.Send(request)
	return c.seq
}

// Move sends a move, and returns its seq.
func (c *Client) Move(dir ecs.Offset) int64 {
	return c.Request(protocol.Request{Type: protocol.TypeMove, Dir: []float64{dir.X, dir.Y, dir.Z}})
}

// Command sends a command, and returns its seq.
func (c *Client) Command(name string, args any) int64 { return c.CommandSeen(name, args, nil) }

// CommandSeen is [Client.Command] with the moment that the screen showed, if any.
func (c *Client) CommandSeen(name string, args any, seen *float64) int64 {
	return c.Request(protocol.Request{Type: protocol.TypeCommand, Name: name, Args: mustMarshal(args), Seen: seen})
}

// Reply returns the reply to a command, if it has come.
func (c *Client) Reply(seq int64) (protocol.Reply, bool) {
	for _, reply := range slices.Backward(c.Replies) {
		if reply.Seq == seq {
			return reply, true
		}
	}
	return protocol.Reply{}, false
}

// Sees reports whether an entity is in the client's view.
func (c *Client) Sees(id ecs.Entity) bool { return c.Entities[id].ID != 0 }

func (c *Client) receive(frame port.Frame) (err error) {
	switch frame.Kind {
	case port.Ping:
		if !c.Mute {
			c.Do(port.Heard)
		}
	case port.Binary:
		if c.Last, err = c.Decode(frame.Joined()); err == nil {
			err = c.applyLast()
		}
	default:
		err = c.receiveText(frame.Joined())
	}
	if frame.CloseCode != 0 {
		c.close()
	}
	if err != nil {
		return fmt.Errorf("connection %d was sent an impossible frame: %w: %q", c.Conn, err, frame.Data)
	}
	return nil
}

func (c *Client) receiveText(text []byte) error {
	var head struct{ Type protocol.Type }
	if err := json.Unmarshal(text, &head); err != nil {
		return err
	}
	switch head.Type {
	case protocol.TypeUpdate:
		c.Last = protocol.Update{}
		if err := json.Unmarshal(text, &c.Last); err != nil {
			return err
		}
		return c.applyLast()
	case protocol.TypeWelcome:
		return json.Unmarshal(text, &c.Welcome)
	case protocol.TypeAttached:
		return json.Unmarshal(text, &c.Attached)
	case protocol.TypeBye:
		return json.Unmarshal(text, &c.Bye)
	case protocol.TypeDurable:
		return json.Unmarshal(text, &struct{ Tick *uint64 }{&c.Durable})
	case protocol.TypeError:
		return appendDecoded(&c.Errors, text)
	case protocol.TypeAccount:
		return appendDecoded(&c.Accounts, text)
	case protocol.TypeQueued:
		return appendDecoded(&c.Queued, text)
	case protocol.TypeStopped:
		return appendDecoded(&c.Stops, text)
	case protocol.TypeRestart:
		return appendDecoded(&c.Restarts, text)
	case protocol.TypePong:
		return appendDecoded(&c.Pongs, text)
	case protocol.TypePlayerStatus:
		return appendDecoded(&c.Statuses, text)
	}
	return fmt.Errorf("unknown type %q", head.Type)
}

func (c *Client) applyLast() error {
	if c.Welcome == nil && c.Attached == nil {
		return errors.New("an update before welcome or attached")
	}
	if c.Last.Reset {
		c.Resets++
	}
	c.Events = append(c.Events, c.Last.Events...)
	c.Despawns = append(c.Despawns, c.Last.Despawn...)
	c.Replies = append(c.Replies, c.Last.Replies...)
	c.followMotion()
	return c.Apply(c.Last)
}

func appendDecoded[T any](list *[]T, text []byte) error {
	var value T
	err := json.Unmarshal(text, &value)
	*list = append(*list, value)
	return err
}

func mustMarshal(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}
