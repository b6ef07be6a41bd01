package memstore

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/names"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
)

// Account is a player's account, with all that is stored under it.
type Account struct {
	account.Account
	Token   port.Token
	Save    []byte // the head
	Parts   []port.Part
	Ranking port.Ranking
	Scores  []port.Score
	History []Version // newest first

	created int64 // Unix milliseconds
}

// Account finds an account by name, or returns nil.
func (s *Store) Account(name string) *Account { return s.byKey[names.Key(name)] }

// Create makes an account, as [account.Create] does.
func (s *Store) Create(n account.New) (*Account, error) {
	a, err := account.Create(accountTx{Store: s}, n)
	return s.Accounts[a.ID], err
}

// CreateGuest makes a guest's account, whose GuestHash is its secret.
func (s *Store) CreateGuest() *Account {
	for n := 100_001 + s.lastPlayer; ; n++ {
		if a, err := s.Create(account.New{Name: fmt.Sprint("Guest ", n), GuestHash: s.NewSecret()}); err == nil {
			return a
		}
	}
}

// NewSecret returns text that it has never returned before, and the same in every run of a test.
func (s *Store) NewSecret() string {
	s.secrets++
	return fmt.Sprint("secret", s.secrets)
}

// Change makes a change through this world, and returns the notice for it.
func (l *Writer) Change(change account.Change) (port.Notice, error) {
	return change(accountTx{l.store, l})
}

func (s *Store) add(a *Account) {
	name := account.NameOf(a.Name)
	s.Accounts[a.ID], s.byKey[name.Key] = a, a
	for _, look := range []int64{name.Shown, name.Folded} {
		s.byLook[look] = append(s.byLook[look], a)
	}
}

func (s *Store) remove(a *Account) {
	name := account.NameOf(a.Name)
	delete(s.Accounts, a.ID)
	delete(s.byKey, name.Key)
	for _, look := range []int64{name.Shown, name.Folded} {
		s.byLook[look] = slices.DeleteFunc(s.byLook[look], func(other *Account) bool { return other == a })
	}
}

// accountTx implements [account.Tx].
type accountTx struct {
	*Store
	writer *Writer
}

func (t accountTx) Now() int64                  { return t.Store.Now.UnixMilli() }
func (t accountTx) LockNames()                  {}
func (t accountTx) Update(a account.Account)    { t.Accounts[a.ID].Account = a }
func (t accountTx) Audit(entry port.Entry)      { t.Store.Audit = append(t.Store.Audit, entry) }
func (t accountTx) Announce(notice port.Notice) { t.writer.announce(notice) }

func (t accountTx) SetHolds(player ecs.Entity, holds []account.Hold) { t.holds[player] = holds }

func (t accountTx) Holds(player ecs.Entity) []account.Hold {
	return slices.DeleteFunc(slices.Clone(t.holds[player]), func(h account.Hold) bool { return h.Expires <= t.Now() })
}

func (t accountTx) Lock(player ecs.Entity) (account.Account, bool) {
	if a := t.Accounts[player]; a != nil {
		return a.Account, true
	}
	return account.Account{}, false
}

func (t accountTx) HasSubject(subject string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(t.Accounts)), func(a *Account) bool { return a.Subject == subject })
}

func (t accountTx) Namesakes(name account.Name) (found []account.Namesake) {
	for _, a := range slices.Concat(t.byLook[name.Shown], t.byLook[name.Folded], []*Account{t.byKey[name.Key]}) {
		if a != nil && (a == t.byKey[name.Key] || name.Like(names.LooksOf(a.Name))) {
			found = append(found, account.Namesake{Player: a.ID, Key: names.Key(a.Name)})
		}
	}
	for player := range t.holds {
		for _, h := range t.Holds(player) {
			if h.Key == name.Key || h.Like(name.Looks) {
				found = append(found, account.Namesake{Player: player, Key: h.Key, Held: true, Deleted: t.Accounts[player] == nil})
			}
		}
	}
	return found
}

func (t accountTx) Insert(a account.Account) ecs.Entity {
	t.lastPlayer++
	a.ID = t.lastPlayer
	t.add(&Account{Account: a, created: t.Now()})
	return a.ID
}

func (t accountTx) Rename(player ecs.Entity, name string) {
	a := t.Accounts[player]
	t.remove(a)
	a.Name = name
	t.add(a)
}

func (t accountTx) Delete(player ecs.Entity) {
	a := t.Accounts[player]
	t.remove(a)
	t.setAsideLettersOf(player)
	t.Ledger.book(t.writer.World, store.BookDeletion(player, t.Ledger.balances.Of(player), t.Now()))
	for _, name := range slices.Sorted(maps.Keys(t.Worlds)) {
		if t.Worlds[name].HearsDeletions {
			t.writeLetters(nil, []port.Letter{port.LetterOfDeletion(player, name, t.Now())})
		}
	}
}
