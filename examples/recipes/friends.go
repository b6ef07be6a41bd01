package recipes

import (
	"context"
	"maps"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

type chosen struct{ Players []ecs.Entity }
type chosenBy map[ecs.Entity]bool // two who have chosen each other are friends
type online map[ecs.Entity]string // the world of each friend who is in one

func friends(g *game.Game) {
	game.Component[chosen](g, "chosen", game.Saved, game.OwnerOnly, game.Default(chosen{}))
	game.Component[chosenBy](g, "chosen_by", game.Saved, game.OwnerOnly, game.Default(chosenBy{}))
	game.Component[online](g, "online", game.OwnerOnly)
	game.Command(g, "befriend", func(t *game.Tick, from, other ecs.Entity) error {
		t.Post(other, chosenBy{from: true})
		mine := game.Edit[chosen](t, from)
		if mine.Players = append(mine.Players, other); len(mine.Players) > 100 {
			return game.Reject("you cannot choose more than 100 friends")
		}
		return nil
	})
	game.Letter(g, "friend_request", func(t *game.Tick, to ecs.Entity, request chosenBy) error {
		maps.Copy(*game.Edit[chosenBy](t, to), request)
		return nil
	})
	g.System(game.Late, "friends", func(t *game.Tick) { t.Start(maps.Collect(game.All[chosen](t))) }, game.Every(2*time.Second))
	game.Job(g, "friends", func(ctx context.Context, lists map[ecs.Entity]chosen) (online, error) {
		var all []ecs.Entity
		for _, list := range lists {
			all = append(all, list.Players...)
		}
		return game.Where(ctx, all...)
	}, func(t *game.Tick, lists map[ecs.Entity]chosen, worlds online, _ error) {
		for player, admirers := range game.All[chosenBy](t) {
			game.Set(t, player, online{})
			for _, other := range lists[player].Players {
				if admirers[other] && worlds[other] != "" {
					(*game.Edit[online](t, player))[other] = worlds[other]
				}
			}
		}
	})
}
