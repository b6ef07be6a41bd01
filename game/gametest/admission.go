package gametest

import (
	"cmp"

	"github.com/tickworld/tickworld/internal/core/persist"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

// TryJoin is [World.Join] for a login that may be refused or queued. It returns the player and the refusal, if there was one.
// A queued player has a [Player.Place], and enters by itself as the world is stepped.
func (w *World) TryJoin(name string) (*Player, *protocol.Error) {
	w.t.Helper()
	p := &Player{world: w, name: name}
	return p, p.TryRejoin()
}

// TryRejoin is [Player.Rejoin] for a login that may be refused or queued. It returns the refusal, if there was one.
func (p *Player) TryRejoin() *protocol.Error {
	w := p.world
	w.t.Helper()
	c := w.server.Connect().Send(p.login())
	w.clients, p.client = append(w.clients, c), c
	w.Until(func() bool { return c.Welcome != nil || c.Bye != nil || c.Errors != nil || c.Queued != nil })
	if account := w.config.Store.Account(p.name); account != nil {
		p.ID = account.ID
	}
	switch {
	case c.Welcome != nil:
	case c.Bye != nil:
		return &protocol.Error{Code: protocol.Code(c.Bye.Code), Message: p.explain(c.Bye)}
	case c.Errors != nil:
		if c.Drop(); c.Errors[0].Code == protocol.Moved {
			p.world = w.Named(c.Errors[0].World)
			return p.TryRejoin()
		}
		return &c.Errors[0]
	}
	return nil
}

// Place returns the place in the queue that the player's client was last told, or 0 if it is not waiting. 1 is next.
func (p *Player) Place() int {
	if c := p.client; c.Queued != nil && c.Welcome == nil && c.Errors == nil && !c.Closed {
		return c.Queued[len(c.Queued)-1].Place
	}
	return 0
}

// BeginMaintenance closes the world to all who lack a role, as an operator does, and steps until that is saved.
func (w *World) BeginMaintenance(role, message string) {
	w.t.Helper()
	w.ask(port.Request{Maintenance: &port.Maintenance{Role: role, Message: cmp.Or(message, port.MaintenanceMessage)}})
}

// EndMaintenance opens the world again.
func (w *World) EndMaintenance() {
	w.t.Helper()
	w.ask(port.Request{Maintenance: &port.Maintenance{}})
}

// explain returns why a login ended. A player is not told why a save cannot be read, but a test is.
func (p *Player) explain(bye *protocol.Bye) string {
	config := p.world.config
	if account := config.Store.Account(p.name); account != nil && bye.Code == protocol.ByeSaveUnavailable {
		if _, err := persist.ReadPlayer(config.Game.Rules().Registry, account.Save, account.Parts); err != nil {
			return "this player's save cannot be read: " + err.Error()
		}
	}
	return bye.Message
}
