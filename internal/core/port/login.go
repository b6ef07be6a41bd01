package port

import (
	"net/netip"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/net/protocol"
)

// Secret is a password or a token. It prints and marshals as a placeholder, so that it cannot
// reach a log or a recording. The core carries secrets and decides nothing by them.
type Secret string

// String hides the secret.
func (Secret) String() string { return "[secret]" }

// MarshalText hides the secret.
func (s Secret) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// Credentials are what a login, a resume, an attach or a change to an account offers.
type Credentials struct {
	Name        string        `json:"-"` // as typed, so it may be a password in the wrong box
	Password    Secret        `json:"-"`
	JWT         Secret        `json:"-"`
	Token       Secret        `json:"-"`
	Secret      Secret        `json:"-"` // a guest's
	NewPassword Secret        `json:"-"`
	Guest       bool          `json:",omitempty"` // login: make a guest
	Create      bool          `json:",omitempty"` // an unknown name may become an account
	AskFirst    bool          `json:",omitempty"` // with Create: only tell the client that the name is free, so that it can ask its user
	IgnorePongs bool          `json:",omitempty"` // only messages show that this client is alive
	Mode        protocol.Mode `json:",omitempty"` // attach
	Player      ecs.Entity    `json:",omitempty"` // whose Token it claims to be, or 0; a change: whose account
	TokenHash   string        `json:",omitempty"` // in a resume, or in a login by a rejoin token
	Rejoin      bool          `json:",omitempty"` // a rejoin token is wanted beside any new resume token

	LastGeneration int64 `json:",omitempty"` // attach: the account's, when this client was last let in
}

// Check asks the shell to verify credentials. Type is a login, a resume or an attach,
// or else a change to an account, which the shell makes if they are good.
type Check struct {
	Conn       ConnID
	Type       protocol.Type
	From       netip.Addr `json:"-"`
	Generation int64      // a change: that of the session, which the account must still have
	Verified   bool       `json:",omitempty"` // the player's session has confirmed the token, which the store may not have yet
	Locate     bool       `json:",omitempty"` // no load may follow, so refuse a player who is bound to another world, and say which
	Credentials
}

// AuthResult answers a [Check]. Code is empty if the credentials are good.
type AuthResult struct {
	Conn       ConnID
	Code       protocol.Code   `json:",omitempty"`
	Message    string          `json:",omitempty"`
	RetryAfter int64           `json:",omitempty"` // milliseconds
	Ban        protocol.Ban    `json:",omitzero"`
	VoidedBy   protocol.Voider `json:",omitempty"`

	Destination protocol.Destination `json:",omitzero"` // of an attach to a player who is bound to another world

	Player     ecs.Entity `json:",omitempty"`
	Name       string     `json:",omitempty"`
	Profile    Profile    `json:",omitzero"`
	Generation int64      `json:",omitempty"` // of the account, as read with the credentials
	Token      Secret     `json:"-"`          // new for a login; the one offered for a resume; none for an attach
	TokenHash  string     `json:",omitempty"`
	Secret     Secret     `json:"-"` // of a guest that the login made

	RejoinToken Secret `json:"-"`
	RejoinHash  string `json:",omitempty"`

	Change protocol.Type `json:",omitempty"` // set if it answers a change, which Generation and Profile then show
	Unsure bool          `json:",omitempty"` // the change failed in such a way that it may have been made
}

// Notice is news of a player that reached this world through the store. Hearing one twice is harmless.
type Notice struct {
	Player ecs.Entity

	// A kick, a ban, a new password or a deletion raised the account to this generation.
	Generation int64        `json:",omitempty"`
	Reason     string       `json:",omitempty"`
	Ban        protocol.Ban `json:",omitzero"`

	// Its name or its roles changed, with or without a new generation.
	Profile Profile `json:",omitzero"`

	// Or another world wants the player, as its Load says.
	Release   bool   `json:",omitempty"`
	Takeover  bool   `json:",omitempty"`
	TokenHash string `json:",omitempty"`
}
