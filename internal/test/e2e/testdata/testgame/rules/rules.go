// Package rules is a game for tests: coins, a chest, and ways for game code to be a burden.
package rules

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

// What is saved. The worlds in testdata hold these, so none may be renamed.
type (
	Wallet struct {
		Coins int64 `json:"coins"`
	}
	Chest struct {
		Coins int64      `json:"coins"`
		Donor ecs.Entity `json:"donor"`
	}
	Ledger struct {
		Gifts int `json:"gifts"`
	}
)

// The arguments of commands.
type (
	// Gift is for a player or a chest.
	Gift struct {
		To    ecs.Entity `json:"to"`
		Coins int64      `json:"coins"`
	}
	// Burst asks for Count events of type Numbered, each with Size bytes of padding.
	Burst struct {
		To          ecs.Entity
		Count, Size int
	}
	// Fetch asks for a GET of a test's own server. The answer is an event of type Fetched.
	Fetch struct {
		URL    string
		Player ecs.Entity
	}
)

// The events.
type (
	Numbered struct {
		Number  int
		Padding string
	}
	Fetched struct{ Body, Error string }
)

type doomed struct{}

// Install registers the game.
func Install(g *game.Game) {
	game.Component[Wallet](g, "wallet", game.Saved, game.OwnerOnly, game.Default(Wallet{Coins: 100}))
	game.Component[Chest](g, "chest", game.Saved, game.Public)
	game.Resource[Ledger](g, "ledger", game.Saved, game.Public)
	g.Once("chest", func(t *game.Tick) { t.SpawnPersistent(Chest{}, ecs.Position{}) })
	game.Command(g, "give", give)
	game.Command(g, "build", build, game.Cooldown(time.Hour))
	game.OperatorCommand(g, "save", func(*game.Tick, struct{}) error { return nil })
	installLetters(g)
	installAccounts(g)
	installScrolls(g)
	installGoods(g)
	installTransfers(g)

	game.Event[Numbered](g, "numbered")
	game.Command(g, "burst", burst)

	game.Component[doomed](g, "doomed")
	game.Command(g, "hang", func(t *game.Tick, from ecs.Entity, _ struct{}) error {
		game.Set(t, from, doomed{})
		return nil
	})
	g.System(game.Simulate, "tarpit", tarpit)

	game.Event[Fetched](g, "fetched")
	game.Job(g, "fetch", fetch, fetched, game.Timeout(3*time.Second))
	game.Command(g, "fetch", func(t *game.Tick, from ecs.Entity, f Fetch) error {
		t.Start(Fetch{f.URL, from})
		return nil
	})

	g.OnJoin(func(t *game.Tick, player ecs.Entity) { t.Log().Debug("joined", "players", []ecs.Entity{player}) })
	g.System(game.Late, "roll-call", func(t *game.Tick) {
		t.Log().Debug("present", "players", slices.Collect(t.Players()), "began", t.Now())
	})
}

func give(t *game.Tick, from ecs.Entity, g Gift) error {
	switch purse, _ := game.Get[Wallet](t, from); {
	case g.Coins <= 0 || g.Coins > purse.Coins:
		return game.Reject("no such coins")
	case game.Has[Wallet](t, g.To):
		game.Edit[Wallet](t, g.To).Coins += g.Coins
	case game.Has[Chest](t, g.To):
		chest := game.Edit[Chest](t, g.To)
		chest.Coins, chest.Donor = chest.Coins+g.Coins, from
	default:
		return game.Reject("nobody is there")
	}
	game.Edit[Wallet](t, from).Coins -= g.Coins
	game.EditResource[Ledger](t).Gifts++
	return nil
}

// build puts an empty chest where the player stands.
func build(t *game.Tick, from ecs.Entity, _ struct{}) error {
	at, _ := t.Position(from)
	t.Reply(t.SpawnPersistent(Chest{}, at))
	return nil
}

func burst(t *game.Tick, _ ecs.Entity, b Burst) error {
	padding := strings.Repeat("x", b.Size)
	for number := range b.Count {
		t.Send(b.To, Numbered{number, padding})
	}
	return nil
}

// tarpit does half of a trade, and never returns.
func tarpit(t *game.Tick) {
	for player := range game.All[doomed](t) {
		game.Edit[Wallet](t, player).Coins -= 50
		select {}
	}
}

func fetch(ctx context.Context, f Fetch) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, f.URL, nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

func fetched(t *game.Tick, f Fetch, body string, err error) {
	if err != nil {
		t.Send(f.Player, Fetched{Error: err.Error()})
	} else {
		t.Send(f.Player, Fetched{Body: body})
	}
}
