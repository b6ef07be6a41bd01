package sqlstore

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/names"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// Search asks its cheap questions first, and stops once it has enough. Only the last two read a whole index or table.
func (s accounts) Search(ctx context.Context, text string, most int) (found []store.Match, _ error) {
	t := s.records.Auto(ctx) // as no login may wait for a search
	add := func(query string, args ...any) {
		if len(found) == most {
			return
		}
		matches := sqldb.Collect(t, func(m *store.Match) []any { return []any{&m.ID, &m.Name, &m.Formerly} }, query+` LIMIT `+strconv.Itoa(2*most), args...)
		for _, m := range matches {
			if len(found) < most && !slices.ContainsFunc(found, func(other store.Match) bool { return other.ID == m.ID }) {
				m.Formerly = strings.TrimPrefix(m.Formerly, account.Was)
				found = append(found, m)
			}
		}
	}
	const named = `SELECT id, name, '' FROM accounts WHERE `
	key, position := names.Key(text), `instr`
	if t.Postgres {
		position = `strpos`
	}
	add(named+`name_key = $1`, key)
	if id, err := strconv.ParseUint(strings.TrimPrefix(strings.TrimSpace(text), "#"), 10, 32); err == nil {
		add(named+`id = $1`, int64(id))
	}
	if key != "" {
		add(named+`name_key BETWEEN $1 AND $2 ORDER BY name_key`, key, key+string(utf8.MaxRune))
		add(named+position+`(name_key, $1) > 1`, key)
		add(`SELECT accounts.id, accounts.name, min(detail) FROM audit JOIN accounts ON accounts.id = player
			WHERE former_key <> '' AND `+position+`(former_key, $1) > 0 GROUP BY accounts.id, accounts.name ORDER BY accounts.id`, key)
	}
	return found, t.Err
}
