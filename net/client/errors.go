package client

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/tickworld/tickworld/net/protocol"
)

// What became of a [Call] that has no answer. Match them with [errors.Is].
var (
	// ErrReplyLost means that the server handled the command, and may have rejected it.
	ErrReplyLost = errors.New("handled, but the reply was lost")
	// ErrNotHandled means that it had no effect and never will. It is safe to send again.
	ErrNotHandled = errors.New("not handled")
	// ErrUnknown means that it may or may not have been handled. Look at the view before sending it again.
	ErrUnknown = errors.New("the outcome is unknown")
)

// Other errors. Match them with [errors.Is].
var (
	// ErrClosed is why a client ended after [Client.Close].
	ErrClosed = errors.New("the client is closed")
	// ErrDeadLink is why a link was dropped when the server stopped answering.
	ErrDeadLink = errors.New("the server stopped answering")
	// ErrGaveUp is why a client ended when it ran out of tries. The last failure is wrapped with it.
	ErrGaveUp = errors.New("gave up reconnecting")
	// ErrContested is why a client ended when another with the same token kept resuming its player.
	ErrContested = errors.New("another client keeps resuming this player")
	// ErrSlowCallbacks is why a client ended when its callbacks fell thousands of updates behind.
	ErrSlowCallbacks = errors.New("the callbacks are too far behind")
	// ErrNotSaved means that the session ended before the server could confirm its last save.
	ErrNotSaved = errors.New("the server could not confirm the save")
	// ErrAbsent means that there is no component or resource of that name.
	ErrAbsent = errors.New("absent")
)

// Error is the server's refusal of a login or an input, or the game's rejection of a command.
type Error struct {
	Code       protocol.Code
	Message    string
	RetryAfter time.Duration // zero unless trying again later may help; with [protocol.Held], until the hold ends
	Banned     bool
	Until      time.Time // when a ban ends; zero if it does not

	VoidedBy             protocol.Voider // what happened to the token while the client was away, if the server can tell; Message is then the reason
	Secret               string          // of a guest that the refused login made, for [Options.Secret]
	protocol.Destination                 // the player's world, if that is another
}

// Error returns the code and the message.
func (e *Error) Error() string { return fmt.Sprintf("%s: %s", e.Code, e.Message) }

func refusal(e protocol.Error) *Error {
	refused := &Error{
		Code: e.Code, Message: e.Message, RetryAfter: time.Duration(e.RetryAfter) * time.Millisecond,
		Banned: e.Banned, VoidedBy: e.VoidedBy, Secret: e.Secret, Destination: e.Destination,
	}
	if e.Until != 0 {
		refused.Until = time.UnixMilli(e.Until)
	}
	return refused
}

// isWait reports whether the server is there and has said to wait. However long that takes, it is no failure.
func (e *Error) isWait() bool {
	return e.Code == protocol.Maintenance || e.Code == protocol.WorldFull || e.Code == protocol.WorldDown
}

// ByeError says that the server ended the connection, and why.
type ByeError struct{ protocol.Bye }

// Error returns the code and the message.
func (e *ByeError) Error() string {
	return fmt.Sprintf("the server said bye (%s): %s", e.Code, e.Message)
}

// HTTPError says that the upgrade to a WebSocket was refused: with 429 if this address has too
// many connections, and with 503 if the server is full or shutting down.
type HTTPError struct {
	Status     int
	Message    string // the start of the response's body
	RetryAfter time.Duration
}

// Error returns the status and the message.
func (e *HTTPError) Error() string {
	return fmt.Sprintf("the upgrade got HTTP %d %s: %.200q", e.Status, http.StatusText(e.Status), e.Message)
}

// retryAfter is how long the server asked us to stay away, if it did.
func retryAfter(err error) time.Duration {
	if refused, ok := errors.AsType[*Error](err); ok {
		return refused.RetryAfter
	}
	if refused, ok := errors.AsType[*HTTPError](err); ok {
		return refused.RetryAfter
	}
	return 0
}

// final reports whether coming back unasked after this error would be useless or wrong.
// A void token is final: someone else may have the player, and a password login would evict them.
func final(err error) bool {
	if bye, ok := errors.AsType[*ByeError](err); ok {
		return !bye.Reconnect
	}
	refused, ok := errors.AsType[*Error](err)
	return ok && refused.RetryAfter == 0 && refused.Code != protocol.Moved
}

// ErrNeedsName matches, under [errors.Is], an [Error] that says that a name is missing, invalid or taken.
// After a login by JWT it means that the player is new, and must choose one: show the error's Message,
// and connect again with [Options.Name] beside a fresh JWT.
var ErrNeedsName = errors.New("the player must choose a name")

// Is reports whether the target is [ErrNeedsName], and this is such a refusal.
func (e *Error) Is(target error) bool {
	return target == ErrNeedsName && (e.Code == protocol.EmptyName || e.Code == protocol.InvalidName || e.Code == protocol.NameTaken)
}
