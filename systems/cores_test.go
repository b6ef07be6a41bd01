package systems_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/parallel"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/net/protocol"
	"github.com/tickworld/tickworld/systems"
)

type (
	cloak  struct{}
	cellar struct{}
	secret struct{ N int }
)

// fair is a world in which all that bears on a view happens at random, and the same for the same seed.
type fair struct {
	*world
	random  *rand.Rand
	players []*rig.Client
	things  []ecs.Entity
	cellar  ecs.Entity
}

func newFair(t *testing.T, seed uint64, players int, run port.Parallel) *fair {
	f := &fair{random: rand.New(rand.NewPCG(seed, 0))}
	f.world = newWorld(t, func(s *port.Settings) { s.ViewRadius, s.Speed, s.MaxVisible = 8000, 20_000, 12 })
	f.Game, _ = sim.Build(func(r *sim.Registry) {
		g := (*game.Game)(r)
		f.install(g)
		installLarge(g)
		game.Component[cloak](g, "cloak", game.Hides)
		game.Component[cellar](g, "cellar", game.Space, game.Public)
		game.Component[secret](g, "secret", game.Watchers)
	}, func(any) error { return nil })
	f.crash()
	f.World.Parallel = run
	for i := range players {
		f.players = append(f.players, f.ConnectFrom("192.0.2.1", port.Format(i%2)).Login(fmt.Sprint("Bot", i)))
	}
	f.admit(f.players[0])
	for i := range 600 { // so that one in view lies in pages of the tables by slot that nothing has written to
		f.game().Spawn(ecs.At(int64(i-400)*1e6, 0, 0))
	}
	f.cellar = f.game().Spawn(cellar{})
	for range 15 {
		f.things = append(f.things, f.game().Spawn(f.anywhere()))
	}
	return f
}

func (f *fair) anywhere() ecs.Position {
	at := ecs.At(f.random.Int64N(20_000)-10_000, f.random.Int64N(20_000)-10_000, 0)
	if f.random.IntN(5) == 0 {
		return at.In(f.cellar)
	}
	return at
}

// stir makes a few changes, for the next tick. The first player stays logged in.
func (f *fair) stir() {
	t, random := f.game(), f.random
	for range 1 + len(f.players)/2 {
		i, thing, n := random.IntN(len(f.players)), &f.things[random.IntN(len(f.things))], random.IntN(1000)
		c := f.players[i]
		if c.Closed {
			f.players[i] = f.ConnectFrom("192.0.2.1", port.Format(i%2)).Login(f.Store.Accounts[ecs.Entity(i+1)].Name)
			continue
		}
		if c.Welcome == nil || !t.Exists(c.Welcome.ID) {
			continue
		}
		player, e := c.Welcome.ID, *thing
		if other := f.players[n%len(f.players)].Welcome; n%3 == 0 && other != nil && t.Exists(other.ID) {
			e = other.ID
		}
		switch random.IntN(16) {
		case 0:
			t.Place(e, f.anywhere())
		case 1:
			t.Despawn(*thing)
			*thing = t.Spawn(f.anywhere(), secret{n})
		case 2:
			game.Set(t, e, mood{strings.Repeat(fmt.Sprint(n), n)})
		case 3:
			game.Remove[mood](t, e)
			game.Set(t, e, secret{n})
		case 4:
			game.Set(t, e, cloak{})
		case 5, 6:
			game.Remove[cloak](t, e)
			t.Unwatch(player, e)
		case 7:
			t.Watch(player, e)
		case 8:
			t.SendAll(note{n})
			t.SendNear(e, note{n})
		case 9:
			game.EditResource[atlas](t).Text = strings.Repeat(fmt.Sprint(n), n)
			c.Command("earn", n)
		case 10:
			c.Request(protocol.Request{Type: protocol.TypeRename, Name: fmt.Sprintf("Bot%d of %d", i, n)})
		case 11:
			if i > 0 {
				c.Do([]port.NetKind{port.Behind, port.Drained}[n%2])
			}
		case 12:
			if i > 0 && n%4 == 0 {
				c.Logout()
			}
		default:
			t.Walk(e, ecs.Offset{X: random.NormFloat64(), Y: random.NormFloat64()}.Scale(float64(n%2)))
		}
	}
}

// eachOnItsOwn shares nothing between its goroutines, so that the race detector sees all that they do as concurrent.
func eachOnItsOwn(pieces int, do func(worker, piece int)) {
	var all sync.WaitGroup
	for piece := range pieces {
		all.Go(func() { do(piece, piece) })
	}
	all.Wait()
}

func TestClientsGetTheSameBytesOnAnyNumberOfCores(t *testing.T) {
	alone := newFair(t, 1, 12, nil)
	others := []*fair{newFair(t, 1, 12, parallel.Shuffled(1)), newFair(t, 1, 12, eachOnItsOwn)}
	for range 150 {
		alone.stir()
		alone.Step()
		for _, other := range others {
			other.stir()
			other.Step()
			equal(t, len(other.Out.Frames), len(alone.Out.Frames))
			for i, want := range alone.Out.Frames {
				if got := other.Out.Frames[i]; got.Conn != want.Conn || !bytes.Equal(got.Joined(), want.Joined()) {
					t.Fatalf("tick %d: connection %d got %q, where %d got %q", alone.World.Tick, got.Conn, got.Joined(), want.Conn, want.Joined())
				}
			}
		}
	}
}

