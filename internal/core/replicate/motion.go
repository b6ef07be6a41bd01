package replicate

import (
	"encoding/json"

	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/motion"
	"github.com/tickworld/tickworld/net/protocol"
)

// walkCorrection returns the "walk" of the update of a connection that predicts, or nothing if its
// client can work all of it out. To know that, it repeats what the client does.
func (vs *Views) walkCorrection(st *stream, player entity.Slot) []byte {
	move := st.conn.TimedMove()
	if move == nil {
		return nil
	}
	var walk protocol.Walk
	if move.HandledIn == vs.port.Tick {
		walk.Early = new(move.Early)
	}
	if st.reset || st.snapshot != nil {
		st.motion = nil
	} else if st.motion != nil {
		st.motion.Follow(1, vs.port.Settings.TickRate, move.Dir, walk)
	}
	truth := vs.space.Walks.Motion(player)
	if motion.Correct(&walk, st.motion, truth); walk == (protocol.Walk{}) {
		return nil
	}
	st.motion = new(truth)
	encoded, _ := json.Marshal(new(walk)) // its numbers are finite
	return encoded
}
