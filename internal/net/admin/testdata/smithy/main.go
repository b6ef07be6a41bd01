// Smithy is a game with gold and unique swords. With SMITHY_UNDECLARED set, it is the release before they were goods.
package main

import (
	"net/http"
	"os"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/server"
)

type (
	bag struct {
		Gold   int64         `json:"gold"`
		Swords []game.Serial `json:"swords"`
		Blades []game.Serial `json:"blades,omitempty"` // what a later release might call them
	}
	parcel bag
	crypt  struct{}
)

var undeclared = os.Getenv("SMITHY_UNDECLARED") != ""

func count(b bag, goods *game.Goods) {
	if undeclared {
		return
	}
	goods.Add("gold", b.Gold)
	for _, sword := range b.Swords {
		goods.AddUnique("sword", sword)
	}
	for _, blade := range b.Blades {
		goods.AddUnique("blade", blade)
	}
}

// sell is a web shop that has only one sword.
func sell(w http.ResponseWriter, r *http.Request) {
	if err := server.PostWorld(r.Context(), parcel{Swords: []game.Serial{6}}, r.PathValue("order")); err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
	}
}

func main() {
	server.Main(func(g *game.Game) {
		game.Component[bag](g, "bag", game.Saved, game.Default(bag{Gold: 100}), game.Holds(count))
		game.Letter(g, "parcel", func(*game.Tick, ecs.Entity, parcel) error { return game.Reject("not now") },
			game.Holds(func(p parcel, goods *game.Goods) { count(bag(p), goods) }))
		game.Command(g, "forge", func(t *game.Tick, from ecs.Entity, a struct{ Reason string }) error {
			b, sword := game.Edit[bag](t, from), t.MintUnique("sword", a.Reason)
			b.Gold, b.Swords = b.Gold-30, append(b.Swords, sword)
			t.Burn("gold", 30, a.Reason)
			t.Reply(sword)
			return nil
		})
		game.Command(g, "give", func(t *game.Tick, from ecs.Entity, a struct{ To ecs.Entity }) error {
			mine, theirs := game.Edit[bag](t, from), game.Edit[bag](t, a.To)
			mine.Swords, theirs.Swords = nil, append(theirs.Swords, mine.Swords...)
			return nil
		})
		game.Command(g, "mail", func(t *game.Tick, from ecs.Entity, a struct{ To ecs.Entity }) error {
			t.Post(a.To, parcel(*game.Edit[bag](t, from)))
			game.Set(t, from, bag{})
			return nil
		})
		game.Component[crypt](g, "crypt", game.Space, game.Saved)
		game.Command(g, "descend", func(t *game.Tick, from ecs.Entity, _ struct{}) error {
			t.Place(from, ecs.At(4000, 2000, -500).In(t.SpawnPersistent(crypt{})))
			return nil
		})
		game.Command(g, "cheat", func(t *game.Tick, from ecs.Entity, _ struct{}) error {
			game.Edit[bag](t, from).Gold++
			return nil
		})
	}, server.Handle(server.Operators, "POST /shop/{order}", sell))
}
