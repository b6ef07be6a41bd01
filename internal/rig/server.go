// Package rig runs the real core with a network, a clock and a store that are only memory.
// Nothing happens until its caller steps it.
package rig

import (
	"cmp"
	"log/slog"
	"slices"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/parallel"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/memstore"
	"github.com/tickworld/tickworld/systems"
)

// Epoch is when a rig's clock starts, unless it is told otherwise.
var Epoch = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

// Config is what a server starts with.
type Config struct {
	Game     *sim.Registry
	Settings port.Settings
	Store    *memstore.Store
	Name     string        // of the world in the store
	Lease    time.Duration // a server's default if zero
	Now      time.Time     // Epoch if zero
	Seed     uint64
	Log      *slog.Logger // may be nil
	Fault    func(error)  // hears of the game's faults, and of frames that no correct server could send
	Digest   bool
}

// Server is a core and the work that it has asked for. To crash it, stop using it.
type Server struct {
	Config
	World  *sim.World
	Writer *memstore.Writer
	Inbox  port.Inbox // of the next tick
	Out    *port.Outbox

	Checks     []port.Check
	Loads      []port.Load
	Checkpoint *port.Checkpoint
	Fetch      *port.Fetch
	Sweep      *port.Sweep
	Jobs       []port.Job
	Queries    []port.Query
	RankStored bool
	WantIDs    bool
	Answers    map[uint64]port.Answer

	// Step leaves this work undone, as a slow service would.
	HoldChecks, HoldLoads, HoldSaves, HoldQueries bool

	clients     map[port.ConnID]*Client
	loading     []*memstore.Loading // that wait for another world
	lastConn    port.ConnID
	lastRequest uint64
}

// Start starts a world from what the store holds. Any server that had its name has crashed.
func Start(config Config) (*Server, error) {
	if config.Now.IsZero() {
		config.Now = Epoch
	}
	if config.Log == nil {
		config.Log = slog.New(slog.DiscardHandler)
	}
	config.Store.Now = config.Now
	config.Store.Disconnect(config.Name)
	writer, stored, err := config.Store.Begin(store.World{
		Name: config.Name, Lease: cmp.Or(config.Lease, config.Settings.SaveEvery+10*time.Second), HearsDeletions: config.Game.Rules().OnDelete != nil,
		Address: "https://" + config.Name + ".example", Reachable: true, MaxPlayers: config.Settings.MaxPlayers, Shapes: config.Game.Rules().DescribeComponents(),
	})
	if err != nil {
		return nil, err
	}
	start := port.Start{Settings: config.Settings, Stored: stored, Worlds: writer.KnownWorlds(), Seed: config.Seed, Now: config.Now.UnixMilli()}
	world, err := sim.New(config.Game, start, sim.Options{Log: config.Log, Parallel: parallel.Shuffled(config.Seed), Fault: config.Fault, Digest: config.Digest})
	return &Server{Config: config, World: world, Writer: writer, Answers: map[uint64]port.Answer{}, clients: map[port.ConnID]*Client{}}, err
}

// Tick runs one tick and delivers its frames. The work that it asks for is left waiting.
func (s *Server) Tick() {
	s.Now = s.Now.Add(s.Settings.TickLength())
	if s.Now.After(s.Store.Now) {
		s.Store.Now = s.Now
	}
	in := s.Inbox
	in.Now, s.Inbox = s.Now.UnixMilli(), port.Inbox{}
	s.Out = systems.Step(s.World, &in)
	for _, frame := range s.Out.Frames {
		s.deliver(frame)
	}
	s.Checks, s.Loads, s.Jobs = append(s.Checks, s.Out.Checks...), append(s.Loads, s.Out.Loads...), append(s.Jobs, s.Out.Jobs...)
	if s.Out.Checkpoint != nil {
		s.Checkpoint = s.Out.Checkpoint
	}
	s.Fetch, s.Sweep = cmp.Or(s.Out.Fetch, s.Fetch), cmp.Or(s.Out.Sweep, s.Sweep)
	for _, answer := range s.Out.Answers {
		s.Answers[answer.ID] = answer
	}
	s.Queries, s.RankStored = append(s.Queries, s.Out.Queries...), s.RankStored || s.Out.RankStored
	s.WantIDs = s.WantIDs || s.Out.WantIDs
}

