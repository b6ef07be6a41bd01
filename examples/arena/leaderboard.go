package main

import (
	"cmp"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

const ranks = 5

type glory struct {
	Points int `json:"points"`
}

// leaderboard keeps names, since most of those on it are not in the world to be asked.
type leaderboard struct {
	Best []rank `json:"best"`
}

type rank struct {
	Player ecs.Entity `json:"player"`
	Name   string     `json:"name"`
	Glory  int        `json:"glory"`
}

func installLeaderboard(g *game.Game) {
	game.Component[glory](g, "glory", game.Saved, game.OwnerOnly, game.Default(glory{}))
	game.Resource[leaderboard](g, "leaderboard", game.Saved, game.Public, game.Default(leaderboard{[]rank{}}))
}

func awardGlory(t *game.Tick, player ecs.Entity, points int) {
	earned := game.Edit[glory](t, player)
	earned.Points += points

	board := game.EditResource[leaderboard](t)
	best := slices.DeleteFunc(board.Best, func(r rank) bool { return r.Player == player })
	best = append(best, rank{player, t.Name(player), earned.Points})
	slices.SortStableFunc(best, func(a, b rank) int { return cmp.Compare(b.Glory, a.Glory) })
	board.Best = best[:min(len(best), ranks)]
}
