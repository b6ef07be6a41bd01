package memstore

import (
	"context"
	"slices"

	"github.com/tickworld/tickworld/ecs"
)

// Where returns the world of each of some players who is in one that is up.
func (s *Store) Where(_ context.Context, players []ecs.Entity) (map[ecs.Entity]string, error) {
	worlds := map[ecs.Entity]string{}
	for _, player := range players {
		if owner := s.Owners[player]; owner.Current() && owner.row.connected && s.Leased(owner.World) && !slices.Contains(owner.row.absent, player) {
			worlds[player] = owner.World
		}
	}
	return worlds, nil
}
