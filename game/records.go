package game

import (
	"context"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/sim"
)

// Query registers a command that only reads records, with [FindPlayer], [Read], [Top] and [RankOf].
// Clients send it like any other, and its result is their reply, which may come after those of later commands.
//
// It runs on a goroutine of its own, for at most ten seconds, and must not touch the world.
// To refuse, return [Reject] or [ErrNotFound]. A [Cooldown] starts when the query does.
func Query[A, R any](g *Game, name string, answer func(ctx context.Context, from ecs.Entity, args A) (R, error), options ...CommandOption) {
	Command[A](g, name, nil, options...)
	declareReply[R](g, "query", name)
	command := g.rules().Commands[name]
	command.Label, command.Run = "query/"+name, nil
	command.Query = func(ctx context.Context, from ecs.Entity, text []byte) (any, error) {
		args, err := sim.DecodeArgs[A](text)
		if err != nil {
			return nil, err
		}
		return answer(ctx, from, args)
	}
}

// ErrNotFound means that there is no such player, or that its save has no such component.
var ErrNotFound = port.ErrNotFound

// FindPlayer returns the player who goes by any spelling of a name, online or not, or [ErrNotFound].
// Like the other reads of records, it needs the context of a [Query] or of a [Job]'s work.
func FindPlayer(ctx context.Context, name string) (ecs.Entity, error) {
	records, err := sim.ReaderOf(ctx)
	if err != nil {
		return 0, err
	}
	return records.FindPlayer(ctx, name)
}

// Read returns a [Saved] component of any player, as of its last checkpoint in any world, or [ErrNotFound].
// Migrations and the [Default] apply, as at a login.
//
// A [Query]'s result goes to its sender, so there it fails unless the component is [Public], or is the sender's own
// and is sent to it. For any other, call [ReadPrivate].
func Read[T any](ctx context.Context, player ecs.Entity) (value T, err error) {
	records, err := sim.ReaderOf(ctx)
	if err == nil {
		err = records.CheckVisible(ctx, schema.KeyFor[T](), player)
	}
	if err != nil {
		return value, err
	}
	return ReadPrivate[T](ctx, player)
}

// ReadPrivate is [Read] for a component that the sender of a query may not see.
func ReadPrivate[T any](ctx context.Context, player ecs.Entity) (value T, err error) {
	records, err := sim.ReaderOf(ctx)
	if err != nil {
		return value, err
	}
	pointer, err := records.Read(ctx, schema.KeyFor[T](), player)
	if err != nil {
		return value, err
	}
	return *pointer.(*T), nil
}

// Ranked keeps a board of all the players who have a [Saved] component, for [Top] and [RankOf].
// The score must depend on the value alone, as it is also worked out off the tick.
// If it panics, that is logged, and the player is left off the board.
func Ranked[T any](score func(T) int64) Option {
	scoring := schema.NewScoring(func(value T) map[string]int64 { return map[string]int64{"": score(value)} })
	return optionFunc(func(c *schema.Declaration) { c.Ranked = scoring })
}

// RankedIn is [Ranked] for many boards, such as one for each week, class or guild, for [TopIn] and [RankIn].
// A player is on exactly the boards that the function names for its save, and any text is a name.
// Of more than 256, it is on those whose names sort last, and the error is logged. A component may be Ranked too.
func RankedIn[T any](scores func(T) map[string]int64) Option {
	return optionFunc(func(c *schema.Declaration) { c.RankedIn = schema.NewScoring(scores) })
}

// Rank is a player's place on a board.
type Rank struct {
	Place  int        `json:"place"` // counted from 1; no two players share one
	Player ecs.Entity `json:"player"`
	Name   string     `json:"name"`
	Score  int64      `json:"score"`
}

// Top returns a page of the board of a [Ranked] component: the highest score first, and in a tie the lower id.
// A negative number, or a count above 1,000, is refused as by [Reject].
func Top[T any](ctx context.Context, skip, count int) ([]Rank, error) {
	return top(ctx, sim.Board{Component: schema.KeyFor[T]()}, skip, count)
}

// TopIn is [Top] for a board of a [RankedIn] component. One that no player is on is empty.
func TopIn[T any](ctx context.Context, board string, skip, count int) ([]Rank, error) {
	return top(ctx, sim.Board{Component: schema.KeyFor[T](), Name: &board}, skip, count)
}

func top(ctx context.Context, board sim.Board, skip, count int) ([]Rank, error) {
	records, err := sim.ReaderOf(ctx)
	if err != nil {
		return nil, err
	}
	found, err := records.Top(ctx, board, skip, count)
	if err != nil {
		return nil, err
	}
	page := make([]Rank, len(found))
	for i, rank := range found {
		page[i] = Rank(rank)
	}
	return page, nil
}

// RankOf returns a player's place on the board of a [Ranked] component, or [ErrNotFound].
func RankOf[T any](ctx context.Context, player ecs.Entity) (Rank, error) {
	return rankOf(ctx, sim.Board{Component: schema.KeyFor[T]()}, player)
}

// RankIn is [RankOf] for a board of a [RankedIn] component.
func RankIn[T any](ctx context.Context, board string, player ecs.Entity) (Rank, error) {
	return rankOf(ctx, sim.Board{Component: schema.KeyFor[T](), Name: &board}, player)
}

func rankOf(ctx context.Context, board sim.Board, player ecs.Entity) (Rank, error) {
	records, err := sim.ReaderOf(ctx)
	if err != nil {
		return Rank{}, err
	}
	rank, err := records.RankOf(ctx, board, player)
	return Rank(rank), err
}
