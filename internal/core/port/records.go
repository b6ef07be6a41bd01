package port

import (
	"errors"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/net/protocol"
)

// ErrNotFound means that the store has no such player, or has no such record of it.
var ErrNotFound = errors.New("not found")

// Query is a player's command that only reads, and runs off the tick.
type Query struct {
	ID   uint64
	Name string
	From ecs.Entity
	Args []byte
}

// QueryResult is the end of a [Query].
type QueryResult struct {
	ID    uint64
	Reply protocol.Reply // less the seq
	Panic string         `json:",omitempty"`
}

// Ranking identifies the set of boards that a release of a game keeps, or is 0 for none. Each save
// notes the ranking that its scores are up to date under, which is how the others are found.
type Ranking int64

// Score is a player's score on a board. A board has the name of its component, and after that any name of its own.
type Score struct {
	Board  string
	Points int64
}

// Rank is a player's place on a board, counted from 1.
type Rank struct {
	Place  int
	Player ecs.Entity
	Name   string
	Score  int64
}

// Unranked is a stored save whose scores are not up to date.
type Unranked struct {
	Player ecs.Entity
	Under  Ranking // what the save notes
	Save   []byte  // the head
	Parts  []Part  // those that were asked for
	Scores []Score // for the reader to fill in
}
