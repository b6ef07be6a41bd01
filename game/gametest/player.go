package gametest

import (
	"encoding/json"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/net/protocol"
)

// Player is a player and its client.
type Player struct {
	ID ecs.Entity

	world  *World
	name   string
	client *rig.Client
	seen   *float64 // what its commands say that its screen shows
}

// Join logs a player in, and steps until it is in the world. That takes three ticks.
func (w *World) Join(name string) *Player {
	w.t.Helper()
	p := &Player{world: w, name: name}
	p.Rejoin()
	return p
}

// Rejoin logs the player in again on a new connection, which has been sent nothing yet.
// Like a real client, it goes on to the world to which it is bound.
func (p *Player) Rejoin() {
	p.world.t.Helper()
	if refusal := p.TryRejoin(); refusal != nil {
		p.world.t.Fatalf("%s cannot join: %s: %s", p.name, refusal.Code, refusal.Message)
	} else if place := p.Place(); place > 0 {
		p.world.t.Fatalf("%s cannot join: the world is full, and it is number %d in the queue", p.name, place)
	}
}

// Drop cuts the player's connection, and steps once.
func (p *Player) Drop() {
	p.world.t.Helper()
	p.mustBeConnected("drop")
	p.client.Drop()
	p.world.Step()
}

// Logout steps until the player's logout is saved. It returns false if a hold refused it.
func (p *Player) Logout() bool {
	p.world.t.Helper()
	p.mustBeConnected("log out")
	earlier := len(p.client.Errors)
	p.client.Logout()
	p.world.Until(func() bool { return p.client.Bye != nil || len(p.client.Errors) > earlier })
	return p.client.Bye != nil
}

// MoveAway has another world ask for the player, as a login there does, and steps once.
func (p *Player) MoveAway() {
	inbox := &p.world.server.Inbox
	inbox.Notices = append(inbox.Notices, port.Notice{Player: p.ID, Release: true, Takeover: true})
	p.world.Step()
}

func (p *Player) mustBeConnected(to string) {
	p.world.t.Helper()
	if p.client.Closed {
		p.world.t.Fatalf("%s is not connected, so cannot %s: call Rejoin first", p.name, to)
	}
}

// Bye returns the server's last message on the player's connection, or nil if there has been none.
func (p *Player) Bye() *protocol.Bye { return p.client.Bye }

// Move sends a direction to walk in, which takes effect at the next step. Zero stops.
func (p *Player) Move(direction ecs.Offset) {
	p.world.t.Helper()
	p.mustBeConnected("move")
	p.client.Move(direction)
}

// Send sends a command without stepping, so that several can land in one tick.
// The function that it returns steps until the reply has come.
func (p *Player) Send(command string, args any) (reply func() protocol.Reply) {
	p.world.t.Helper()
	p.mustBeConnected("send " + command)
	c := p.client
	seq := c.CommandSeen(command, args, p.seen)
	return func() (reply protocol.Reply) {
		p.world.t.Helper()
		p.world.Until(func() (answered bool) {
			p.world.t.Helper()
			if reply, answered = c.Reply(seq); !answered && c.Closed {
				p.world.t.Fatalf("%s is not connected, so %s got no reply", p.name, command)
			}
			return answered
		})
		return reply
	}
}

// Seeing returns the player with a screen that shows the world as it was at the end of a tick, or
// between two. Commands sent through the result say so, for [game.Tick.AsSeen].
func (p *Player) Seeing(tick float64) *Player {
	behind := *p
	behind.seen = &tick
	return &behind
}

// Try sends a command, steps once, and returns the reply.
func (p *Player) Try(command string, args any) protocol.Reply {
	p.world.t.Helper()
	return p.Send(command, args)()
}

// Do is [Player.Try] for a command that must succeed.
func (p *Player) Do(command string, args any) protocol.Reply {
	p.world.t.Helper()
	reply := p.Try(command, args)
	if !reply.OK {
		p.world.t.Fatalf("%s failed for %s: %s: %s", command, p.name, reply.Code, reply.Message)
	}
	return reply
}

// Result decodes what a command gave to [game.Tick.Reply], and fails the test if it gave nothing.
func Result[T any](w *World, reply protocol.Reply) (result T) {
	w.t.Helper()
	if err := json.Unmarshal(reply.Result, &result); err != nil {
		w.t.Fatalf("the result %q is not a %T: %v", reply.Result, result, err)
	}
	return result
}

// Sees reports whether the player's client has an entity in view.
func (p *Player) Sees(e ecs.Entity) bool { return p.client.Sees(e) }

// Seen returns a component as the player's client has it, and whether it has it at all.
func Seen[T any](p *Player, e ecs.Entity) (T, bool) {
	p.world.t.Helper()
	return decode[T](p, p.client.Entities[e].Components[p.world.config.Game.Rules().Component(schema.KeyFor[T](), false).Name])
}

// SeenResource returns a resource as the player's client has it, and whether it has it at all.
func SeenResource[T any](p *Player) (T, bool) {
	p.world.t.Helper()
	return decode[T](p, p.client.Resources[p.world.config.Game.Rules().Component(schema.KeyFor[T](), true).Name])
}

// Events returns the events of one type that the player's connection has been sent, in order.
func Events[T any](p *Player) (events []T) {
	p.world.t.Helper()
	name, registered := p.world.config.Game.Rules().Events()[schema.KeyFor[T]()]
	if !registered {
		p.world.t.Fatalf("type %v is not registered as an event", schema.KeyFor[T]())
	}
	for _, sent := range p.client.Events {
		if sent.Name == name {
			event, _ := decode[T](p, sent.Data)
			events = append(events, event)
		}
	}
	return events
}

func decode[T any](p *Player, text []byte) (value T, sent bool) {
	p.world.t.Helper()
	if text != nil {
		if err := json.Unmarshal(text, &value); err != nil {
			p.world.t.Fatalf("%s was sent a %T that cannot be read: %v", p.name, value, err)
		}
	}
	return value, text != nil
}
