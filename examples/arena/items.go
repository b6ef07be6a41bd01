package main

import (
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

const (
	armsReach  = 2 * metre
	bladePrice = 5 // gems
	potionCure = 50
)

type item string

const (
	gem    item = "gem"
	potion item = "potion"
	blade  item = "blade"
)

// items counts things by kind. A kind that has run out has no entry.
type items map[item]int

func (s items) add(kind item, count int) {
	if s[kind] += count; s[kind] == 0 {
		delete(s, kind)
	}
}

func (s items) addAll(more items) {
	for kind, count := range more {
		s.add(kind, count)
	}
}

// count tells the engine which goods these are. It then rolls back any rule that makes or loses some, unless it calls Mint or Burn.
func (s items) count(into *game.Goods) {
	for kind, count := range s {
		into.Add(string(kind), int64(count))
	}
}

// mint declares that these things enter the game, and returns them.
func (s items) mint(t *game.Tick, reason string) items {
	for kind, count := range s {
		t.Mint(string(kind), int64(count), reason)
	}
	return s
}

// take refuses the command if there are too few, which also rolls back whatever it had done before.
func (s items) take(kind item, count int) error {
	switch {
	case count < 1:
		return game.Reject("Choose at least one.")
	case count > s[kind]:
		return game.Reject("Not enough %ss: that takes %d, with %d left.", kind, count, s[kind])
	}
	s.add(kind, -count)
	return nil
}

// bag is a player's inventory. Death spills it on the ground.
type bag struct {
	Items items `json:"items"`
}

// purse is version 1 of the bag, from before there were blades. It stays for as long as old saves may.
type purse struct {
	Gems    int `json:"gems"`
	Potions int `json:"potions"`
}

func purseToBag(old purse) bag {
	b := bag{items{}}
	b.Items.add(gem, old.Gems)
	b.Items.add(potion, old.Potions)
	return b
}

func installItems(g *game.Game) {
	game.Component[bag](g, "bag", game.Saved, game.OwnerOnly, game.Default(bag{items{potion: 2}}),
		game.Formerly("purse"), game.Migrate(purseToBag), game.Holds(func(b bag, into *game.Goods) { b.Items.count(into) }))
	game.Command(g, "drink", drink, game.Cooldown(3*time.Second))
	game.Command(g, "forge", forge)
}

func drink(t *game.Tick, from ecs.Entity, _ struct{}) error {
	life, _ := game.Get[health](t, from)
	switch {
	case game.Has[dead](t, from):
		return errDead
	case life.Points == life.Most:
		return game.Reject("You are not hurt.")
	}
	heal(t, from, potionCure)
	t.Burn(string(potion), 1, "drunk")
	return game.Edit[bag](t, from).Items.take(potion, 1)
}

func forge(t *game.Tick, from ecs.Entity, _ struct{}) error {
	if !inCamp(t, from) {
		return game.Reject("Bring %d gems to the camp.", bladePrice)
	}
	carried := game.Edit[bag](t, from).Items
	if carried.add(blade, 1); carried[blade] > maxBlades {
		return game.Reject("You can wield only %d blades. Leave the spares in the chest.", maxBlades)
	}
	t.Mint(string(blade), 1, "forge")
	t.Burn(string(gem), bladePrice, "forge")
	return carried.take(gem, bladePrice)
}
