package sqlstore

import (
	"context"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

func (s records) Where(ctx context.Context, players []ecs.Entity) (map[ecs.Entity]string, error) {
	worlds := map[ecs.Entity]string{}
	if !s.shared() {
		return worlds, nil
	}
	t := s.read(ctx)
	var player ecs.Entity
	var world string
	var id, epoch int64
	listening := listeningKeys(t)
	t.Each([]any{&player, &world, &id, &epoch}, func() {
		if slices.Contains(listening, listenKey(s.schema, id, epoch)) {
			worlds[player] = world
		}
	}, `SELECT player, name, id, worlds.epoch FROM `+liveClaims+`
		WHERE player`+t.Among()+` AND id <> $2 AND lease_until > `+t.Clock()+`
		EXCEPT SELECT json_array_elements_text(absent::json)::bigint, name, id, epoch FROM worlds`, sqldb.List(players), s.run.Load().id)
	return worlds, t.Err
}
