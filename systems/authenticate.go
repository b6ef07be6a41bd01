package systems

import (
	"fmt"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/net/protocol"
)

const (
	maxAttached       = 16
	missedKickMessage = "all of this account's connections were ended while this one was away"
)

var (
	invalidToken  = protocol.Error{Code: protocol.InvalidToken, Message: "this token is no longer good: log in again"}
	alreadyOnline = protocol.Error{Code: protocol.AlreadyOnline, Message: "this player is already online"}
	replacedBye   = protocol.Bye{Code: protocol.ByeReplaced, Message: replacedMessage}
)

// authenticate takes each login as far as it can go in this tick.
func authenticate(w *sim.World) {
	for _, result := range w.In.AuthResults {
		if c := w.Sessions.Conn(result.Conn); c != nil && c.LoggingIn() && c.Login().Result() == nil {
			c.Login().SetResult(result)
			c.Login().Enqueue()
		}
	}
	w.Sessions.Seats.Advance()
	for _, l := range w.Sessions.TakeLogins() {
		switch {
		case !l.Pending():
		case mustWait(w, l):
			l.Enqueue()
		case l.Result() == nil:
			check(w, l)
		default:
			settle(w, l)
		}
	}
}

// mustWait holds a login back until the player's last session is gone, so that it loads that one's last save.
// A token also waits for a session to load if only the save can tell whether it is good:
// a rejoin token, or a resume token other than the one that the session came by.
// And it waits for any change to the account, so that a client which gets in knows that its unanswered change was not made.
func mustWait(w *sim.World, l *session.Login) bool {
	login, result := l.Check(), l.Result()
	player := login.Player
	if result != nil {
		player = result.Player
	}
	if login.TokenHash != "" && w.Sessions.Changing(player) {
		return true
	}
	s := w.Sessions.Of(player)
	if s == nil || login.Type == protocol.TypeAttach {
		return false
	}
	hash := s.UnverifiedToken()
	needsSave := login.TokenHash != "" && (login.Type == protocol.TypeLogin || hash != "" && login.TokenHash != hash)
	return s.Repairing() || s.State() == ecs.Disconnecting || needsSave && s.State() == ecs.Loading
}

// check sends credentials to the shell. A resume of a session that is here needs no store.
func check(w *sim.World, l *session.Login) {
	if wait := l.ResumeWait(); wait > 0 {
		l.Refuse(protocol.Error{Code: protocol.RateLimited, Message: "this player has resumed too often", RetryAfter: wait})
		return
	}
	login := l.Check()
	s := w.Sessions.Of(login.Player)
	login.Verified = s != nil && s.Admits(login.TokenHash)
	if login.Verified && login.Type == protocol.TypeResume {
		l.SetResult(port.AuthResult{
			Player: login.Player, Name: s.Identity().Name, Generation: s.Generation(), Token: login.Token, TokenHash: login.TokenHash,
		})
		settle(w, l)
		return
	}
	if wait := l.Conn().LoginWait(); wait > 0 {
		l.Refuse(protocol.Error{Code: protocol.RateLimited, Message: "too many logins from this address", RetryAfter: wait})
		return
	}
	if login.Guest && w.Admission.RefuseIfClosed(l, "") { // before the account is made
		return
	}
	if wait := l.GuestWait(); wait > 0 {
		l.Refuse(protocol.Error{Code: protocol.RateLimited, Message: "too many new guests from this address", RetryAfter: wait})
		return
	}
	if login.TokenHash == "" { // a token counts only if it is false
		l.Conn().ChargeLogin()
	}
	if login.Guest {
		l.ChargeGuest()
	}
	login.Locate = login.Type == protocol.TypeAttach || w.Admission.Maintenance().Closed()
	l.RequestCheck()
}

// settle acts on an authentication result.
func settle(w *sim.World, l *session.Login) {
	login, result := l.Check(), l.Result()
	if result.Code != "" {
		l.Refuse(refusalOf(result))
		return
	}
	if ban, banned := l.Conn().UnseenBan(); banned {
		l.Refuse(protocol.Error{Code: protocol.Banned, Message: account.BanMessage(ban), Ban: ban.Shown()})
		return
	}
	if bye, revoked := l.Revoked(); revoked {
		refuseRevoked(l, bye)
		return
	}
	// The authentication result may bring the news before the notice does.
	w.Sessions.Kick(result.Player, result.Generation, revokedBye)
	w.Revise(result.Player, result.Profile)

	switch s := w.Sessions.Of(result.Player); {
	case login.LastGeneration != 0 && login.LastGeneration < result.Generation: // it was away when it would have been kicked
		refuseRevoked(l, protocol.Bye{Message: missedKickMessage})
	case login.Type == protocol.TypeAttach && len(w.Sessions.AttachedTo(result.Player)) >= maxAttached:
		l.Refuse(protocol.Error{
			Code: protocol.InvalidState, Message: fmt.Sprintf("a player can have at most %d attached connections", maxAttached),
		})
	case login.Type == protocol.TypeAttach:
		l.Attach()
	case mustWait(w, l):
		l.Enqueue()
	case s == nil:
		begin(w, l)
	case result.Generation < s.Generation():
		refuseRevoked(l, revokedBye)
	case login.TokenHash != "" && !s.Admits(login.TokenHash):
		l.Refuse(invalidToken)
	case login.Type == protocol.TypeLogin && w.Settings.RejectDuplicates && s.Connected():
		l.Refuse(alreadyOnline)
	default: // both a takeover and a resume: the session stays as it is and gets another connection
		if old := s.Conn(); old != nil {
			w.Log.Info("takeover", "conn", l.Conn().ID(), "player", s.Identity().Name, "replaced", old.ID(), "reason", string(login.Type))
			old.Close(replacedBye)
		}
		l.Bind(s)
	}
}

// begin starts a session for a player who has none. If the player is in the queue, this login gets its place.
func begin(w *sim.World, l *session.Login) {
	if w.Admission.RefuseIfClosed(l, l.Result().Profile.Roles) {
		return
	}
	if waiting := w.Sessions.Seats.Waiting(l.Result().Player); waiting != nil {
		if l.Check().Type == protocol.TypeLogin && w.Settings.RejectDuplicates {
			l.Refuse(alreadyOnline)
			return
		}
		waiting.Dismiss(replacedBye)
	}
	l.Begin()
}

func refuseRevoked(l *session.Login, bye protocol.Bye) {
	if l.Check().TokenHash != "" {
		l.Refuse(protocol.Error{Code: protocol.InvalidToken, Message: bye.Message, VoidedBy: protocol.ByKick, Ban: bye.Ban})
	} else {
		bye.Code = protocol.ByeKicked
		l.Conn().Dismiss(bye)
	}
}
