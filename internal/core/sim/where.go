package sim

import (
	"context"
	"maps"
	"sync"

	"github.com/tickworld/tickworld/ecs"
)

// Presence is the players who were in a world as its last tick ended. The tick only writes it, and any goroutine may read it.
type Presence struct{ players sync.Map }

// Set notes that a player has entered the world, or left it.
func (p *Presence) Set(player ecs.Entity, inWorld bool) {
	if inWorld {
		p.players.Store(player, nil)
	} else {
		p.players.Delete(player)
	}
}

// Where returns the world of each of some players who is in one. Its own world knows better than the store does.
func (r *Reader) Where(ctx context.Context, players []ecs.Entity) (map[ecs.Entity]string, error) {
	worlds, err := r.store.Where(ctx, players)
	if err != nil {
		return nil, err
	}
	here := r.world()
	maps.DeleteFunc(worlds, func(_ ecs.Entity, world string) bool { return world == here.Name })
	for _, player := range players {
		if _, present := here.Presence.players.Load(player); present {
			worlds[player] = here.Name
		}
	}
	return worlds, nil
}

// Absent lists the players whom the world still owns, as they may come back, and who are not in it.
// One that is loading is about to be in it, so other worlds need not wait a checkpoint to say so.
func (a *Absences) Absent() (players []ecs.Entity) {
	for _, s := range a.world.Sessions.All() {
		if player := s.Identity().Player; player != 0 && !s.InWorld() && (s.State() != ecs.Loading || s.Repairing()) {
			players = append(players, player)
		}
	}
	return players
}
