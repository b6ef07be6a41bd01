package systems_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/parallel"
	"github.com/tickworld/tickworld/internal/tool/bench/rpg/rules"
	"github.com/tickworld/tickworld/net/protocol"
	"github.com/tickworld/tickworld/systems"
)

// BenchmarkRPG is the rpg load of `make cost` on the core alone, with all the cores that -cpu gives it.
func BenchmarkRPG(b *testing.B) {
	for _, players := range []int{200, 2000} {
		b.Run(fmt.Sprint("players=", players), func(b *testing.B) {
			p := newRPG(b, rules.Install, players)
			p.world.Parallel = parallel.OnAllCores
			b.ReportAllocs()
			for b.Loop() {
				p.playRPG()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*players), "ns/player")

			arrows := 0
			for range game.All[rules.Projectile](p.game()) {
				arrows++
			}
			equal(b, arrows > 0, true)
		})
	}
}

func newRPG(b *testing.B, install func(*game.Game), players int) *plaza {
	p := newPlazaOf(b, install, players, port.Binary2, func(s *port.Settings) {
		s.ViewRadius, s.SpawnSpread = 50_000, int64(50_000*math.Sqrt(float64(players)*math.Pi/20))
	})
	for range 100 {
		p.playRPG()
	}
	return p
}

// playRPG is a tick of players who turn twice a second, and send a command once.
func (p *plaza) playRPG() {
	commands, tick := []string{"shoot", "shoot", "loot", "shoot", "shoot", "use"}, int(p.world.Tick)
	p.in = port.Inbox{Net: p.in.Net[:0]}
	p.in.Durable, p.in.Now = p.world.Saves.LastTaken(), int64(tick)*p.world.Settings.TickLength().Milliseconds()
	send := func(i int, m port.Message) {
		m.Seq, m.HasSeq = int64(tick), true
		p.in.Net = append(p.in.Net, port.NetEvent{Conn: port.ConnID(i + 1), Kind: port.Received, Message: m})
	}
	for i := tick % 10; i < p.players; i += 10 {
		send(i, port.Message{Type: protocol.TypeMove, Dir: ecs.Offset{X: p.random.NormFloat64(), Y: p.random.NormFloat64()}.Unit()})
	}
	for i := (tick + 5) % 20; i < p.players; i += 20 {
		send(i, port.Message{Type: protocol.TypeCommand, Text: commands[(i+tick/20)%len(commands)], Args: "{}"})
	}
	systems.Step(p.world, &p.in)
}
