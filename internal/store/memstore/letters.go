package memstore

import (
	"cmp"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/letters"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
)

func (s *Store) find(id port.LetterID) (index int, found bool) {
	return slices.BinarySearchFunc(s.Letters, id, func(l port.Letter, id port.LetterID) int { return cmp.Compare(l.ID, id) })
}

// allWait reports whether each of some letters is there, and is named once.
func (s *Store) allWait(ids []port.LetterID) bool {
	named := map[port.LetterID]bool{}
	for _, id := range ids {
		if _, found := s.find(id); !found || named[id] {
			return false
		}
		named[id] = true
	}
	return true
}

func (s *Store) writeLetters(handled []port.LetterID, posted []port.Letter) (dropped []port.Movement) {
	for _, id := range store.Replaced(posted) {
		s.unlinkKeys(id)
	}
	if len(handled) > 0 {
		s.Letters = slices.DeleteFunc(s.Letters, func(l port.Letter) bool { return slices.Contains(handled, l.ID) })
	}
	posted, dropped = store.DropRepeats(posted, s.takeKeys)
	for _, letter := range posted {
		s.lastLetter++
		if letter.ID = s.lastLetter; letter.To.World == "" {
			s.linkKeys(letter.To, letter.ID, func(key port.LetterKey) bool { return slices.Contains(letter.Keys, key.Hash) })
			// An account that is made between two ticks has the time of the first.
			if a := s.Accounts[letter.To.Player]; a == nil || a.created >= letter.Posted {
				letter.SetAside = port.NoAccount
			}
		}
		letter.Keys, letter.Paid = nil, false
		s.Letters = append(s.Letters, letter)
	}
	return dropped
}

// Fetch reads a page of due letters for each addressee.
func (s *Store) Fetch(fetch *port.Fetch) (fetched port.Fetched) {
	due, after, skip := map[port.Address][]port.LetterID{}, map[port.Address]port.LetterID{}, map[port.LetterID]bool{}
	for _, box := range fetch.Boxes {
		if len(box.Next) == 0 {
			after[box.To] = box.After
		}
	}
	for _, id := range fetch.Skip {
		skip[id] = true
	}
	for i := 0; i < len(s.Letters) && len(after) > 0; i++ {
		l := &s.Letters[i]
		if cursor, asked := after[l.To]; asked && l.SetAside == "" && l.ID > cursor && l.Due <= fetch.Now && !skip[l.ID] {
			due[l.To] = append(due[l.To], l.ID)
		}
	}
	for _, box := range fetch.Boxes {
		page := due[box.To]
		if len(page) >= port.PageLetters {
			queue := port.Queue{To: box.To, Letters: page[port.PageLetters:min(len(page), port.PageLetters+port.QueueLetters)]}
			page, fetched.More, fetched.Queues = page[:port.PageLetters], append(fetched.More, box.To), append(fetched.Queues, queue)
		}
		fetched.Letters = append(fetched.Letters, slices.DeleteFunc(s.read(page, box.Next), func(l port.Letter) bool { return l.SetAside != "" })...)
	}
	fetched.LookedUp = s.read(fetch.LookUp)
	return fetched
}

// read returns those of some letters that are there.
func (s *Store) read(ids ...[]port.LetterID) (found []port.Letter) {
	for _, id := range slices.Concat(ids...) {
		if i, there := s.find(id); there {
			found = append(found, s.Letters[i])
		}
	}
	return found
}

// Amend re-addresses a letter, or with nil deletes it, if no world owns its addressee.
// If this world does, it returns what to ask of the core.
func (l *Writer) Amend(id port.LetterID, to *port.Address) (forCore *port.Amendment, err error) {
	s := l.store
	i, found := s.find(id)
	if !found {
		return nil, store.ErrNoLetter
	}
	letter := s.Letters[i]
	switch owner := l.lockAddressee(letter.To); owner {
	case "":
	case l.World:
		s.unlinkKeys(id)
		return &port.Amendment{Letter: id, From: letter.To, To: to}, nil
	default:
		return nil, store.OwnedError{World: owner}
	}
	s.unlinkKeys(id)
	moved, booked := store.Readdress(letter, to, s.afterAllAccounts())
	s.Ledger.book(l.World, booked)
	s.writeLetters([]port.LetterID{id}, moved)
	return nil, nil
}

// Sweep returns to their senders some letters that cannot be delivered, and names those that only this world's core may return.
func (l *Writer) Sweep(sweep *port.Sweep) (swept port.Swept) {
	s := l.store
	var unowned []port.Letter
	for _, letter := range s.Letters {
		if swept.More || letter.Sender == (port.Address{}) || letters.Undeliverable(&letter, sweep.Now) == "" || !slices.Contains(sweep.Types, letter.Type) {
			continue
		}
		switch l.lockAddressee(letter.To) {
		case "":
			unowned = append(unowned, letter)
		case l.World:
			swept.ForCore = append(swept.ForCore, port.Amendment{Letter: letter.ID, From: letter.To})
		}
		swept.More = len(unowned)+len(swept.ForCore) == port.SweepLetters
	}
	ids, returned, booked := store.Return(unowned, sweep.Now, s.afterAllAccounts())
	s.Ledger.book(l.World, booked)
	s.writeLetters(ids, returned)
	return swept
}

// afterAllAccounts is the time at which the store itself posts a letter.
func (s *Store) afterAllAccounts() int64 { return s.Now.UnixMilli() + 1 }

// lockAddressee names the world that owns an addressee, if any. It fences another whose lease has lapsed.
func (l *Writer) lockAddressee(who port.Address) (world string) {
	if owner := l.store.ownerOf(who); owner.Current() && (owner.World == l.World || !l.fence(owner)) {
		return owner.World
	}
	return ""
}

// setAsideLettersOf keeps the letters of a deleted player from every fetch, and lets sweeps find them.
func (s *Store) setAsideLettersOf(player ecs.Entity) {
	for i := range s.Letters {
		if letter := &s.Letters[i]; letter.To == (port.Address{Player: player}) && letter.SetAside == "" {
			letter.SetAside = port.NoAccount
		}
	}
}

func (s *Store) ownerOf(who port.Address) *Writer {
	if who.World == "" {
		return s.Owners[who.Player]
	}
	if w := s.Worlds[who.World]; w != nil && !w.LeaseUntil.IsZero() {
		return &Writer{World: who.World, Epoch: w.Epoch, store: s, row: w}
	}
	return nil
}
