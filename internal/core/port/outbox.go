package port

import (
	"encoding/json"

	"github.com/tickworld/tickworld/internal/delta"
	"github.com/tickworld/tickworld/net/protocol"
)

// Outbox is all that one tick wants done. The next tick reuses its lists, and the one after that each frame's Data.
// The bytes of an [delta.Insert], a Checkpoint and the elements of the other lists are the reader's to keep.
type Outbox struct {
	Frames     []Frame
	Checks     []Check
	Loads      []Load
	Checkpoint *Checkpoint
	Fetch      *Fetch
	Sweep      *Sweep
	Answers    []Answer
	Jobs       []Job
	Queries    []Query
	Published  []Publication
	Counts     []Count
	RankStored bool // rank the stored players whose scores are not up to date
	WantIDs    bool // reserve another block of entity ids
	Finished   bool // the shutdown is complete and all is saved
}

// FrameKind says how to send a frame.
type FrameKind uint8

// The kinds of frame.
const (
	Text FrameKind = iota
	Binary
	Ping
)

// Frame is one WebSocket message to send. If CloseCode is set, the connection ends after it.
type Frame struct {
	Conn      ConnID
	Data      []byte
	Shared    []delta.Insert // spliced into Data, in ascending order of At
	Kind      FrameKind
	CloseCode uint16
}

// Size returns the length of the message.
func (f *Frame) Size() int {
	size := len(f.Data)
	for _, insert := range f.Shared {
		size += len(insert.Data)
	}
	return size
}

// Joined returns a copy of the message in one piece.
func (f *Frame) Joined() []byte { return f.AppendTo(make([]byte, 0, f.Size())) }

// AppendTo appends the message to a buffer.
func (f *Frame) AppendTo(joined []byte) []byte {
	from := 0
	for _, insert := range f.Shared {
		joined = append(append(joined, f.Data[from:insert.At]...), insert.Data...)
		from = insert.At
	}
	return append(joined, f.Data[from:]...)
}

// Answer ends a [Request]. Code is empty on success. A Repair can fail with AlreadyOnline, BadArgs
// or SaveUnavailable; a Command with a reply's codes; any request, during shutdown, with InvalidState.
type Answer struct {
	ID      uint64
	Code    protocol.Code
	Message string
	Result  json.RawMessage
}

// Job is slow work that the game wants done off the tick.
type Job struct {
	ID    uint64
	Key   string // what the game knows as its id
	Name  string
	Input json.RawMessage
}

// Counter names something worth counting.
type Counter uint8

// The counters, and what labels them. Every label comes from a fixed set.
const (
	Logins         Counter = iota // the result: "login", "resume", "attach", or an error's code
	Disconnects                   // the reason
	Panics                        // the system, command or hook
	Failures                      // likewise, for each rollback that was not a rejection
	Unbalanced                    // likewise, for each whose books did not balance
	EncodeFailures                // the component, resource or event
	TopicLosses                   // the cause
)

// Count is one occurrence.
type Count struct {
	Counter Counter
	Label   string
}
