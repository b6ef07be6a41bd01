package game_test

import (
	"testing"

	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
)

func TestARepeatIsDroppedOnlyIfItsTransactionMintedWhatItHolds(t *testing.T) {
	for name, c := range map[string]struct {
		paid, minted int64
		waiting      int // of the two repeats
	}{
		"a purchase":              {minted: 10},
		"a transfer":              {paid: 10, waiting: 2},
		"half of it by the payer": {paid: 5, minted: 5, waiting: 1},
		"a little by the payer":   {paid: 1, minted: 9, waiting: 1},
	} {
		t.Run(name, func(t *testing.T) {
			e := newEconomy(t)
			for range 2 {
				e.try(func(t *game.Tick) {
					pay(t, e.alice, -c.paid)
					t.Mint("gold", c.minted, "shop")
					t.Post(e.bob, tribute{Gold: 5}, game.Key("a"))
					t.Post(e.bob, tribute{Gold: 5}, game.Key("b"))
				})
			}
			e.steps(40)
			equal(t, e.faults.String(), "")
			equal(t, value(game.Get[hoard](e.tick(), e.bob)).Gold, 110)
			equal(t, len(e.Store.Letters), c.waiting)
			for _, letter := range e.Store.Letters {
				equal(t, letter.SetAside, port.Repeat)
			}
		})
	}
}

func TestARepeatThatWasPaidForComesBack(t *testing.T) {
	e := newReturningEconomy(t)
	for range 2 {
		e.try(func(t *game.Tick) {
			pay(t, e.alice, -7)
			t.Post(e.bob, tribute{Gold: 7}, game.Key("gift"), game.NotBefore(t.Now().AddDate(1, 0, 0)))
		})
	}
	e.steps(60)
	equal(t, []int64{value(game.Get[hoard](e.tick(), e.alice)).Gold, int64(len(e.Store.Letters))}, []int64{93, 1})
}
