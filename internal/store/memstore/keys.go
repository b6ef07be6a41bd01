package memstore

import (
	"maps"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
)

func (s *Store) putKey(addressee int64, key port.LetterKey) {
	if s.keys[addressee] == nil {
		s.keys[addressee] = map[string]port.LetterKey{}
	}
	s.keys[addressee][key.Hash] = key
}

func (s *Store) takeKeys(keys []store.Key, now int64) (taken []store.Key) {
	for _, key := range keys {
		if s.keys[key.Addressee][key.Hash].Expires <= now {
			s.putKey(key.Addressee, port.LetterKey{Hash: key.Hash, Expires: now + port.KeyLife.Milliseconds()})
			taken = append(taken, key)
		}
	}
	return taken
}

// linkKeys makes some of an addressee's keys name a letter, or with 0 none.
func (s *Store) linkKeys(to port.Address, letter port.LetterID, chosen func(port.LetterKey) bool) {
	for _, key := range s.keys[store.Addressee(to)] {
		if chosen(key) {
			key.Letter = letter
			s.putKey(store.Addressee(to), key)
		}
	}
}

// unlinkKeys keeps the keys of a waiting letter through any restore.
func (s *Store) unlinkKeys(id port.LetterID) {
	if i, found := s.find(id); found {
		s.linkKeys(s.Letters[i].To, 0, func(key port.LetterKey) bool { return key.Letter == id })
	}
}

func (s *Store) keysOf(player ecs.Entity) (keys []store.PlayerKey) {
	own := s.keys[int64(player)]
	for _, hash := range slices.Sorted(maps.Keys(own)) {
		if key := own[hash]; key.Letter != 0 {
			_, waiting := s.find(key.Letter)
			keys = append(keys, store.PlayerKey{LetterKey: key, Waiting: waiting})
		}
	}
	return keys
}

// restoreKeys follows [store.RestoreKeys].
func (s *Store) restoreKeys(player ecs.Entity, restore *port.Restore) {
	present, own := s.keysOf(player), s.keys[int64(player)]
	keys, repeats := store.RestoreKeys(present, restore)
	for _, id := range repeats {
		i, _ := s.find(id)
		s.Letters[i].SetAside = port.Restored
	}
	for _, key := range store.HandledKeys(present) {
		delete(own, key.Hash)
	}
	for _, key := range keys {
		if stored, found := own[key.Hash]; !found || stored.Letter != 0 {
			s.putKey(int64(player), key)
		}
	}
}
