package protocol

// Code is the cause of an [Error] or of a failed [Reply].
type Code string

// The codes of an [Error].
const (
	BadMessage      Code = "bad_message"
	InvalidState    Code = "invalid_state"
	EmptyName       Code = "empty_name"
	InvalidName     Code = "invalid_name"
	InvalidPassword Code = "invalid_password"
	BadCredentials  Code = "bad_credentials"
	NameTaken       Code = "name_taken"
	InvalidToken    Code = "invalid_token"
	AlreadyOnline   Code = "already_online"
	Banned          Code = "banned"
	RateLimited     Code = "rate_limited"
	SaveUnavailable Code = "save_unavailable"
	Held            Code = "held"
	ReadOnly        Code = "read_only"
	PlayerOffline   Code = "player_offline"
	Forbidden       Code = "forbidden" // also of a failed [Reply]
	UnknownName     Code = "unknown_name"
	UnknownGuest    Code = "unknown_guest"
	AccountExists   Code = "account_exists"
	Moved           Code = "moved"      // the player is bound to another world
	WorldDown       Code = "world_down" // and that world is not up
	Maintenance     Code = "maintenance"
	WorldFull       Code = "world_full" // and so is its queue
)

// The codes of a failed [Reply]. A login that the game does not admit gets an [Error] with Rejected or Internal.
const (
	UnknownCommand Code = "unknown_command"
	BadArgs        Code = "bad_args"
	Outdated       Code = "outdated"
	Rejected       Code = "rejected"
	Cooldown       Code = "cooldown"
	Internal       Code = "internal"
)

// ByeCode is the cause of a [Bye].
type ByeCode string

// The codes of a [Bye].
const (
	ByeLogout            ByeCode = "logout"
	ByeShutdown          ByeCode = "shutdown"
	ByeReplaced          ByeCode = "replaced"
	ByeTimeout           ByeCode = "timeout"
	ByeLoginTimeout      ByeCode = "login_timeout"
	ByeKicked            ByeCode = "kicked"
	ByeSaveAndDisconnect ByeCode = "save_and_disconnect"
	ByeTooSlow           ByeCode = "too_slow"
	ByeRateLimited       ByeCode = "rate_limited"
	ByeSaveUnavailable   ByeCode = "save_unavailable"
	ByeMoved             ByeCode = "moved"
	ByeMaintenance       ByeCode = "maintenance"
)

var byes = map[ByeCode]struct {
	closeCode int
	reconnect bool
}{
	ByeLogout:            {1000, false},
	ByeShutdown:          {1001, true},
	ByeReplaced:          {4001, false},
	ByeTimeout:           {4002, true},
	ByeLoginTimeout:      {4003, true},
	ByeKicked:            {4004, false},
	ByeSaveAndDisconnect: {4005, false},
	ByeTooSlow:           {4006, true},
	ByeRateLimited:       {4007, true},
	ByeSaveUnavailable:   {4008, false},
	ByeMoved:             {4009, true},
	ByeMaintenance:       {4010, true},
}

// CloseCode is the code of the WebSocket close frame that follows the bye.
func (c ByeCode) CloseCode() int { return byes[c].closeCode }

// Reconnect reports whether a client should come back unasked after this bye.
func (c ByeCode) Reconnect() bool { return byes[c].reconnect }
