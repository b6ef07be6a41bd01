package session

import (
	"maps"
	"math"
	"strings"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

const (
	tokenLife       = 24 * time.Hour // for which a player's tokens last while it is away
	maxRejoinTokens = 4              // their hashes are written with each save
)

// Token returns what is saved of the session's tokens.
func (s *Session) Token() port.Token { return s.token }

// Generation is that of the account, as of the session's credentials.
func (s *Session) Generation() int64 { return s.generation }

// Admits reports whether the token with this hash is one of the session's, and still good.
func (s *Session) Admits(hash string) bool {
	return s.token.Admits(hash, s.generation, s.table.port.Now)
}

// UnverifiedToken returns the hash of the token that the session came by, which its save must confirm, or "".
func (s *Session) UnverifiedToken() string { return s.unverified }

// VerifyToken reports whether the loaded save admits the token that the session came by, if any.
// The session then keeps the save's rejoin tokens.
func (s *Session) VerifyToken(loaded *port.Loaded) bool {
	saved, now := loaded.Token, s.table.port.Now
	if s.unverified != "" && !saved.Admits(s.unverified, loaded.Generation, now) {
		return false
	}
	if saved.Good(s.generation, now) {
		s.token.Rejoin = newest(s.token.Rejoin, saved.Rejoin)
	}
	return true
}

// KeepTokenAlive renews the tokens of a connected player about once an hour.
func (s *Session) KeepTokenAlive() {
	if s.token.Expires < s.table.port.Now+(tokenLife-time.Hour).Milliseconds() {
		s.renewToken(s.token.Hash, "")
	}
}

// renewToken replaces the resume token, and adds any new rejoin token to those that are still good.
func (s *Session) renewToken(hash, rejoinHash string) {
	now := s.table.port.Now
	if s.token.Good(s.generation, now) {
		rejoinHash = newest(rejoinHash, s.token.Rejoin)
	}
	s.setToken(port.Token{Hash: hash, Rejoin: rejoinHash, Generation: s.generation, Expires: now + tokenLife.Milliseconds()})
}

// newest joins two lists of rejoin tokens, and drops the oldest if they are too many.
func newest(newer, older string) string {
	hashes := strings.Fields(newer + " " + older)
	return strings.Join(hashes[:min(len(hashes), maxRejoinTokens)], " ")
}

// voidToken keeps the hashes, by which the tokens' owner is known when it comes back to ask what happened.
func (s *Session) voidToken(kickReason string) {
	token := s.token
	token.Expires, token.KickReason = 0, account.Storable(kickReason)
	s.setToken(token)
}

func (s *Session) setToken(token port.Token) {
	if s.lastSave == 0 { // after that the lease is given up, and another world may be writing this player
		s.token = token
		s.table.entities.SetDirty(s.slot, Changed)
	}
}

// A revocation is a recent rise of an account's generation, kept to catch logins in flight.
type revocation struct {
	generation  int64
	bye         protocol.Bye
	tick        uint64
	staleBefore uint64 // credentials that went to the shell before this tick are refused, whatever their generation
}

// Revoke ends all that was checked under an older generation of an account.
func (t *Table) Revoke(player ecs.Entity, generation int64, bye protocol.Bye) {
	if r := t.revocations[player]; generation > r.generation {
		t.revocations[player] = revocation{generation, bye, t.port.Tick, r.staleBefore}
	}
	t.Kick(player, generation, bye)
}

// RevokeAll ends all that has been checked so far, for an account whose generation may or may not have risen.
func (t *Table) RevokeAll(player ecs.Entity, bye protocol.Bye) {
	t.revocations[player] = revocation{t.revocations[player].generation, bye, t.port.Tick, t.port.Tick}
	t.Kick(player, math.MaxInt64, bye)
}

// Revoked reports whether a login's authentication result was overtaken by a revocation, and the bye of that.
func (l *Login) Revoked() (bye protocol.Bye, revoked bool) {
	r := l.conn.table.revocations[l.result.Player]
	return r.bye, l.result.Generation < r.generation || l.askedTick != 0 && l.askedTick < r.staleBefore
}

// No authentication result outlives the login deadline, so no revocation need either.
func (t *Table) forgetOldRevocations() {
	maps.DeleteFunc(t.revocations, func(_ ecs.Entity, r revocation) bool {
		return t.port.Tick >= r.tick+t.port.Settings.Ticks(t.port.Settings.LoginTimeout)
	})
}
