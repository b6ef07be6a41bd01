// Command ferry is a game for the tests of clients. It takes its orders as chat, so the stock page can play it.
package main

import (
	"strings"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/server"
)

type (
	wallet struct {
		Coins int `json:"coins"`
	}
	flag struct{}
	say  struct {
		Text string `json:"text"`
	}
)

func install(g *game.Game) {
	game.Component[wallet](g, "wallet", game.Saved, game.OwnerOnly, game.Default(wallet{100}))
	game.Resource[flag](g, "flag_of_"+g.World(), game.Public)
	g.Admit(func(t *game.Tick, player ecs.Entity) error {
		if t.Name(player) == "Outlaw" {
			return game.Reject("no <b>outlaws</b> here")
		}
		return nil
	})
	game.Command(g, "say", func(t *game.Tick, player ecs.Entity, s say) error {
		switch order, world, _ := strings.Cut(s.Text, " to "); order {
		case "sail":
			game.Edit[wallet](t, player).Coins--
			return t.Transfer(player, world, ecs.At(7000, 8000, 0))
		case "fight":
			t.HoldBecause(player, time.Minute, "you are in a fight")
		case "yield":
			t.Hold(player, 0)
		}
		return nil
	})
}

func main() { server.Main(install) }
