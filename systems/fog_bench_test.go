package systems_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
)

type spotted struct{ All []ecs.Entity }

// installFog makes the calls of the fog recipe: all are hidden, and each watches those within ten metres.
func installFog(g *game.Game) {
	game.Component[cloak](g, "cloak", game.Hides, game.Default(cloak{}))
	game.Component[spotted](g, "spotted", game.Default(spotted{}))
	game.Each(g, game.Late, "spot", func(t *game.Tick, player ecs.Entity, before spotted) error {
		now := slices.Sorted(t.Near(t.At(player), 10_000, game.With[cloak]()))
		for _, e := range before.All {
			if _, still := slices.BinarySearch(now, e); !still {
				t.Unwatch(player, e, "fog")
			}
		}
		for _, e := range now {
			t.Watch(player, e, "fog")
		}
		game.Set(t, player, spotted{now})
		return nil
	}, game.Every(200*time.Millisecond))
}

// BenchmarkFog is four ticks of a crowd at the spawn. Its job is the watches, whose number follows the square of the crowd's.
func BenchmarkFog(b *testing.B) {
	for _, players := range []int{50, 500} {
		b.Run(fmt.Sprint("players=", players), func(b *testing.B) {
			p := newPlazaOf(b, func(g *game.Game) {
				installFog(g)
				g.LimitStep(func(t *game.Tick, e ecs.Entity, step ecs.Offset) ecs.Offset { // so that the crowd stays one
					if to := (ecs.Position{}).To(t.At(e).Add(step)); max(math.Abs(to.X), math.Abs(to.Y)) > 10_000 {
						return ecs.Offset{}
					}
					return step
				})
			}, players, port.Binary2, func(s *port.Settings) { s.SpawnSpread = 20_000 })
			for b.Loop() {
				for range 4 {
					p.tick()
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(4*b.N), "ms/tick")
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*p.world.Census()["watches"]), "ns/watch")
		})
	}
}
