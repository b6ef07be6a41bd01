package simulation

import (
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/net/protocol"
)

var transfersMustHappen = []string{
	"transfer by command", "transfer by Admit", "transfer by OnJoin", "transfer by OnLeave", "transfer in place", "transfer of a held player",
	"transfer rolled back", "transfer refused", "transfer refused by an earlier release", "arrival", "created on arrival",
	"bye: moved", "controller sent on", "error: moved", "error: world_down", "world rebound", "player rebound", "bound player got in",
}

// ticket is the game's own record of a transfer, written in the same transaction. The checks hold the engine's binding against it.
type ticket struct {
	World  string
	At     ecs.Position
	Unused bool // the player has yet to arrive
}

func (p *play) installTransfers(g *game.Game) {
	game.Component[ticket](g, "ticket", game.Saved)
	game.Command(g, "sail", func(t *game.Tick, _ ecs.Entity, a number) error {
		passenger := nth(t.Players(), a.N)
		if till := nth(having[chest](t), a.N); till != 0 { // the fare stays in this world
			game.Edit[chest](t, till).N += withdraw(t, passenger, a.N)
		}
		if err := p.sail(t, passenger, "command"); err != nil || a.N%6 != 0 {
			return err
		}
		p.count("transfer rolled back")
		return game.Reject("the ferry sank")
	})
	sometimes := func(hook string) func(*game.Tick, ecs.Entity) {
		return func(t *game.Tick, player ecs.Entity) {
			if t.Rand().IntN(10) == 0 {
				p.sail(t, player, hook)
			}
		}
	}
	g.Admit(func(t *game.Tick, player ecs.Entity) error {
		if t.JoinReason(player) != game.Arrived { // as one who comes late has, whose ticket OnJoin checks
			p.checkTicket(t, player)
			sometimes("Admit")(t, player)
		}
		return nil
	})
	g.OnCreate(func(t *game.Tick, player ecs.Entity) {
		if sailing(t, player) {
			p.count("created on arrival")
		}
	})
	g.OnJoin(p.checkTicket)
	g.OnJoin(sometimes("OnJoin"))
	g.OnLeave(func(t *game.Tick, player ecs.Entity, _ game.Reason) { sometimes("OnLeave")(t, player) })
}

// sail transfers a player to any world, which may be this one, or one that is down or has never run.
func (p *play) sail(t *game.Tick, player ecs.Entity, by string) error {
	if p.calm || p.shared == nil || !p.shared.ferries {
		return nil
	}
	to := ticket{World: []string{"ash", "birch", "cedar"}[t.Rand().IntN(3)], At: p.somewhere(t)}
	to.Unused = to.World != t.World()
	release, known := p.peers[to.World]
	tooOld := known && to.Unused && p.release == withSatchels && release == withPouches
	if err := t.Transfer(player, to.World, to.At); err != nil {
		if p.count("transfer refused"); tooOld {
			p.count("transfer refused by an earlier release")
		}
		return err
	}
	p.check(!tooOld, "nobody is stranded", "player %d is sent to %s, which cannot load it", player, to.World)
	p.check(!sailing(t, player), "one world", "player %d is transferred twice", player)
	game.Set(t, player, to)
	if p.count("transfer by " + by); !to.Unused {
		p.count("transfer in place")
	} else if t.Number() < p.holds[player] {
		p.count("transfer of a held player")
	}
	return nil
}

func sailing(t *game.Tick, player ecs.Entity) bool {
	held, _ := game.Get[ticket](t, player)
	return held.Unused
}

// checkTicket sees that a player enters only the world of its last transfer, and arrives there once, where it was sent.
func (p *play) checkTicket(t *game.Tick, player ecs.Entity) {
	held, has := game.Get[ticket](t, player)
	arrived := t.JoinReason(player) == game.Arrived
	switch {
	case !has:
		p.check(!arrived && !t.Bound(player), "one world", "player %d is bound with no transfer", player)
		return
	case held.World != t.World():
		p.check(p.shared.retired[held.World], "one world", "player %d of %s enters %s", player, held.World, t.World())
		p.count("player rebound")
	case held.Unused:
		p.check(arrived && t.At(player) == held.At, "one world", "player %d was sent to %v, and is at %v (an arrival: %v)", player, held.At, t.At(player), arrived)
		p.count("arrival")
	default:
		p.check(!arrived, "one world", "player %d arrives twice", player)
	}
	game.Set(t, player, ticket{World: t.World()})
}

