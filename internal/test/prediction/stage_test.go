package prediction

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/tiles"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/internal/store/memstore"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

const (
	frameTime = 16 // ms, as all times are here
	speed     = 5  // millimetres in one
)

var (
	maps  = os.DirFS("../../../game/tiles/testdata")
	atlas = tiles.Atlas{tiles.MustLoad(maps, "field.tmj"), tiles.MustLoad(maps, "crypt.tmj")}

	east, south, still = ecs.Offset{X: 1}, ecs.Offset{Y: 1}, ecs.Offset{}
)

type dungeon struct{}

// sdk is a client that predicts. It does all at the stage's time, and gives what it sends to the stage.
type sdk interface {
	catchUp() // runs its timers
	receive(port.Frame)
	hangUp()
	move(ecs.Offset)
	command(name string)
	draw() ecs.Position
}

// setup is what differs between tests. The zero value is open ground, 20 ticks a second, and JSON.
type setup struct {
	format     port.Format
	tickRate   int
	walls      bool
	mud        bool // the game has a rule of its own, which the client is given
	flying     bool
	controller bool // the client attaches to a player
}

// stage is a world, a client, and the link between them: 150 ms there and back, give or take 20.
type stage struct {
	*testing.T
	setup
	sdk
	server *rig.Server
	conn   *rig.Client
	player ecs.Entity
	random *rand.Rand

	now, nextTick float64
	oneWay        float64
	up, down      []packet

	frames        []ecs.Position // the last was drawn at the last multiple of frameTime
	corrections   []ecs.Offset
	correctedAt   float64
	late, bent    int          // moves; steps
	commandedAt   ecs.Position // where the last command found its sender
	seen, seenAge float64      // the tick that it says it saw, and how old that was when it ran
}

type packet struct {
	due   float64
	frame port.Frame
}

// play runs a test with each client, once that is in the world.
func play(t *testing.T, with setup, test func(*stage)) {
	for name, start := range map[string]func(*stage) sdk{"Go": startGo, "JavaScript": startNode, "C#": startCSharp} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testkit.Bubble(t, func(t *testing.T) {
				s := &stage{T: t, setup: with, random: rand.New(rand.NewPCG(9, 2)), oneWay: 75}
				s.startWorld()
				s.sdk = start(s)
				s.run(1000)
				s.player = s.server.Store.Account("Alice").ID
				test(s)
			})
		})
	}
}

func (s *stage) startWorld() {
	registry, err := sim.Build(func(r *sim.Registry) { s.install((*game.Game)(r)) }, func(any) error { return nil })
	s.must(err)
	config := rig.Config{Game: registry, Settings: port.DefaultSettings(), Store: memstore.New(), Fault: func(err error) { s.Error(err) }}
	if config.Settings.SpawnSpread = 0; s.tickRate != 0 {
		config.Settings.TickRate = s.tickRate
	}
	config.Settings.Flying = s.flying
	s.server, err = rig.Start(config)
	s.must(err)
	if s.controller {
		s.server.Connect().Login("Alice")
		s.server.Run(time.Second)
	}
}

func (s *stage) install(g *game.Game) {
	game.Component[dungeon](g, "dungeon", game.Space, game.Public)
	game.Command(g, "swing", func(t *game.Tick, from ecs.Entity, _ struct{}) error {
		s.commandedAt, s.seenAge = t.At(from), (float64(t.Number())-s.seen)*t.Length().Seconds()*1000
		return nil
	})
	if s.mud {
		g.LimitStep(func(t *game.Tick, e ecs.Entity, step ecs.Offset) ecs.Offset { return mud(t.At(e), step) })
	}
	if s.walls {
		var asked ecs.Offset
		g.LimitStep(func(_ *game.Tick, _ ecs.Entity, step ecs.Offset) ecs.Offset { asked = step; return step })
		atlas.Install(g, 400)
		g.LimitStep(func(_ *game.Tick, _ ecs.Entity, step ecs.Offset) ecs.Offset {
			if step != asked && step != still {
				s.bent++
			}
			return step
		})
	}
}

// mud halves every step that starts west of the origin.
func mud(from ecs.Position, step ecs.Offset) ecs.Offset {
	if (ecs.Position{}).To(from).X < 0 {
		return step.Scale(0.5)
	}
	return step
}

