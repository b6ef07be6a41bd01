package persist

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
)

// Boards are a game's ranked components. They never change, so any goroutine may use them.
type Boards struct {
	Ranking port.Ranking
	Names   []string // all that they may be stored under

	types  *schema.Registry
	ranked []*schema.Component
}

// NewBoards finds the ranked components of a game. A new name, version or kind of board makes a new ranking.
func NewBoards(types *schema.Registry) *Boards {
	b := &Boards{types: types}
	var versions []string
	for _, c := range types.Components() {
		if c.HasBoards() {
			b.ranked, b.Names = append(b.ranked, c), append(b.Names, c.Names...)
			if c.Ranked != nil {
				versions = append(versions, fmt.Sprint(c.Name, "/", c.Version()))
			}
			if c.RankedIn != nil {
				versions = append(versions, fmt.Sprint(c.Name, "/named/", c.Version()))
			}
			if c.Types() != nil {
				versions = append(versions, fmt.Sprint(c.Name, "/", c.Types()))
			}
		}
	}
	if versions != nil {
		slices.Sort(versions)
		hash := sha256.Sum256(fmt.Append(nil, versions))
		b.Ranking = port.Ranking(binary.BigEndian.Uint64(hash[:]) | 1)
	}
	return b
}

// ScoreSave returns the scores of a stored save. It lacks some of those of a component for which failed was called.
func (b *Boards) ScoreSave(head []byte, parts []port.Part, failed func(*schema.Component, error)) []port.Score {
	return b.score(func(c *schema.Component) (any, error) { return ReadComponent(b.types, c, head, parts) }, failed)
}

func (b *Boards) score(read func(*schema.Component) (any, error), failed func(*schema.Component, error)) (scores []port.Score) {
	for _, c := range b.ranked {
		var own []port.Score
		value, err := read(c)
		if err == nil && value != nil {
			own, err = c.Scores(value)
		}
		if scores = append(scores, own...); err != nil {
			failed(c, err)
		}
	}
	return scores
}

// ReadComponent returns a pointer to one component of a player's save, as a login would load it,
// or nil if the player has none or has never entered the world.
func ReadComponent(types *schema.Registry, c *schema.Component, head []byte, parts []port.Part) (any, error) {
	if len(head) == 0 {
		return nil, nil
	}
	var save Save
	if err := save.readHead(head); err != nil {
		return nil, err
	}
	save.addParts(parts)
	if err := save.readComponent(types, c, ofPlayer); err != nil || len(save.loaded) == 0 {
		return nil, err
	}
	return save.loaded[0].Value, nil
}
