// Package admin serves the operators' listener: the dashboard, status, metrics, profiles,
// and the routes that change accounts.
package admin

import (
	"context"
	"encoding/json"
	"io/fs"
	"log/slog"
	"net/http"
	"time"

	"github.com/tickworld/tickworld/assets"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/net/web"
	"github.com/tickworld/tickworld/internal/shell/auth"
	"github.com/tickworld/tickworld/internal/store"
)

// World is the running world. Only Ask waits for a tick.
type World interface {
	Healthy() error
	Ready() error
	Overloaded() error
	Snapshot() port.Snapshot
	CheckpointAge() time.Duration
	Ask(context.Context, port.Request) (port.Answer, error)
}

// Config is what the routes work on.
type Config struct {
	Name    string // of the world
	Access  Access
	World   World
	Store   *store.Store
	Checker *auth.Checker
	Metrics *Metrics
	Traffic func() (received, sent uint64)
	Log     *slog.Logger

	NameHold time.Duration // for which a name that is given up stays taken

	InTheClear func(*http.Request) bool // whether it came unencrypted over the open internet

	// Unbooked reads the whole store for the unique items that are not yet in the ledger.
	Unbooked func() ([]store.Holding, error)
	unbooked *unbookedItems

	// Extend, if set, returns what to serve behind the guards in place of these routes.
	Extend func(routes *http.ServeMux) http.Handler
}

// Handler returns all the admin routes, behind their guards. Call it once for each [Metrics].
func Handler(c *Config) http.Handler {
	c.unbooked = &unbookedItems{scan: c.Unbooked}
	c.Metrics.registry.MustRegister(backlog{c.Store})
	private := c.routes()
	var guarded http.Handler = private
	if c.Extend != nil {
		guarded = c.Extend(private)
	}
	all := http.NewServeMux()
	all.Handle("/", c.Access.requireToken(guarded))
	all.HandleFunc("POST /sign-in", c.Access.Link.redeem(c.Access.Token))
	if c.Access.Local {
		for _, pattern := range []string{"GET /status", "GET /status/{name}", "GET /metrics"} {
			all.Handle(pattern, private)
		}
	}
	// The dashboard's files hold nothing about the world. They need no token, so that the page can ask for it.
	dashboard := web.WithHeader("Content-Security-Policy", web.StockPolicy, http.FileServerFS(assets.Dashboard))
	all.Handle("GET /{$}", dashboard)
	files, _ := fs.Glob(assets.Dashboard, "*") // fails only for a malformed pattern
	for _, name := range files {
		all.Handle("GET /"+name, dashboard)
	}
	return web.WithHeader("Cache-Control", "no-store", web.WithHeader("X-Content-Type-Options", "nosniff", refuseOtherSites(c.Access.requireLocal(all))))
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	json.NewEncoder(w).Encode(body)
}

func fail(w http.ResponseWriter, status int, message string) {
	reply(w, status, map[string]string{"error": message})
}
