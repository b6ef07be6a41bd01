package systems_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

type (
	atlas  struct{ Text string } // a resource
	mural  struct{ Text string } // a component
	speech struct{ Text string } // an event
)

var formats = map[string]port.Format{"json": port.JSON, "v2": port.Binary2}

func installLarge(g *game.Game) {
	game.Resource[atlas](g, "atlas", game.Public)
	game.Component[mural](g, "mural", game.Public)
	game.Event[speech](g, "speech")
}

func TestLargeValuesArriveWholeAndAreHeldOnce(t *testing.T) {
	for name, format := range formats {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.Game, _ = sim.Build(func(r *sim.Registry) { installLarge((*game.Game)(r)) }, func(any) error { return nil })
			w.crash()
			var wall ecs.Entity
			var clients []*rig.Client
			text := func(letter string) string { return strings.Repeat(letter, 50_000) }
			check := func(values int, onAtlas, onWall string) {
				t.Helper()
				held := map[*byte]bool{}
				for _, frame := range w.Out.Frames {
					if len(frame.Data) > 1000 {
						t.Fatalf("a frame has %d bytes of its own", len(frame.Data))
					}
					for _, insert := range frame.Shared {
						held[&insert.Data[0]] = true
					}
				}
				equal(t, len(held), values)
				for _, c := range clients {
					equal(t, testkit.Decode[atlas](t, c.Resources["atlas"]).Text, text(onAtlas))
					equal(t, testkit.Decode[mural](t, c.Entities[wall].Components["mural"]).Text, text(onWall))
				}
			}

			game.EditResource[atlas](w.game()).Text = text("a")
			wall = w.game().Spawn(ecs.Position{}, mural{text("b")})
			for i := range 3 {
				clients = append(clients, w.ConnectFrom("192.0.2.1", format).Login(fmt.Sprint("Bot", i)))
			}
			w.admit(clients[0])
			check(2, "a", "b")

			game.EditResource[atlas](w.game()).Text = text("c")
			game.Set(w.game(), wall, mural{text("d")})
			w.game().SendAll(speech{text("e")})
			w.Step()
			check(3, "c", "d")
			equal(t, testkit.Decode[speech](t, clients[2].Events[0].Data).Text, text("e"))

			wall = w.game().Spawn(ecs.Position{}, mural{text("f")})
			w.Step()
			check(1, "c", "f")
		})
	}
}

// BenchmarkLargeResource is a tick in which 300 players are sent a new value.
func BenchmarkLargeResource(b *testing.B) {
	for _, size := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint("bytes=", size), func(b *testing.B) {
			p := newPlazaOf(b, installLarge, 300, port.JSON)
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				game.EditResource[atlas](p.game()).Text = strings.Repeat(fmt.Sprint(i%10), size)
				p.tick()
			}
		})
	}
}
