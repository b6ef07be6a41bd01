// Command chatter is a game for tests of the traffic between worlds. Each message is for one player, and says when it was sent.
package main

import (
	"context"
	"fmt"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/server"
)

type (
	message struct {
		Sent int64 // Unix milliseconds
		Text string
	}
	// traffic is what a world sends by itself, to some players in turn.
	traffic struct {
		To        []ecs.Entity
		Letters   bool
		PerSecond int
		Left      int // messages
		Began     int64
		Sent      int
	}
)

const text = "a line of chat, of about the length that players write to each other"

func main() { server.Main(install) }

func install(g *game.Game) {
	game.Event[message](g, "message")
	game.Resource[traffic](g, "traffic")
	g.OnJoin(func(t *game.Tick, player ecs.Entity) { t.Subscribe(player, fmt.Sprint(player)) })
	game.Letter(g, "message", func(t *game.Tick, to ecs.Entity, m message) error {
		t.Send(to, m)
		return nil
	})
	game.Query(g, "where", func(ctx context.Context, _ ecs.Entity, player ecs.Entity) (string, error) {
		worlds, err := game.Where(ctx, player)
		return worlds[player], err
	})
	game.OperatorCommand(g, "send", func(t *game.Tick, wanted traffic) error {
		wanted.Began = t.Now().UnixMilli()
		game.SetResource(t, wanted)
		return nil
	})
	g.System(game.Simulate, "send", func(t *game.Tick) {
		flow, now := game.EditResource[traffic](t), t.Now().UnixMilli()
		for ; flow.Left > 0 && flow.Sent < int(now-flow.Began)*flow.PerSecond/1000; flow.Left, flow.Sent = flow.Left-1, flow.Sent+1 {
			if to := flow.To[flow.Sent%len(flow.To)]; flow.Letters {
				t.Post(to, message{now, text})
			} else {
				t.Publish(fmt.Sprint(to), message{now, text})
			}
		}
	})
}
