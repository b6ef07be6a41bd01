package sim

import (
	"fmt"

	"github.com/tickworld/tickworld/internal/core/goods"
	"github.com/tickworld/tickworld/internal/core/port"
)

// Goods checks that the running transaction conserves goods, and commits or rolls back their books with it.
type Goods struct {
	world *World
	books *goods.Books // nil if the game declares no goods
}

// Mint declares that the running transaction creates goods, or with a negative count that it destroys them.
func (g *Goods) Mint(good port.Good, count int64, reason string) {
	if g.books == nil {
		panic(fmt.Sprintf("nothing holds %.100q, as the game declares no goods: give game.Holds to game.Component", good.Kind))
	}
	g.books.Mint(good, count, reason)
}

// balance fails the running transaction unless its books balance.
func (g *Goods) balance() error {
	w := g.world
	label := w.call.Label
	if label == &betweenTicks {
		g.books.Waive()
		return nil
	}
	err := g.books.Balance()
	if err == nil {
		return nil
	}
	w.faults.log("the books do not balance, so game code was rolled back", *label, err.Error(), "for", w.call.Subject, "error", err.Error())
	w.Count(port.Unbalanced, *label)
	err = fmt.Errorf("the books of %s do not balance: %w", *label, err)
	w.faults.report(err)
	return Failure{err}
}

func (g *Goods) close(call Call, err error) {
	if g.books != nil && err == nil {
		g.books.Commit(*call.Label, call.Subject)
	} else if g.books != nil {
		g.books.Rollback()
	}
}

// GoodsIn returns what a waiting letter holds by this game's count, or if the game cannot read it what was booked to it.
func (r *Rules) GoodsIn(letter *port.Letter) []port.Amount {
	if r.HasGoods() {
		if kind, value, err := r.decodeLetter(letter); kind != nil && err == nil {
			if goods, err := kind.Goods(value); err == nil {
				return goods
			}
		}
	}
	return letter.Goods
}
