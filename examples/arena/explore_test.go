package main

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
)

func TestExplore(t *testing.T) {
	gametest.Explore(t, install, gametest.Server(options), gametest.Steps(4000),
		gametest.Setup(headStart), gametest.Values(goods{potion, 1}), gametest.Invariant(partiesAreSmall))
}

func TestExploreTwoWorlds(t *testing.T) {
	gametest.Explore(t, install, gametest.Server(options), gametest.Steps(1500), gametest.Values(goods{potion, 1}), gametest.Invariant(partiesAreSmall),
		gametest.Setup(func(w *gametest.World) {
			w.Beside(isleWorld)
			for _, name := range []string{"Alice", "Bob"} {
				toTheFerry(w, joinWith(w, name, items{gem: 30, potion: 5}))
			}
			w.Run(2 * time.Second)
		}))
}

// headStart spares the players the hours that it takes to find gems and a fight by chance.
func headStart(w *gametest.World) {
	alice, bob := w.Join("Alice"), joinAt(w, "Bob", meadow)
	game.Set(w.Tick(), alice.ID, bag{items{gem: 30, potion: 5, blade: 1}})
	game.Set(w.Tick(), bob.ID, health{swordDamage, 100})
	addSlime(w, meadow)
	dropLoot(w.Tick(), w.Tick().At(alice.ID), items{gem: 1}, 0)
}

func partiesAreSmall(t *game.Tick) error {
	for _, p := range game.All[party](t) {
		if len(p.Members) < 1 || len(p.Members) > partySize {
			return fmt.Errorf("a party is %v", p.Members)
		}
	}
	return nil
}
