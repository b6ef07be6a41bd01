package main

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/tiles"
)

// home is a space that lasts, as does the chest in it. It stays on the mainland when its owner sails.
type home struct {
	Owner ecs.Entity `json:"owner"`
}

var homesByOwner = game.NewIndex(func(h home) ecs.Entity { return h.Owner })

func installHomes(g *game.Game) {
	game.Component[home](g, "home", game.Space, game.Saved, homesByOwner)
	g.OnDelete(func(t *game.Tick, player ecs.Entity) {
		for space := range homesByOwner.Find(t, player) {
			t.Despawn(space) // with its chest
		}
	})
}

// homeFor returns a player's home, and builds it at the first visit.
func homeFor(t *game.Tick, player ecs.Entity) ecs.Entity {
	for space := range homesByOwner.Find(t, player) {
		return space
	}
	space := t.SpawnPersistent(home{player}, tiles.Level{Map: homeMap.Name()})
	t.SpawnPersistent(landmark(homeMap, "chest").At.In(space), chest{items{potion: 1}.mint(t, "new chest")})
	return space
}
