package admin

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/store"
)

const maxReason = 200 // characters

// done is the answer to a change.
type done struct {
	OK     bool            `json:"ok"`
	Result json.RawMessage `json:"result,omitempty"`
}

// shownAccount is what operators see of a player's record.
type shownAccount struct {
	ID         ecs.Entity `json:"id"`
	Name       string     `json:"name"`
	Banned     bool       `json:"banned"`
	BanReason  string     `json:"banReason,omitempty"`
	BanUntil   int64      `json:"banUntil,omitempty"` // Unix milliseconds
	Guest      bool       `json:"guest,omitempty"`
	Roles      []string   `json:"roles,omitempty"`      // those that operators granted
	TokenRoles []string   `json:"tokenRoles,omitempty"` // those of its last JWT
	Subject    string     `json:"subject,omitempty"`
	store.Document

	World string `json:"world,omitempty"` // in which it has a session
}

// newAccount is the one answer whose status is 201.
type newAccount shownAccount

func (c *Config) create(ctx context.Context, call call) (any, error) {
	var body struct{ Name, Password string }
	if err := call.decode(&body); err != nil {
		return nil, err
	}
	made, err := c.Checker.SignUp(ctx, body.Name, port.Secret(body.Password))
	return newAccount{ID: made.ID, Name: made.Name}, err
}

func (c *Config) inspect(ctx context.Context, call call) (any, error) {
	a := call.account
	stored, err := c.Store.Peek(ctx, a.ID)
	shown := shownAccount{ID: a.ID, Name: a.Name, Banned: a.Banned, BanReason: a.BanReason, Subject: a.Subject}
	shown.BanUntil, shown.Guest, shown.Roles, shown.TokenRoles = a.BanUntil, a.Guest(), a.Roles.List(), a.TokenRoles.List()
	shown.Document = store.DocumentOf(port.JoinSave(stored.Save, stored.Parts))
	if err == nil {
		shown.World, err = c.worldOf(ctx, a.ID)
	}
	return shown, err
}

func (c *Config) kick(ctx context.Context, call call) (any, error) {
	reason, err := call.reason()
	if err != nil {
		return nil, err
	}
	return c.change(ctx, account.Kick(call.account.ID, reason))
}

func (c *Config) setPassword(ctx context.Context, call call) (any, error) {
	var body struct{ Password string }
	if err := call.decode(&body); err != nil {
		return nil, err
	}
	hash, err := c.Checker.HashPassword(ctx, port.Secret(body.Password))
	if err != nil {
		return nil, err
	}
	return c.change(ctx, account.SetPassword(call.account.ID, hash))
}

func (c *Config) delete(ctx context.Context, call call) (any, error) {
	return c.change(ctx, account.Delete(call.account.ID, c.NameHold))
}

// change stores a change to an account, and waits until it is in force here and in every other world.
func (c *Config) change(ctx context.Context, change account.Change) (any, error) {
	notice, err := c.Store.Accounts.Change(ctx, change)
	if err != nil {
		return nil, err
	}
	if _, err = c.ask(ctx, port.Request{Notice: &notice}); err == nil {
		err = c.Store.AwaitDelivery(ctx, notice)
	}
	if err != nil {
		return nil, fmt.Errorf("the change is stored, but %v", err)
	}
	return done{OK: true}, nil
}

// repair takes the save itself, or the whole answer of inspect with the save edited in place.
func (c *Config) repair(ctx context.Context, call call) (any, error) {
	var whole store.Document
	if json.Unmarshal(schema.PreferExactKeys(call.body, &whole), &whole) == nil && whole.Save != nil {
		if whole.Damaged != nil && string(whole.Save) == "null" {
			return nil, badRequest("put the fixed save under \"save\"; to start the player afresh, send null alone")
		}
		call.body = whole.Save
	}
	if len(call.body) == 0 { // which the core would take for a blank save
		return nil, badRequest("the body must be a save: the object that GET /players/{name} shows under \"save\"")
	}
	r, err := c.newReplacement(ctx, call.account, call.body, "repair", "")
	if err != nil {
		return nil, err
	}
	return done{OK: true}, r.write(ctx)
}

func (c *Config) command(ctx context.Context, call call) (any, error) {
	result, err := c.ask(ctx, port.Request{Command: &port.Command{Name: call.name, Args: call.body}, Entry: entry(ctx, 0, "command", call.name)})
	return done{true, result}, err
}

func (call call) reason() (string, error) {
	var body struct{ Reason string }
	if err := call.decode(&body); err != nil {
		return "", err
	}
	return checkReason(body.Reason)
}

func checkReason(reason string) (string, error) {
	if !isOneLine(reason) {
		return "", badRequest("a reason is one line of at most %d characters", maxReason)
	}
	return strings.TrimSpace(reason), nil
}
