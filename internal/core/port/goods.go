package port

import (
	"fmt"
	"strings"

	"github.com/tickworld/tickworld/ecs"
)

// Good is a kind of goods, or with a serial one unique item of that kind.
type Good struct {
	Kind   string `json:"kind"`
	Serial int64  `json:"serial,omitempty"`
}

// Amount is so many of a good. A stored value carries the amounts that the ledger has booked to it, so that a
// migration, a repair or a deletion can be booked without the release that wrote the value.
type Amount struct {
	Good
	Count int64 `json:"count"`
}

// IsUnique reports whether it is of a unique item.
func (a Amount) IsUnique() bool { return a.Serial != 0 }

// Place is the sort of holder that goods come from or go to.
type Place uint8

// The places.
const (
	Nowhere  Place = iota // they enter or leave the game, for a reason
	OnEntity              // a player or a persistent entity, or with entity 0 the world's resources
	InLetter              // to a player, or with entity 0 to a world
)

// Holder is one side of a movement.
type Holder struct {
	Place  Place      `json:",omitempty"`
	Entity ecs.Entity `json:",omitempty"`
}

// IsPlayer reports whether it is a player, or the letters to one.
func (h Holder) IsPlayer() bool { return h.Entity > 0 && h.Entity < FirstNonPlayerID }

// Holder returns who holds the goods in the letters to an address. A store keeps a negative id as 0.
func (a Address) Holder() Holder { return Holder{InLetter, max(a.Player, 0)} }

// Movement is an entry of the ledger: stored goods that changed hands, entered the game or left it.
// Its texts are short, valid UTF-8 and free of NUL.
type Movement struct {
	At     int64  // Unix milliseconds
	Rule   string // such as "command/give", or "" if no game code did it
	Amount        // its count is positive
	From   Holder
	To     Holder
	Reason string `json:",omitempty"` // if either side is Nowhere
}

// Normal returns a movement as the ledger takes it. One with a negative count goes the other way.
func (m Movement) Normal() Movement {
	if m.Count < 0 {
		m.Count, m.From, m.To = -m.Count, m.To, m.From
	}
	m.Kind, m.Reason, m.Rule = LedgerText(m.Kind), LedgerText(m.Reason), LedgerText(m.Rule)
	return m
}

// LedgerText makes any text, which may be a player's, one that every store takes.
func LedgerText(text string) string {
	const longest = 100 // characters
	if text = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD"); len(text) > longest {
		return fmt.Sprintf("%.*s", longest, text)
	}
	return text
}

// The reasons of the movements that game code does not name.
const (
	ReasonDespawned = "despawned"
	ReasonDefault   = "default"
	ReasonMigration = "migration" // also a change in what the game declares as goods
	ReasonOutside   = "outside"   // a post by HTTP
	ReasonRepeat    = "repeat"    // a letter that was dropped under its key
	ReasonOperator  = "operator"  // a repair, a restore, a deleted letter, or a test's set-up
	ReasonDeleted   = "deleted"   // with an account
)
