// Package protocol declares the messages and codes of the WebSocket protocol.
// The page docs/reference/protocol.md describes how they are used.
package protocol

import (
	"encoding/json"

	"github.com/tickworld/tickworld/ecs"
)

const (
	// SubprotocolV2 is the WebSocket subprotocol under which updates come as binary frames that hold only
	// what a client cannot work out: turns and not steps, differences and not whole components.
	SubprotocolV2 = "world.v2"
	// MaxMessageSize is the most bytes that a client may send in one message.
	MaxMessageSize = 16 << 10
)

// Type is the "type" field of a message.
type Type string

// The messages that a client sends.
const (
	TypeLogin             Type = "login"
	TypeResume            Type = "resume"
	TypeAttach            Type = "attach"
	TypeMove              Type = "move"
	TypeCommand           Type = "command"
	TypePing              Type = "ping"
	TypeLogout            Type = "logout"
	TypeSaveAndDisconnect Type = "save_and_disconnect"
	TypeDurable           Type = "durable" // the server answers under the same type
)

// The messages that the server sends.
const (
	TypeWelcome      Type = "welcome"
	TypeAttached     Type = "attached"
	TypePlayerStatus Type = "player_status"
	TypeUpdate       Type = "update"
	TypePong         Type = "pong"
	TypeStopped      Type = "stopped"
	TypeRestart      Type = "restart"
	TypeError        Type = "error"
	TypeBye          Type = "bye"
)

// Mode is what an attached connection may do.
type Mode string

// The modes of an attached connection.
const (
	Control Mode = "control"
	Observe Mode = "observe"
)

// Request is any message from a client. Type says which of the other fields apply.
type Request struct {
	Type     Type            `json:"type"`
	Seq      *int64          `json:"seq,omitempty"`
	Name     string          `json:"name,omitempty"` // of the player, or of the command
	Password string          `json:"password,omitempty"`
	JWT      string          `json:"jwt,omitempty"`
	Create   *bool           `json:"create,omitempty"`
	Token    string          `json:"token,omitempty"`
	Mode     Mode            `json:"mode,omitempty"`
	Dir      []float64       `json:"dir,omitempty"`
	Tick     *uint64         `json:"tick,omitempty"` // in which a move is to take its first step
	Args     json.RawMessage `json:"args,omitempty"`
	Seen     *float64        `json:"seen,omitempty"`  // of a command: the fractional tick that the screen showed
	Shape    string          `json:"shape,omitempty"` // of a command, from the client's [Bindings]
	T        json.Number     `json:"t,omitempty"`
	Reason   string          `json:"reason,omitempty"`

	Guest       bool   `json:"guest,omitempty"`  // a login asks to be made a guest
	Secret      string `json:"secret,omitempty"` // a guest's credential
	NewPassword string `json:"newPassword,omitempty"`

	// AskFirst, in a login by name, has the server answer [UnknownName] where it would make an account.
	AskFirst bool `json:"askFirst,omitempty"`
	// Rejoin, in a login, a claim or a change of password, asks for a rejoin token. A login offers that as its Token.
	Rejoin bool `json:"rejoin,omitempty"`
	// Generation is that of the last [Attached], in an attach that a client repeats by itself.
	Generation int64 `json:"generation,omitempty"`
	// IgnorePongs, in a login, a resume or an attach, makes only messages count as signs of life.
	// It is for a client whose socket answers WebSocket pings even while its game is paused.
	IgnorePongs bool `json:"ignorePongs,omitempty"`
}

// Rules are the settings that a client needs to know.
type Rules struct {
	TickRate         int   `json:"tickRate"`
	Speed            int64 `json:"speed"`            // millimetres a second
	ViewRadius       int64 `json:"viewRadius"`       // millimetres; 0 is no limit
	HeartbeatTimeout int64 `json:"heartbeatTimeout"` // milliseconds
	StaleAfter       int64 `json:"staleAfter"`       // milliseconds
	Flying           bool  `json:"flying,omitempty"` // without it, the Z of a move is ignored
}

