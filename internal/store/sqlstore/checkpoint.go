package sqlstore

import (
	"context"
	"fmt"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

func (s saves) Commit(ctx context.Context, c *port.Checkpoint) error {
	r := s.run.Load()
	err := s.transact(ctx, s.own, func(t *sqldb.Tx) {
		var applied uint64
		switch current := t.Row([]any{&applied}, `UPDATE worlds SET lease_until = `+t.Clock()+` + $3 WHERE id = $1 AND epoch = $2 RETURNING checkpoint`,
			r.id, r.epoch, r.Lease.Milliseconds()); {
		case !current:
			t.Fail(store.ErrFenced)
		case c.Number > applied+1: // as after a failover to a replica that was behind: writing would tear the world
			t.Fail(fmt.Errorf("checkpoint %d cannot follow %d, the last in the database: %w", c.Number, applied, store.ErrFenced))
		case c.Number > applied:
			s.apply(t, r, c)
		}
	})
	if err == nil {
		for _, player := range c.Released {
			s.loaded.Delete(player)
		}
	}
	return err
}

func (s saves) apply(t *sqldb.Tx, r *run, c *port.Checkpoint) {
	before, after := store.SplitKeeps(c.Keeps)
	account.ApplyGameBans(accountTx{t, r}, c.Bans)
	keepVersions(t, before)
	writePlayers(t, c.Players, c.Ranking)
	lockSaves(t, after)
	writeEntities(t, r.id, c.Entities)
	writeResources(t, r.id, c.Resources)
	writeShapes(t, c.Shapes)
	if s.shared() {
		release(t, r.id, c.Released)
		lockKeys(t, c)
		for _, to := range store.DueAddressees(c.Letters) {
			wake(t, letterKey, store.Addressee(to))
		}
	}
	dropped := writeLetters(t, r.id, c.Acks, c.Letters)
	for _, p := range c.Players {
		if p.Restore != nil {
			restoreKeys(t, p.Player, p.Restore)
		}
	}
	keepVersions(t, after) // which have the keys of the letters that this checkpoint handled
	r.bookCheckpoint(t, c, dropped)
	WriteAudit(t, r.Name, c.Audit...)
	// The lease runs from the end, or a slow checkpoint would arrive with it lapsed.
	t.Exec(`UPDATE worlds SET checkpoint = $2, tick = $3, online = $4, absent = $6, lease_until = `+t.Clock()+` + $5 WHERE id = $1`,
		r.id, c.Number, c.Tick, c.Online, r.Lease.Milliseconds(), sqldb.List(c.Absent))
}

func writePlayers(t *sqldb.Tx, players []port.PlayerSave, ranking port.Ranking) {
	t.Write(sqldb.Batch{
		Columns: "id bigint, head bytea, hash text, generation bigint, expires bigint, rejoin text, kicked text, scored boolean, under bigint",
		SQL: `UPDATE saves SET save = head, token_hash = hash, token_generation = generation, token_expires = expires, rejoin_hashes = rejoin,
			token_kick_reason = kicked, ranking = CASE WHEN scored OR ranking = under THEN under ELSE 0 END FROM batch WHERE player = id`,
	}, func(add sqldb.Add) {
		for _, p := range players {
			add(int64(p.Player), sqldb.NotNull(p.Save), p.Token.Hash, p.Token.Generation, p.Token.Expires, p.Token.Rejoin, p.Token.KickReason, p.Scored, int64(ranking))
		}
	})
	var withParts []port.EntitySave
	var scores []scored
	for _, p := range players {
		if p.Whole || len(p.Parts) > 0 {
			withParts = append(withParts, port.EntitySave{ID: p.Player, Save: p.Save, Parts: p.Parts, Whole: p.Whole})
		}
		if p.Scored {
			scores = append(scores, scored{p.Player, p.Scores})
		}
	}
	// The heads are locked by now, so a deletion of an account has either ended or is waiting.
	writeParts(t, NoWorld, withParts)
	writeScores(t, scores)
}

func writeEntities(t *sqldb.Tx, world int64, entities []port.EntitySave) {
	putOrDelete(t, "entities", "id", "bigint", world, entities, func(e port.EntitySave) (any, []byte) { return int64(e.ID), e.Save })
	writeParts(t, world, entities)
}

func writeResources(t *sqldb.Tx, world int64, resources []port.Part) {
	putOrDelete(t, "resources", "name", "text", world, resources, func(r port.Part) (any, []byte) { return r.Name, r.Save })
}

// putOrDelete writes a world's saves to a table, and deletes the rows of those that are empty.
func putOrDelete[Row any](t *sqldb.Tx, table, key, keyType string, world int64, rows []Row, fields func(Row) (key any, save []byte)) {
	t.Write(sqldb.Batch{
		Columns: "world bigint, key " + keyType,
		SQL:     `DELETE FROM ` + table + ` WHERE (world, ` + key + `) IN (SELECT * FROM batch)`,
	}, func(add sqldb.Add) {
		for _, row := range rows {
			if key, save := fields(row); len(save) == 0 {
				add(world, key)
			}
		}
	})
	t.Write(sqldb.Batch{
		Columns: "world bigint, key " + keyType + ", save bytea",
		SQL:     `INSERT INTO ` + table + ` SELECT * FROM batch WHERE true ON CONFLICT (world, ` + key + `) DO UPDATE SET save = excluded.save`,
	}, func(add sqldb.Add) {
		for _, row := range rows {
			if key, save := fields(row); len(save) > 0 {
				add(world, key, save)
			}
		}
	})
}
