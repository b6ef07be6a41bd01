package game_test

import (
	"context"
	"fmt"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
)

func ExampleQuery() {
	type Score struct{ Kills int64 }
	type Page struct{ Skip int }

	install := func(g *game.Game) {
		game.Component[Score](g, "score", game.Saved, game.Public, game.Ranked(func(s Score) int64 { return s.Kills }))
		game.Query(g, "top", func(ctx context.Context, from ecs.Entity, page Page) ([]game.Rank, error) {
			return game.Top[Score](ctx, page.Skip, 10)
		})
		game.Query(g, "inspect", func(ctx context.Context, from ecs.Entity, name string) (Score, error) {
			player, err := game.FindPlayer(ctx, name)
			if err != nil {
				return Score{}, err
			}
			return game.Read[Score](ctx, player)
		})
	}

	w := gametest.New(test{}, install)
	alice, bob := w.Join("Alice"), w.Join("Bob")
	game.Set(w.Tick(), bob.ID, Score{Kills: 3})
	bob.Logout()
	fmt.Println(string(alice.Do("top", Page{}).Result))
	fmt.Println(string(alice.Do("inspect", "BOB").Result))
	fmt.Println(alice.Try("inspect", "Carol").Message)
	// Output:
	// [{"place":1,"player":2,"name":"Bob","score":3}]
	// {"Kills":3}
	// not found
}

func ExampleRankedIn() {
	type Score struct{ KillsByWeek map[string]int64 }

	install := func(g *game.Game) {
		game.Component[Score](g, "score", game.Saved, game.RankedIn(func(s Score) map[string]int64 { return s.KillsByWeek }))
		game.Query(g, "week", func(ctx context.Context, from ecs.Entity, week string) ([]game.Rank, error) {
			return game.TopIn[Score](ctx, week, 0, 10)
		})
	}

	w := gametest.New(test{}, install)
	alice, bob := w.Join("Alice"), w.Join("Bob")
	game.Set(w.Tick(), alice.ID, Score{map[string]int64{"2030-W01": 8, "2030-W02": 1}})
	game.Set(w.Tick(), bob.ID, Score{map[string]int64{"2030-W02": 3}})
	w.Checkpoint()
	fmt.Println(gametest.Result[[]game.Rank](w, alice.Do("week", "2030-W01")))
	fmt.Println(gametest.Result[[]game.Rank](w, alice.Do("week", "2030-W02")))
	// Output:
	// [{1 1 Alice 8}]
	// [{1 2 Bob 3} {2 1 Alice 1}]
}