// Pause sends the byes that a shell sends when it stops ticking. Their sockets then close.
func (s *Server) Pause() {
	for _, frame := range s.World.Sessions.UnsavedByes() {
		if c := s.clients[frame.Conn]; c != nil {
			s.deliver(frame)
			c.Drop()
		}
	}
}

func (s *Server) deliver(frame port.Frame) {
	if c := s.clients[frame.Conn]; c != nil {
		if err := c.receive(frame); err != nil {
			s.Fault(err)
		}
	}
}

// Step does the waiting work that is not held, and runs one tick. Unless saves are held, a
// checkpoint that the tick takes is committed at once.
func (s *Server) Step() {
	if !s.HoldChecks {
		for _, check := range s.Checks {
			s.Inbox.AuthResults = append(s.Inbox.AuthResults, s.Verify(check, s.Now.UnixMilli()))
		}
		s.Checks = nil
	}
	if !s.HoldLoads {
		s.load()
	}
	if s.Fetch != nil && !s.HoldLoads {
		s.Inbox.Fetched, s.Fetch = new(s.Store.Fetch(s.Fetch)), nil
	}
	if s.Sweep != nil && !s.HoldLoads {
		s.Inbox.Swept, s.Sweep = new(s.Writer.Sweep(s.Sweep)), nil
	}
	if s.WantIDs {
		s.Inbox.IDs, s.WantIDs = s.Store.ReserveIDs(), false
	}
	for _, job := range s.Jobs {
		s.Inbox.Jobs = append(s.Inbox.Jobs, s.Game.Rules().Jobs[job.Name].Do(s.Context(), job, s.Log))
	}
	s.Jobs = nil
	s.serveRecords()
	s.commit()
	s.Inbox.Heard = s.Writer.Heard()
	s.Tick()
	s.Writer.Publish(s.Out.Published)
	s.commit()
}

func (s *Server) load() {
	for _, load := range s.Loads {
		s.loading = append(s.loading, s.Writer.Load(load))
	}
	s.Loads = nil
	s.loading = slices.DeleteFunc(s.loading, func(l *memstore.Loading) bool {
		loaded, done, _ := l.Try() // the result says that it failed
		if done {
			l.Close()
			s.Inbox.Loads = append(s.Inbox.Loads, loaded)
		}
		return done
	})
}

func (s *Server) commit() {
	if s.Checkpoint != nil && !s.HoldSaves && s.Writer.Commit(s.Checkpoint) == nil {
		s.Inbox.Durable, s.Checkpoint = s.Checkpoint.Number, nil
	}
}

// Run steps for a length of game time.
func (s *Server) Run(d time.Duration) {
	for range s.Settings.Ticks(d) {
		s.Step()
	}
}

// Ask puts an operator's request in the next inbox, and returns its key in Answers.
func (s *Server) Ask(request port.Request) uint64 {
	s.lastRequest++
	request.ID = s.lastRequest
	s.Inbox.Requests = append(s.Inbox.Requests, request)
	return request.ID
}

// Listen moves the world's notices from the store to its next inbox, with the news of any other worlds.
func (s *Server) Listen() {
	if len(s.Store.Worlds) > 1 {
		s.Inbox.Worlds = s.Writer.KnownWorlds()
	}
	notices := s.Writer.Notices()
	for _, n := range notices {
		s.Inbox.Notices = append(s.Inbox.Notices, n.Notice)
	}
	s.Writer.DeleteNotices(notices...)
}

// Skip moves the wall clock on without a tick. The world keeps its lease, as if it had run all that time.
func (s *Server) Skip(d time.Duration) {
	s.Now = s.Now.Add(d)
	s.Writer.Extend(d)
	s.World.Sessions.ShortenCooldowns(d)
}
