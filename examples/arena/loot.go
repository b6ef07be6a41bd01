package main

import (
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

const lootLasts = 2 * time.Minute

// loot in the field is persistent, so it leaves the ground in the same checkpoint in which it enters a bag.
type loot struct {
	Items items  `json:"items"`
	Rots  uint64 `json:"rots"` // a tick
}

// finder hides loot from all but the one player who watches it.
type finder struct {
	Player ecs.Entity `json:"player"`
}

type pickUpArgs struct {
	Loot ecs.Entity `json:"loot"`
}

var (
	lootByRot    = game.NewIndex(func(l loot) uint64 { return l.Rots })
	lootByFinder = game.NewIndex(func(f finder) ecs.Entity { return f.Player })
)

func installLoot(g *game.Game) {
	game.Component[loot](g, "loot", game.Saved, game.Public, lootByRot, game.Holds(func(l loot, into *game.Goods) { l.Items.count(into) }))
	game.Component[finder](g, "finder", game.Saved, game.Hides, game.Watchers, lootByFinder)
	game.CommandWithReply(g, "pickUp", pickUp)
	g.System(game.Late, "rot", rot, game.Every(time.Second))
	g.OnTickRateChange(func(t *game.Tick, e ecs.Entity, convert func(uint64) uint64) {
		if pile, ok := game.Get[loot](t, e); ok {
			pile.Rots = convert(pile.Rots)
			game.Set(t, e, pile)
		}
	})
	g.OnJoin(func(t *game.Tick, player ecs.Entity) {
		for e := range lootByFinder.Find(t, player) {
			t.Watch(player, e)
		}
	})
}

// dropLoot leaves things on the ground for one player alone, or for anyone if that is 0. It returns the pile, if any.
func dropLoot(t *game.Tick, at ecs.Position, dropped items, only ecs.Entity) ecs.Entity {
	if len(dropped) == 0 {
		return 0
	}
	spawn := t.SpawnPersistent
	if game.Has[crypt](t, at.Space()) { // nothing outlasts its space
		spawn = t.Spawn
	}
	e := spawn(at, loot{dropped, t.After(lootLasts)})
	if only != 0 {
		game.Set(t, e, finder{only})
		t.Watch(only, e)
	}
	return e
}

// spillBag empties a dead player's bag. A crypt may close before its owner is back, so it casts the bag out of its door.
func spillBag(t *game.Tick, player ecs.Entity, carried items) ecs.Entity {
	game.Set(t, player, bag{items{}})
	if inCrypt(t, player) {
		return dropLoot(t, landmark(fieldMap, "from crypt").At, carried, player)
	}
	return dropLoot(t, t.At(player), carried, 0)
}

// pickUp needs no lock: the despawn is immediate, so a second taker in the same tick finds nothing.
func pickUp(t *game.Tick, from ecs.Entity, args pickUpArgs) (items, error) {
	if game.Has[dead](t, from) {
		return nil, errDead
	}
	found, isLoot := game.Get[loot](t, args.Loot)
	if !isLoot || !t.Sees(from, args.Loot) || !canReach(t, from, t.At(args.Loot), armsReach) {
		return nil, game.Reject("There is no such loot in reach.")
	}
	game.Edit[bag](t, from).Items.addAll(found.Items)
	if note, _ := game.Get[epitaph](t, from); note.Bag == args.Loot {
		game.Remove[epitaph](t, from)
	}
	t.Despawn(args.Loot)
	return found.Items, nil
}

func rot(t *game.Tick) {
	for e := range lootByRot.Between(t, 0, t.Number()+1) {
		t.Despawn(e)
	}
}