func (s *stage) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *stage) game() *game.Tick { return (*game.Tick)(s.server.World.AsTick()) }

func (s *stage) opened() { s.conn = s.server.ConnectFrom("192.0.2.1", s.format) }

func (s *stage) sent(at float64, text []byte) { s.up = s.carry(s.up, at, port.Frame{Data: text}) }

func (s *stage) corrected(by ecs.Offset) {
	s.corrections, s.correctedAt = append(s.corrections, by), s.now
}

// carry puts a frame on its way. As on any socket, it overtakes none.
func (s *stage) carry(way []packet, at float64, frame port.Frame) []packet {
	return append(way, packet{at + s.oneWay + s.random.Float64()*20 - 10, frame})
}

func (s *stage) cut() {
	s.catchUp()
	s.conn.Drop()
	s.up, s.down = nil, nil
	s.hangUp()
}

func (s *stage) run(length int) {
	for range length {
		s.now++
		time.Sleep(time.Millisecond)
		synctest.Wait()
		if s.now >= s.nextTick {
			s.nextTick += 1000 / float64(s.server.Settings.TickRate)
			s.tick()
		}
		for len(s.down) > 0 && s.down[0].due <= s.now {
			frame := s.down[0].frame
			s.down = s.down[1:]
			s.receive(frame)
		}
		if s.player != 0 && math.Mod(s.now, frameTime) == 0 {
			s.frames = append(s.frames, s.draw())
		}
	}
}

func (s *stage) tick() {
	for s.catchUp(); len(s.up) > 0 && s.up[0].due <= s.now; s.up = s.up[1:] {
		s.must(json.Unmarshal(s.up[0].frame.Data, &struct{ Seen *float64 }{&s.seen}))
		s.conn.SendText(s.up[0].frame.Data)
	}
	s.server.Step()
	for _, frame := range s.server.Out.Frames {
		if frame.Conn == s.conn.Conn && frame.Kind != port.Ping {
			s.down = s.carry(s.down, s.now, port.Frame{Kind: frame.Kind, Data: frame.Joined()})
		}
	}
	if last := s.conn.Last; last.Tick == s.server.World.Tick && last.Walk.Early != nil && *last.Walk.Early < 0 {
		s.late++
	}
}

// nextFrame runs until one is drawn.
func (s *stage) nextFrame() ecs.Position {
	s.run(frameTime - int(s.now)%frameTime)
	return s.frames[len(s.frames)-1]
}

// wander plays with keys and with a stick, which turns several times in a tick.
func (s *stage) wander(length float64) {
	for end := s.now + length; s.now < end; {
		if s.random.IntN(4) > 0 {
			s.move(ecs.Offset{X: float64(s.random.IntN(3) - 1), Y: float64(s.random.IntN(3) - 1)})
			s.run(s.random.IntN(500))
			continue
		}
		for angle, turns := s.random.Float64()*7, 20; turns > 0; angle, turns = angle+0.1, turns-1 {
			s.move(ecs.Offset{X: math.Cos(angle), Y: math.Sin(angle)}.Scale(0.8))
			s.run(7)
		}
	}
}

// rests stops the player, and checks that it comes to be drawn where the server has it.
func (s *stage) rests() {
	s.Helper()
	s.move(still)
	s.run(1000)
	s.drawnWhereItIs()
}

func (s *stage) drawnWhereItIs() {
	s.Helper()
	if drawn, truth := s.nextFrame(), s.game().At(s.player); drawn != truth {
		s.Fatalf("the player is drawn at %v, and is at %v", drawn, truth)
	}
}

// exact checks that all input came in time and that nothing was corrected.
func (s *stage) exact() {
	s.Helper()
	if s.late > 0 || len(s.corrections) > 0 {
		s.Fatalf("%d moves came late, and the corrections were %v", s.late, s.corrections)
	}
}

func (s *stage) forget() { s.late, s.corrections, s.frames = 0, nil, nil }

// neverFaster checks that no frame has moved the player by more than so many millimetres in a millisecond.
func (s *stage) neverFaster(most float64) {
	s.Helper()
	for i := 1; i < len(s.frames); i++ {
		if way := s.frames[i-1].To(s.frames[i]); way.Length() > most*frameTime+2 {
			s.Fatalf("frame %d of %d jumps by %v", i, len(s.frames), way)
		}
	}
}
