package store

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/tickworld/tickworld/internal/core/letters"
	"github.com/tickworld/tickworld/internal/core/port"
)

// Letters is what operators do with the letters that wait. Worlds use Commit and Fetch.
type Letters interface {
	// List returns some letters that have an id above after: those of one addressee, or with nil of all.
	List(ctx context.Context, to *port.Address, after port.LetterID, most int) ([]port.Letter, error)
	// Backlog returns how many letters wait in the whole store, and the longest that any of them has been due.
	Backlog(context.Context) (letters int64, oldest time.Duration, err error)
	// CheckRoom fails with [ErrFull] if an addressee should take no more letters of a type from outside.
	CheckRoom(ctx context.Context, to port.Address, letterType string) error
	// IsRepeat reports whether a letter would be dropped, since its addressee has been posted one of its keys.
	IsRepeat(context.Context, port.Letter) (bool, error)
	// Amend re-addresses a letter under a new id, or with nil deletes it, if no world owns its addressee.
	// If this world does, it returns what to ask of the core. Either way, no restore forgets the letter's keys.
	// It fails with [ErrNoLetter] or an [OwnedError].
	Amend(ctx context.Context, id port.LetterID, to *port.Address) (forCore *port.Amendment, err error)
}

// MaxDueLetters is how many due letters of one type from outside the game an addressee may have.
// No others count, so that nobody can block a purchase by filling the buyer's mailbox.
const MaxDueLetters = 10_000

var (
	// ErrNoLetter means that a letter has been handled, deleted or re-addressed, or never was.
	ErrNoLetter = errors.New("no such letter is waiting")
	// ErrFull means that an addressee has [MaxDueLetters].
	ErrFull = fmt.Errorf("the addressee has %d letters of this type from outside that it has not taken", MaxDueLetters)
	// ErrLetterGone fences a world, as the letter's effects may be stored already by whoever removed it.
	ErrLetterGone = fmt.Errorf("a letter that this world handled is no longer in the database: %w", ErrFenced)
)

// OwnedError names the other world that owns a letter's addressee, and alone may remove the letter.
type OwnedError struct{ World string }

func (e OwnedError) Error() string {
	return fmt.Sprintf("the world %q holds the letter's addressee: send the request there", e.World)
}

// Addressee is an address as it is indexed: a player's id, or below zero a hash of a world's name.
// A player may have chosen either, and no choice may make a checkpoint fail.
func Addressee(to port.Address) int64 {
	if to.World == "" {
		return int64(max(to.Player, 0))
	}
	hash := sha256.Sum256([]byte(to.World))
	return int64(binary.BigEndian.Uint64(hash[:]) | 1<<63)
}

// Key is an idempotency key under which a letter was posted to an [Addressee].
type Key struct {
	Addressee int64
	Hash      string
}

// KeysOf returns the keys of some letters, and when the last of those that have any was posted.
func KeysOf(letters []port.Letter) (keys []Key, latest int64) {
	for _, letter := range letters {
		for _, hash := range letter.Keys {
			keys, latest = append(keys, Key{Addressee(letter.To), hash}), max(latest, letter.Posted)
		}
	}
	return keys, latest
}

// DropRepeats returns the letters whose keys are all new, and books the goods of the rest out. It keeps a repeat that is Paid,
// and sets it aside. The function take stores those keys that are new or have expired by now, to last for [port.KeyLife], and returns them.
// It may be given a key twice.
func DropRepeats(letters []port.Letter, take func(keys []Key, now int64) []Key) (kept []port.Letter, dropped []port.Movement) {
	keys, now := KeysOf(letters)
	if len(keys) == 0 {
		return letters, nil
	}
	unused := map[Key]bool{}
	for _, key := range take(keys, now) {
		unused[key] = true
	}
	for _, letter := range letters {
		first := true
		for _, hash := range letter.Keys {
			key := Key{Addressee(letter.To), hash}
			first, unused[key] = first && unused[key], false
		}
		switch {
		case first:
			kept = append(kept, letter)
		case letter.Paid:
			letter.Keys, letter.SetAside = nil, port.Repeat
			kept = append(kept, letter)
		default:
			dropped = append(dropped, bookRepeat(letter)...)
		}
	}
	return kept, dropped
}

// Readdress returns what to store in place of a letter that goes to another addressee, or with nil is deleted, and what to book.
func Readdress(letter port.Letter, to *port.Address, now int64) (moved []port.Letter, booked []port.Movement) {
	if to != nil {
		moved = append(moved, letters.Readdressed(letter, *to, now))
	}
	return moved, bookAmendment(letter, to, now)
}

// Return picks the letters that cannot be delivered as of a sweep's time. It returns their ids, what to store in their place, and what to book.
func Return(found []port.Letter, asOf, now int64) (ids []port.LetterID, returned []port.Letter, booked []port.Movement) {
	for _, letter := range found {
		if why := letters.Undeliverable(&letter, asOf); why != "" {
			ids, returned = append(ids, letter.ID), append(returned, letters.Returned(letter, why, now))
			booked = append(booked, bookAmendment(letter, &letter.Sender, now)...)
		}
	}
	return ids, returned, booked
}

// Replaced returns the ids of the letters that some posted ones replace. No restore may forget
// their keys, since what they hold has gone on to another addressee and is not in the save of the first.
func Replaced(posted []port.Letter) (ids []port.LetterID) {
	for _, letter := range posted {
		if letter.ID != 0 {
			ids = append(ids, letter.ID)
		}
	}
	return ids
}

// PlayerKey is a key that names its letter. Restoring the player's save can forget it, once that letter is handled.
type PlayerKey struct {
	port.LetterKey
	Waiting bool // its letter is still in the store
}

// HandledKeys returns the keys that belong with a version of a player's save.
func HandledKeys(keys []PlayerKey) (handled []port.LetterKey) {
	for _, key := range keys {
		if !key.Waiting {
			handled = append(handled, key.LetterKey)
		}
	}
	return handled
}

// RestoreKeys makes a player's keys agree with a restored save, so that each letter has its effect on that save once.
// The store forgets the keys of all that the player has handled, and then stores those of the restore.
// This returns those, and the waiting letters that they make repeats, as when a restore is undone after an order was sent again.
func RestoreKeys(present []PlayerKey, restore *port.Restore) (keys []port.LetterKey, repeats []port.LetterID) {
	waiting := map[string]port.LetterKey{}
	for _, key := range present {
		if key.Waiting {
			waiting[key.Hash] = key.LetterKey
		}
	}
	for _, key := range restore.Keys {
		switch later, found := waiting[key.Hash]; {
		case !found:
		case later.Expires-port.KeyLife.Milliseconds() < key.Expires:
			repeats = append(repeats, later.Letter)
		default:
			continue // the key had expired, and was used afresh
		}
		keys = append(keys, key)
	}
	return keys, repeats
}

// AmendmentEntry is how the deletion or re-addressing of a letter enters the audit trail.
func AmendmentEntry(ctx context.Context, a *port.Amendment) port.Entry {
	entry := port.Entry{Actor: ActorOf(ctx), Action: "delete-letter", Player: a.From.Player, Detail: fmt.Sprint("letter ", a.Letter)}
	if a.To != nil && a.To.World != "" {
		entry.Action, entry.Detail = "readdress-letter", fmt.Sprintf("%s to the world %.64q", entry.Detail, a.To.World)
	} else if a.To != nil {
		entry.Action, entry.Detail = "readdress-letter", fmt.Sprintf("%s to player %d", entry.Detail, a.To.Player)
	}
	return entry
}
