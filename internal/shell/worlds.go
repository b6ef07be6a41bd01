package shell

import (
	"context"
	"slices"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/net/protocol"
)

const (
	worldsPoll    = time.Second
	worldsTimeout = 10 * time.Second
)

// readWorlds reads the directory, and lets the pages of the worlds in it connect.
func (w *World) readWorlds(ctx context.Context) (port.Directory, error) {
	ctx, cancel := context.WithTimeout(ctx, worldsTimeout)
	defer cancel()
	worlds, err := w.config.Store.KnownWorlds(ctx)
	if err == nil && w.config.Shared {
		w.config.Hub.AllowPagesOf(worlds)
	}
	return worlds, err
}

// watchWorlds tells the core when the directory changes. If a read fails, the core keeps the last
// one: checkpoints report a failing store, and a transfer to a world that has died only means a wait.
func (w *World) watchWorlds() {
	var last port.Directory
	for w.config.Shared && store.Pause(w.life, worldsPoll, nil) {
		if worlds, err := w.readWorlds(w.life); err == nil && !slices.Equal(worlds, last) {
			last = worlds
			w.mailbox.post(func(in *port.Inbox) { in.Worlds = worlds })
		}
	}
}

// redirect sends a connection to its player's world, where there will be no load to learn that from.
func (w *World) redirect(ctx context.Context, result *port.AuthResult) {
	ctx, cancel := context.WithTimeout(ctx, w.config.Settings.LoginTimeout)
	defer cancel()
	if route, away, err := w.config.Store.Locate(ctx, result.Player); err != nil {
		result.Code, result.Message, result.RetryAfter = protocol.SaveUnavailable, "the server cannot reach its saves", store.ElsewhereRetry.Milliseconds()
	} else if away {
		result.Redirect(route)
	}
}
