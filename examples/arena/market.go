package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

const (
	offerLasts = 24 * time.Hour
	offersEach = 3
	topPrice   = 99  // gems
	maxOffers  = 100 // everyone is sent all of them, at each change
)

// market holds the goods that are for sale in this world; its mail finds a seller in any.
// It is saved in one checkpoint with the bags and the letters,
// so after a crash each thing is in exactly one of the three.
type market struct {
	Offers []offer `json:"offers"`
	Last   int     `json:"last"`
}

func (m market) count(into *game.Goods) {
	for _, o := range m.Offers {
		o.Goods.count(into)
	}
}

type offer struct {
	Number int        `json:"number"`
	Seller ecs.Entity `json:"seller"`
	Name   string     `json:"name"` // the seller's, who is seldom here to be asked
	Goods  goods      `json:"goods"`
	Price  int        `json:"price"` // gems
}

// expiry is a letter from the world to itself: a timer that runs on while the server is down.
type expiry struct {
	Number int `json:"number"`
}

type sellArgs struct {
	Goods goods `json:"goods"`
	Price int   `json:"price"`
}

type offerArgs struct {
	Number int `json:"number"`
}

func installMarket(g *game.Game) {
	game.Resource[market](g, "market", game.Saved, game.Public, game.Default(market{Offers: []offer{}}), game.Holds(market.count))
	game.Command(g, "sell", sell, game.Cooldown(time.Second))
	game.Command(g, "buy", buy)
	game.Command(g, "withdraw", withdraw)
	game.Letter(g, "expiry", func(t *game.Tick, _ ecs.Entity, e expiry) error {
		if o, unsold := takeOffer(t, e.Number); unsold {
			sendOfficial(t, o.Seller, "The market", "Nobody bought this.", o.Goods)
		}
		return nil
	})
}

func sell(t *game.Tick, from ecs.Entity, args sellArgs) error {
	m, own := game.EditResource[market](t), 0
	for _, o := range m.Offers {
		if o.Seller == from {
			own++
		}
	}
	switch box, _ := game.Get[mailbox](t, from); {
	case args.Goods.Item == gem || args.Goods.Count < 1:
		return game.Reject("Choose potions or blades to sell.")
	case args.Price < 1 || args.Price > topPrice:
		return game.Reject("Ask for 1 to %d gems.", topPrice)
	case own >= offersEach:
		return game.Reject("You can have only %d offers.", offersEach)
	case box.full(): // payments always get in, so this is what bounds a mailbox
		return game.Reject("Your mailbox is full. Make room in it for the payment first.")
	case len(m.Offers) >= maxOffers:
		return game.Reject("The market is full.")
	}
	m.Last++
	m.Offers = append(m.Offers, offer{m.Last, from, t.Name(from), args.Goods, args.Price})
	t.PostWorld(t.World(), expiry{m.Last}, game.NotBefore(t.Now().Add(offerLasts)))
	return pack(t, from, args.Goods)
}

func buy(t *game.Tick, from ecs.Entity, args offerArgs) error {
	o, found := takeOffer(t, args.Number)
	if !found {
		return game.Reject("That offer is gone.")
	}
	payment := goods{gem, o.Price}
	if err := pack(t, from, payment); err != nil {
		return err
	}
	sendOfficial(t, o.Seller, "The market", fmt.Sprintf("%s bought your %s.", t.Name(from), o.Goods.Item), payment)
	return unpack(t, from, o.Goods)
}

func withdraw(t *game.Tick, from ecs.Entity, args offerArgs) error {
	o, _ := takeOffer(t, args.Number)
	if o.Seller != from {
		return game.Reject("You have no such offer.")
	}
	return unpack(t, from, o.Goods)
}

func takeOffer(t *game.Tick, number int) (offer, bool) {
	offers := game.GetResource[market](t).Offers
	i := slices.IndexFunc(offers, func(o offer) bool { return o.Number == number })
	if i < 0 {
		return offer{}, false
	}
	taken, m := offers[i], game.EditResource[market](t)
	m.Offers = slices.Delete(m.Offers, i, i+1)
	return taken, true
}
