package sim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/persist"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/net/protocol"
)

const maintenanceRetryAfter = 15_000 // milliseconds

// seatOrder is the stored result of [session.Seats.Order].
type seatOrder []ecs.Entity

// errNoSeat rolls back a game's admission of a player who must first wait in the queue.
const errNoSeat Rejection = "\x00no seat"

// Admission decides who may enter the world. Maintenance and the order of seats are
// saved as resources, so they outlast a restart.
type Admission struct {
	world       *World
	maintenance port.Maintenance
	stored      seatOrder
}

func (a *Admission) restore() {
	w := a.world
	a.maintenance, _ = entity.Resource[port.Maintenance](w.Entities).Get(entity.World)
	if a.stored, _ = entity.Resource[seatOrder](w.Entities).Get(entity.World); !a.maintenance.Closed() {
		w.Sessions.Seats.Restore(a.stored)
	}
}

// StoreSeats puts the order of seats in the checkpoint that this tick is about to take.
func (a *Admission) StoreSeats() {
	if order := a.world.Sessions.Seats.Order(); !slices.Equal(order, a.stored) {
		a.stored = order
		setResource(a.world, a.stored)
	}
}

// Maintenance says whom the world is closed to.
func (a *Admission) Maintenance() port.Maintenance { return a.maintenance }

// Describe adds the seats and any maintenance to a snapshot.
func (a *Admission) Describe(into *port.Snapshot) {
	if into.Maintenance = a.maintenance; a.world.Settings.MaxPlayers > 0 {
		into.Seats = a.world.Sessions.Seats.Count()
	}
}

// SetMaintenance closes the world, or opens it.
func (a *Admission) SetMaintenance(m port.Maintenance) {
	w := a.world
	a.maintenance = m
	setResource(w, m)
	w.Log.Info("maintenance", "closed", m.Closed(), "role", m.Role, "drain", m.Drain)
	if m.Closed() {
		w.Sessions.Seats.Clear(protocol.Bye{Code: protocol.ByeMaintenance, Message: m.Message}, m.Allows)
	}
	a.EnforceMaintenance()
}

// EnforceMaintenance ends the sessions of players who lack the role. For them it is a shutdown.
func (a *Admission) EnforceMaintenance() {
	m := a.maintenance
	if !m.Closed() || m.Drain {
		return
	}
	for _, s := range a.world.Sessions.All() {
		if (s.InWorld() || s.State() != ecs.Disconnecting) && s.Identity().Player != 0 && !s.Repairing() && !m.Allows(s.Profile().Roles) {
			s.End(session.ShutDown, protocol.ByeMaintenance, m.Message)
		}
	}
}

// RefuseIfClosed refuses a login, and returns true, if maintenance keeps out a player with these roles.
func (a *Admission) RefuseIfClosed(l *session.Login, roles port.Roles) bool {
	if a.maintenance.Allows(roles) {
		return false
	}
	l.Refuse(a.closedError())
	return true
}

func (a *Admission) closedError() protocol.Error {
	return protocol.Error{Code: protocol.Maintenance, Message: a.maintenance.Message, RetryAfter: maintenanceRetryAfter}
}

// Admit lets the player of a loaded save into the world, refuses it, or queues it. With no seat the game is still asked,
// so that nobody waits only to be refused, and a full world can send players on to another.
func (a *Admission) Admit(s *session.Session, save *persist.Save, hasSeat bool) {
	w, checks, why := a.world, a.world.Rules.Admit, session.LoggedIn
	if save.Arriving() {
		why = session.Arrived
	}
	if inTransit, seated := save.InTransit(w.Now); inTransit { // with no checks, two worlds cannot send a login back and forth
		checks, hasSeat = nil, hasSeat || seated
	}
	switch {
	case !a.maintenance.Allows(s.Profile().Roles): // maintenance began, or its roles changed, while it was loading
		s.AbortLoad(a.closedError())
		return
	case !hasSeat && checks == nil:
		w.Sessions.Seats.Wait(s)
		return
	}
	w.restorePlayer(s, save)
	s.Enter(why)
	w.sendHomeIfStranded(s.Slot())
	created, err := a.runHooks(s, save, checks, hasSeat)
	if err != nil {
		s.TakeBackEntry()
		w.Saves.Discard(s.Slot())
		a.refuse(s, err, created)
	} else if !created && s.State() != ecs.Playing { // a check sent it away, and what that wrote is saved
		s.TakeBackEntry()
	} else {
		w.Sessions.Seats.Take(s)
		w.join(s)
		s.Conn().Welcome(created)
	}
}

// runHooks runs the game's checks, and for a new player its OnCreate hooks. They are one
// transaction, so a login that any of them refuses leaves nothing behind.
func (a *Admission) runHooks(s *session.Session, save *persist.Save, checks []func(*Tick, ecs.Entity) error, hasSeat bool) (creating bool, err error) {
	w, player := a.world, s.Identity().Player
	call := Call{Label: &admitLabel, Subject: player}
	if save.New() {
		call.Label = &createLabel
	}
	err = w.Transact(call, func(t *Tick) error {
		w.Entities.Tx.AfterCommit(func() { w.Saves.Ledger.Book(player, save) })
		a.relabel(&admitLabel)
		for _, check := range checks {
			if err := check(t, player); err != nil {
				return err
			}
		}
		if w.Saves.Departing(s.Slot()) {
			return nil
		}
		if !hasSeat {
			return errNoSeat
		}
		w.play(s)
		if creating = save.New(); creating {
			a.relabel(&createLabel)
			for _, hook := range w.Rules.OnCreate {
				hook(t, player)
			}
		}
		return nil
	})
	return creating, err
}

// relabel names the part of the open transaction that is running, for the log and the metrics.
func (a *Admission) relabel(label *string) {
	a.world.call.Label = label
	a.world.running.Store(label)
}

func (a *Admission) refuse(s *session.Session, err error, creating bool) {
	switch rejection, rejected := err.(Rejection); {
	case creating:
		a.world.refuseLoad(s, "the game failed to create this player; the server's log says why")
	case rejection == errNoSeat:
		a.world.Sessions.Seats.Wait(s)
	case rejected:
		s.AbortLoad(protocol.Error{Code: protocol.Rejected, Message: string(rejection)})
	default:
		s.AbortLoad(protocol.Error{Code: protocol.Internal, Message: "the game failed to admit this player; the server's log says why"})
	}
}

// RefuseSave ends a session whose save the game cannot load. The cause is for the log alone:
// it may hold anything that the game's code had in hand.
func (w *World) RefuseSave(s *session.Session, cause error) {
	details := []any{"player", s.Identity().Name, "error", cause.Error()}
	w.Log.Error("a save cannot be read, and is kept as it is", append(details, w.notePanicInLoad(cause)...)...)
	w.refuseLoad(s, "this player's save cannot be read; the server's log says why")
}

// refuseLoad ends a session that did not get its save.
func (w *World) refuseLoad(s *session.Session, message string) {
	w.Count(port.Logins, string(protocol.SaveUnavailable))
	s.End(session.Disconnected, protocol.ByeSaveUnavailable, message)
}

// notePanicInLoad counts a panic in a migration or an unmarshalling method, and returns its stack for the log.
func (w *World) notePanicInLoad(err error) (details []any) {
	panicked, ok := errors.AsType[*schema.Panic](err)
	if !ok {
		return nil
	}
	w.Count(port.Panics, "load")
	w.faults.report(fmt.Errorf("%w\n%s", err, panicked.Stack))
	return []any{"stack", string(panicked.Stack)}
}
