package rules

import (
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

// Parcel is a letter with coins. A world takes none, and a player none below zero.
type Parcel struct {
	Coins int64  `json:"coins"`
	Note  string `json:"note"`
}

// Consignment is a command, and the letter that it posts, which comes back if it cannot be delivered.
type Consignment struct {
	To       ecs.Entity    `json:"to"`
	Coins    int64         `json:"coins"`
	Life     time.Duration `json:"life"` // 0 is for ever
	Unwanted bool          `json:"unwanted"`
}

func consign(t *game.Tick, from ecs.Entity, c Consignment) error {
	var expires time.Time
	if c.Life != 0 {
		expires = t.Now().Add(c.Life)
	}
	game.Edit[Wallet](t, from).Coins -= c.Coins
	t.Post(c.To, c, game.Expires(expires))
	return nil
}

func installLetters(g *game.Game) {
	game.Command(g, "consign", consign)
	game.Letter(g, "consignment", func(t *game.Tick, to ecs.Entity, c Consignment) error {
		if game.Edit[Wallet](t, to).Coins += c.Coins; c.Unwanted {
			return game.SendBack("unwanted")
		}
		return nil
	}, game.Returned(func(t *game.Tick, sender ecs.Entity, c Consignment) error {
		game.Edit[Wallet](t, sender).Coins += c.Coins
		t.Log().Debug("a consignment came back")
		return nil
	}))
	game.Command(g, "mail", func(t *game.Tick, from ecs.Entity, gift Gift) error {
		game.Edit[Wallet](t, from).Coins -= gift.Coins
		t.Post(gift.To, Parcel{Coins: gift.Coins})
		return nil
	})
	game.Letter(g, "parcel", func(t *game.Tick, to ecs.Entity, p Parcel) error {
		if to == 0 || p.Coins < 0 {
			return game.Reject("not wanted")
		}
		game.Edit[Wallet](t, to).Coins += p.Coins
		return nil
	})
}
