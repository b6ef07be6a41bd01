package game_test

import (
	"fmt"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
)

func installBeta(g *game.Game) {
	g.Admit(func(t *game.Tick, player ecs.Entity) error {
		if !t.HasRole(player, "tester") {
			return game.Reject("The beta is for invited testers.")
		}
		return nil
	})
}

func ExampleGame_Admit() {
	w := gametest.New(test{}, installBeta)
	alice, refusal := w.TryJoin("Alice")
	fmt.Println(refusal.Message)
	w.Grant(alice.ID, "tester")
	alice.Rejoin()
	fmt.Println(w.Tick().Exists(alice.ID))
	// Output:
	// The beta is for invited testers.
	// true
}

type greeting struct{ Text string }

func installGreeting(g *game.Game) {
	game.Event[greeting](g, "greeting")
	g.OnJoin(func(t *game.Tick, player ecs.Entity) {
		if t.JoinReason(player) == game.LoggedIn {
			t.SendAll(greeting{t.Name(player) + " has logged in"})
		}
	})
}

func ExampleTick_JoinReason() {
	w := gametest.New(test{}, installGreeting)
	alice, bob := w.Join("Alice"), w.Join("Bob")
	bob.Drop()
	bob.Rejoin()
	fmt.Println(gametest.Events[greeting](alice))
	// Output: [{Alice has logged in} {Bob has logged in}]
}
