package store

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/persist"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
)

// To book a movement is to enter it in the ledger. No world can know of those in this file, so every store books them itself.

// bookAmendment moves a letter's goods to another addressee, or with nil out of the game.
func bookAmendment(letter port.Letter, to *port.Address, now int64) []port.Movement {
	if to == nil {
		return moveAll(letter.Goods, port.Movement{At: now, From: letter.To.Holder(), Reason: port.ReasonOperator})
	}
	if *to == letter.To {
		return nil
	}
	return moveAll(letter.Goods, port.Movement{At: now, From: letter.To.Holder(), To: to.Holder()})
}

// BookDeletion takes a player's balance out of the game.
func BookDeletion(player ecs.Entity, balance []port.Amount, now int64) []port.Movement {
	return moveAll(balance, port.Movement{At: now, From: port.Holder{Place: port.OnEntity, Entity: player}, Reason: port.ReasonDeleted})
}

// BookRepairs brings the balance of each player whose save a checkpoint replaces to what the new save holds.
// It goes by the ledger, since the old save may be damaged.
func BookRepairs(c *port.Checkpoint, stored func(ecs.Entity) Balances, now int64) (movements []port.Movement) {
	for _, p := range c.Players {
		if !p.Whole {
			continue
		}
		balances, has := stored(p.Player), persist.Booked(p.Save, p.Parts)
		for _, m := range c.Movements {
			balances.Add(m)
		}
		for i := range has {
			has[i].Kind = port.LedgerText(has[i].Kind)
		}
		gain := port.Movement{At: now, To: port.Holder{Place: port.OnEntity, Entity: p.Player}, Reason: port.ReasonOperator}
		movements = append(movements, moveAll(persist.Difference(balances.Of(p.Player), has), gain)...)
	}
	return movements
}

// Balances is how much of each good players have gained by some movements.
type Balances map[PlayersGood]ecs.Int128

// PlayersGood is a key of [Balances].
type PlayersGood struct {
	Player ecs.Entity
	port.Good
}

// Add counts a movement.
func (b Balances) Add(m port.Movement) {
	add := func(side port.Holder, count int64) {
		if key := (PlayersGood{side.Entity, m.Good}); side.Place == port.OnEntity && side.IsPlayer() {
			b[key] = b[key].Add(ecs.Int(count))
		}
	}
	add(m.From, -m.Count)
	add(m.To, m.Count)
}

// Of returns one player's balance, in order of good.
func (b Balances) Of(player ecs.Entity) []port.Amount {
	var tally schema.Tally
	for key, count := range b {
		if key.Player == player {
			tally = append(tally, schema.Holding{Good: key.Good, Count: count})
		}
	}
	slices.SortFunc(tally, func(a, b schema.Holding) int { return schema.CompareGoods(a.Good, b.Good) })
	return tally.Amounts()
}

func bookRepeat(letter port.Letter) []port.Movement {
	return moveAll(letter.Goods, port.Movement{At: letter.Posted, From: letter.To.Holder(), Reason: port.ReasonRepeat})
}

func moveAll(amounts []port.Amount, like port.Movement) (movements []port.Movement) {
	for _, like.Amount = range amounts {
		movements = append(movements, like.Normal())
	}
	return movements
}

// BookLateSaves undoes what some movements gave to and took from players whose accounts were deleted before their world
// had heard. The store ignores those saves, and booked their goods out as they were. The function deleted picks such players.
func BookLateSaves(movements []port.Movement, deleted func(players []ecs.Entity) []ecs.Entity) (undoing []port.Movement) {
	var players []ecs.Entity
	for _, m := range movements {
		for _, side := range [...]port.Holder{m.From, m.To} {
			if side.Place == port.OnEntity && side.IsPlayer() {
				players = append(players, side.Entity)
			}
		}
	}
	if slices.Sort(players); len(players) == 0 {
		return nil
	}
	for _, player := range deleted(slices.Compact(players)) {
		undo := port.Movement{From: port.Holder{Place: port.OnEntity, Entity: player}, Reason: port.ReasonDeleted}
		gains := map[port.Good]ecs.Int128{}
		for _, m := range movements {
			if m.To == undo.From {
				gains[m.Good], undo.At = gains[m.Good].Add(ecs.Int(m.Count)), m.At
			}
			if m.From == undo.From {
				gains[m.Good], undo.At = gains[m.Good].Sub(ecs.Int(m.Count)), m.At
			}
		}
		for _, undo.Good = range slices.SortedFunc(maps.Keys(gains), schema.CompareGoods) {
			for left := gains[undo.Good]; left != (ecs.Int128{}); left = left.Sub(ecs.Int(undo.Count)) {
				var fits bool
				if undo.Count, fits = schema.Narrow(left); !fits {
					undo.Count = math.MaxInt64 * int64(left.Cmp(ecs.Int128{}))
				}
				undoing = append(undoing, undo.Normal())
			}
		}
	}
	return undoing
}

// HolderChanges returns how many of a unique item each holder gains by some movements, or below zero loses.
// They are sorted, so that two worlds that write them cannot deadlock.
func HolderChanges(movements []port.Movement) (changes []Holding) {
	const maxCopies = 1 << 20 // only a save that was edited by hand can claim more, and no sum may overflow
	places := map[Holding]int{}
	add := func(m port.Movement, holder port.Holder, count int64) {
		if holder.Place == port.Nowhere {
			return
		}
		key := Holding{Amount: port.Amount{Good: m.Good}, Holder: holder}
		if _, seen := places[key]; !seen {
			places[key] = len(changes)
			changes = append(changes, key)
		}
		changes[places[key]].Count += count
	}
	for _, m := range movements {
		if m.Serial != 0 {
			add(m, m.From, -min(m.Count, maxCopies))
			add(m, m.To, min(m.Count, maxCopies))
		}
	}
	slices.SortFunc(changes, func(a, b Holding) int {
		return cmp.Or(cmp.Compare(a.Serial, b.Serial), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Holder.Place, b.Holder.Place), cmp.Compare(a.Holder.Entity, b.Holder.Entity))
	})
	return slices.DeleteFunc(changes, func(c Holding) bool { return c.Count == 0 })
}