func TestFramesLastWhileTheNextTickRuns(t *testing.T) {
	f := newFair(t, 1, 6, parallel.Shuffled(1))
	var sending []port.Frame
	var want [][]byte
	for range 30 {
		f.stir()
		f.Step()
		for i, frame := range sending {
			equal(t, frame.Joined(), want[i])
		}
		sending, want = append([]port.Frame(nil), f.Out.Frames...), nil
		for _, frame := range sending {
			want = append(want, frame.Joined())
		}
	}
}

func TestAClientThatWasBehindGetsOneDeltaToThePresent(t *testing.T) {
	catchUps, resets := 0, 0
	for seed := range uint64(4) {
		f := newFair(t, seed, 6, parallel.Shuffled(seed))
		prompt := f.players[0]
		slow := f.admit(f.ConnectFrom("192.0.2.1", port.Format(seed%2)).Attach("Bot0", protocol.Observe))
		for range 30 {
			slow.Do(port.Behind)
			for range 1 + f.random.IntN(12) {
				f.stir()
				f.Step()
			}
			slow.Do(port.Drained)
			for range 2 { // the second shows whether its walkers go on rightly
				f.stir()
				f.Step()
				if !reflect.DeepEqual([]any{slow.Entities, slow.Resources, slow.Events}, []any{prompt.Entities, prompt.Resources, prompt.Events}) {
					t.Fatalf("seed %d, tick %d: it has %+v\nwant %+v", seed, f.World.Tick, slow.Entities, prompt.Entities)
				}
			}
			catchUps++
		}
		resets += slow.Resets - 1
	}
	if resets > catchUps/10 { // only a neighbour's new login calls for one
		t.Errorf("%d of %d catch-ups were resets", resets, catchUps)
	}
}

func TestACatchUpTellsOfJumpsAndWhyEntitiesLeftAndNoMore(t *testing.T) {
	w := newWorld(t, allAtOrigin)
	alice := w.join("Alice")
	jumper, leaver := w.game().Spawn(ecs.Position{}), w.game().Spawn(ecs.Position{})
	w.game().Spawn(ecs.Position{}, mood{"idle"})
	w.Step()
	alice.Do(port.Behind)
	w.game().Place(jumper, ecs.At(5, 0, 0))
	w.game().Place(leaver, ecs.At(1e9, 0, 0))
	w.Step()
	w.game().Despawn(leaver) // out of her sight
	w.Step()
	alice.Do(port.Drained)
	w.Step()
	equal(t, alice.Last.Change, []protocol.Change{{ID: jumper, Position: new(ecs.At(5, 0, 0)), Teleport: true}})
	equal(t, alice.Last.Despawn, []protocol.Despawn{{ID: leaver, Reason: protocol.DespawnOutOfView}})
	equal(t, len(alice.Last.Spawn), 0)
}

// BenchmarkCatchUp is a second of a crowd in which one client is behind, and what that client is then sent, beside a reset.
func BenchmarkCatchUp(b *testing.B) {
	for _, seen := range []int{300, 3000} {
		b.Run(fmt.Sprint("entities=", seen), func(b *testing.B) {
			p := newPlaza(b, 1, port.Binary2, allAtOrigin, func(s *port.Settings) { s.Speed = 1 })
			for i := range seen {
				e := p.game().Spawn(ecs.At(int64(i), 0, 0), mood{strings.Repeat("grr", 20)})
				p.game().SetSpeed(e, 33)
				p.game().Walk(e, east)
			}
			whole, delta := p.tick().Frames[0].Size(), 0
			for b.Loop() {
				p.world.Views.SetBehind(p.world.Sessions.Conn(1), true)
				for range 19 {
					p.tick()
				}
				p.world.Views.SetBehind(p.world.Sessions.Conn(1), false)
				delta = p.tick().Frames[0].Size()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*seen), "ns/entity")
			b.ReportMetric(float64(delta), "B/catch-up")
			b.ReportMetric(float64(whole), "B/reset")
		})
	}
}

// BenchmarkRename is a tick in which one of a crowd takes a new name.
func BenchmarkRename(b *testing.B) {
	for _, players := range []int{50, 500} {
		b.Run(fmt.Sprint("players=", players), func(b *testing.B) {
			p := newPlaza(b, players, port.Binary2, allAtOrigin, func(s *port.Settings) { s.Speed = 1 })
			sent := 0
			for i := int64(1); b.Loop(); i++ {
				notice := port.Notice{Player: 1, Profile: port.Profile{Name: fmt.Sprint("Name", i), Revision: i}}
				for _, frame := range systems.Step(p.world, &port.Inbox{Notices: []port.Notice{notice}}).Frames {
					sent += frame.Size()
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*players), "ns/neighbour")
			b.ReportMetric(float64(sent)/float64(b.N*players), "B/neighbour")
		})
	}
}
