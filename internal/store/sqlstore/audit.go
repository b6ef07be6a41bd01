package sqlstore

import (
	"cmp"
	"context"
	"math"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/names"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// WriteAudit adds entries to the trail, in the transaction that makes their changes. An entry
// takes its player's name as it stands, so write it before deleting an account.
func WriteAudit(t *sqldb.Tx, world string, entries ...port.Entry) {
	for _, e := range entries {
		t.Exec(`
			INSERT INTO audit (at, player, name, action, detail, actor, address, reason, world_name, former_key)
			VALUES (`+t.Clock()+`, $1, coalesce((SELECT name FROM accounts WHERE id = $1), ''), $2, $3, $4, $5, $6, $7, $8)`,
			int64(e.Player), e.Action, account.Storable(e.Detail), account.Storable(e.By), account.Storable(e.From), account.Storable(e.Reason), world,
			names.Key(account.FormerName(e)))
	}
}

func (s history) Audit(ctx context.Context, player ecs.Entity, before int64, most int) ([]store.AuditEntry, error) {
	t := s.reads.Auto(ctx)
	entries := ReadAudit(t, player, before, most)
	return entries, t.Err
}

// ReadAudit is [store.History.Audit] in a transaction.
func ReadAudit(t *sqldb.Tx, player ecs.Entity, before int64, most int) []store.AuditEntry {
	which, args := `id < $1`, []any{cmp.Or(before, math.MaxInt64), most}
	if player != 0 {
		which, args = which+` AND player = $3`, append(args, int64(player))
	}
	return sqldb.Collect(t, func(e *store.AuditEntry) []any {
		return []any{&e.ID, &e.At, &e.Action, &e.Player, &e.Name, &e.Detail, &e.By, &e.From, &e.Reason, &e.World}
	}, `SELECT id, at, action, player, name, detail, actor, address, reason, world_name FROM audit WHERE `+which+` ORDER BY id DESC LIMIT $2`, args...)
}