// asSaved returns a player who has left as its save must have it.
func (p *process) asSaved(from entity.Slot, b body) *body {
	if held, _ := entity.Component[ticket](p.World.Entities).Get(from); held.Unused {
		b.at = held.At
	}
	return &b
}

// auditBinding sees that no checkpoint holds a transfer's transaction without the move, or the move without it.
func (p *process) auditBinding(player ecs.Entity) {
	a := p.db.Accounts[player]
	if a == nil {
		return
	}
	var stored struct {
		World      string
		Arriving   bool
		Components struct{ Ticket struct{ Data ticket } }
	}
	p.decode(port.JoinSave(a.Save, a.Parts), &stored)
	held := stored.Components.Ticket.Data
	p.check(stored.World == held.World && stored.Arriving == held.Unused, "nothing torn", "player %d is stored as %+v", player, stored)
}

// releases returns the release of each world's latest process.
func (r *run) releases() map[string]release {
	releases := map[string]release{}
	for _, p := range r.processes {
		if p.Writer.Current() {
			releases[p.world] = p.play.release
		}
	}
	return releases
}

// watchWorlds reads the directory about once a second, and may be slow to pass it on.
func (p *process) watchWorlds() {
	if p.every(1) && !p.cutOff() {
		worlds, releases := p.Writer.KnownWorlds(), p.releases()
		p.later(p.delay(), func() { p.Inbox.Worlds, p.play.peers = worlds, releases })
	}
}

// rebind tries to retire any world, which the store must refuse while that has its lease. Most come back later.
func (r *run) rebind() {
	if !r.db.ferries || len(r.processes) == 0 || !r.every(2) {
		return
	}
	p, from := oneOf(r, r.processes...), oneOf(r, r.worlds...)
	leased := r.db.Worlds[from] != nil && r.db.Leased(from)
	if p.Writer.Rebind(store.Rebinding{From: from, To: oneOf(r, r.worlds...), SameMap: r.chance(0.5)}) == nil {
		r.check(!leased, "one session", "%s is retired while it has its lease", from)
		r.db.retired[from] = true
		r.count("world rebound")
	}
}

// destination returns the process that a client has just been sent to, if it takes connections.
func (c *client) destination() *process {
	var to protocol.Destination
	if c.Bye != nil {
		to = c.Bye.Destination
		c.at.check(to.World == "" || c.Bye.Saved, "nothing torn", "%s is sent to %s before that is saved", c.who.name, to.World)
	} else if len(c.Errors) > 0 {
		to = c.Errors[0].Destination
	}
	c.at.check(to.World != c.at.world, "nobody is stranded", "%s is sent from %s to itself", c.who.name, to.World)
	for _, p := range slices.Backward(c.at.processes) {
		if p.world == to.World && to.Address != "" && p.machine.Open() {
			return p
		}
	}
	return nil
}

// follow mostly goes where the client has been sent, in a race with the player's other connections.
func (c *client) follow() {
	p := c.destination()
	if c.sentTo = p; p == nil || p.calm || p.chance(0.1) {
		return
	}
	switch next := p.connect(c.who); {
	case c.Welcome != nil:
		p.db.token(c.Welcome.Token).offered = true
		next.Resume(c.Welcome.Token)
	case c.Attached != nil:
		p.count("controller sent on")
		request := p.credentials(c.who, protocol.TypeAttach)
		request.Mode = c.Attached.Mode
		next.Send(request)
	default:
		next.login()
	}
}

// mustGetIn sees that a bound player whose save is sound gets in, whichever world it asks, unless its own has gone back a release.
func (r *run) mustGetIn(who *player) {
	a := r.db.Account(who.name)
	if a == nil || r.db.damaged[a.ID] || port.BoundTo(a.Save) == "" {
		return
	}
	a.Banned = false
	c := oneOf(r, r.processes...).connect(who)
	c.Send(r.credentials(who, protocol.TypeLogin))
	r.await(5*time.Second, func() string {
		if c.sentTo != nil {
			c.Drop()
			c = c.sentTo.connect(who)
			c.Send(r.credentials(who, protocol.TypeLogin))
		}
		return unless(c.Welcome != nil || c.Closed && c.at.tooOldFor(who), who.name+" is stranded")
	})
	if c.Welcome != nil {
		r.count("bound player got in")
		r.mustLeave(c)
	}
	r.await(5*time.Second, func() string { return unless(c.at.World.Sessions.Of(a.ID) == nil, who.name+" keeps a session") })
}
