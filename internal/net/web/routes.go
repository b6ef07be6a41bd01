package web

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"time"

	"github.com/tickworld/tickworld/assets"
	"github.com/tickworld/tickworld/internal/config"
	"github.com/tickworld/tickworld/internal/store"
)

// StockPolicy is the Content-Security-Policy of the pages that come with the engine.
const StockPolicy = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// info is what a login form needs to know.
type info struct {
	Auth   string `json:"auth"`
	Signup bool   `json:"signup"`
	Guests bool   `json:"guests,omitempty"`
	Rename bool   `json:"rename,omitempty"`
}

// Health answers /healthz and /readyz. Anyone may read its errors.
type Health interface {
	Healthy() error
	Ready() error
}

// PublicRoutes are the routes of the players' listener. None of them names a player.
func PublicRoutes(s *config.Settings, ownClient fs.FS, sockets, worlds http.Handler, health Health) *http.ServeMux {
	routes := http.NewServeMux()
	routes.Handle("GET /ws", sockets)
	routes.Handle("GET /healthz", probe(health.Healthy))
	routes.Handle("GET /readyz", probe(health.Ready))
	routes.Handle("GET /worlds", forAnyOrigin(worlds))
	routes.Handle("GET /info", forAnyOrigin(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, info{Auth: s.Auth, Signup: !s.NoSignup, Guests: s.Guests, Rename: s.Rename})
	})))
	if s.Guests {
		routes.Handle("POST /guest/secrets", guestSecrets)
	}
	routes.Handle("GET /sdk/", forAnyOrigin(http.StripPrefix("/sdk", serveFiles(assets.SDK))))
	if ownClient != nil {
		routes.Handle("GET /", serveFiles(ownClient))
	} else {
		policy := StockPolicy
		if s.Database != "" { // its player may be transferred to a world that has yet to start, so no list of them would do
			policy += "; connect-src 'self' ws: wss:"
		}
		routes.Handle("GET /", WithHeader("Content-Security-Policy", policy, serveFiles(assets.Client)))
	}
	return routes
}

func probe(check func() error) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		if err := check(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	}
}

// ListWorlds is the handler of /worlds.
func ListWorlds(saves *store.Store, current string, log *slog.Logger) http.HandlerFunc {
	type listed struct {
		store.LiveWorld
		Current bool `json:"current"`
	}
	list := oncePerSecond(func() []listed {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		live, err := saves.Worlds(ctx)
		if err != nil {
			log.Warn("cannot list the worlds", "error", err)
			return nil
		}
		worlds := make([]listed, len(live))
		for i, world := range live {
			worlds[i] = listed{world, world.Name == current}
		}
		return worlds
	})
	return func(w http.ResponseWriter, _ *http.Request) {
		worlds := list()
		if worlds == nil {
			http.Error(w, "the list of worlds is unavailable", http.StatusServiceUnavailable)
			return
		}
		writeJSON(w, map[string]any{"worlds": worlds})
	}
}

func writeJSON(w http.ResponseWriter, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	json.NewEncoder(w).Encode(body)
}

// forAnyOrigin lets a game's page be hosted elsewhere. Whether it may then connect is up to --allowed-origins.
func forAnyOrigin(next http.Handler) http.Handler {
	return WithHeader("Access-Control-Allow-Origin", "*", next)
}

// WithHeader sets a header in every response.
func WithHeader(name, value string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(name, value)
		next.ServeHTTP(w, r)
	})
}
