package systems_test

import (
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/net/protocol"
	"github.com/tickworld/tickworld/systems"
)

// plaza is the core alone, with players who walk about at a density of 50 to a view and turn twice
// a second. Checkpoints are cut once a second; frames are built and go nowhere.
type plaza struct {
	world   *sim.World
	players int
	side    int64
	in      port.Inbox
	random  *rand.Rand
}

func newPlaza(b *testing.B, players int, format port.Format, change ...func(*port.Settings)) *plaza {
	return newPlazaOf(b, new(world).install, players, format, change...)
}

func newPlazaOf(b testing.TB, install func(*game.Game), players int, format port.Format, change ...func(*port.Settings)) *plaza {
	p := emptyPlaza(b, install, players, change...)
	systems.Step(p.world, p.logIn(format))
	for range 100 {
		p.tick()
	}
	equal(b, len(p.tick().Frames), players)
	return p
}

func emptyPlaza(b testing.TB, install func(*game.Game), players int, change ...func(*port.Settings)) *plaza {
	p := &plaza{players: players, random: rand.New(rand.NewPCG(1, 1))}
	settings := port.DefaultSettings()
	p.side = int64(math.Sqrt(float64(players)*math.Pi/50) * float64(settings.ViewRadius))
	settings.SpawnSpread, settings.LoginRate = p.side, 0
	for _, change := range change {
		change(&settings)
	}
	registry, _ := sim.Build(func(r *sim.Registry) { install((*game.Game)(r)) }, func(any) error { return nil })
	stored := port.Stored{IDs: port.IDBlock{First: port.FirstNonPlayerID, End: 2 * port.FirstNonPlayerID}}
	var err error
	p.world, err = sim.New(registry, port.Start{Settings: settings, Stored: stored}, sim.Options{Log: slog.New(slog.DiscardHandler)})
	equal(b, err, nil)
	return p
}

// logIn returns the inbox with which all the players enter.
func (p *plaza) logIn(format port.Format) *port.Inbox {
	var results, loads port.Inbox
	for i := range p.players {
		conn, login := port.ConnID(i+1), port.Message{Type: protocol.TypeLogin, Credentials: &port.Credentials{}}
		p.in.Net = append(p.in.Net, port.NetEvent{Conn: conn, Kind: port.Opened, Format: format}, port.NetEvent{Conn: conn, Kind: port.Received, Message: login})
		results.AuthResults = append(results.AuthResults, port.AuthResult{Conn: conn, Player: ecs.Entity(conn), Name: fmt.Sprint("Bot", i)})
		loads.Loads = append(loads.Loads, port.Loaded{ID: uint64(conn)})
	}
	systems.Step(p.world, &p.in)
	systems.Step(p.world, &results)
	return &loads
}

func (p *plaza) tick() *port.Outbox {
	p.in = port.Inbox{Net: p.in.Net[:0]}
	p.in.Durable = p.world.Saves.LastTaken()
	for i := int(p.world.Tick % 10); i < p.players; i += 10 {
		move := port.Message{Type: protocol.TypeMove, Dir: ecs.Offset{X: p.random.NormFloat64(), Y: p.random.NormFloat64()}.Unit()}
		p.in.Net = append(p.in.Net, port.NetEvent{Conn: port.ConnID(i + 1), Kind: port.Received, Message: move})
	}
	return systems.Step(p.world, &p.in)
}

func (p *plaza) game() *game.Tick { return (*game.Tick)(p.world.AsTick()) }

func measure(b *testing.B, worlds ...*plaza) {
	b.ReportAllocs()
	sent := 0
	for b.Loop() {
		for _, p := range worlds {
			for _, frame := range p.tick().Frames {
				sent += frame.Size()
			}
		}
	}
	updates := float64(b.N * len(worlds) * worlds[0].players)
	b.ReportMetric(float64(b.Elapsed())/updates, "ns/player")
	b.ReportMetric(float64(sent)/updates, "B/update")
}

func BenchmarkTick(b *testing.B) {
	crowd := func(s *port.Settings) { s.SpawnSpread = 20_000 }
	b.Run("players=1000", func(b *testing.B) { measure(b, newPlaza(b, 1000, port.Binary2)) })
	b.Run("players=10000", func(b *testing.B) { measure(b, newPlaza(b, 10_000, port.Binary2)) })
	// As much memory as one large world, which tells the cost of missing the cache from that of growing.
	b.Run("players=10x1000", func(b *testing.B) {
		var worlds []*plaza
		for range 10 {
			worlds = append(worlds, newPlaza(b, 1000, port.Binary2))
		}
		measure(b, worlds...)
	})
	b.Run("players=2000,crowd", func(b *testing.B) { measure(b, newPlaza(b, 2000, port.Binary2, crowd)) })
	b.Run("players=1000,json", func(b *testing.B) { measure(b, newPlaza(b, 1000, port.JSON)) })
}

// inTurn gives a world's time as a multiple of a plain one's. The two take turns, a second of play
// each, so that a change in the machine's speed reaches both.
func inTurn(b *testing.B, plain, other *plaza, tick func(*plaza)) {
	var took [2]time.Duration
	for b.Loop() {
		for i, p := range [...]*plaza{plain, other} {
			began := time.Now()
			for range p.world.Settings.TickRate {
				tick(p)
			}
			took[i] += time.Since(began)
		}
	}
	b.ReportMetric(float64(took[1])/float64(took[0]), "x-plain")
}

func walk(p *plaza) { p.tick() }

func BenchmarkBesideAPlainWorld(b *testing.B) {
	compare := func(b *testing.B, other *plaza) { inTurn(b, newPlaza(b, other.players, port.Binary2), other, walk) }
	far := func(s *port.Settings) { s.Spawn.X.Hi, s.Spawn.Y.Hi = 1<<36, 1<<36 }
	b.Run("plain", func(b *testing.B) { compare(b, newPlaza(b, 1000, port.Binary2)) })
	b.Run("at=2^100", func(b *testing.B) { compare(b, newPlaza(b, 1000, port.Binary2, far)) })
	b.Run("max-rewind=0", func(b *testing.B) {
		compare(b, newPlaza(b, 1000, port.Binary2, func(s *port.Settings) { s.MaxRewind = 0 }))
	})
	b.Run("idle=100000", func(b *testing.B) {
		p := newPlaza(b, 1000, port.Binary2)
		for range 100_000 {
			p.game().SpawnPersistent(ecs.At(2*p.side+p.random.Int64N(10*p.side), p.random.Int64N(10*p.side), 0), coins{1})
		}
		for range 40 {
			p.tick()
		}
		compare(b, p)
	})
}

func BenchmarkComponent(b *testing.B) {
	t := newPlaza(b, 1000, port.Binary2).game()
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

// BenchmarkTakeCheckpoint is the tick's share of a checkpoint of 2,000 moving players.
func BenchmarkTakeCheckpoint(b *testing.B) {
	p := newPlaza(b, 2000, port.Binary2)
	p.world.Settings.SaveEvery *= 1e6
	for b.Loop() {
		b.StopTimer()
		p.tick()
		b.StartTimer()
		p.world.TakeCheckpoint()
		equal(b, len(p.world.EndTick().Checkpoint.Players), p.players)
	}
}
