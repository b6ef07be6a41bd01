package store_test

import (
	"context"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/memstore"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

// memory fits the store in memory to the contract. It adds a lock, the wall clock and waiting, and no rule.
type memory struct {
	t     testing.TB
	mu    sync.Mutex
	store *memstore.Store
}

func newMemory(t testing.TB) *memory { return &memory{t: t, store: memstore.New()} }

func (m *memory) lock() (unlock func()) {
	m.mu.Lock()
	m.store.Now = time.Now()
	return m.mu.Unlock
}

func (m *memory) connect() *store.Store {
	p := &memoryProcess{memory: m}
	return &store.Store{Saves: p, Records: memoryRecords{m.store, m}, Accounts: p, Letters: p, History: p, Ledger: memoryLedger{Ledger: &m.store.Ledger}}
}

// memoryLedger lacks the methods that only the admin routes call.
type memoryLedger struct {
	*memstore.Ledger
	missingMethods
}

type missingMethods struct{ store.Ledger }

// memoryRecords sets the clock for a read that depends on it.
type memoryRecords struct {
	*memstore.Store
	memory *memory
}

func (r memoryRecords) Top(ctx context.Context, board string, skip, count int) ([]port.Rank, error) {
	defer r.memory.lock()()
	return r.Store.Top(ctx, board, skip, count)
}

func (m *memory) lapseLeases() {
	defer m.lock()()
	for _, w := range m.store.Worlds {
		w.LeaseUntil = time.UnixMilli(1)
	}
}

func (m *memory) plantRequests(expires int64) {
	defer m.lock()()
	for player, owner := range m.store.Owners {
		w := m.store.Worlds[owner.World]
		w.Notices = append(w.Notices, &memstore.Notice{Notice: port.Notice{Player: player, Release: true}, Expires: time.UnixMilli(expires)})
	}
}

func (m *memory) awaitCount(table string, want int) {
	m.t.Helper()
	testkit.Eventually(m.t, "the count of "+table, func() bool {
		defer m.lock()()
		counts := map[string]int{"saves": len(m.store.Accounts)}
		for _, w := range m.store.Worlds {
			counts["notices"] += len(w.Notices)
		}
		count, known := counts[table]
		return known && count == want
	})
}

// memoryProcess has only the methods that gametest and the simulation rely on.
type memoryProcess struct {
	store.Saves
	store.Accounts
	store.Letters
	store.History
	*memory
	writer *memstore.Writer
}

func (p *memoryProcess) Begin(_ context.Context, w store.World) (stored port.Stored, err error) {
	defer p.lock()()
	p.writer, stored, err = p.store.Begin(w)
	return stored, err
}

func (p *memoryProcess) Commit(_ context.Context, c *port.Checkpoint) error {
	defer p.lock()()
	return p.writer.Commit(c)
}

func (p *memoryProcess) Load(_ context.Context, load port.Load) (port.Loaded, error) {
	for loading := p.writer.Load(load); ; time.Sleep(time.Millisecond) {
		unlock := p.lock()
		loaded, done, err := loading.Try()
		if done {
			defer unlock()
			loading.Close()
			return loaded, err
		}
		unlock()
	}
}

func (p *memoryProcess) ReserveIDs(context.Context) (port.IDBlock, error) {
	defer p.lock()()
	return p.store.ReserveIDs(), nil
}

func (p *memoryProcess) Worlds(context.Context) (live []store.LiveWorld, _ error) {
	defer p.lock()()
	for _, name := range slices.Sorted(maps.Keys(p.store.Worlds)) {
		if p.store.Leased(name) {
			live = append(live, store.LiveWorld{Name: name, Address: "ws://" + name, Players: p.store.Worlds[name].Online})
		}
	}
	return live, nil
}

func (p *memoryProcess) KnownWorlds(context.Context) (port.Directory, error) {
	defer p.lock()()
	return p.writer.KnownWorlds(), nil
}

func (p *memoryProcess) Locate(_ context.Context, player ecs.Entity) (route port.Route, away bool, _ error) {
	defer p.lock()()
	route, away = p.writer.Locate(player)
	return route, away, nil
}

func (p *memoryProcess) Rebind(_ context.Context, r store.Rebinding) error {
	defer p.lock()()
	return p.writer.Rebind(r)
}

func (p *memoryProcess) Listen(ctx context.Context, handle func([]port.Notice)) {
	for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
		unlock := p.lock()
		rows := p.writer.Notices()
		unlock()
		for _, row := range rows {
			handle([]port.Notice{row.Notice})
		}
		unlock = p.lock()
		p.writer.DeleteNotices(rows...)
		unlock()
	}
}

func (p *memoryProcess) End(context.Context) error {
	defer p.lock()()
	p.writer.End()
	return nil
}

func (p *memoryProcess) Close() error {
	defer p.lock()()
	p.store.Disconnect(p.writer.World)
	return nil
}

func (p *memoryProcess) Create(_ context.Context, n account.New) (account.Account, error) {
	defer p.lock()()
	a, err := p.store.Create(n)
	if err != nil {
		return account.Account{}, err
	}
	return a.Account, nil
}

func (p *memoryProcess) ByName(_ context.Context, name string) (account.Account, error) {
	defer p.lock()()
	if a := p.store.Account(name); a != nil {
		return a.At(p.store.Now.UnixMilli()), nil
	}
	return account.Account{}, account.ErrNotFound
}

func (p *memoryProcess) Change(_ context.Context, change account.Change) (port.Notice, error) {
	defer p.lock()()
	return p.writer.Change(change)
}

func (p *memoryProcess) Fetch(_ context.Context, fetch *port.Fetch) (port.Fetched, error) {
	defer p.lock()()
	return p.store.Fetch(fetch), nil
}

func (p *memoryProcess) Sweep(_ context.Context, sweep *port.Sweep) (port.Swept, error) {
	defer p.lock()()
	return p.writer.Sweep(sweep), nil
}

func (p *memoryProcess) Amend(_ context.Context, id port.LetterID, to *port.Address) (*port.Amendment, error) {
	defer p.lock()()
	return p.writer.Amend(id, to)
}

func (p *memoryProcess) Versions(_ context.Context, player ecs.Entity) (versions []store.Version, _ error) {
	defer p.lock()()
	if a := p.store.Accounts[player]; a != nil {
		for _, v := range a.History {
			versions = append(versions, store.Version{ID: v.ID, At: v.At, Cause: v.Cause})
		}
	}
	return versions, nil
}

func (p *memoryProcess) Version(_ context.Context, player ecs.Entity, id int64) (store.Version, []byte, error) {
	defer p.lock()()
	if a := p.store.Accounts[player]; a != nil {
		for _, v := range a.History {
			if v.ID == id {
				return store.Version{ID: v.ID, At: v.At, Cause: v.Cause, Keys: v.Keys}, port.JoinSave(v.Save, v.Parts), nil
			}
		}
	}
	return store.Version{}, nil, store.ErrNoVersion
}

func (p *memoryProcess) Audit(_ context.Context, player ecs.Entity, _ int64, _ int) (entries []store.AuditEntry, _ error) {
	defer p.lock()()
	for _, e := range slices.Backward(p.store.Audit) {
		if player == 0 || e.Player == player {
			entries = append(entries, store.AuditEntry{Action: e.Action, Player: e.Player, Detail: e.Detail, By: e.By})
		}
	}
	return entries, nil
}
