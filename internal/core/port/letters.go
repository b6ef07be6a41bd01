package port

import (
	"time"

	"github.com/tickworld/tickworld/ecs"
)

// The limits of letters.
const (
	MaxLetterBytes = 64 << 10            // bytes of JSON
	KeyLife        = 30 * 24 * time.Hour // for how long a key drops later letters
	PageLetters    = 64                  // the most that one fetch brings for one addressee
	QueueLetters   = 1 << 16             // the most that it lists in one [Queue]
	SweepLetters   = 256                 // the most that one sweep finds
)

// Why a letter is set aside or returned. Re-addressing it, even to the same addressee, puts it back in the mail.
const (
	NoAccount  = "no account" // its player had none when it was posted, or has been deleted
	Expired    = "expired"
	SentBack   = "sent back" // by its handler, whose text follows
	Repeat     = "repeat"    // its key had been used, and it could not be dropped
	Restored   = "restored"  // a restored save has had a letter with its key already
	ByOperator = "operator"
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
	ID      LetterID `json:",omitempty"` // the store gives it; in a checkpoint, that of the letter which this one replaces, if any
	To      Address
	Type    string
	Version int
	Types   map[string]int `json:",omitempty"` // the versions of the types that are nested in it, where they are past 1
	Body    []byte         // JSON
	Posted  int64          // Unix milliseconds
	Due     int64          `json:",omitempty"` // likewise; 0 is at once
	Expires int64          `json:",omitempty"` // likewise; 0 is never
	Goods   []Amount       `json:",omitempty"` // that the ledger has booked to it

	Sender   Address `json:",omitzero"`  // whom it can be returned to; zero for nobody
	Returned string  `json:",omitempty"` // why it has come back, if its addressee is its sender
	Outside  bool    `json:",omitempty"` // it was not the game that posted it
	SetAside string  `json:",omitempty"` // why it is never fetched, and waits to be returned or for an operator

	// Keys are hashes, one for each name that the type has had. The store drops the letter
	// if its addressee has been posted any of them within [KeyLife]. It does not give them back.
	Keys []string `json:",omitempty"`
	// Paid is set with Keys if it holds goods that were not minted for it. As a repeat it is then set aside, and not dropped.
	Paid bool `json:",omitempty"`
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
	Next  []LetterID `json:",omitempty"` // if set, it asks for these instead: the next page of a [Queue]
}

// Queue lists, in order, due letters that follow a full page. Timers are indexed by time and delivered by id,
// so without it a store would sort all that are due for each page.
type Queue struct {
	To      Address
	Letters []LetterID
}

// Fetched answers a [Fetch].
type Fetched struct {
	Letters  []Letter  `json:",omitempty"` // each addressee's in order of id
	More     []Address `json:",omitempty"` // those whose turn did not come, and then those who asked for no Next and got a full page
	Queues   []Queue   `json:",omitempty"` // of the latter
	LookedUp []Letter  `json:",omitempty"` // those that exist
}

// Sweep asks the store to return to their senders some of the letters that cannot be delivered.
// A world has one sweep out at a time, and it is tried until it is answered.
type Sweep struct {
	Now   int64    // letters expire by the world's clock
	Types []string // of the letters that the game can take back
}

// Swept answers a [Sweep].
type Swept struct {
	ForCore []Amendment `json:",omitempty"` // letters that only the core can return, as this world owns their addressees
	More    bool        `json:",omitempty"` // it found [SweepLetters]
}

// Post is a letter from outside the game.
type Post struct {
	To   Address
	Type string
	Body []byte // JSON, of the type's present version
	Key  []byte `json:",omitempty"`

	Screen bool `json:",omitempty"` // if it holds unique items, post nothing, and answer with the [Letter]
}

// Amendment is the deletion, re-addressing or return of a letter whose addressee this world owns.
type Amendment struct {
	Letter LetterID
	From   Address
	To     *Address `json:",omitempty"` // the new addressee that an operator chose, or nil to delete the letter
	Sole   bool     `json:",omitempty"` // the store has no other world, so this one owns every addressee
}
