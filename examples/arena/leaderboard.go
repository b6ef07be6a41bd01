package main

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

const (
	ranks     = 10
	weeksKept = 4 // a score must stay until its prize is paid, which is late if the mainland is down
)

type glory struct {
	Points int              `json:"points"`
	Weeks  map[string]int64 `json:"weeks,omitempty"` // what was won in each, by [weekOf]
}

type weekArgs struct {
	Week string `json:"week"`
}

// standings are of all worlds, as of each player's last save.
type standings struct {
	Best []game.Rank `json:"best"`
	Mine game.Rank   `json:"mine,omitzero"`
}

func installLeaderboard(g *game.Game) {
	game.Component[glory](g, "glory", game.Saved, game.OwnerOnly, game.Default(glory{}),
		game.Ranked(func(earned glory) int64 { return int64(earned.Points) }),
		game.RankedIn(func(earned glory) map[string]int64 { return earned.Weeks }))
	game.Query(g, "standings", readStandings)
	game.Query(g, "weekStandings", readWeek)
}

func awardGlory(t *game.Tick, player ecs.Entity, points int) {
	if points == 0 {
		return
	}
	earned := game.Edit[glory](t, player)
	if earned.Weeks == nil {
		earned.Weeks = map[string]int64{}
	}
	earned.Points += points
	earned.Weeks[weekOf(t.Now())] += int64(points)
	if len(earned.Weeks) > weeksKept {
		delete(earned.Weeks, slices.Min(slices.Collect(maps.Keys(earned.Weeks))))
	}
}

func readStandings(ctx context.Context, from ecs.Entity, _ struct{}) (standings, error) {
	best, err := game.Top[glory](ctx, 0, ranks)
	mine, unranked := game.RankOf[glory](ctx, from)
	return newStandings(best, mine, cmp.Or(err, unranked))
}

func readWeek(ctx context.Context, from ecs.Entity, args weekArgs) (standings, error) {
	best, err := game.TopIn[glory](ctx, args.Week, 0, ranks)
	mine, unranked := game.RankIn[glory](ctx, args.Week, from)
	return newStandings(best, mine, cmp.Or(err, unranked))
}

// newStandings leaves out those who have no glory yet, saved or not.
func newStandings(best []game.Rank, mine game.Rank, err error) (standings, error) {
	if errors.Is(err, game.ErrNotFound) || err == nil && mine.Score == 0 {
		mine, err = game.Rank{}, nil
	}
	return standings{slices.DeleteFunc(best, func(r game.Rank) bool { return r.Score == 0 }), mine}, err
}
