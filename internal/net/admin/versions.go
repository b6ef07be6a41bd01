package admin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
)

// historyRoutes list, compare and restore the earlier versions of a save.
type historyRoutes struct{ *Config }

func (c historyRoutes) listVersions(ctx context.Context, call call) (any, error) {
	versions, err := c.Store.History.Versions(ctx, call.account.ID)
	return map[string]any{"versions": append([]store.Version{}, versions...)}, err
}

func (c historyRoutes) version(ctx context.Context, call call, id string) (store.Version, []byte, error) {
	number, err := parseID("a version", id)
	if err != nil {
		return store.Version{}, nil, err
	}
	return c.Store.History.Version(ctx, call.account.ID, number)
}

func (c historyRoutes) showVersion(ctx context.Context, call call) (any, error) {
	version, save, err := c.version(ctx, call, call.request.PathValue("version"))
	return store.WholeVersion{Version: version, Document: store.DocumentOf(save)}, err
}

// compareVersions lists what changed from a version to another, or to the stored save.
func (c historyRoutes) compareVersions(ctx context.Context, call call) (any, error) {
	_, from, err := c.version(ctx, call, call.request.PathValue("version"))
	if err != nil {
		return nil, err
	}
	var to []byte
	if other := call.request.URL.Query().Get("to"); other != "" {
		_, to, err = c.version(ctx, call, other)
	} else {
		var stored port.Loaded
		stored, err = c.Store.Peek(ctx, call.account.ID)
		to = port.JoinSave(stored.Save, stored.Parts)
	}
	if err != nil {
		return nil, err
	}
	return compare(from, to)
}

// restore is a repair, and so cannot race a login in any world.
func (c historyRoutes) restore(ctx context.Context, call call) (any, error) {
	var body struct {
		Kick   bool `json:"kick"`
		Reason string
	}
	if err := call.decode(&body); err != nil {
		return nil, err
	}
	if _, err := checkReason(body.Reason); err != nil {
		return nil, err
	}
	version, save, err := c.version(ctx, call, call.request.PathValue("version"))
	if err != nil {
		return nil, err
	}
	detail := fmt.Sprintf("version %d, of %s", version.ID, time.UnixMilli(version.At).UTC().Format(time.RFC3339))
	r, err := c.newReplacement(ctx, call.account, save, "restore", detail)
	if err != nil {
		return nil, err
	}
	r.request.Repair.Restore = &port.Restore{Keys: version.Keys}
	if err = r.write(ctx); !body.Kick || !isOnline(err) {
		return done{OK: true}, err
	}
	if _, err = c.change(ctx, account.Kick(call.account.ID, "an operator is restoring an earlier save")); err != nil {
		return nil, fmt.Errorf("nothing was restored, as the kick is not confirmed: %w", err)
	}
	// Another world has heard of the kick by now, but may still be writing its last save.
	for try := 1; ; try++ {
		if err = r.write(ctx); !isOnline(err) {
			return done{OK: true}, err
		} else if try == restoreTries {
			return nil, refusal{http.StatusConflict, "the player was kicked, but has a session again, so nothing was restored: ban it first"}
		}
		time.Sleep(restoreWait)
	}
}

const (
	restoreTries = 3
	restoreWait  = 250 * time.Millisecond
)

func isOnline(err error) bool {
	r, ok := errors.AsType[refusal](err)
	return ok && r.status == http.StatusConflict
}
