package sqlstore

import (
	"context"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

func (s saves) Peek(ctx context.Context, player ecs.Entity) (port.Loaded, error) {
	t := s.reads.Auto(ctx)
	loaded := readSave(t, player)
	return loaded, t.Err
}

// readSave is one statement, so that the head and the parts are of one checkpoint. It fails with [account.ErrNotFound].
func readSave(t *sqldb.Tx, player ecs.Entity) (l port.Loaded) {
	var a account.Account
	var part PartRow
	t.Each(part.After(append(accountFields(&a), &l.Save, &l.Token.Hash, &l.Token.Generation, &l.Token.Expires, &l.Token.Rejoin, &l.Token.KickReason)...), func() { l.Parts = part.AppendTo(l.Parts) }, `
		SELECT `+accountColumns+`, saves.save, token_hash, token_generation, token_expires, rejoin_hashes, token_kick_reason, parts.name, parts.save
		FROM accounts JOIN saves ON player = id LEFT JOIN parts ON world = $2 AND owner = id
		WHERE id = $1 ORDER BY parts.name`, player, NoWorld)
	if a.ID == 0 {
		t.Fail(account.ErrNotFound)
	}
	l.Generation, l.Profile = a.Generation, a.Profile()
	return l
}

// ReadWorld reads a world as its last checkpoint left it, and reserves no ids.
func ReadWorld(t *sqldb.Tx, world int64) (stored port.Stored) {
	t.Row([]any{&stored.Name, &stored.Checkpoint, &stored.Tick}, `SELECT name, checkpoint, tick FROM worlds WHERE id = $1`, world)
	stored.Entities = sqldb.Collect(t, func(e *port.EntitySave) []any { return []any{(*int64)(&e.ID), &e.Save} },
		`SELECT id, save FROM entities WHERE world = $1 ORDER BY id`, world)
	var owner int64
	var part PartRow
	rest := stored.Entities
	t.Each(part.After(&owner), func() {
		for len(rest) > 0 && rest[0].ID < ecs.Entity(owner) {
			rest = rest[1:]
		}
		if len(rest) > 0 && rest[0].ID == ecs.Entity(owner) { // or an operator has deleted the entity by hand
			rest[0].Parts = part.AppendTo(rest[0].Parts)
		}
	}, `SELECT owner, name, save FROM parts WHERE world = $1 ORDER BY owner, name`, world)
	stored.Resources, stored.Shapes = ReadResources(t, world), ReadShapes(t)
	return stored
}

// ReadResources reads a world's resources, in order of name.
func ReadResources(t *sqldb.Tx, world int64) []port.Part {
	return sqldb.Collect(t, func(r *port.Part) []any { return []any{&r.Name, &r.Save} },
		`SELECT name, save FROM resources WHERE world = $1 ORDER BY name`, world)
}
