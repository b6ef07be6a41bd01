package admin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/tickworld/tickworld/internal/store"
)

func (c *Config) addWorldRoutes(mux *http.ServeMux) {
	mux.Handle("GET /worlds", c.route(http.StatusOK, c.listWorlds))
	mux.Handle("POST /worlds/{name}/rebind", c.route(http.StatusOK, c.rebind))
}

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
		SameMap    json.RawMessage
	}
	if err := call.decode(&body); err != nil {
		return nil, err
	}
	r := store.Rebinding{From: call.name, To: body.To}
	switch {
	case body.To == "":
		return nil, badRequest(`"to" must name the world that takes the players`)
	case body.SameMap != nil && json.Unmarshal(body.SameMap, &r.SameMap) != nil:
		return nil, badRequest("sameMap must be true or false")
	case !isOneLine(body.Reason):
		return nil, badRequest("a reason is one line of at most %d characters", longestReason)
	case !isOneLine(r.From):
		return nil, refusal{http.StatusNotFound, store.ErrUnknownWorld.Error()}
	}
	r.Entry = entry(ctx, 0, "rebind", fmt.Sprintf("the players of %s to %s", r.From, r.To))
	err := c.Store.Rebind(ctx, r)
	for refused, status := range map[error]int{
		store.ErrUnknownWorld: http.StatusNotFound, store.ErrNotRetired: http.StatusConflict, store.ErrNoSuccessor: http.StatusBadRequest,
	} {
		if errors.Is(err, refused) {
			return nil, refusal{status, refused.Error()}
		}
	}
	return done{OK: true}, err
}
