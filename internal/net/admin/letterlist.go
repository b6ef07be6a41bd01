package admin

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
)

const lettersInAList = 100

// letterList is one page of the letters that wait.
type letterList struct {
	Letters []waitingLetter `json:"letters"`
	Next    port.LetterID   `json:"next,omitempty"` // the "after" of the next page
	Waiting int64           `json:"waiting"`        // in the whole store
}

type waitingLetter struct {
	ID        port.LetterID   `json:"id"`
	Player    *ecs.Entity     `json:"player,omitempty"`
	Name      string          `json:"name,omitempty"` // of the player, if it has an account
	World     string          `json:"world,omitempty"`
	Type      string          `json:"type"`
	Version   int             `json:"version"`
	Posted    int64           `json:"posted"`
	NotBefore int64           `json:"notBefore,omitempty"`
	Expires   int64           `json:"expires,omitempty"`
	Returned  string          `json:"returned,omitempty"` // why it has come back to its sender
	SetAside  string          `json:"setAside,omitempty"`
	WaitsFor  string          `json:"waitsFor"`
	Body      json.RawMessage `json:"body"`
	Damaged   []byte          `json:"damagedBody,omitempty"` // in its place if it is not JSON
}

// addressee returns the one whose letters a request asks for, or nil for all.
func (call call) addressee() (*port.Address, error) {
	switch query := call.request.URL.Query(); {
	case call.account.ID != 0:
		return &port.Address{Player: call.account.ID}, nil
	case query.Has("player") && query.Has("world"):
		return nil, badRequest("give a player or a world, not both")
	case query.Has("player"):
		id, err := strconv.ParseUint(query.Get("player"), 10, 63)
		if err != nil {
			return nil, badRequest("player must be an id; for a name, use /players/{name}/letters")
		}
		return &port.Address{Player: ecs.Entity(id)}, nil
	case query.Has("world"):
		return &port.Address{World: query.Get("world")}, nil
	}
	return nil, nil
}

func (c letterRoutes) listLetters(ctx context.Context, call call) (any, error) {
	to, err := call.addressee()
	if err != nil {
		return nil, err
	}
	after, err := call.queryID("after")
	if err != nil {
		return nil, err
	}
	letters, err := c.Store.Letters.List(ctx, to, port.LetterID(after), lettersInAList+1)
	if err != nil {
		return nil, err
	}
	list := letterList{Letters: []waitingLetter{}}
	if len(letters) > lettersInAList {
		letters, list.Next = letters[:lettersInAList], letters[lettersInAList-1].ID
	}
	for _, letter := range letters {
		shown, err := c.showLetter(ctx, letter)
		if err != nil {
			return nil, err
		}
		list.Letters = append(list.Letters, shown)
	}
	if err := c.explainWaits(ctx, list.Letters); err != nil {
		return nil, err
	}
	list.Waiting, _, err = c.Store.Letters.Backlog(ctx)
	return list, err
}

func (c letterRoutes) showLetter(ctx context.Context, l port.Letter) (waitingLetter, error) {
	shown := waitingLetter{ID: l.ID, World: l.To.World, Type: l.Type, Version: l.Version, Posted: l.Posted, Body: l.Body}
	shown.NotBefore, shown.Expires, shown.Returned, shown.SetAside = l.Due, l.Expires, l.Returned, l.SetAside
	if !json.Valid(l.Body) {
		shown.Body, shown.Damaged = nil, l.Body
	}
	if l.To.World != "" {
		return shown, nil
	}
	if shown.Player = &l.To.Player; l.SetAside == port.NoAccount {
		return shown, nil // whoever has the id now is not who was meant
	}
	acct, err := c.Store.Accounts.ByID(ctx, l.To.Player)
	if shown.Name = acct.Name; errors.Is(err, account.ErrNotFound) {
		err = nil
	}
	return shown, err
}

// explainWaits says of each letter what must happen before it is delivered.
func (c letterRoutes) explainWaits(ctx context.Context, letters []waitingLetter) error {
	worlds, err := c.Store.KnownWorlds(ctx)
	worldOf := map[ecs.Entity]string{}
	for i := 0; i < len(letters) && err == nil; i++ {
		switch l := &letters[i]; {
		case l.SetAside != "":
			l.WaitsFor = "operator"
		case l.NotBefore > time.Now().UnixMilli():
			l.WaitsFor = "time"
		case l.Player == nil && l.World != c.Name && !worlds.Find(l.World).Up:
			l.WaitsFor = "world"
		case l.Player == nil:
			l.WaitsFor = "game"
		default:
			if _, known := worldOf[*l.Player]; !known {
				worldOf[*l.Player], err = c.worldOf(ctx, *l.Player)
			}
			if l.WaitsFor = "game"; worldOf[*l.Player] == "" {
				l.WaitsFor = "player"
			}
		}
	}
	return err
}
