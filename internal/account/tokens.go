package account

import (
	"cmp"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

// UnexplainedKick is what a player is told of a kick that has no reason.
const UnexplainedKick = "an operator ended this session"

var errVoidToken = &Refusal{Code: protocol.InvalidToken, Message: "the token is no longer valid: log in again"}

// CheckToken fails with a [*Refusal] unless the token is one of those saved, and still good. A client that was
// away when it was kicked hears why. Anybody can name a player in a token, so one that was never the player's learns nothing.
func (a Account) CheckToken(offered port.Check, saved port.Token, now int64) error {
	reason := saved.KickReason
	switch {
	case offered.Verified || saved.Admits(offered.TokenHash, a.Generation, now):
		return nil
	case !saved.Has(offered.TokenHash):
		return errVoidToken
	case saved.Generation < a.Generation:
		reason = cmp.Or(a.KickReason, UnexplainedKick)
	case reason == "":
		return errVoidToken
	}
	refusal := &Refusal{Code: protocol.InvalidToken, Message: reason, VoidedBy: protocol.ByKick}
	if ban, banned := a.At(now).Ban(); banned {
		refusal.Message, refusal.Ban = cmp.Or(ban.Reason, reason), ban.Shown()
	}
	return refusal
}

// RefuseOrphan refuses a token that names no account.
func RefuseOrphan(offered port.Check) error {
	if offered.Player == 0 {
		return errVoidToken
	}
	return &Refusal{Code: protocol.InvalidToken, Message: "this account does not exist any more", VoidedBy: protocol.ByDeletion}
}
