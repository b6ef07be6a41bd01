package game

import (
	"context"
	"fmt"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/sim"
)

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
	return top[T](ctx, nil, skip, count)
}

// TopIn is [Top] for a board of a [RankedIn] component. One that no player is on is empty.
func TopIn[T any](ctx context.Context, board string, skip, count int) ([]Rank, error) {
	return top[T](ctx, &board, skip, count)
}

func top[T any](ctx context.Context, name *string, skip, count int) ([]Rank, error) {
	const maxPage = 1000
	store, board, err := findBoard[T](ctx, name)
	if err != nil {
		return nil, err
	}
	if skip < 0 || count < 0 || count > maxPage { // these often come from a client
		return nil, Reject("a page skips 0 or more ranks, and holds 0 to %d", maxPage)
	}
	found, err := store.Top(ctx, board, skip, count)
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
	return rankOf[T](ctx, nil, player)
}

// RankIn is [RankOf] for a board of a [RankedIn] component.
func RankIn[T any](ctx context.Context, board string, player ecs.Entity) (Rank, error) {
	return rankOf[T](ctx, &board, player)
}

func rankOf[T any](ctx context.Context, name *string, player ecs.Entity) (Rank, error) {
	store, board, err := findBoard[T](ctx, name)
	if err != nil {
		return Rank{}, err
	}
	rank, err := store.RankOf(ctx, board, player)
	return Rank(rank), err
}

// findBoard returns the store, and its name for one of T's named boards, or with nil for the main one.
func findBoard[T any](ctx context.Context, name *string) (store sim.Records, board string, err error) {
	switch records, c, err := savedComponent[T](ctx); {
	case err != nil:
		return nil, "", err
	case name == nil && c.Ranked == nil:
		return nil, "", fmt.Errorf("component %q is not Ranked", c.Name)
	case name == nil:
		return records.Store, c.Name, nil
	case c.RankedIn == nil:
		return nil, "", fmt.Errorf("component %q is not RankedIn", c.Name)
	default:
		return records.Store, c.NamedBoard(*name), nil
	}
}
