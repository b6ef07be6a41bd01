package server_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"time"

	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/net/client"
	"github.com/tickworld/tickworld/server"
)

type Monster struct{}

type Rules struct {
	MaxMonsters int
	Respawn     time.Duration
}

func install(g *game.Game) {
	rules := game.Settings(g, Rules{MaxMonsters: 20, Respawn: 5 * time.Second})
	g.System(game.Simulate, "respawn", func(t *game.Tick) {
		if monsters := len(maps.Collect(game.All[Monster](t))); monsters < rules.MaxMonsters {
			game.Set(t, t.Spawn(), Monster{})
		}
	}, game.Every(rules.Respawn))
	game.Component[Monster](g, "monster")
}

func ExampleRun() {
	err := server.Run(context.Background(), []string{"serve", "--grace=60"}, os.Stdout, os.Stderr, install)
	fmt.Println(err)
	// Output: --grace: cannot use "60": expected a duration with a unit (ms, s, m or h) from 0s to 24h
}

// platform asks a service of the game's whose ticket this is.
type platform struct{ url string }

func (p platform) Verify(ctx context.Context, ticket string) (server.Claims, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, p.url, nil)
	if err != nil {
		return server.Claims{}, err
	}
	request.Header.Set("Authorization", "Bearer "+ticket)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return server.Claims{}, fmt.Errorf("%w: %w", server.ErrUnavailable, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return server.Claims{}, fmt.Errorf("the platform said %s", response.Status)
	}
	return server.Claims{Subject: response.Header.Get("User-Id"), Name: response.Header.Get("User-Name")}, nil
}

func ExampleSignIn() {
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("User-Id", "42")
		w.Header().Set("User-Name", "Alice")
		if r.Header.Get("Authorization") != "Bearer genuine" {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer service.Close()
	address, stop := serveExample(server.SignIn(platform{service.URL}))
	defer stop()

	for _, ticket := range []string{"genuine", "forged"} {
		player, err := client.Connect(context.Background(), address, client.Options{JWT: ticket})
		if refused, ok := errors.AsType[*client.Error](err); ok {
			fmt.Println(ticket, "is refused:", refused.Code)
		} else if err == nil {
			fmt.Println(ticket, "signs in", player.Session().Name)
			player.Close()
		}
	}
	// Output:
	// genuine signs in Alice
	// forged is refused: bad_credentials
}

// serveExample serves the game on free ports, from a temporary folder.
func serveExample(options ...server.Option) (address string, stop func()) {
	data, err := os.MkdirTemp("", "world")
	if err != nil {
		log.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	banner, stdout := io.Pipe()
	go func() {
		args := []string{"serve", "--listen=127.0.0.1:0", "--admin-listen=127.0.0.1:0", "--data=" + data}
		stdout.CloseWithError(server.Run(ctx, args, stdout, io.Discard, install, options...))
	}()
	if _, err := fmt.Fscanf(bufio.NewReader(banner), "Play at %s\n", &address); err != nil {
		log.Fatal(err)
	}
	return address, func() {
		cancel()
		io.Copy(io.Discard, banner) // until the server has stopped
		os.RemoveAll(data)
	}
}
