// Package memstore is a store in memory, for gametest and the fault simulation. It has no lock and no clock of its own,
// and nothing in it waits, so its user decides what happens when.
package memstore

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
)

// Store is a database in memory, for any number of worlds. It outlives the servers that use it.
// Each method is one transaction, as package store describes it.
type Store struct {
	Now         time.Time // the database's clock, which its users move
	IDBlockSize ecs.Entity

	Accounts map[ecs.Entity]*Account
	Worlds   map[string]*StoredWorld
	Owners   map[ecs.Entity]*Writer // a writer that has ended owns nobody
	Audit    []port.Entry           // oldest first
	Shapes   []port.Shape           // the most recently served last
	Letters  []port.Letter          // in order of id
	Ledger   Ledger

	byKey  map[string]*Account
	byLook map[int64][]*Account // under both looks of its name, which the accounts of a copied world may share
	holds  map[ecs.Entity][]account.Hold
	keys   map[int64]map[string]port.LetterKey // by addressee and hash

	lastLetter  port.LetterID
	lastPlayer  ecs.Entity
	nextID      ecs.Entity
	secrets     int
	lastVersion int64
}

// StoredWorld is one world's records.
type StoredWorld struct {
	Checkpoint, Tick uint64
	Online           int
	Entities         map[ecs.Entity]port.EntitySave
	Resources        map[string][]byte

	Epoch          int
	LeaseUntil     time.Time // zero once stopped or fenced
	Notices        []*Notice
	HearsDeletions bool
	connected      bool
	absent         []ecs.Entity
	writer         *Writer // the latest
	listing        port.KnownWorld
}

// Writer is one run of a world by a process, from its start to the next rise of the world's epoch.
type Writer struct {
	World string
	Epoch int

	store    *Store
	row      *StoredWorld
	lease    time.Duration
	lastDown time.Time // when it last could not reach the store
	heard    store.Queue
}

// New returns an empty store.
func New() *Store {
	s := &Store{
		IDBlockSize: store.IDBlockSize,
		Accounts:    map[ecs.Entity]*Account{}, Worlds: map[string]*StoredWorld{}, Owners: map[ecs.Entity]*Writer{},
		byKey: map[string]*Account{}, byLook: map[int64][]*Account{}, holds: map[ecs.Entity][]account.Hold{},
		keys: map[int64]map[string]port.LetterKey{}, nextID: port.FirstNonPlayerID,
	}
	s.Ledger = Ledger{store: s, balances: store.Balances{}}
	return s
}

// Begin makes a new writer for a world, and returns the world as its last checkpoint left it. The last writer loses
// its players and notices. It refuses a world that has both its lease and its connection.
func (s *Store) Begin(as store.World) (*Writer, port.Stored, error) {
	world, lease := as.Name, as.Lease
	w := s.Worlds[world]
	if w == nil {
		w = &StoredWorld{Entities: map[ecs.Entity]port.EntitySave{}, Resources: map[string][]byte{}}
		s.Worlds[world] = w
	}
	if w.connected && s.Leased(world) {
		return nil, port.Stored{}, fmt.Errorf("cannot start the world %q: %w", world, store.ErrRunning)
	}
	w.Epoch, w.LeaseUntil, w.Online, w.Notices, w.connected = w.Epoch+1, s.Now.Add(lease), 0, nil, true
	w.HearsDeletions, w.listing = as.HearsDeletions, as.Listing()
	stored := port.Stored{Name: world, Checkpoint: w.Checkpoint, Tick: w.Tick, Shapes: s.Shapes, IDs: s.ReserveIDs()}
	for _, id := range slices.Sorted(maps.Keys(w.Entities)) {
		stored.Entities = append(stored.Entities, w.Entities[id])
	}
	for _, name := range slices.Sorted(maps.Keys(w.Resources)) {
		stored.Resources = append(stored.Resources, port.Part{Name: name, Save: w.Resources[name]})
	}
	w.writer = &Writer{World: world, Epoch: w.Epoch, store: s, row: w, lease: lease}
	return w.writer, stored, nil
}

