package recipes

import (
	"context"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

type purse struct{ Coins int }
type parcel struct{ Coins int }
type mailing struct {
	To    ecs.Entity
	Coins int
}

func mail(g *game.Game) {
	game.Component[purse](g, "purse", game.Saved, game.OwnerOnly, game.Default(purse{100}),
		game.Holds(func(p purse, goods *game.Goods) { goods.Add("coins", int64(p.Coins)) }))
	game.Query(g, "find", func(ctx context.Context, _ ecs.Entity, name string) (ecs.Entity, error) {
		return game.FindPlayer(ctx, name) // the page asks this first, for the id
	})
	game.Command(g, "mail", func(t *game.Tick, from ecs.Entity, m mailing) error {
		t.Post(m.To, parcel{m.Coins}, game.Expires(t.Now().AddDate(0, 0, 30)))
		return pay(t, from, m.Coins)
	})
	game.Letter(g, "parcel", openParcel, game.Returned(openParcel),
		game.Holds(func(p parcel, goods *game.Goods) { goods.Add("coins", int64(p.Coins)) }))
}

func openParcel(t *game.Tick, to ecs.Entity, p parcel) error {
	if to == 0 { // the market's payment to a player who has since been deleted
		t.Burn("coins", int64(p.Coins), "unclaimed")
		return nil
	}
	game.Edit[purse](t, to).Coins += p.Coins
	return nil
}

func pay(t *game.Tick, player ecs.Entity, coins int) error {
	p := game.Edit[purse](t, player)
	if p.Coins -= coins; coins < 1 || p.Coins < 0 {
		return game.Reject("you cannot pay %d coins", coins)
	}
	return nil
}
