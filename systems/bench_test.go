package systems_test

import (
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/mail"
	"github.com/tickworld/tickworld/internal/sim"
	"github.com/tickworld/tickworld/net/protocol"
	"github.com/tickworld/tickworld/systems"
)

// plaza is the core alone, with players who walk about at a density of 50 to a view and turn twice
// a second. Checkpoints are cut once a second; frames are built and go nowhere.
type plaza struct {
	world   *sim.World
	players int
	side    int64
	in      mail.Inbox
	chance  *rand.Rand
}

func newPlaza(b *testing.B, players int, center ecs.Position, binary bool) *plaza {
	p := &plaza{players: players, chance: rand.New(rand.NewPCG(1, 1))}
	settings := mail.DefaultSettings()
	p.side = int64(math.Sqrt(float64(players)*math.Pi/50) * float64(settings.ViewRadius))
	settings.Spawn, settings.SpawnSpread, settings.LoginRate = center, p.side, 0
	registry, _ := sim.Build(func(r *sim.Registry) { new(world).install((*game.Game)(r)) }, func(any) error { return nil })
	stored := mail.Stored{IDs: mail.IDBlock{First: mail.FirstThingID, End: 2 * mail.FirstThingID}}
	var err error
	p.world, err = sim.New(registry, mail.Start{Settings: settings, Stored: stored}, sim.Options{Log: slog.New(slog.DiscardHandler)})
	equal(b, err, nil)

	var verdicts, loads mail.Inbox
	for i := range players {
		conn, login := mail.ConnID(i+1), mail.Message{Type: protocol.TypeLogin, Credentials: &mail.Credentials{}}
		p.in.Net = append(p.in.Net, mail.NetEvent{Conn: conn, Kind: mail.Opened, Binary: binary}, mail.NetEvent{Conn: conn, Kind: mail.Received, Message: login})
		verdicts.Verdicts = append(verdicts.Verdicts, mail.Verdict{Conn: conn, Player: ecs.Entity(conn), Name: fmt.Sprint("Bot", i)})
		loads.Loads = append(loads.Loads, mail.Loaded{ID: uint64(conn)})
	}
	for _, in := range []*mail.Inbox{&p.in, &verdicts, &loads} {
		systems.Step(p.world, in)
	}
	for range 100 {
		p.tick()
	}
	equal(b, len(p.tick().Frames), players)
	return p
}

func (p *plaza) tick() *mail.Outbox {
	p.in.Reset()
	p.in.Durable = p.world.Saves.Cut
	for i := int(p.world.Tick % 10); i < p.players; i += 10 {
		move := mail.Message{Type: protocol.TypeMove, Dir: ecs.Offset{X: p.chance.NormFloat64(), Y: p.chance.NormFloat64()}.Unit()}
		p.in.Net = append(p.in.Net, mail.NetEvent{Conn: mail.ConnID(i + 1), Kind: mail.Received, Message: move})
	}
	return systems.Step(p.world, &p.in)
}

func (p *plaza) game() *game.Tick { return (*game.Tick)(p.world.AsTick()) }

func (p *plaza) measure(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		p.tick()
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*p.players), "ns/player")
}

func BenchmarkTick(b *testing.B) {
	far := ecs.Int128{Hi: 1 << 36}
	b.Run("players=1000", func(b *testing.B) { newPlaza(b, 1000, ecs.Position{}, true).measure(b) })
	b.Run("players=10000", func(b *testing.B) { newPlaza(b, 10_000, ecs.Position{}, true).measure(b) })
	b.Run("players=1000,at=2^100", func(b *testing.B) { newPlaza(b, 1000, ecs.Position{X: far, Y: far}, true).measure(b) })
	b.Run("players=1000,json", func(b *testing.B) { newPlaza(b, 1000, ecs.Position{}, false).measure(b) })
	b.Run("players=1000,idle=100000", func(b *testing.B) {
		p := newPlaza(b, 1000, ecs.Position{}, true)
		for range 100_000 {
			p.game().SpawnPersistent(ecs.At(2*p.side+p.chance.Int64N(10*p.side), p.chance.Int64N(10*p.side), 0), coins{1})
		}
		for range 40 {
			p.tick()
		}
		p.measure(b)
	})
}

func BenchmarkComponent(b *testing.B) {
	t := newPlaza(b, 1000, ecs.Position{}, true).game()
	b.Run("Get", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			game.Get[coins](t, ecs.Entity(1+i%1000))
		}
	})
	b.Run("Edit", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			game.Edit[coins](t, ecs.Entity(1+i%1000)).N++
		}
	})
	b.Run("All", func(b *testing.B) {
		for b.Loop() {
			for range game.All[coins](t) {
			}
		}
		b.ReportMetric(float64(b.Elapsed())/float64(b.N*1000), "ns/entity")
	})
}

// BenchmarkCutCheckpoint is the tick's share of a checkpoint of 2,000 moving players.
func BenchmarkCutCheckpoint(b *testing.B) {
	p := newPlaza(b, 2000, ecs.Position{}, true)
	p.world.Settings.SaveEvery *= 1e6
	for b.Loop() {
		b.StopTimer()
		p.tick()
		b.StartTimer()
		equal(b, len(p.world.CutCheckpoint().Players), p.players)
	}
}
