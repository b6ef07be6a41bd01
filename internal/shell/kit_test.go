package shell_test

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/net/ws"
	"github.com/tickworld/tickworld/internal/shell"
	"github.com/tickworld/tickworld/internal/shell/auth"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqlstore"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

// This kit runs the real core and shell on SQLite, with the default settings and a fake clock.

// faultyStore is SQLite with faults. Its slow disk takes a second for each batch of rows.
type faultyStore struct {
	*store.Store
	slow, dead  atomic.Bool
	blockSize   ecs.Entity // if not 0
	refusals    atomic.Int64
	blocks      chan port.IDBlock
	interrupted atomic.Int64
}

// faulty returns the context for a call, or waits as a dead store does.
func (s *faultyStore) faulty(ctx context.Context) (context.Context, error) {
	if s.dead.Load() {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return slowContext{ctx, &s.slow}, nil
}

// slowContext delays each report of progress, which the store finds among a context's values.
type slowContext struct {
	context.Context
	slow *atomic.Bool
}

func (c slowContext) Value(key any) any {
	value := c.Context.Value(key)
	if report, ok := value.(func()); ok && c.slow.Load() {
		return func() {
			select {
			case <-time.After(time.Second):
				report()
			case <-c.Done():
			}
		}
	}
	return value
}

func (s *faultyStore) Begin(ctx context.Context, w store.World) (stored port.Stored, err error) {
	if ctx, err = s.faulty(ctx); err == nil {
		stored, err = s.Store.Begin(ctx, w)
		stored.IDs = s.shrink(stored.IDs)
	}
	return stored, err
}

func (s *faultyStore) Commit(ctx context.Context, c *port.Checkpoint) error {
	faulty, err := s.faulty(ctx)
	if err == nil {
		err = s.Store.Commit(faulty, c)
	}
	if ctx.Err() != nil {
		s.interrupted.Add(1)
	}
	return err
}

func (s *faultyStore) ReserveIDs(ctx context.Context) (port.IDBlock, error) {
	if s.refusals.Add(-1) >= 0 {
		return port.IDBlock{}, errors.New("the disk is full")
	}
	block, err := s.Store.ReserveIDs(ctx)
	return s.shrink(block), err
}

func (s *faultyStore) shrink(block port.IDBlock) port.IDBlock {
	if s.blockSize != 0 {
		block.End = block.First + s.blockSize
		s.blocks <- block
	}
	return block
}

func onSQLite(t *testing.T, test func(*testing.T, *faultyStore)) {
	firstCompression.Do(func() { compressOnce(t) })
	testkit.Bubble(t, func(t *testing.T) {
		s, err := sqlstore.OpenSQLite(t.Context(), t.TempDir(), nil)
		must(t, err)
		defer s.Close()
		test(t, &faultyStore{Store: s, blocks: make(chan port.IDBlock, 100)})
	})
}

var firstCompression sync.Once

// compressOnce has the store's shared compressor make its channel now. Made under one fake clock, it would panic under the next.
func compressOnce(t *testing.T) {
	s, err := sqlstore.OpenSQLite(t.Context(), t.TempDir(), nil)
	must(t, err)
	defer s.Close()
	stored, err := s.Begin(t.Context(), store.World{Lease: time.Minute})
	must(t, err)
	large := port.EntitySave{ID: stored.IDs.First, Save: []byte("{}"), Parts: []port.Part{{Name: "large", Save: make([]byte, 4096)}}}
	must(t, s.Commit(t.Context(), &port.Checkpoint{Number: 1, Entities: []port.EntitySave{large}}))
}

type unmonitored struct{}

func (unmonitored) Tick(time.Duration, []shell.Timing) {}
func (unmonitored) Skipped(int)                        {}
func (unmonitored) Count(port.Count)                   {}
func (unmonitored) Booked([]port.Movement)             {}
func (unmonitored) Checkpoint(time.Duration, error)    {}

// boulder fills a batch of rows by itself.
type boulder struct{ Rock []byte }

func spawnBoulders(t *game.Tick, count int) {
	for range count {
		rock := make([]byte, 1<<20)
		rand.NewChaCha8([32]byte{}).Read(rock) // so that the store cannot compress it
		t.SpawnPersistent(ecs.Position{}, boulder{rock})
	}
}

func start(t *testing.T, s *faultyStore, eachTick func(*game.Tick)) (*shell.World, error) {
	registry, err := sim.Build(func(r *sim.Registry) {
		g := (*game.Game)(r)
		game.Component[boulder](g, "boulder", game.Saved)
		g.System(game.Simulate, "test", eachTick)
	}, func(any) error { return nil })
	must(t, err)
	log := slog.New(slog.NewTextHandler(t.Output(), nil))
	return shell.Start(t.Context(), shell.Config{
		Game: registry, Settings: port.DefaultSettings(), SaveTimeout: 10 * time.Second, ShutdownTimeout: 10 * time.Second,
		Store: s, Checker: auth.New(t.Context(), auth.Config{Mode: auth.Open}, nil), Hub: ws.NewHub(ws.Config{Log: log}), Monitor: unmonitored{}, Log: log,
	})
}

// run returns a running world, and what shuts it down.
func run(t *testing.T, s *faultyStore, eachTick func(*game.Tick)) (w *shell.World, stop func() error) {
	w, err := start(t, s, eachTick)
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- w.Run(ctx) }()
	return w, func() error { cancel(); return <-ended }
}

var says = testkit.ErrorSays

func (s *faultyStore) expectEntities(t *testing.T, want int) {
	t.Helper()
	stored, err := s.Store.Begin(t.Context(), store.World{})
	must(t, err)
	if len(stored.Entities) != want {
		t.Fatalf("%d entities are stored, want %d", len(stored.Entities), want)
	}
}

var must = testkit.Must
