package session

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

// Reason is why a player leaves the world.
type Reason string

// The reasons for leaving.
const (
	LoggedOut    Reason = "logout"
	Disconnected Reason = "disconnected"
	Kicked       Reason = "kicked"
	ShutDown     Reason = "shutdown"
	MovedAway    Reason = "moved" // to another world
)

// forced reports whether the reason overrides a hold.
func (r Reason) forced() bool { return r == Kicked || r == ShutDown }

// Reason says why the session is not Playing.
func (s *Session) Reason() Reason { return s.reason }

// End starts the end of a session. Its connection gets the bye once its last save is durable.
// Ending it again changes nothing, except that a kick or a shutdown always breaks a hold.
func (s *Session) End(reason Reason, code protocol.ByeCode, message string) {
	s.end(reason, protocol.Bye{Code: code, Message: message})
}

func (s *Session) end(reason Reason, bye protocol.Bye) {
	if reason.forced() {
		s.reason, s.holdUntil = reason, 0
		s.notePresenceChange()
	}
	if reason == Kicked {
		delete(s.table.Seats.reserved, s.Identity().Player)
		s.voidToken(cmp.Or(bye.Message, "this player was removed from the world"))
	} else if reason == LoggedOut {
		s.voidToken("")
	}
	if s.State() != ecs.Disconnecting {
		s.reason, s.bye = reason, bye
		s.transition(ecs.Disconnecting, string(reason))
	}
}

// loseConnection suspends a session whose connection is gone, or ends it if it cannot be resumed.
func (s *Session) loseConnection(why string) {
	switch {
	case s == nil || s.State() == ecs.Suspended: // it was lost again before its welcome
	case s.State() == ecs.Playing && s.table.port.Settings.Grace > 0:
		s.reason = Disconnected
		s.transition(ecs.Suspended, why)
	default:
		s.End(Disconnected, "", "")
	}
}

// Kick ends a player's session, if it has one, and the connections attached to it, where they
// were checked under a generation older than the one given. The bye needs no code.
func (t *Table) Kick(player ecs.Entity, generation int64, bye protocol.Bye) {
	bye.Code = protocol.ByeKicked
	if s := t.players[player]; s != nil && s.generation < generation && !s.repair {
		s.end(Kicked, bye)
	}
	t.Seats.kick(player, generation, bye)
	for _, c := range slices.Clone(t.attached[player]) {
		if c.attachment.generation < generation {
			c.Dismiss(bye)
		}
	}
}

// Hold keeps a player in the world for a while, or lets it go if d is zero. The reason is for the player.
func (s *Session) Hold(d time.Duration, reason string) {
	if until, why := s.holdUntil, s.holdReason; s.table.entities.Tx.Open() {
		s.table.entities.Tx.OnRollback(func() {
			s.holdUntil, s.holdReason = until, why
			s.notePresenceChange()
		})
	}
	if s.State() != ecs.Disconnecting || !s.reason.forced() {
		s.holdUntil, s.holdReason = s.table.port.Tick+s.table.port.Settings.Ticks(d), reason
		s.notePresenceChange()
	}
}

// Held reports whether a hold is in force.
func (s *Session) Held() bool {
	const longest = time.Minute // after the player stopped playing, whatever the game asked for
	p := s.table.port
	return !s.transferred && p.Tick < s.holdUntil && (s.State() == ecs.Playing || p.Tick < s.leftTick+p.Settings.Ticks(longest))
}

// RefuseHeld answers a message that a hold forbids, with the game's reason and the time that is left.
func (c *Conn) RefuseHeld(m *port.Message) {
	s, p := c.ActsFor(), c.table.port
	rate := uint64(p.Settings.TickRate)
	c.Send(protocol.TypeError, protocol.Error{
		Code: protocol.Held, Message: cmp.Or(s.holdReason, "the player cannot leave the world just now"),
		Seq: seqOf(m), RetryAfter: int64(((s.holdUntil-p.Tick)*1000 + rate - 1) / rate),
	})
}

// StoppedPlaying returns the last tick in which the session left Playing.
func (s *Session) StoppedPlaying() uint64 { return s.leftTick }

// MustLeave reports whether the player is in the world, and neither plays nor is held there.
func (s *Session) MustLeave() bool {
	return s.leaving && s.State() != ecs.Playing && s.InWorld() && !s.Held()
}

// Stays reports whether the player is in the world, and is not about to leave it.
func (s *Session) Stays() bool { return s.InWorld() && (s.State() == ecs.Playing || s.Held()) }

// PresenceChanges lists the sessions for which [Session.Stays] may have changed within this tick, once for each time.
func (t *Table) PresenceChanges() []*Session { return t.presenceChanges }

func (s *Session) notePresenceChange() { s.table.presenceChanges = append(s.table.presenceChanges, s) }

// Leaving lists the sessions of which [Session.MustLeave] may be true.
func (t *Table) Leaving() []*Session { return t.leaving }

// Ending lists the sessions that are Disconnecting.
func (t *Table) Ending() []*Session { return t.ending }

// NeedsLastSave reports whether an ending session is ready for the checkpoint that gives up the world's lease on the player.
func (s *Session) NeedsLastSave() bool {
	return s.lastSave == 0 && s.Identity().Player != 0 && !s.InWorld()
}

// NoteLastSave records the number of that checkpoint.
func (s *Session) NoteLastSave(checkpoint uint64) { s.lastSave = checkpoint }

// SavedBy reports whether the session's last state is in this checkpoint or an earlier one.
func (s *Session) SavedBy(checkpoint uint64) bool { return s.lastSave != 0 && s.lastSave <= checkpoint }

// HasPlayed reports whether the session has ever been in the world.
func (s *Session) HasPlayed() bool { return s.played }

// SayBye closes the connection of a session that is ending.
func (s *Session) SayBye(saved bool) {
	s.bye.Saved = saved
	s.conn.Close(s.bye)
}

// UnsavedByes returns the byes that still wait for a save, for a world that is pausing.
// It changes nothing: the core later hears that those sockets have closed.
func (t *Table) UnsavedByes() (byes []port.Frame) {
	for _, s := range t.ending {
		if s.conn != nil {
			byes = append(byes, ByeFrame(s.conn.id, s.bye))
		}
	}
	return byes
}

// AnswerWhenRemoved makes an operator's request wait for the end of a session that is Disconnecting.
func (s *Session) AnswerWhenRemoved(request uint64) { s.requests = append(s.requests, request) }

// Remove ends a session that is Disconnecting and has no connection.
func (s *Session) Remove() {
	for _, request := range s.requests {
		s.table.port.Answer(port.Answer{ID: request})
	}
	s.transition(ecs.Removed, "ended")
}

// MovedMessage is that of the bye after a transfer.
const MovedMessage = "this player has gone to another world"

// Transfer ends a session whose player has been bound to another world, whatever holds it. Its bye names
// no world: if the save never becomes durable, the player is still this world's.
//
// A login that has not been welcomed has no token to resume with. So it starts again, waits for
// the save as any login would, and is then sent on by what the store says.
func (s *Session) Transfer() {
	s.transferred = true
	s.notePresenceChange()
	if c := s.conn; c != nil && s.State() == ecs.Loading {
		c.startOver()
		c.login.Enqueue()
	}
	s.End(MovedAway, protocol.ByeMoved, MovedMessage)
}
