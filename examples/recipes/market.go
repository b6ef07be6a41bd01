package recipes

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

type gems struct{ Count int }
type offer struct {
	Seller ecs.Entity
	Price  int
}
type bid struct {
	Buyer ecs.Entity
	Coins int
}

var byPrice = game.NewIndex(func(o offer) int { return o.Price })

// market adds to mail. The world "main" keeps each offer as an entity, and goods and coins travel in letters.
func market(g *game.Game) {
	holdsGems := game.Holds(func(own gems, goods *game.Goods) { goods.Add("gems", int64(own.Count)) })
	holdsAGem := game.Holds(func(_ offer, goods *game.Goods) { goods.Add("gems", 1) })
	game.Component[gems](g, "gems", game.Saved, game.OwnerOnly, game.Default(gems{1}), holdsGems)
	game.Component[offer](g, "offer", game.Saved, byPrice, holdsAGem)
	game.Command(g, "sell", func(t *game.Tick, from ecs.Entity, price int) error {
		t.PostWorld("main", offer{from, price})
		own := game.Edit[gems](t, from)
		if own.Count--; own.Count < 0 || price < 1 {
			return game.Reject("that takes a gem and a price")
		}
		return nil
	})
	game.Command(g, "buy", func(t *game.Tick, from ecs.Entity, coins int) error {
		t.PostWorld("main", bid{from, coins})
		return pay(t, from, coins)
	})
	game.Letter(g, "offer", func(t *game.Tick, _ ecs.Entity, o offer) error {
		t.SpawnPersistent(o)
		return nil
	}, holdsAGem)
	game.Letter(g, "bid", func(t *game.Tick, _ ecs.Entity, wanted bid) error {
		for lot := range byPrice.Find(t, wanted.Coins) {
			o, _ := game.Get[offer](t, lot)
			t.Despawn(lot)
			t.Post(wanted.Buyer, gems{1})
			t.Post(o.Seller, parcel{wanted.Coins})
			return nil
		}
		return game.SendBack("nothing is for sale at that price")
	}, game.Returned(func(t *game.Tick, buyer ecs.Entity, b bid) error {
		return openParcel(t, buyer, parcel{b.Coins})
	}), game.Holds(func(b bid, goods *game.Goods) { goods.Add("coins", int64(b.Coins)) }))
	game.Letter(g, "gems", func(t *game.Tick, to ecs.Entity, more gems) error {
		game.Edit[gems](t, to).Count += more.Count
		return nil
	}, holdsGems)
}
