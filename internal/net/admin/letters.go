package admin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/net/protocol"
)

const (
	amendTries = 8
	amendWait  = 250 * time.Millisecond
)

// letterRoutes post, list, re-address and delete letters.
type letterRoutes struct{ *Config }

// post sends a letter to the route's player, or if it has none to this world.
func (c letterRoutes) post(ctx context.Context, call call) (any, error) {
	to := port.Address{Player: call.account.ID}
	if to.Player == 0 {
		to.World = c.Name
	}
	keys := call.request.Header.Values("Idempotency-Key")
	switch {
	case len(call.body) == 0 || string(call.body) == "null":
		return nil, badRequest("the body must be the letter, as JSON")
	case len(call.body) > port.MaxLetterBytes:
		return nil, refusal{http.StatusRequestEntityTooLarge, "a letter is at most 64 KiB"}
	case len(keys) > 1 || len(keys) == 1 && keys[0] == "": // the caller counts on a key that would not work
		return nil, badRequest("give one Idempotency-Key that is not empty, or none")
	}
	post := port.Post{To: to, Type: call.request.PathValue("type"), Body: call.body, Key: []byte(call.request.Header.Get("Idempotency-Key"))}
	return done{OK: true}, c.PostLetter(ctx, post, entry(ctx, to.Player, "post-letter", post.Type))
}

func (c letterRoutes) deleteLetter(ctx context.Context, call call) (any, error) {
	return c.amend(ctx, call, nil)
}

func (c letterRoutes) readdress(ctx context.Context, call call) (any, error) {
	var body struct{ Player, World string }
	if err := call.decode(&body); err != nil {
		return nil, err
	}
	if (body.Player == "") == (body.World == "") || len(body.World) > port.MaxLetterBytes {
		return nil, badRequest(`the body must be {"player":"a name"} or {"world":"a name"}`)
	}
	to := &port.Address{World: body.World}
	if body.Player != "" {
		acct, err := c.Store.Accounts.ByName(ctx, body.Player)
		if err != nil {
			return nil, err
		}
		to.Player = acct.ID
	} else if err := c.checkWorld(ctx, body.World); err != nil {
		return nil, err
	}
	return c.amend(ctx, call, to)
}

// checkWorld refuses a world that has never run or is retired, since a letter to it would wait for ever.
func (c letterRoutes) checkWorld(ctx context.Context, name string) error {
	worlds, err := c.Store.KnownWorlds(ctx)
	var known []string
	for _, w := range worlds {
		if w.Successor == "" {
			known = append(known, w.Name)
		}
	}
	if err == nil && !slices.Contains(known, name) {
		return refusal{http.StatusNotFound, fmt.Sprintf("the world %.64q has never run on this database, or is retired: choose among %.500s, or start it first", name, strings.Join(known, ", "))}
	}
	return err
}

// amend has the store make the change, or this world if it holds the addressee. That can change meanwhile.
func (c letterRoutes) amend(ctx context.Context, call call, to *port.Address) (any, error) {
	id, err := strconv.ParseUint(call.request.PathValue("id"), 10, 63)
	if err != nil {
		return nil, badRequest("a letter's id is a number")
	}
	for try := 1; ; try++ {
		forCore, err := c.Store.Letters.Amend(ctx, port.LetterID(id), to)
		if forCore == nil {
			return done{OK: true}, err
		}
		switch answer, err := c.World.Ask(ctx, port.Request{Amendment: forCore, Entry: store.AmendmentEntry(ctx, forCore)}); {
		case err != nil:
			return nil, fmt.Errorf("%w: %w", errUnconfirmed, err)
		case answer.Code == "":
			return done{OK: true}, nil
		case answer.Code == protocol.Rejected:
			return nil, refusal{http.StatusNotFound, answer.Message}
		case answer.Code != protocol.Held || try == amendTries:
			return nil, errors.New(answer.Message)
		}
		time.Sleep(amendWait)
	}
}