// Welcome answers a login or a resume that got in.
type Welcome struct {
	ID          ecs.Entity   `json:"id"`
	Name        string       `json:"name"`
	Position    ecs.Position `json:"position"`
	Token       string       `json:"token"`
	RejoinToken string       `json:"rejoinToken,omitempty"` // if the login asked for one
	Guest       bool         `json:"guest,omitempty"`
	Secret      string       `json:"secret,omitempty"` // of a guest that this login made; it is never sent again
	Created     bool         `json:"created"`          // the player has never been in the world before
	Resumed     bool         `json:"resumed"`          // the session was already in the world, or suspended
	LastSeq     int64        `json:"lastSeq"`          // the ack of the session's previous connection
	Tick        uint64       `json:"tick"`
	Run         Run          `json:"run"`
	Release
	Rules
}

// Attached answers an attach that got in.
type Attached struct {
	ID               ecs.Entity `json:"id"`
	Name             string     `json:"name"`
	Mode             Mode       `json:"mode"`
	OtherControllers int        `json:"otherControllers"`
	Generation       int64      `json:"generation"` // of the account; it rises when its connections are all to end
	Run              Run        `json:"run"`
	Release
	Rules
	PlayerStatus
}

// Liveness says whether anybody is behind a player's connection.
type Liveness string

// The values of [PlayerStatus.Status].
const (
	Active Liveness = "active"
	Stale  Liveness = "stale" // connected, but it has sent no message for a while
	Dead   Liveness = "dead"  // not connected
)

// PlayerStatus describes a player and its own connection. Times are Unix milliseconds and spans
// are milliseconds; all five are nil while the player is [Dead].
type PlayerStatus struct {
	Status          Liveness `json:"status"`
	State           *string  `json:"state"`
	Connected       bool     `json:"connected"`
	InGame          bool     `json:"inGame"`
	ConnectedAt     *int64   `json:"connectedAt"`
	LastHeartbeat   *int64   `json:"lastHeartbeat"`
	LastStateAt     *int64   `json:"lastStateAt"`
	StateAge        *int64   `json:"stateAge"`
	SessionDuration *int64   `json:"sessionDuration"`
	Player          *Player  `json:"player"`
	Controllers     []uint64 `json:"controllers"`
	Observers       []uint64 `json:"observers"`
}

// Player is a player who is in the world.
type Player struct {
	ID       ecs.Entity   `json:"id"`
	Name     string       `json:"name"`
	Position ecs.Position `json:"position"`
}

// Pong answers a ping, and echoes its T.
type Pong struct {
	T    json.Number `json:"t"`
	Tick uint64      `json:"tick"`
}

// Stopped tells a client that its player was stopped because the link fell silent. Another move sets it walking again.
type Stopped struct {
	Tick uint64 `json:"tick"`
}

// Durable tells a connection that has asked how far the world is stored.
type Durable struct {
	Tick uint64 `json:"tick"` // no crash can undo this tick, or an earlier one
}

// Error refuses a message. The connection stays open and nothing has changed.
type Error struct {
	Code       Code   `json:"code"`
	Message    string `json:"message"`
	Seq        *int64 `json:"seq,omitempty"`
	RetryAfter int64  `json:"retryAfter,omitempty"` // milliseconds; with [Held], until the hold ends
	Secret     string `json:"secret,omitempty"`     // of a guest that the refused login made
	VoidedBy   Voider `json:"voidedBy,omitempty"`   // with [InvalidToken]
	Ban
	Destination
}

// Bye is the last message on a connection.
type Bye struct {
	Code      ByeCode `json:"code"`
	Message   string  `json:"message"`
	Reconnect bool    `json:"reconnect"` // whether to come back unasked
	Saved     bool    `json:"saved"`     // whether the player's last state is durable
	Ban
	Destination
}
