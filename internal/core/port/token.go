package port

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/tickworld/tickworld/ecs"
)

// Token is what is saved of a player's tokens. The zero value is none.
//
// The resume token brings a client back by itself, and the next login replaces it. A rejoin token is
// the credential for a new login, and outlasts other logins. Whatever else voids the one voids the others.
type Token struct {
	Hash       string // of the resume token
	Rejoin     string `json:",omitempty"` // the hashes of the rejoin tokens, newest first, with spaces between them
	Generation int64  // of the account, when they were issued
	Expires    int64  // Unix milliseconds; 0 once a logout or a kick has voided them
	KickReason string `json:",omitempty"` // if a kick has, for a client that was away to hear
}

// Good reports whether the tokens are good for an account of this generation now.
func (t Token) Good(generation, now int64) bool {
	return t.Hash != "" && t.Generation == generation && now < t.Expires
}

// Admits reports whether the hash is that of one of the tokens, and they are good.
func (t Token) Admits(hash string, generation, now int64) bool {
	return t.Good(generation, now) && t.Has(hash)
}

// Has reports whether the hash is that of one of the tokens, good or void.
func (t Token) Has(hash string) bool {
	return t.Hash == hash || slices.Contains(strings.Fields(t.Rejoin), hash)
}

// NewToken makes a token from random text. It names its player, so no look-up needs the secret part.
func NewToken(player ecs.Entity, random string) (token Secret, hash string) {
	token = Secret(strconv.FormatInt(int64(player), 10) + "." + random)
	_, hash = ReadToken(token)
	return token, hash
}

// IssueTokens gives the result a new resume token, and a rejoin token if one is wanted.
func (r *AuthResult) IssueTokens(player ecs.Entity, rejoin bool, random func() string) {
	r.Token, r.TokenHash = NewToken(player, random())
	if rejoin {
		r.RejoinToken, _ = NewToken(player, random())
		_, r.RejoinHash = ReadRejoinToken(r.RejoinToken)
	}
}

// ReadToken returns the player that a resume token names, or 0, and the token's hash.
func ReadToken(token Secret) (player ecs.Entity, hash string) {
	prefix, _, _ := strings.Cut(string(token), ".")
	if id, err := strconv.ParseUint(prefix, 10, 53); err == nil {
		player = ecs.Entity(id)
	}
	sum := sha256.Sum256([]byte(token))
	return player, hex.EncodeToString(sum[:16])
}

// ReadRejoinToken is [ReadToken] for a rejoin token. Its hash has a prefix, so that neither kind can pass for the other.
func ReadRejoinToken(token Secret) (player ecs.Entity, hash string) {
	player, hash = ReadToken(token)
	return player, "r" + hash
}
