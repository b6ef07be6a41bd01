package protocol

// TypeQueued is the message that carries a [Queued].
const TypeQueued Type = "queued"

// Queued tells a client that its credentials are good, and that it waits for a seat in a full world.
// It comes again as the queue moves, and is followed by a [Welcome], an [Error] or a [Bye].
// A client that loses its link keeps its place for the grace period, and gets it back by logging in again.
type Queued struct {
	Place   int    `json:"place"`            // 1 is next
	Waiting int    `json:"waiting"`          // how many are in the queue
	Secret  string `json:"secret,omitempty"` // of a guest that this login made

	HeartbeatTimeout int64 `json:"heartbeatTimeout"` // milliseconds; it applies while waiting
}
