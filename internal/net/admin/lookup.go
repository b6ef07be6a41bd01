package admin

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
)

// findAccount goes by ?id= if it is given, since a name can change, and can pass to another account.
func (c *Config) findAccount(ctx context.Context, call call) (account.Account, error) {
	query := call.request.URL.Query()
	if !query.Has("id") {
		return c.Store.Accounts.ByName(ctx, call.name)
	}
	id, err := parseID("id", query.Get("id"))
	if err != nil {
		return account.Account{}, err
	}
	a, err := c.Store.Accounts.ByID(ctx, ecs.Entity(id))
	if errors.Is(err, account.ErrNotFound) {
		if heir, err := c.Store.Accounts.ByName(ctx, call.name); err == nil {
			return a, refusal{http.StatusConflict, fmt.Sprintf("account %d is gone, and the name %s now belongs to another account, so nothing was done", id, heir.Name)}
		}
		return a, fmt.Errorf("%w: none has the id %d, so it may have been deleted", err, id)
	}
	return a, err
}

// checkOnline refuses a request with ?online unless the player has a session.
func (c *Config) checkOnline(ctx context.Context, call call) error {
	if !call.request.URL.Query().Has("online") {
		return nil
	}
	world, err := c.worldOf(ctx, call.account.ID)
	if err == nil && world == "" {
		return refusal{http.StatusConflict, call.account.Name + " has already left, so nothing was done"}
	}
	return err
}

// worldOf names the world in which a player has a session, if any.
func (c *Config) worldOf(ctx context.Context, player ecs.Entity) (string, error) {
	for _, p := range c.World.Snapshot().Players {
		// One who is leaving may be held in the world, and a kick ends that.
		if p.Player == player && p.State != 0 && (p.State != ecs.Disconnecting || p.InGame) {
			return c.Name, nil
		}
	}
	return c.Store.OtherOwner(ctx, player)
}
