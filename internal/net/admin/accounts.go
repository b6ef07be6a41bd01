package admin

import (
	"context"
	"net/http"
	"time"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
)

func (c *Config) ban(ctx context.Context, call call) (any, error) {
	var body struct{ Reason, For, Until string }
	if err := call.decode(&body); err != nil {
		return nil, err
	}
	reason, err := checkReason(body.Reason)
	if err != nil {
		return nil, err
	}
	ban := port.Ban{Player: call.account.ID, Reason: reason}
	if body.For != "" {
		length, err := time.ParseDuration(body.For)
		if err != nil || length <= 0 {
			return nil, badRequest(`"for" must be a length of time such as "90m" or "72h"; leave it out to ban for ever`)
		}
		ban.Until = time.Now().Add(length).UnixMilli()
	}
	if body.Until != "" {
		end, err := time.Parse(time.RFC3339, body.Until)
		if err != nil || body.For != "" {
			return nil, badRequest(`"until" must be a time such as "2027-01-31T18:00:00Z", and cannot go with "for"`)
		} else if time.Now().After(end) {
			return nil, badRequest("the end of this ban has already passed, so nothing was done")
		}
		ban.Until = end.UnixMilli()
	}
	return c.change(ctx, account.Ban(ban))
}

func (c *Config) unban(ctx context.Context, call call) (any, error) {
	if _, err := call.reason(); err != nil {
		return nil, err
	}
	_, err := c.Store.Accounts.Change(ctx, account.Ban(port.Ban{Player: call.account.ID, Lift: true}))
	return done{OK: true}, err
}

func (c *Config) rename(ctx context.Context, call call) (any, error) {
	var body struct{ Name, Reason string }
	if err := call.decode(&body); err != nil {
		return nil, err
	}
	return c.change(ctx, account.Rename(call.account.ID, body.Name, c.NameHold))
}

func (c *Config) setRole(ctx context.Context, call call) (any, error) {
	if _, err := call.reason(); err != nil {
		return nil, err
	}
	return c.change(ctx, account.SetRole(call.account.ID, call.request.PathValue("role"), call.request.Method == http.MethodPut))
}