// Leased reports whether a world has its lease.
func (s *Store) Leased(world string) bool { return s.Worlds[world].LeaseUntil.After(s.Now) }

// Disconnect notes that the process of a world, if it has one, was killed or cut off.
func (s *Store) Disconnect(world string) {
	if w := s.Worlds[world]; w != nil {
		w.connected = false
	}
}

// ReserveIDs returns a new block of entity ids.
func (s *Store) ReserveIDs() port.IDBlock {
	s.nextID += s.IDBlockSize
	return port.IDBlock{First: s.nextID - s.IDBlockSize, End: s.nextID}
}

// Current reports whether there is a writer, and it has neither stopped nor been fenced.
func (l *Writer) Current() bool { return l != nil && l.row.Epoch == l.Epoch }

// End is a clean stop, or a fence: the writer gives up its lease and its players, and can commit no more.
func (l *Writer) End() {
	if l.Current() {
		l.row.Epoch, l.row.LeaseUntil = l.Epoch+1, time.Time{}
	}
}

// Commit renews the lease, and applies a checkpoint unless its number has been applied already.
func (l *Writer) Commit(c *port.Checkpoint) error {
	s, w := l.store, l.row
	if !l.Current() || c.Number > w.Checkpoint+1 {
		return store.ErrFenced
	}
	if w.LeaseUntil = s.Now.Add(l.lease); c.Number <= w.Checkpoint {
		return nil
	}
	if !s.allWait(c.Acks) {
		return store.ErrLetterGone
	}
	w.Checkpoint, w.Tick, w.Online, w.absent = c.Number, c.Tick, c.Online, c.Absent
	before, after := store.SplitKeeps(c.Keeps)
	account.ApplyGameBans(accountTx{s, l}, c.Bans)
	s.keepVersions(before)
	dropped := s.writeLetters(c.Acks, c.Letters)
	for _, save := range c.Players {
		if a := s.Accounts[save.Player]; a != nil {
			a.Save, a.Parts, a.Token = save.Save, applyParts(a.Parts, save.Parts, save.Whole), save.Token
			a.score(c.Ranking, save)
		}
		if save.Restore != nil {
			s.restoreKeys(save.Player, save.Restore)
		}
	}
	for _, save := range c.Entities {
		if len(save.Save) == 0 {
			delete(w.Entities, save.ID)
		} else {
			w.Entities[save.ID] = port.EntitySave{ID: save.ID, Save: save.Save, Parts: applyParts(w.Entities[save.ID].Parts, save.Parts, save.Whole)}
		}
	}
	for _, save := range c.Resources {
		if len(save.Save) == 0 {
			delete(w.Resources, save.Name)
		} else {
			w.Resources[save.Name] = save.Save
		}
	}
	s.keepVersions(after)
	s.Ledger.bookCheckpoint(l.World, c, dropped)
	s.Audit = append(s.Audit, c.Audit...)
	if c.Shapes != nil {
		s.Shapes = append(slices.DeleteFunc(slices.Clone(s.Shapes), func(shape port.Shape) bool { return slices.Contains(c.Shapes, shape) }), c.Shapes...)
	}
	l.release(c.Released)
	l.notify(port.Notifications{Letters: store.DueAddressees(c.Letters)})
	return nil
}

// Extend moves the end of the lease, as if the world had gone on committing.
func (l *Writer) Extend(d time.Duration) {
	if l.Current() {
		l.row.LeaseUntil = l.row.LeaseUntil.Add(d)
	}
}

// applyParts returns a save's parts after a checkpoint, in order of name. It leaves stored as it is,
// since a load may still have it.
func applyParts(stored, changed []port.Part, whole bool) (parts []port.Part) {
	for _, part := range stored {
		if !whole && !slices.ContainsFunc(changed, func(p port.Part) bool { return p.Name == part.Name }) {
			parts = append(parts, part)
		}
	}
	for _, part := range changed {
		if len(part.Save) > 0 {
			parts = append(parts, part)
		}
	}
	slices.SortFunc(parts, func(a, b port.Part) int { return strings.Compare(a.Name, b.Name) })
	return parts
}
