package session

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/net/protocol"
)

// MovedMessage is that of the bye after a transfer.
const MovedMessage = "this player has gone to another world"

// Transfer ends a session whose player has been bound to another world, whatever holds it. Its bye names
// no world: if the save never becomes durable, the player is still this world's.
//
// A login that has not been welcomed has no token to resume with. So it starts again, waits for
// the save as any login would, and is then sent on by what the store says.
func Transfer(s *Session) {
	s.transferred = true
	s.notePresenceChange()
	if c := s.conn; c != nil && s.State() == ecs.Loading {
		c.startOver()
		c.login.Enqueue()
	}
	s.End(MovedAway, protocol.ByeMoved, MovedMessage)
}
