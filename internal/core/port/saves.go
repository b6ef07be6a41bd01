package port

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tickworld/tickworld/ecs"
)

// FirstNonPlayerID is the lowest id of an entity that is not a player. Player ids stay below it.
const FirstNonPlayerID ecs.Entity = 1 << 32

// IDBlock is a range of entity ids, First to End-1, that the store will never hand out again.
type IDBlock struct{ First, End ecs.Entity }

// Stored is one world as its last checkpoint left it, less the players.
type Stored struct {
	Name       string
	Checkpoint uint64 // its number; 0 in a new world
	Tick       uint64
	Entities   []EntitySave // in order of id, each with all its parts in order of name
	Resources  []Part
	Shapes     []Shape `json:",omitempty"` // of all the builds that the store has served, the most recently served last
	IDs        IDBlock
}

// Load asks the shell to make this world the owner of a player and read its save.
type Load struct {
	ID     uint64
	Player ecs.Entity

	// If another world has the player, and Ask is set, that world gets a Notice with the other two.
	Ask       bool
	Takeover  bool   // the duplicate policy lets this login end a connected session
	TokenHash string // set for a resume

	Repair bool // take the player whichever world it is bound to
}

// NoToken is a TokenHash that matches no session, so a world gives a player up for it only if it has no session there.
const NoToken = "none"

// LoadResult says how a load went.
type LoadResult uint8

// The results of a load.
const (
	Found     LoadResult = iota
	Missing              // the account has been deleted
	Elsewhere            // another world still has the player
	Failed               // the store did not answer
	Moved                // the player is bound to another world, and this one has not taken it
)

// Loaded answers a [Load].
type Loaded struct {
	ID         uint64
	Result     LoadResult `json:",omitempty"`
	RetryAfter int64      `json:",omitempty"` // Elsewhere: milliseconds
	Generation int64      `json:",omitempty"` // of the account
	Profile    Profile    `json:",omitzero"`
	Token      Token      `json:",omitzero"`
	Route      Route      `json:",omitzero"`  // Moved, or Found for a retired world
	Save       []byte     `json:",omitempty"` // the head; empty if the player has never entered the world
	Parts      []Part     `json:",omitempty"` // in order of name
}

// Digest tells one state of a save from another.
func (l *Loaded) Digest() []byte {
	digest := sha256.Sum256(JoinSave(l.Save, l.Parts))
	return digest[:]
}

// Checkpoint is all that changed since the one before, as of the end of one tick. It is one transaction.
type Checkpoint struct {
	Number    uint64 // one more than the one before
	Tick      uint64
	Online    int // players in the world
	Ranking   Ranking
	Players   []PlayerSave
	Released  []ecs.Entity // players whom this world gives up, if it owns them
	Absent    []ecs.Entity `json:",omitempty"` // all those whom it owns and who are not in the world
	Entities  []EntitySave // one with no Save is deleted, parts and all
	Resources []Part       // one with no Save is deleted
	Letters   []Letter     // in the order of their posting
	Acks      []LetterID   // of handled letters, to delete; one that is not there fences the world
	Bans      []Ban        `json:",omitempty"` // in the order that the game made them
	Shapes    []Shape      `json:",omitempty"` // of the build that is being served, in its first checkpoint
	Movements []Movement   `json:",omitempty"` // of the goods in those saves and letters, in order
	Keeps     []Keep       `json:",omitempty"` // at most one logout and one other for each player
	Audit     []Entry      `json:",omitempty"` // operators' changes that this checkpoint holds
}

// PlayerSave is a player's state and token.
type PlayerSave struct {
	Player ecs.Entity
	Save   []byte // the head
	Parts  []Part `json:",omitempty"` // those that changed
	Whole  bool   `json:",omitempty"` // delete all its other parts
	Token  Token

	Restore *Restore `json:",omitempty"` // from a [Repair]

	Scored bool    `json:",omitempty"` // Scores replace all that it had; otherwise they have not changed
	Scores []Score `json:",omitempty"`
}

// EntitySave is the state of a persistent entity.
type EntitySave struct {
	ID    ecs.Entity
	Save  []byte // the head
	Parts []Part `json:",omitempty"` // in a checkpoint, those that changed
	Whole bool   `json:",omitempty"` // in a checkpoint, delete all its other parts
}

// Part is a component that is stored apart from the head of its save, so that a step does not rewrite a bag.
// The head is a save document with the position, the cooldowns and the small components.
// A part overrides a component of that name in the head. A world's resources are stored as parts with no head.
type Part struct {
	Name string
	Save []byte // {"version":1,"data":…}; in a checkpoint, none deletes the part
}

// JoinSave returns the one document that a head and its parts stand for. A head without parts is
// returned as it is. If any piece is damaged, the result is not JSON, and has every piece on a line of its own.
func JoinSave(head []byte, parts []Part) []byte {
	if len(parts) == 0 {
		return head
	}
	if joined, err := join(head, parts); err == nil {
		return joined
	}
	pieces := slices.Clone(head)
	for _, part := range parts {
		pieces = fmt.Appendf(pieces, "\n%q:%s", part.Name, part.Save)
	}
	return pieces
}

func join(head []byte, parts []Part) ([]byte, error) {
	var document, components map[string]json.RawMessage
	if err := json.Unmarshal(head, &document); err != nil {
		return nil, err
	}
	if document == nil {
		return nil, errors.New("the head is null")
	}
	if inHead, ok := document["components"]; ok {
		if err := json.Unmarshal(inHead, &components); err != nil {
			return nil, err
		}
	}
	joined := make(map[string]json.RawMessage, len(components)+len(parts))
	maps.Copy(joined, components)
	for _, part := range parts {
		joined[part.Name] = part.Save
	}
	var err error
	if document["components"], err = marshalVerbatim(joined); err != nil {
		return nil, err
	}
	return marshalVerbatim(document)
}

// marshalVerbatim leaves <, > and & as they were saved.
func marshalVerbatim(object map[string]json.RawMessage) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(object)
	return bytes.TrimSpace(text.Bytes()), err
}

// Shape describes a stored type as one build of the game has it. The store remembers each that it has served.
type Shape struct {
	Name string // such as "component bag"
	JSON string
}
