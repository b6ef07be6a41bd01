package sim

import (
	"context"
	"errors"
	"maps"
	"sync"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
)

// Records is what a store has of players, as of their last checkpoints. It fails with [port.ErrNotFound].
type Records interface {
	FindPlayer(ctx context.Context, name string) (ecs.Entity, error)
	ReadSave(ctx context.Context, player ecs.Entity) (head []byte, parts []port.Part, err error)
	Top(ctx context.Context, board string, skip, count int) ([]port.Rank, error)
	RankOf(ctx context.Context, board string, player ecs.Entity) (port.Rank, error)

	// BanOf returns the ban that is in force. Top and RankOf leave out a player who has one.
	BanOf(ctx context.Context, player ecs.Entity) (port.Ban, error)

	// Where returns the world of each of some players who is in one that is up. It may leave out the reader's own world.
	Where(ctx context.Context, players []ecs.Entity) (map[ecs.Entity]string, error)

	// Unranked lists, in order of id, the next saves that are not up to date under a ranking.
	Unranked(ctx context.Context, ranking port.Ranking, parts []string, after ecs.Entity, count int) ([]port.Unranked, error)
	// Rank replaces the scores of those saves that are still as they were read, and reports whether all were.
	Rank(ctx context.Context, ranking port.Ranking, saves []port.Unranked) (all bool, err error)
}

// Reader is what queries and jobs read with. Any goroutine may use it.
type Reader struct {
	Rules *Rules
	Store Records
	world func() *World // of which only Name and OnlinePlayers may be read
}

type readerKey struct{}

// WithRecords returns a context in which [ReaderOf] works.
func WithRecords(ctx context.Context, rules *Rules, store Records, world func() *World) context.Context {
	return context.WithValue(ctx, readerKey{}, &Reader{rules, store, world})
}

// ReaderOf returns the reader that a context carries.
func ReaderOf(ctx context.Context) (*Reader, error) {
	if r, ok := ctx.Value(readerKey{}).(*Reader); ok {
		return r, nil
	}
	return nil, errors.New("records can be read only with the context that the server gives to a query or a job")
}

// OnlinePlayers is the players who were in a world as its last tick ended. The tick only writes it, and any goroutine may read it.
type OnlinePlayers struct{ players sync.Map }

// Set notes that a player has entered the world, or left it.
func (p *OnlinePlayers) Set(player ecs.Entity, inWorld bool) {
	if inWorld {
		p.players.Store(player, nil)
	} else {
		p.players.Delete(player)
	}
}

// Where returns the world of each of some players who is in one. Its own world knows better than the store does.
func (r *Reader) Where(ctx context.Context, players []ecs.Entity) (map[ecs.Entity]string, error) {
	worlds, err := r.Store.Where(ctx, players)
	if err != nil {
		return nil, err
	}
	here := r.world()
	maps.DeleteFunc(worlds, func(_ ecs.Entity, world string) bool { return world == here.Name })
	for _, player := range players {
		if _, present := here.OnlinePlayers.players.Load(player); present {
			worlds[player] = here.Name
		}
	}
	return worlds, nil
}
