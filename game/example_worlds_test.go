package game_test

import (
	"fmt"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
)

func ExampleTick_Transfer() {
	type Purse struct{ Coins int }

	install := func(g *game.Game) {
		game.Component[Purse](g, "purse", game.Saved, game.Default(Purse{10}))
		game.Command(g, "sail", func(t *game.Tick, from ecs.Entity, to string) error {
			purse := game.Edit[Purse](t, from)
			if purse.Coins -= 3; purse.Coins < 0 {
				return game.Reject("the fare is 3 coins")
			}
			return t.Transfer(from, to, ecs.At(5000, 0, 0)) // if it fails, the fare is rolled back
		})
		g.Admit(func(t *game.Tick, player ecs.Entity) error {
			if !t.Bound(player) { // new players start on the mainland, wherever they log in
				return t.Transfer(player, "main", ecs.At(0, 0, 0))
			}
			return nil
		})
	}

	mainland := gametest.New(test{}, install)
	isle := mainland.Beside("isle")
	ann := isle.Join("Ann")
	fmt.Println(ann.World().Tick().World())

	fmt.Println(ann.Try("sail", "atlantis").Message)
	ann.Do("sail", "isle")
	ann.Follow()
	fmt.Println(ann.World().Tick().World(), gametest.Get[Purse](isle, ann.ID))
	// Output:
	// main
	// the world "atlantis" is not up
	// isle {7}
}
