package systems

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/net/protocol"
)

const unsureMessage = "the account may have changed: log in again"

// askForChange sends a player's change to its own account to the shell, which checks the credential and makes it.
func askForChange(c *session.Conn, m *port.Message) {
	switch s := c.Session(); {
	case s == nil || s.State() != ecs.Playing || c.LoggingIn():
		c.Refuse(m, protocol.InvalidState, "only a player's own connection can change its account, while it is playing")
	case c.Changing():
		c.Refuse(m, protocol.InvalidState, "another change to the account is under way")
	case s.Held(): // or it would be a way out of a fight
		c.RefuseHeld(m)
	case c.LoginWait() > 0:
		c.RefuseFor(m, c.LoginWait(), "too many logins and changes from this address")
	default:
		c.ChargeLogin()
		c.RequestChange(m)
	}
}

// finishChanges puts in force what the shell has changed, whether or not the one who asked is still there.
func finishChanges(w *sim.World) {
	for i := range w.In.AuthResults {
		result := &w.In.AuthResults[i]
		if result.Change == "" {
			continue
		}
		w.Sessions.ChangeAnswered(result.Player)
		if result.Code == "" {
			finishChange(w, result)
		} else if c := w.Sessions.Conn(result.Conn); c.Changing() {
			c.RefuseChange(refusalOf(result))
		}
		if result.Unsure { // only the store can tell what is still good
			w.Sessions.RevokeAll(result.Player, protocol.Bye{Message: unsureMessage})
		}
	}
}

func finishChange(w *sim.World, result *port.AuthResult) {
	w.Revise(result.Player, result.Profile)
	reason := account.KickReason(result.Change)
	if c := w.Sessions.Conn(result.Conn); c.Changing() {
		c.ConfirmChange(result)
		if result.Change == protocol.TypeLogoutEverywhere || result.Change == protocol.TypeDeleteAccount {
			c.Session().End(session.LoggedOut, protocol.ByeLogout, reason)
		}
		w.Saves.Want() // for the new token
	}
	if reason != "" {
		w.Sessions.Revoke(result.Player, result.Generation, protocol.Bye{Message: reason})
	}
}

func refusalOf(result *port.AuthResult) protocol.Error {
	return protocol.Error{Code: result.Code, Message: result.Message, RetryAfter: result.RetryAfter, VoidedBy: result.VoidedBy, Ban: result.Ban, Destination: result.Destination}
}
