// Package admin serves the operators' listener: the dashboard, status, metrics, profiles,
// and the routes that change accounts.
package admin

import (
	"context"
	"encoding/json"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/pprof"
	"time"

	"github.com/tickworld/tickworld/assets"
	"github.com/tickworld/tickworld/internal/core/port"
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

	InTheClear func(*http.Request) bool // whether it came unencrypted over the open internet

	// Unbooked reads the whole store for the unique items that are not yet in the ledger.
	Unbooked func() ([]store.Holding, error)
	unbooked *unbookedItems

	// Extend, if set, returns what to serve behind the guards in place of these routes.
	Extend func(routes *http.ServeMux) http.Handler
}

// Handler returns all the admin routes, behind their guards. Call it once for each [Metrics].
func Handler(c Config) http.Handler {
	c.unbooked = &unbookedItems{scan: c.Unbooked}
	private := http.NewServeMux()
	private.HandleFunc("GET /status", c.status)
	private.HandleFunc("GET /status/{name}", c.playerStatus)
	private.HandleFunc("GET /overview", c.overview)
	private.Handle("GET /metrics", c.Metrics.handler(c.World, c.Traffic))

	private.Handle("GET /overview/spaces", c.route(http.StatusOK, c.nameSpaces))
	private.Handle("GET /players", c.route(http.StatusOK, c.search))
	private.Handle("POST /players", c.refuseCleartext(c.route(http.StatusCreated, c.create)))
	private.Handle("GET /players/{name}", c.accountRoute(c.inspect))
	private.Handle("DELETE /players/{name}", c.accountRoute(c.delete))
	private.Handle("POST /players/{name}/kick", c.accountRoute(c.kick))
	private.Handle("POST /players/{name}/password", c.refuseCleartext(c.accountRoute(c.setPassword)))
	private.Handle("PUT /players/{name}/save", c.accountRoute(c.repair))
	private.Handle("POST /commands/{name}", c.route(http.StatusOK, c.command))
	private.Handle("POST /restart", c.route(http.StatusOK, c.announceRestart))
	private.Handle("DELETE /restart", c.route(http.StatusOK, c.cancelRestart))
	private.Handle("PUT /maintenance", c.route(http.StatusOK, c.beginMaintenance))
	private.Handle("DELETE /maintenance", c.route(http.StatusOK, c.endMaintenance))
	c.addAccountRoutes(private)
	letterRoutes{&c}.addTo(private)
	historyRoutes{&c}.addTo(private)
	c.addLedgerRoutes(private)
	c.addWorldRoutes(private)

	// There is no cmdline profile, as the command line may hold secrets.
	private.HandleFunc("GET /debug/pprof/", pprof.Index)
	private.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	private.HandleFunc("GET /debug/pprof/trace", pprof.Trace)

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
	dashboard := withPolicy(http.FileServerFS(assets.Dashboard))
	all.Handle("GET /{$}", dashboard)
	files, _ := fs.Glob(assets.Dashboard, "*") // fails only for a malformed pattern
	for _, name := range files {
		all.Handle("GET /"+name, dashboard)
	}
	return uncached(refuseOtherSites(c.Access.requireLocal(all)))
}

func withPolicy(page http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
		page.ServeHTTP(w, r)
	})
}

func uncached(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		next.ServeHTTP(w, r)
	})
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	json.NewEncoder(w).Encode(body)
}

func fail(w http.ResponseWriter, status int, message string) {
	reply(w, status, map[string]string{"error": message})
}
