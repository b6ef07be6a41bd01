// Package port declares all that passes between the pure core and the shell around it.
// One tick reads an [Inbox] and fills an [Outbox]. A [Start] and the inboxes that follow it
// decide a run completely, which is what a recording holds.
package port

import (
	"net/netip"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/net/protocol"
)

// Inbox is all that has happened outside since the last tick.
type Inbox struct {
	Now          int64         // Unix milliseconds
	Skipped      uint64        `json:",omitempty"` // ticks that were due since the last one, and will never run
	Net          []NetEvent    `json:",omitempty"`
	AuthResults  []AuthResult  `json:",omitempty"`
	Loads        []Loaded      `json:",omitempty"`
	Notices      []Notice      `json:",omitempty"`
	Requests     []Request     `json:",omitempty"`
	Jobs         []JobResult   `json:",omitempty"`
	Queries      []QueryResult `json:",omitempty"`
	Heard        Notifications `json:",omitzero"`
	IDs          IDBlock       `json:",omitzero"`  // answers Outbox.WantIDs
	Fetched      *Fetched      `json:",omitempty"` // answers Outbox.Fetch
	Swept        *Swept        `json:",omitempty"` // answers Outbox.Sweep
	Worlds       Directory     `json:",omitempty"` // if it has changed
	Durable      uint64        `json:",omitempty"` // the number of a checkpoint that has been committed
	CommandTimes []CommandTime `json:",omitempty"`
	Shutdown     bool          `json:",omitempty"`
}

// CommandTime is how long a player's command took in the last tick. Quick ones are not reported.
type CommandTime struct {
	Player  ecs.Entity
	Command string
	Took    time.Duration
}

// ConnID numbers a connection. It is never reused in a run.
type ConnID uint64

// NetKind says what a connection did.
type NetKind uint8

// What a connection can do. Opened comes first and Closed last.
const (
	Opened   NetKind = iota + 1
	Received         // it sent a message
	Heard            // it sent a ping or pong frame, or is reading its way toward a ping
	Behind           // it is not reading its updates fast enough
	Drained          // it has caught up
	Flooded          // it passed the message rate, and awaits its bye
	Closed
)

// Format is the form in which a connection takes its updates.
type Format uint8

// The formats.
const (
	JSON    Format = iota
	Binary2        // the subprotocol world.v2
	Formats        // how many there are
)

// NetEvent is one thing that a connection did.
type NetEvent struct {
	Conn    ConnID
	Kind    NetKind
	Addr    string  `json:",omitempty"` // Opened: the client's IP address
	Format  Format  `json:",omitempty"` // Opened
	Reason  string  `json:",omitempty"` // Closed: one of a fixed few words
	Message Message `json:",omitzero"`  // Received
}

// Message is a client's message, decoded and checked. One that could not be has no Type.
type Message struct {
	Type        protocol.Type `json:",omitempty"`
	Seq         int64         `json:",omitempty"`
	HasSeq      bool          `json:",omitempty"`
	HasTick     bool          `json:",omitempty"`
	Tick        uint64        `json:",omitempty"` // in which a move is to take its first step
	Dir         ecs.Offset    `json:",omitzero"`
	Text        string        `json:",omitempty"` // the command's name, the ping's t, the reason, or what is wrong
	Args        string        `json:",omitempty"` // JSON
	Shape       string        `json:",omitempty"` // of a command, as its sender's bindings have it
	Seen        float64       `json:",omitempty"` // of a command: the fractional tick that its sender's screen showed, or 0
	Credentials *Credentials  `json:",omitempty"` // of a login, a resume, an attach or a change to an account
}

// Size is about the memory that a waiting message takes beyond its struct.
func (m *Message) Size() int {
	size := len(m.Text) + len(m.Args) + len(m.Shape)
	if c := m.Credentials; c != nil {
		size += len(c.Name) + len(c.Password) + len(c.JWT) + len(c.Token) + len(c.Secret) + len(c.NewPassword)
	}
	return size
}

// Request is what an operator asks of the core. Exactly one of its pointers is set.
type Request struct {
	ID      uint64
	Notice  *Notice  `json:",omitempty"` // answered once it is in force and the player is saved
	Repair  *Repair  `json:",omitempty"` // answered once it is durable
	Command *Command `json:",omitempty"` // answered once its effects are durable

	Post      *Post      `json:",omitempty"` // answered once it is durable
	Amendment *Amendment `json:",omitempty"` // likewise; fails as Rejected if the letter is gone, or as Held for now

	Restart     *protocol.Restart `json:",omitempty"` // to announce; answered once its entry in the audit trail is durable
	Maintenance *Maintenance      `json:",omitempty"` // answered once it is in force and durable

	Spaces []ecs.Entity `json:",omitempty"` // answered at once, with the component that makes each a space, by id

	Entry Entry `json:",omitzero"` // for the audit trail, if it has an Action; written with the change
}

// Repair replaces the stored save of a player who has no session.
type Repair struct {
	Player  ecs.Entity
	Name    string
	Save    []byte
	Restore *Restore `json:",omitempty"` // set if the save is a version from its history

	Replaces []byte `json:",omitempty"` // if set, write nothing unless the stored save still has this [Loaded.Digest]
	DryRun   bool   `json:",omitempty"` // write nothing, and answer with the goods that a login would find, or null if the game declares none
}

// Command is a call of a command that the game registered for operators.
type Command struct {
	Name string
	Args []byte
}

// JobResult is the end of a [Job]: its result as JSON, or an error.
type JobResult struct {
	ID       uint64
	Result   []byte `json:",omitempty"`
	Err      string `json:",omitempty"`
	NotFound bool   `json:",omitempty"` // the error wraps [ErrNotFound]
	Panicked bool   `json:"-"`          // for the shell, which counts it
}

// AddressPrefix returns the addresses that count as one for limits: one IPv4 address, or one IPv6 /64.
func AddressPrefix(addr netip.Addr) netip.Prefix {
	prefix, _ := addr.Prefix(min(addr.BitLen(), 64))
	return prefix
}
