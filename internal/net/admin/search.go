package admin

import (
	"context"
	"strings"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/names"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
)

const (
	matchesInAList = 20
	spacesInAList  = 200
)

// matchList is the answer to a search.
type matchList struct {
	Matches []store.Match `json:"matches"`
	Exact   bool          `json:"exact,omitempty"` // the first has just that name
	More    bool          `json:"more,omitempty"`
}

func (c *Config) search(ctx context.Context, call call) (any, error) {
	text := call.request.URL.Query().Get("search")
	if strings.TrimSpace(text) == "" || !isOneLine(text) {
		return nil, badRequest("give ?search= an id, or a part of a name or of a former name")
	}
	found, err := c.Store.Accounts.Search(ctx, text, matchesInAList+1)
	return matchList{
		Matches: append([]store.Match{}, found[:min(len(found), matchesInAList)]...),
		Exact:   len(found) > 0 && names.Key(found[0].Name) == names.Key(text),
		More:    len(found) > matchesInAList,
	}, err
}

// nameSpaces tells the dashboard which component makes each ?id= a space, if it is one in this world.
func (c *Config) nameSpaces(ctx context.Context, call call) (any, error) {
	var spaces []ecs.Entity
	for _, text := range call.request.URL.Query()["id"] {
		id, err := parseID("a space", text)
		if err != nil {
			return nil, err
		}
		spaces = append(spaces, ecs.Entity(id))
	}
	if len(spaces) == 0 || len(spaces) > spacesInAList {
		return nil, badRequest("give from 1 to %d spaces, each as ?id=", spacesInAList)
	}
	return c.ask(ctx, port.Request{Spaces: spaces})
}
