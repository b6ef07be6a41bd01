package port

import (
	"time"

	"github.com/tickworld/tickworld/ecs"
)

// The limits of letters.
const (
	LargestLetter = 64 << 10            // bytes of JSON
	KeyLife       = 30 * 24 * time.Hour // for how long a key drops later letters
	PageLetters   = 64                  // the most that one fetch brings for one addressee
)

// LetterID numbers a stored letter. It is never reused, and rises in the order that one world posts.
type LetterID int64

// Address names a world, or else a player. Neither need exist.
type Address struct {
	Player ecs.Entity `json:",omitempty"`
	World  string     `json:",omitempty"`
}

// Letter is a value on its way to a player or a world.
type Letter struct {
	ID      LetterID `json:",omitempty"` // the store gives it
	To      Address
	Type    string
	Version int
	Types   map[string]int `json:",omitempty"` // the versions of the types that are nested in it, where they are past 1
	Body    []byte         // JSON
	Posted  int64          // Unix milliseconds
	Due     int64          `json:",omitempty"` // likewise; 0 is at once
	Goods   []Amount       `json:",omitempty"` // that the ledger has booked to it

	Outside  bool   `json:",omitempty"` // it was not the game that posted it
	SetAside string `json:",omitempty"` // why it waits for an operator and is never fetched; the store decides

	// Keys are hashes, one for each name that the type has had. The store drops the letter
	// if its addressee has been posted any of them within [KeyLife]. It does not give them back.
	Keys []string `json:",omitempty"`
}

// LetterKey is the key of a letter that was posted to a player.
type LetterKey struct {
	Hash    string
	Expires int64 // Unix milliseconds
	Letter  LetterID
}

// Fetch asks for letters. A world has one fetch out at a time, and it is tried until it is answered.
type Fetch struct {
	Now    int64 // letters are due by the world's clock
	Boxes  []Cursor
	Skip   []LetterID // the world knows of these
	LookUp []LetterID // to read whether or not they are due
}

// Cursor asks for an addressee's due letters that have a higher id.
type Cursor struct {
	To    Address
	After LetterID
}

// Fetched answers a [Fetch].
type Fetched struct {
	Letters  []Letter  `json:",omitempty"` // each addressee's in order of id
	More     []Address `json:",omitempty"` // who may have more; first those whose turn did not come
	LookedUp []Letter  `json:",omitempty"` // those that exist
}

// Post is a letter from outside the game.
type Post struct {
	To   Address
	Type string
	Body []byte // JSON, of the type's present version
	Key  []byte `json:",omitempty"`

	Screen bool `json:",omitempty"` // if it holds unique items, post nothing, and answer with the [Letter]
}

// Amendment is an operator's deletion or re-addressing of a letter whose addressee this world owns.
type Amendment struct {
	Letter LetterID
	From   Address
	To     *Address `json:",omitempty"` // nil deletes
	Sole   bool     `json:",omitempty"` // the store has no other world, so this one owns every addressee
}
