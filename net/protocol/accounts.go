package protocol

// The messages with which a player changes its own account. Each carries the account's credential again.
const (
	TypeClaim            Type = "claim"
	TypeChangePassword   Type = "change_password"
	TypeRename           Type = "rename"
	TypeLogoutEverywhere Type = "logout_everywhere"
	TypeDeleteAccount    Type = "delete_account"
)

// TypeAccount is the message that carries an [Account].
const TypeAccount Type = "account"

// Account tells a client of its player's account: in answer to a change that it asked for, when
// another changed it, and after the welcome if it has roles.
type Account struct {
	Seq   *int64   `json:"seq,omitempty"` // of the request, if this answers one
	Name  string   `json:"name"`
	Guest bool     `json:"guest"`
	Roles []string `json:"roles"`
	Token string   `json:"token,omitempty"` // takes the place of the resume token

	RejoinToken string `json:"rejoinToken,omitempty"` // comes with Token, if the change asked for one
}

// Ban is the part of an [Error] or a [Bye] that tells of a ban.
type Ban struct {
	Banned bool  `json:"banned,omitempty"`
	Until  int64 `json:"until,omitempty"` // Unix milliseconds; 0 is for ever
}

// Voider is what made a token void, where the server can tell.
type Voider string

// The values of [Error.VoidedBy].
const (
	ByKick     Voider = "kick"     // all that would have ended a connection with [ByeKicked], whose message and ban the error has
	ByDeletion Voider = "deletion" // the token's account does not exist
)
