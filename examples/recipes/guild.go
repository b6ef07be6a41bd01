package recipes

import (
	"fmt"
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

type guild struct{ Leader ecs.Entity } // only its leader may withdraw
type guildChat struct{ From, Text string }
type funds struct {
	Guild guild
	Coins int // in a letter, negative to withdraw
}

var byLeader = game.NewIndex(func(f funds) ecs.Entity { return f.Guild.Leader })

func (g guild) topic() string { return fmt.Sprint("guild/", g.Leader) }

func guilds(g *game.Game) {
	holdsCoins := game.Holds(func(f funds, goods *game.Goods) { goods.Add("coins", int64(max(f.Coins, 0))) })
	game.Component[guild](g, "guild", game.Saved, game.Public, game.Default(guild{}))
	game.Component[funds](g, "bank", game.Saved, byLeader, holdsCoins)
	game.Event[guildChat](g, "guild_chat")
	g.OnJoin(func(t *game.Tick, player ecs.Entity) { t.Subscribe(player, game.Edit[guild](t, player).topic()) })
	game.Command(g, "enlist", func(t *game.Tick, from ecs.Entity, next guild) error {
		t.Unsubscribe(from, game.Edit[guild](t, from).topic())
		game.Set(t, from, next) // a real game asks for an invitation
		t.Subscribe(from, next.topic())
		return nil
	})
	game.Command(g, "guild_say", func(t *game.Tick, from ecs.Entity, text string) error {
		t.Publish(game.Edit[guild](t, from).topic(), guildChat{t.Name(from), fmt.Sprintf("%.300s", text)})
		return nil
	}, game.Cooldown(time.Second))
	game.Command(g, "bank", func(t *game.Tick, from ecs.Entity, coins int) error {
		t.PostWorld("main", funds{*game.Edit[guild](t, from), coins}, game.Expires(t.Now().Add(time.Minute)))
		if coins < 0 && game.Edit[guild](t, from).Leader == from {
			return nil
		}
		return pay(t, from, coins)
	})
	game.Letter(g, "payment", func(t *game.Tick, _ ecs.Entity, p funds) error {
		found := slices.Collect(byLeader.Find(t, p.Guild.Leader))
		if len(found) == 0 {
			found = append(found, t.SpawnPersistent(funds{Guild: p.Guild}))
		}
		bank := game.Edit[funds](t, found[0])
		p.Coins = max(p.Coins, -bank.Coins) // it pays out no more than it has
		if bank.Coins += p.Coins; p.Coins < 0 {
			t.Post(p.Guild.Leader, parcel{-p.Coins})
		}
		t.Publish(p.Guild.topic(), guildChat{Text: fmt.Sprintf("The bank holds %d coins.", bank.Coins)})
		return nil
	}, holdsCoins, game.Returned(func(t *game.Tick, sender ecs.Entity, p funds) error {
		game.Edit[purse](t, sender).Coins += max(p.Coins, 0)
		t.Send(sender, guildChat{Text: "The bank is closed."})
		return nil
	}))
}
