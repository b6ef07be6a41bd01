package rules

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

// Quay is where a player arrives.
var Quay = ecs.At(7000, -3000, 0)

func installTransfers(g *game.Game) {
	// The fare is a coin, if the player has one, and stays in a chest of the world that it leaves.
	game.Command(g, "sail", func(t *game.Tick, from ecs.Entity, to string) error {
		for till := range game.All[Chest](t) {
			give(t, from, Gift{To: till, Coins: 1})
			break
		}
		return t.Transfer(from, to, Quay)
	})
	game.OperatorCommand(g, "worlds", func(t *game.Tick, _ struct{}) error {
		t.Reply(t.Worlds())
		return nil
	})
}
