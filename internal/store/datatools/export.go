package datatools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/names"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
	"github.com/tickworld/tickworld/internal/store/sqlstore"
)

// Export is all that is stored about a player, less the hashes of its credentials and of the places that it logs in from.
type Export struct {
	ID          ecs.Entity `json:"id"`
	Name        string     `json:"name"`
	FormerNames []string   `json:"formerNames,omitempty"` // that are held for it
	Subject     string     `json:"subject,omitempty"`
	HasPassword bool       `json:"hasPassword"`
	Guest       bool       `json:"guest"`
	GuestSeen   int64      `json:"guestSeen,omitempty"`
	Roles       []string   `json:"roles,omitempty"`
	TokenRoles  []string   `json:"tokenRoles,omitempty"`
	Banned      bool       `json:"banned"`
	BanReason   string     `json:"banReason,omitempty"`
	BanUntil    int64      `json:"banUntil,omitempty"`
	store.Document
	Scores  map[string]int64     `json:"scores"`
	Letters []exportedLetter     `json:"letters"`
	History []store.WholeVersion `json:"history"`
	Audit   []store.AuditEntry   `json:"audit"`

	Movements []exportedMovement `json:"movements,omitempty"` // newest first
}

// exportedMovement leaves out the other side, which is another's business.
type exportedMovement struct {
	At   int64  `json:"at"`
	Rule string `json:"rule,omitempty"`
	port.Amount
	From   string `json:"from,omitempty"` // "save", "letter" or "another"; none if the goods entered the game
	To     string `json:"to,omitempty"`
	Reason string `json:"reason,omitempty"`
}

func (e *Export) side(h port.Holder) string {
	switch {
	case h.Place == port.Nowhere:
		return ""
	case h.Entity != e.ID:
		return "another"
	case h.Place == port.InLetter:
		return "letter"
	}
	return "save"
}

type exportedLetter struct {
	ID        port.LetterID   `json:"id"`
	Type      string          `json:"type"`
	Version   int             `json:"version"`
	Posted    int64           `json:"posted"`
	NotBefore int64           `json:"notBefore,omitempty"`
	Expires   int64           `json:"expires,omitempty"`
	Returned  string          `json:"returned,omitempty"`
	Body      json.RawMessage `json:"body"`
	Damaged   []byte          `json:"damagedBody,omitempty"`
}

// Export finds a player by any spelling of its name, or fails with [account.ErrNotFound].
func (r *Reader) Export(name string) (*Export, error) {
	t, e := r.tx, &Export{Scores: map[string]int64{}, Letters: []exportedLetter{}, History: []store.WholeVersion{}, Audit: []store.AuditEntry{}}
	if !t.Row([]any{&e.ID, &e.Name, &e.Subject, &e.HasPassword, &e.Banned, &e.BanReason}, `
		SELECT id, name, coalesce(subject, ''), password_hash IS NOT NULL, ban_reason IS NOT NULL, coalesce(ban_reason, '')
		FROM accounts WHERE name_key = $1`, names.Key(name)) {
		return nil, cmp.Or(t.Err, account.ErrNotFound)
	}
	r.players(func(_ string, s *port.EntitySave) { e.Document = store.DocumentOf(port.JoinSave(s.Save, s.Parts)) }, fmt.Sprint(`id = `, e.ID))
	if r.Format == 1 {
		return e, t.Err
	}
	var roles, tokenRoles port.Roles
	t.Row([]any{&e.Guest, &e.GuestSeen, &roles, &tokenRoles, &e.BanUntil}, `
		SELECT guest_hash IS NOT NULL, CASE WHEN guest_hash IS NULL THEN 0 ELSE guest_seen END, roles, token_roles, ban_until
		FROM accounts WHERE id = $1`, e.ID)
	e.Roles, e.TokenRoles = roles.List(), tokenRoles.List()
	e.FormerNames = sqldb.Column[string](t, `SELECT name_key FROM held_names WHERE player = $1 ORDER BY expires`, e.ID)
	var score port.Score
	t.Each([]any{&score.Board, &score.Points}, func() { e.Scores[score.Board] = score.Points }, `SELECT board, score FROM ranks WHERE player = $1`, e.ID)
	r.letters(func(l *port.Letter) {
		body := store.DocumentOf(l.Body)
		e.Letters = append(e.Letters, exportedLetter{l.ID, l.Type, l.Version, l.Posted, l.Due, l.Expires, l.Returned, body.Save, body.Damaged})
	}, fmt.Sprintf(`addressee = %d AND set_aside <> '%s'`, e.ID, port.NoAccount)) // which were meant for another
	e.History = append(e.History, sqlstore.ReadHistory(t, e.ID)...)
	e.Audit = append(e.Audit, sqlstore.ReadAudit(t, e.ID, 0, math.MaxInt32)...)
	if r.Format > 2 {
		for _, m := range sqlstore.ReadMovements(t, e.ID, 0, math.MaxInt32) {
			e.Movements = append(e.Movements, exportedMovement{m.At, m.Rule, m.Amount, e.side(m.From), e.side(m.To), m.Reason})
		}
	}
	return e, t.Err
}
