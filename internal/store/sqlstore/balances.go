package sqlstore

import (
	"context"
	"math"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// A player's balance is its opening balance plus its movements, so checkpoints keep no running sum. Pruning adds the movements
// that it deletes to the opening balance. On PostgreSQL an advisory lock keeps that from happening between a reader's two queries.

const balanceColumns = `kind, serial, count, from_place, from_entity, to_place, to_entity`

// addMovements adds those that a statement returns, as balanceColumns.
func addMovements(t *sqldb.Tx, to store.Balances, statement string, args ...any) (count int) {
	var m port.Movement
	t.Each([]any{&m.Kind, &m.Serial, &m.Count, &m.From.Place, (*int64)(&m.From.Entity), &m.To.Place, (*int64)(&m.To.Entity)},
		func() { to.Add(m); count++ }, statement, args...)
	return count
}

func (s ledger) Balance(ctx context.Context, player ecs.Entity) ([]port.Amount, error) {
	t, end := s.reads.Start(ctx, nil)
	balances := readBalances(t, player)
	return balances.Of(player), end()
}

// readBalances returns balances of which only the player's are complete.
func readBalances(t *sqldb.Tx, player ecs.Entity) store.Balances {
	if t.Postgres {
		t.Exec(`SELECT pg_advisory_xact_lock_shared($1)`, lockKey("balances"))
	}
	balances, key, count := store.Balances{}, store.PlayersGood{Player: player}, ecs.Int128{}
	t.Each([]any{&key.Kind, &key.Serial, decimal{&count}}, func() { balances[key] = count },
		`SELECT kind, serial, count FROM opening_balances WHERE player = $1`, int64(player))
	for segments := range segmentsBefore(t, math.MaxInt64) {
		addMovements(t, balances, `SELECT `+balanceColumns+` FROM movements WHERE id IN (
			SELECT id FROM movements WHERE `+playerIs(t, "from_entity")+` UNION SELECT id FROM movements WHERE `+playerIs(t, "to_entity")+`)`, segments, int64(player))
	}
	return balances
}

// carryForward deletes the movements that reading has found, and adds them to the opening balances, in a transaction
// of its own. It reports whether there were any, and it deleted all. It never waits for another world.
func (d *db) carryForward(reading *sqldb.Tx, ids []int64) (all bool) {
	if len(ids) == 0 {
		return false
	}
	d.writeFrom(reading, func(t *sqldb.Tx) {
		if !t.Postgres || sqldb.Value[bool](t, `SELECT pg_try_advisory_xact_lock($1)`, lockKey("balances")) {
			gains := store.Balances{}
			all = addMovements(t, gains, `DELETE FROM movements WHERE id`+t.Among()+` RETURNING `+balanceColumns, sqldb.List(ids)) == len(ids)
			addToOpeningBalances(t, gains)
		}
	})
	return all
}

func addToOpeningBalances(t *sqldb.Tx, gains store.Balances) {
	var key store.PlayersGood
	var count ecs.Int128
	t.Write(sqldb.Batch{
		Columns:   "player bigint, kind text, serial bigint",
		SQL:       `DELETE FROM opening_balances WHERE (player, kind, serial) IN (SELECT * FROM batch) RETURNING player, kind, serial, count`,
		Returning: []any{(*int64)(&key.Player), &key.Kind, &key.Serial, decimal{&count}},
		Visit:     func() { gains[key] = gains[key].Add(count) },
	}, func(add sqldb.Add) {
		for key := range gains {
			add(int64(key.Player), key.Kind, key.Serial)
		}
	})
	t.Write(sqldb.Batch{
		Columns: "player bigint, kind text, serial bigint, count text",
		SQL:     `INSERT INTO opening_balances SELECT * FROM batch`,
	}, func(add sqldb.Add) {
		for key, count := range gains {
			if count != (ecs.Int128{}) {
				add(int64(key.Player), key.Kind, key.Serial, count.String())
			}
		}
	})
}
