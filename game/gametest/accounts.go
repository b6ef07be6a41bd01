package gametest

import (
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/internal/store/memstore"
	"github.com/tickworld/tickworld/net/protocol"
)

// JoinAsGuest is [World.Join] for a new guest. Tests take guests and renames whatever the server's settings.
func (w *World) JoinAsGuest() *Player {
	w.t.Helper()
	return w.Join(w.config.Store.CreateGuest().Name)
}

// Claim has a guest claim its account under a name, and steps until it has.
func (p *Player) Claim(name string) {
	p.world.t.Helper()
	p.change(protocol.Request{Type: protocol.TypeClaim, Name: name})
}

// Rename has the player change its name, and steps until it has.
func (p *Player) Rename(name string) {
	p.world.t.Helper()
	p.change(protocol.Request{Type: protocol.TypeRename, Name: name})
}

func (p *Player) change(request protocol.Request) {
	w, c := p.world, p.client
	w.t.Helper()
	p.mustBeConnected(string(request.Type))
	request.Secret = p.secret()
	earlier, seq := len(c.Errors), c.Request(request)
	done := func() bool {
		return slices.ContainsFunc(c.Accounts, func(a protocol.Account) bool { return a.Seq != nil && *a.Seq == seq })
	}
	w.Until(func() bool { return done() || len(c.Errors) > earlier || c.Closed })
	if !done() {
		w.t.Fatalf("%s cannot %s: %+v", p.name, request.Type, c.Errors[earlier:])
	}
	p.name = request.Name
}

func (p *Player) login() protocol.Request {
	if secret := p.secret(); secret != "" {
		return protocol.Request{Type: protocol.TypeLogin, Secret: secret}
	}
	return protocol.Request{Type: protocol.TypeLogin, Name: p.name}
}

// secret is that of a guest, or empty.
func (p *Player) secret() string {
	if acct := p.world.config.Store.Account(p.name); acct != nil {
		return acct.GuestHash
	}
	return ""
}

// Grant gives a player a role, as an operator does, and steps until that is in force. The player need not be online.
func (w *World) Grant(player ecs.Entity, role string) {
	w.t.Helper()
	w.setRole(player, role, true)
}

// Revoke takes back a role that [World.Grant] gave.
func (w *World) Revoke(player ecs.Entity, role string) {
	w.t.Helper()
	w.setRole(player, role, false)
}

func (w *World) setRole(player ecs.Entity, role string, granted bool) {
	w.t.Helper()
	w.change(account.SetRole(w.account(player).ID, role, granted))
}

// Delete deletes a player's account, as the player or an operator does, and steps until
// every world has run its [game.Game.OnDelete] hooks. The player need not be online.
func (w *World) Delete(player ecs.Entity) {
	w.t.Helper()
	w.change(account.Delete(w.account(player).ID, rig.NameHold))
	w.Until(func() bool {
		return !slices.ContainsFunc(w.config.Store.Letters, func(l port.Letter) bool { return l.Type == port.DeletionLetter })
	})
}

// Banned reports whether the store has a ban of the player in force, and its end, which is zero if it has none.
// A ban by the game is stored with the next checkpoint.
func (w *World) Banned(player ecs.Entity) (until time.Time, banned bool) {
	w.t.Helper()
	acct := w.account(player).At(w.server.Now.UnixMilli())
	if acct.BanUntil != 0 {
		until = time.UnixMilli(acct.BanUntil).UTC()
	}
	return until, acct.Banned
}

func (w *World) account(player ecs.Entity) *memstore.Account {
	w.t.Helper()
	acct := w.config.Store.Accounts[player]
	if acct == nil {
		w.t.Fatalf("entity %d has no account", player)
	}
	return acct
}

// change changes an account as an operator does, and steps until that is in force.
func (w *World) change(change account.Change) {
	w.t.Helper()
	notice, err := w.server.Writer.Change(change)
	if err != nil {
		w.t.Fatalf("cannot change the account: %v", err)
	}
	w.ask(port.Request{Notice: &notice})
}
