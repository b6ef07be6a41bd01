package simulation

import (
	"context"
	"math"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

const coin = "coin"

func holdsCoins[T any](count func(T) int64) game.Option {
	return game.Holds(func(value T, goods *game.Goods) { goods.Add(coin, count(value)) })
}

// checkLedger sees that the saves and letters of all worlds, by the checks' own count, hold what has entered the game less what has left.
func (r *run) checkLedger() {
	var held int64
	for player, record := range r.db.records {
		if r.db.Accounts[player] != nil { // a damaged save's coins count until it is repaired or deleted
			held += record.coins
		}
	}
	for _, things := range r.db.things {
		held += sumOfCoins(things)
	}
	r.coinsInLetters()
	for _, letter := range r.db.Letters {
		if letter.Type != "job/transfer" {
			held += r.db.mail.contents[letter.ID].Coins
		}
	}
	var booked ecs.Int128
	totals, _ := r.db.Ledger.Totals(context.Background(), "", 0, math.MaxInt64)
	for _, total := range totals {
		booked = booked.Add(total.Minted).Sub(total.Burned)
		r.check(total.Reason != "migration" && total.Reason != "half a trade", "the ledger", "it has %+v", total)
		r.count("booked: " + total.Reason)
	}
	r.check(booked == ecs.Int(held), "the ledger", "it accounts for %v coins, and %d are stored", booked, held)
}
