package schema

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/tickworld/tickworld/internal/core/port"
)

// maxBoards is how many named boards one component can put a player on.
const maxBoards = 256

// Scoring turns a component into a player's scores, by the name of the board.
type Scoring struct {
	of     reflect.Type
	scores func(pointer any) map[string]int64
}

// NewScoring returns the scoring that calls scores.
func NewScoring[T any](scores func(T) map[string]int64) *Scoring {
	return &Scoring{reflect.TypeFor[T](), func(pointer any) map[string]int64 { return scores(*pointer.(*T)) }}
}

func (c *Component) checkScoring(s *Scoring, option string) error {
	switch {
	case s == nil:
	case c.Resource || !c.Saved:
		return fmt.Errorf("only a component that is Saved can be %s", option)
	case s.of != c.t:
		return fmt.Errorf("its %s function takes a %v, not a %v", option, s.of, c.t)
	}
	return nil
}

// HasBoards reports whether players are ranked by it.
func (c *Component) HasBoards() bool { return c.Ranked != nil || c.RankedIn != nil }

// NamedBoard returns what a store calls one of its named boards; its main board has the name of the component.
// A player may have chosen the name, so one that a database might refuse is hashed.
func (c *Component) NamedBoard(name string) string {
	if port.LedgerText(name) != name {
		return fmt.Sprintf("%s#%x", c.Name, sha256.Sum256([]byte(name)))
	}
	return c.Name + "/" + name
}

// Scores returns the scores that a value gives its player, in a fixed order. With an error, it has left some out.
// If the game's function panics, that is a [Panic].
func (c *Component) Scores(pointer any) (scores []port.Score, err error) {
	defer catch(&err)
	if c.Ranked != nil {
		scores = append(scores, port.Score{Board: c.Name, Points: c.Ranked.scores(pointer)[""]})
	}
	if c.RankedIn == nil {
		return scores, nil
	}
	points := c.RankedIn.scores(pointer)
	names := slices.Sorted(maps.Keys(points))
	if len(names) > maxBoards {
		err = fmt.Errorf("its RankedIn function gives %d boards, and the most is %d: delete the entries that are over", len(names), maxBoards)
		names = names[len(names)-maxBoards:] // of dates, the latest
	}
	for _, name := range names {
		scores = append(scores, port.Score{Board: c.NamedBoard(name), Points: points[name]})
	}
	return scores, err
}

// Saved returns the component of a type, or an error if players' saves cannot hold that type.
func (r *Registry) Saved(k Key) (*Component, error) {
	switch c := r.byKey.get(k); {
	case c == nil || c.Resource:
		return nil, errors.New(misuse(k.t, c, false))
	case !c.Saved:
		return nil, fmt.Errorf("component %q is not Saved, so the store has no record of it", c.Name)
	default:
		return c, nil
	}
}

// CheckResult notes a mistake if a T cannot be the result in a reply.
func CheckResult[T any](r *Registry, kind, name string) {
	r.checkType(kind, name, reflect.TypeFor[T](), forReply)
}
