package server_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/server"
)

type Rules struct {
	MaxMonsters int
	Respawn     time.Duration
}

func install(g *game.Game) {
	rules := game.Settings(g, Rules{MaxMonsters: 20, Respawn: 5 * time.Second})
	g.System(game.Simulate, "respawn", func(*game.Tick) { /* up to rules.MaxMonsters */ }, game.Every(rules.Respawn))
}

func ExampleMain() {
	server.Main(install, server.Default("tick-rate", "30"), server.Client(os.DirFS("web")))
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
	server.Main(install, server.SignIn(platform{"https://login.example/whoami"}))
}
