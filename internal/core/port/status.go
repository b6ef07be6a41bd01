package port

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/net/protocol"
)

// Snapshot is what the core tells operators after a tick. It shares no changing memory with the core.
type Snapshot struct {
	Tick        uint64
	Now         int64 // Unix milliseconds
	Spaces      bool  // the game has spaces, so that a position's Z names one
	Restart     Restart
	Seats       Seats
	Maintenance Maintenance
	Sessions    [ecs.Removed]int // how many are in each state, indexed by the state
	Players     []PlayerSnapshot // everyone who has a session or an attached connection
}

// Restart is one that an operator has announced. The zero value is none.
type Restart struct {
	At      int64 // Unix milliseconds
	Message string
}

// Announcement returns what clients are told of it, or nil if there is none.
func (r Restart) Announcement(now int64) *protocol.Restart {
	if r.At == 0 {
		return nil
	}
	return &protocol.Restart{In: max(0, r.At-now), Message: r.Message}
}

// PlayerSnapshot is one player in a [Snapshot].
type PlayerSnapshot struct {
	ecs.Identity
	State    ecs.SessionState // 0 with no session
	Liveness protocol.Liveness
	InGame   bool
	Position ecs.Position
	Activity ecs.Activity
	Addr     string // of its own connection
	Attached []Attachment
}

// Attachment is a controller or an observer.
type Attachment struct {
	Conn ConnID
	Mode protocol.Mode
}

// Status returns the player as the protocol and the admin routes describe it.
func (p PlayerSnapshot) Status(now int64) protocol.PlayerStatus {
	status := protocol.PlayerStatus{Status: protocol.Dead, InGame: p.InGame, Controllers: []uint64{}, Observers: []uint64{}}
	if p.State != 0 {
		status.State = new(p.State.String())
	}
	if p.Liveness == protocol.Active || p.Liveness == protocol.Stale {
		a := p.Activity
		status.Status, status.Connected = p.Liveness, true
		status.ConnectedAt, status.LastHeartbeat, status.LastStateAt = &a.OpenedAt, &a.HeardAt, &a.MessageAt
		status.StateAge, status.SessionDuration = new(now-a.MessageAt), new(now-a.OpenedAt)
	}
	if p.InGame {
		status.Player = &protocol.Player{ID: p.Player, Name: p.Name, Position: p.Position}
	}
	for _, a := range p.Attached {
		if a.Mode == protocol.Observe {
			status.Observers = append(status.Observers, uint64(a.Conn))
		} else {
			status.Controllers = append(status.Controllers, uint64(a.Conn))
		}
	}
	return status
}
