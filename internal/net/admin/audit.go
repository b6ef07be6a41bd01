package admin

import (
	"cmp"
	"context"
	"encoding/json"
	"net"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/store"
)

const entriesInAList = 100

// asOperator has the audit trail name a request's sender, and the reason in its query or its body.
// All operators share one token, so the name is the one that they give.
func asOperator(ctx context.Context, r *http.Request, body []byte) (context.Context, error) {
	query := r.URL.Query()
	by, reason := query.Get("by"), query.Get("reason")
	if !isOneLine(by) || !isOneLine(reason) {
		return ctx, badRequest("by and reason are each one line of at most %d characters", maxReason)
	}
	var fields struct {
		Reason string `json:"reason"`
	}
	if json.Unmarshal(schema.PreferExactKeys(body, &fields), &fields) == nil && isOneLine(fields.Reason) {
		reason = cmp.Or(reason, fields.Reason)
	}
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	return store.WithActor(ctx, port.Actor{By: strings.TrimSpace("operator " + by), From: host, Reason: strings.TrimSpace(reason)}), nil
}

// entry is for a change that the core makes, and that its checkpoint will enter in the trail.
func entry(ctx context.Context, player ecs.Entity, action, detail string) port.Entry {
	return port.Entry{Actor: store.ActorOf(ctx), Action: action, Player: player, Detail: detail}
}

// trail is one page of the audit trail.
type trail struct {
	Entries []store.AuditEntry `json:"entries"`
	Next    int64              `json:"next,omitempty"` // the "before" of the next page
}

func (c *Config) listAudit(ctx context.Context, call call) (any, error) {
	before, err := call.queryID("before")
	if err != nil {
		return nil, err
	}
	player, err := call.queryID("player")
	if err != nil {
		return nil, err
	}
	entries, err := c.Store.History.Audit(ctx, cmp.Or(call.account.ID, ecs.Entity(player)), before, entriesInAList+1)
	page := trail{Entries: append([]store.AuditEntry{}, entries...)}
	if len(entries) > entriesInAList {
		page.Entries, page.Next = entries[:entriesInAList], entries[entriesInAList-1].ID
	}
	return page, err
}

func isOneLine(text string) bool {
	return utf8.ValidString(text) && utf8.RuneCountInString(text) <= maxReason && !strings.ContainsFunc(text, unicode.IsControl)
}
