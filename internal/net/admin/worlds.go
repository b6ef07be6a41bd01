package admin

import (
	"context"
	"fmt"

	"github.com/tickworld/tickworld/internal/store"
)

func (c *Config) listWorlds(ctx context.Context, _ call) (any, error) {
	worlds, err := c.Store.KnownWorlds(ctx)
	for i := range worlds {
		worlds[i].Shapes = ""
	}
	return map[string]any{"worlds": worlds}, err
}

// rebind sends all the players who are bound to a retired world to another.
func (c *Config) rebind(ctx context.Context, call call) (any, error) {
	var body struct {
		To, Reason string
		SameMap    bool `json:"sameMap"`
	}
	if err := call.decode(&body); err != nil {
		return nil, err
	}
	r := store.Rebinding{From: call.name, To: body.To, SameMap: body.SameMap}
	switch {
	case body.To == "":
		return nil, badRequest(`"to" must name the world that takes the players`)
	case !isOneLine(body.Reason):
		return nil, badRequest("a reason is one line of at most %d characters", maxReason)
	case !isOneLine(r.From):
		return nil, store.ErrUnknownWorld
	}
	r.Entry = entry(ctx, 0, "rebind", fmt.Sprintf("the players of %s to %s", r.From, r.To))
	return done{OK: true}, c.Store.Rebind(ctx, r)
}
