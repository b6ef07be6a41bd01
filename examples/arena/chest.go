package main

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

// chest serves whoever stands by it: everyone in the camp, and the owner in a home.
// What is in it outlasts deaths, restarts and crashes.
type chest struct {
	Items items `json:"items"`
}

type transfer struct {
	Item  item `json:"item"`
	Count int  `json:"count"`
}

func installChest(g *game.Game) {
	game.Component[chest](g, "chest", game.Saved, game.Public, game.Holds(func(c chest, into *game.Goods) { c.Items.count(into) }))
	g.Once("chest", func(t *game.Tick) {
		t.SpawnPersistent(landmark(landOf(t).Map, "chest").At, chest{items{potion: 3}.mint(t, "new chest")})
	})
	game.Command(g, "store", func(t *game.Tick, from ecs.Entity, args transfer) error {
		return atChest(t, from, func(carried, stored items) error { return args.move(carried, stored) })
	})
	game.Command(g, "take", func(t *game.Tick, from ecs.Entity, args transfer) error {
		return atChest(t, from, func(carried, stored items) error { return args.move(stored, carried) })
	})
}

func atChest(t *game.Tick, player ecs.Entity, use func(carried, stored items) error) error {
	for e := range t.Near(t.At(player), armsReach, game.With[chest]()) {
		return use(game.Edit[bag](t, player).Items, game.Edit[chest](t, e).Items)
	}
	return game.Reject("The chest is out of reach.")
}

func (m transfer) move(from, to items) error {
	to.add(m.Item, m.Count)
	return from.take(m.Item, m.Count)
}
