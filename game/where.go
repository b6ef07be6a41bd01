package game

import (
	"context"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/sim"
)

// Where returns the name of the world that each of some players is in, and leaves out those who are offline.
// It needs the context of a [Query] or of a [Job]'s work.
//
// A player is online from [Game.OnJoin] to [Game.OnLeave]. This world's players are as of its last tick, and another's
// as of its last checkpoint. Those of a world that has crashed are offline as soon as its database connection has closed.
func Where(ctx context.Context, players ...ecs.Entity) (map[ecs.Entity]string, error) {
	records, err := sim.ReaderOf(ctx)
	if err != nil {
		return nil, err
	}
	return records.Where(ctx, players)
}
