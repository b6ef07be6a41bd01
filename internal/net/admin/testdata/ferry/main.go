// Ferry is a game of several worlds, whose letters wait for every kind of reason.
package main

import (
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/server"
)

type note struct {
	Text string `json:"text"`
}

func main() {
	server.Main(func(g *game.Game) {
		game.Letter(g, "note", func(_ *game.Tick, _ ecs.Entity, n note) error {
			if n.Text == "unwanted" {
				return game.SendBack("<b>no room</b>")
			}
			return game.Reject("not now")
		}, game.Returned(func(*game.Tick, ecs.Entity, note) error { return game.Reject("not now") }))
		game.Command(g, "write", func(t *game.Tick, from ecs.Entity, a struct{ Offline ecs.Entity }) error {
			t.Post(from, note{"unwanted"})
			t.Post(from, note{"tomorrow"}, game.NotBefore(t.Now().Add(24*time.Hour)))
			t.Post(a.Offline, note{"perishable"}, game.Expires(t.Now().Add(time.Hour)))
			t.PostWorld("isle", note{"abroad"})
			return nil
		})
		game.Command(g, "sail", func(t *game.Tick, from ecs.Entity, _ struct{}) error {
			return t.Transfer(from, "isle", ecs.At(7000, 0, 0))
		})
	})
}
