package sim

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/internal/redirect"
	"github.com/tickworld/tickworld/net/protocol"
)

// Transfers moves players to the other worlds on the store.
//
// A transfer only binds the player's save to a world and ends its session, so the checkpoint that holds the rest
// of its transaction holds the move too. The worlds exchange nothing: the client takes itself there, and the store
// lets no other world load the save.
type Transfers struct {
	world      *World
	Directory  port.Directory      // as the shell last read it
	made       map[ecs.Entity]bool // in this tick
	departures []departure
	routes     map[route]error // caches canReach, since a game may list the worlds in every tick
}

// route is all that decides whether this world can send players to another that is up.
type route struct{ from, to, shapes string }

// departure is a transfer whose connections have yet to be told where to go.
type departure struct {
	player  ecs.Entity
	session *session.Session
	to      protocol.Destination
	follows bool   // the session was not ending for another reason, so its client follows
	durable uint64 // the tick in which the save became durable, or 0
}

// Worlds lists, in order of name, the worlds to which any player can be transferred. This one is always among them.
func (t *Transfers) Worlds() []port.KnownWorld {
	w := t.world
	up := []port.KnownWorld{{Name: w.Name, Up: true, Players: w.Sessions.Online(), MaxPlayers: w.Settings.MaxPlayers}}
	for _, other := range t.Directory {
		if other.Name != w.Name && other.Up && !other.Maintenance.Closed() && t.canReach(other) {
			up = append(up, other)
		}
	}
	slices.SortFunc(up, func(a, b port.KnownWorld) int { return strings.Compare(a.Name, b.Name) })
	return up
}

// Transfer binds a player who is in the world to a world, as part of the open transaction.
func (t *Transfers) Transfer(s *session.Session, world string, at ecs.Position) error {
	w, player := t.world, s.Identity().Player
	switch {
	case !w.Space.SameSpace(at, at.In(0)):
		return fmt.Errorf("a transfer must lead to the main space, and %v lies in space %d", at, at.Space())
	case t.made[player] || w.Saves.Departing(s.Slot()):
		return Rejection("this player has just been transferred")
	case world == w.Name:
		w.Saves.Bind(s.Slot(), world, nil)
		w.Place(s.Slot(), at)
	default:
		target := t.Directory.Find(world)
		if err := t.check(world, target, s.Profile().Roles); err != nil {
			return err
		}
		w.Saves.Bind(s.Slot(), world, &at)
		w.Entities.Tx.AfterCommit(func() {
			to := protocol.Destination{World: world, Address: target.Address}
			t.departures = append(t.departures, departure{player: player, session: s, to: to, follows: s.State() != ecs.Disconnecting})
			w.Log.Info("transfer", "player", s.Identity().Name, "id", player, "to", world)
			s.Transfer()
		})
	}
	t.made[player] = true
	w.Entities.Tx.OnRollback(func() { delete(t.made, player) })
	return nil
}

// check rejects a world that could not take a player with these roles.
func (t *Transfers) check(name string, target port.KnownWorld, roles port.Roles) error {
	switch {
	case !target.Up:
		return Rejection(fmt.Sprintf("the world %.64q is not up", name))
	case !target.Maintenance.Allows(roles):
		return Rejection(fmt.Sprintf("the world %q is closed: %s", name, target.Maintenance.Message))
	case !t.canReach(target):
		return Rejection(fmt.Sprintf("the world %q cannot take players just now", name))
	}
	return nil
}

// canReach reports whether a client could follow its player to a world, and that world's build could load the save.
// Only an operator can fix either, so the cause goes to the log, once.
func (t *Transfers) canReach(target port.KnownWorld) bool {
	r := route{t.Directory.Find(t.world.Name).Address, target.Address, target.Shapes}
	cause, known := t.routes[r]
	if !known {
		if cause = checkAddresses(r.from, r.to); cause == nil && r.shapes != "" {
			cause = t.world.Rules.CheckPeer(r.shapes)
		}
		t.routes[r] = cause
	}
	if cause != nil {
		t.world.faults.warnOnce("transfer", fmt.Sprintf("no player can be transferred to the world %q, as %v", target.Name, cause))
	}
	return cause == nil
}

// checkAddresses returns why a client of the world at one address could not follow its player to another.
func checkAddresses(own, other string) error {
	switch {
	case other == "":
		return errors.New("it does not know its public address: start it with --advertise")
	case own == "":
		return errors.New("it cannot recognise this world's pages: start this world with --advertise")
	case strings.EqualFold(own, other):
		return errors.New("it has the same address as this world: give each its own --advertise")
	}
	if _, err := redirect.Socket(own, other); err != nil {
		return fmt.Errorf("its address, %s, %w: set its --advertise", other, err)
	}
	return nil
}

func (t *Transfers) beginTick(in *port.Inbox) {
	clear(t.made)
	if in.Worlds != nil {
		t.Directory = in.Worlds
	}
}

// RedirectClients tells the connections of transferred players where to go, once their saves are durable. An attach that
// was being checked just then may still get in, so it goes on for a login deadline, unless the player comes back.
func (t *Transfers) RedirectClients() {
	w := t.world
	clear(t.made)
	kept := t.departures[:0]
	for _, d := range t.departures {
		bye := protocol.Bye{Code: protocol.ByeMoved, Message: session.MovedMessage, Saved: true, Destination: d.to}
		if d.durable == 0 && d.session.SavedBy(w.Saves.Durable()) {
			d.durable = w.Tick
			if c := d.session.Conn(); c != nil && d.follows && d.session.Reason() != session.Kicked {
				c.Close(bye)
			}
		}
		if d.durable != 0 {
			if back := w.Sessions.Of(d.player); back != nil && back != d.session && back.HasPlayed() {
				continue
			}
			for _, c := range slices.Clone(w.Sessions.AttachedTo(d.player)) {
				c.Close(bye)
			}
			if w.Tick >= d.durable+w.Settings.Ticks(w.Settings.LoginTimeout) {
				continue
			}
		}
		kept = append(kept, d)
	}
	clear(t.departures[len(kept):])
	t.departures = kept
}
