package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/net/admin"
	"github.com/tickworld/tickworld/internal/shell"
)

// Listener is one of the server's two HTTP listeners.
type Listener uint8

// The listeners.
const (
	Players   Listener = iota // --listen, which anyone can reach
	Operators                 // --admin-listen, behind its token and guards
)

const (
	maxOwnBodyBytes = 1 << 20
	postTimeout     = 10 * time.Second
)

type ownRoute struct {
	on      Listener
	pattern string
	handler http.HandlerFunc
}

// Handle adds a route of the game's own, such as a payment webhook. The pattern is as for
// [http.ServeMux]; the server's own routes win over it, but for the files of the page.
//
// The handler runs off the tick and must not touch the world. With its request's context it can call
// [Post], [PostWorld], game.FindPlayer, game.Read, game.Top, game.RankOf and game.BanOf. A body has at most 1 MiB.
// On [Players], the handler must check for itself who is calling.
func Handle(on Listener, pattern string, handler http.HandlerFunc) Option {
	return Option{func(p *program) { p.routes = append(p.routes, ownRoute{on, pattern, handler}) }}
}

// Post sends a game.Letter to a player from a route that [Handle] added, and returns once it is durable.
// The key, unless it is empty, is as for game.Key. After an error the letter may still have been
// stored, so have the caller try again under the same key. It refuses a letter that holds a unique item which exists already.
func Post(ctx context.Context, player ecs.Entity, letter any, key string) error {
	if player <= 0 || player >= port.FirstNonPlayerID {
		return fmt.Errorf("%d is not the id of a player", player)
	}
	return post(ctx, player, letter, key)
}

// PostWorld is [Post] to this world.
func PostWorld(ctx context.Context, letter any, key string) error { return post(ctx, 0, letter, key) }

// gateway is what a route reaches the world through.
type gateway struct {
	rules *sim.Rules
	world *shell.World
	admin *admin.Config
}

// handle runs a route. A panic goes on up to the HTTP server, which logs it and drops the connection.
func (g *gateway) handle(route ownRoute) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			if cause := recover(); cause != nil {
				if cause != http.ErrAbortHandler {
					g.admin.Metrics.Count(port.Count{Counter: port.Panics, Label: "route/" + route.pattern})
				}
				panic(cause)
			}
		}()
		route.handler(w, r.WithContext(context.WithValue(g.world.WithRecords(r.Context()), (*gateway)(nil), g)))
	}
}

func post(ctx context.Context, player ecs.Entity, letter any, key string) error {
	g, _ := ctx.Value((*gateway)(nil)).(*gateway)
	if g == nil {
		return errors.New("a letter can be posted only with the context of a request to a route that server.Handle added")
	}
	kind := g.rules.LetterFor(schema.KeyOf(letter))
	if kind == nil {
		return fmt.Errorf("type %T is not registered: call game.Letter in Install", letter)
	}
	body, err := g.rules.Encode(letter)
	if err != nil {
		return fmt.Errorf("the letter %q cannot be encoded: %w", kind.Name, err)
	}
	to := port.Address{Player: player}
	if player == 0 {
		to.World = g.admin.Name
	}
	ctx, cancel := context.WithTimeout(ctx, postTimeout)
	defer cancel()
	return g.admin.PostLetter(ctx, port.Post{To: to, Type: kind.Name, Body: body, Key: []byte(key)}, port.Entry{})
}

// ownRoutes returns the game's routes on each listener. They may be called once the gateway is filled in.
func (p *program) ownRoutes(g *gateway) (routes [2]*http.ServeMux, err error) {
	defer func() {
		if cause := recover(); cause != nil { // how a ServeMux refuses a pattern
			err = fmt.Errorf("server.Handle: %v", cause)
		}
	}()
	routes = [2]*http.ServeMux{http.NewServeMux(), http.NewServeMux()}
	for _, route := range p.routes {
		if route.on > Operators || route.handler == nil {
			return routes, fmt.Errorf("server.Handle: %q needs a handler, and server.Players or server.Operators", route.pattern)
		}
		routes[route.on].Handle(route.pattern, http.MaxBytesHandler(g.handle(route), maxOwnBodyBytes))
	}
	return routes, nil
}

// beside serves a game's own routes where the server has none, or only the files of the page.
func beside(own, ours *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, taken := ours.Handler(r); taken == "" || taken == "GET /" {
			if _, pattern := own.Handler(r); pattern != "" {
				own.ServeHTTP(w, r)
				return
			}
		}
		ours.ServeHTTP(w, r)
	})
}
