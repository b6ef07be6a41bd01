package game_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
)

func whereQuery(g *game.Game) {
	game.Query(g, "where", func(ctx context.Context, _ ecs.Entity, players []ecs.Entity) (map[ecs.Entity]string, error) {
		return game.Where(ctx, players...)
	})
}

func ExampleWhere() {
	w := gametest.New(test{}, whereQuery) // a query that returns game.Where of its arguments
	alice, bob, carol := w.Join("Alice"), w.Beside("island").Join("Bob"), w.Join("Carol")
	carol.Logout()
	fmt.Println(string(alice.Do("where", []ecs.Entity{alice.ID, bob.ID, carol.ID}).Result))
	// Output: {"1":"main","2":"island"}
}

func TestAPlayerIsOnlineWhileItIsInAWorld(t *testing.T) {
	for name, lag := range map[string]time.Duration{"main": 0, "island": time.Second} {
		t.Run(name, func(t *testing.T) {
			w := start(t, whereQuery)
			theirs := map[string]*gametest.World{"main": w, "island": w.Beside("island")}[name]
			alice, bob := w.Join("Alice"), theirs.Join("Bob")
			isIn := func(world string) {
				t.Helper()
				w.Run(lag)
				found := gametest.Result[map[ecs.Entity]string](w, alice.Do("where", []ecs.Entity{bob.ID, bob.ID, 0, -1, 99, w.Tick().Spawn()}))
				equal(t, []any{found[bob.ID], len(found)}, []any{world, min(len(world), 1)})
			}
			isIn(name)
			bob.Drop() // his session waits for him
			isIn("")
			bob.Rejoin()
			isIn(name)
			theirs.Tick().Hold(bob.ID, 5*time.Second)
			bob.Drop()
			isIn(name)
			w.Run(5 * time.Second)
			isIn("")
			bob.Rejoin()
			theirs.Crash()
			alice.Rejoin()
			isIn("")
		})
	}
	_, err := game.Where(t.Context(), 1)
	mentions(t, err.Error(), "a query or a job")
}
