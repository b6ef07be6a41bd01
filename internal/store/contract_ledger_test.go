package store_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
)

var (
	blade   = port.Amount{Good: port.Good{Kind: "sword", Serial: 77}, Count: 1}
	nowhere port.Holder
)

func gold(count int64) port.Amount { return port.Amount{Good: port.Good{Kind: "gold"}, Count: count} }

func on(e ecs.Entity) port.Holder { return port.Holder{Place: port.OnEntity, Entity: e} }

func move(amount port.Amount, from, to port.Holder, reason string) port.Movement {
	return port.Movement{At: posted, Rule: "command/test", Amount: amount, From: from, To: to, Reason: reason}
}

func (w *anyWorld) book(movements ...port.Movement) {
	w.t.Helper()
	w.commit(port.Checkpoint{Movements: movements})
}

func (w *anyWorld) movementsOf(player ecs.Entity, before int64, most int) []store.Movement {
	w.t.Helper()
	movements, err := w.Ledger.OfPlayer(ctx, player, before, most)
	ok(w.t, err)
	return movements
}

func (w *anyWorld) allTotals() []store.Total {
	w.t.Helper()
	totals, err := w.Ledger.Totals(ctx, "", 0, math.MaxInt64)
	ok(w.t, err)
	return totals
}

// totals leaves out the days, as a test may run at midnight.
func (w *anyWorld) totals() string {
	totals, lines := w.allTotals(), []string{}
	for i := range totals {
		totals[i].Day = 0
	}
	for _, t := range store.SumTotals(totals) {
		lines = append(lines, fmt.Sprintf("%s %s +%v -%v", t.Kind, t.Reason, t.Minted, t.Burned))
	}
	return strings.Join(lines, ", ")
}

func (w *anyWorld) holdersOfSword() (holders []port.Holder) {
	w.t.Helper()
	holdings, err := w.Ledger.Holders(ctx, []int64{blade.Serial})
	ok(w.t, err)
	for _, h := range holdings {
		for range h.Count {
			holders = append(holders, h.Holder)
		}
	}
	return holders
}

// swordIsWith checks who has the sword. The store in memory keeps no holders.
func (w *anyWorld) swordIsWith(holders ...port.Holder) {
	w.t.Helper()
	if _, inMemory := w.Ledger.(memoryLedger); !inMemory {
		equal(w.t, "the sword's holders", w.holdersOfSword(), holders)
	}
}

func counts(movements []store.Movement) (all []int64) {
	for _, m := range movements {
		all = append(all, m.Count)
	}
	return all
}

func TestMovementsAreBookedOnceAndReadFromBothSides(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("main", longLease)
		alice, bob := w.create("Alice"), w.create("Bob")
		gift := move(blade, on(alice), on(bob), "")
		c := port.Checkpoint{Number: 1, Movements: []port.Movement{
			move(gold(100), nowhere, on(alice), "quest"), move(gold(30), on(alice), nowhere, "forge"), move(blade, nowhere, on(alice), "forge"), gift,
		}}
		ok(t, w.Commit(ctx, &c))
		w.commit(c)

		equal(t, "Bob's", w.movementsOf(bob, 0, 9), []store.Movement{{Movement: gift, ID: 4, World: "main", FromName: "Alice", ToName: "Bob"}})
		equal(t, "Alice's first page", counts(w.movementsOf(alice, 0, 3)), []int64{1, 1, 30})
		equal(t, "her second", counts(w.movementsOf(alice, 2, 3)), []int64{100})
		equal(t, "the totals", w.totals(), "gold forge +0 -30, gold quest +100 -0, sword forge +1 -0")

		day := store.DayOf(posted)
		for _, c := range []struct {
			since, until store.Day
			want         int
		}{{day, day, 2}, {day + 1, day + 9, 0}, {0, day - 1, 0}} {
			totals, err := w.Ledger.Totals(ctx, "gold", c.since, c.until)
			ok(t, err)
			equal(t, "the totals of gold in some days", len(totals), c.want)
		}
	})
}

func TestMovementsAreReadByItemAndByKind(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w := d.begin("main", longLease)
		alice, bob := w.create("Alice"), w.create("Bob")
		gift := move(blade, on(alice), on(bob), "")
		c := port.Checkpoint{Number: 1, Movements: []port.Movement{move(gold(100), nowhere, on(alice), "quest"), move(blade, nowhere, on(alice), "forge"), gift}}
		ok(t, w.Commit(ctx, &c))
		w.commit(c)

		story, err := w.Ledger.OfItem(ctx, blade.Serial, 0, 9)
		ok(t, err)
		equal(t, "the sword's story", []any{len(story), story[0].Movement, story[1].Reason}, []any{2, gift, "forge"})
		holdings, err := w.Ledger.Holders(ctx, []int64{5, blade.Serial})
		ok(t, err)
		equal(t, "its holder", holdings, []store.Holding{{Amount: blade, Holder: on(bob), Name: "Bob", World: "main"}})
		day := store.DayOf(posted)
		for days, want := range map[[2]store.Day][]string{{day, day}: {"gold", "sword"}, {day + 1, day + 9}: nil, {0, day - 1}: nil} {
			kinds, err := w.Ledger.Kinds(ctx, days[0], days[1])
			ok(t, err)
			equal(t, "the kinds in some days", kinds, want)
		}
	})
}

func TestTotalsNeitherOverflowNorGrowWithPlayersText(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w := d.begin("main", longLease)
		for range 2 {
			w.book(move(gold(math.MaxInt64), nowhere, on(0), "greed"), move(gold(math.MaxInt64), nowhere, on(0), "greed"))
		}
		equal(t, "the totals", w.totals(), "gold greed +36893488147419103228 -0")

		var reasons, kinds []port.Movement
		for i := range store.MaxTotals {
			kinds = append(kinds, move(port.Amount{Good: port.Good{Kind: fmt.Sprint("pet ", i)}, Count: 1}, on(0), nowhere, "tame"))
		}
		for i := range store.MaxReasons + 9 {
			reasons = append(reasons, move(gold(1), on(0), nowhere, fmt.Sprint("wish ", i)))
		}
		w.book(reasons...)
		w.book(kinds...)
		w.book(move(gold(1), on(0), nowhere, "one more"), move(blade, on(0), nowhere, "one more"), move(gold(2), on(0), nowhere, "greed"))
		equal(t, "the rows", len(w.allTotals()), store.MaxTotals+1)
		for _, want := range []string{"(other) (other) +0 -52,", "gold (other) +0 -11,", "gold greed +36893488147419103228 -2,"} {
			equal(t, want, strings.Contains(w.totals(), want), true)
		}
	})
}

func TestAFullLedgerDropsItsOldestMovementsAndKeepsTheRest(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("main", longLease)
		alice := w.create("Alice")
		old := move(blade, nowhere, on(alice), "forge")
		old.At -= (49 * time.Hour).Milliseconds()
		w.book(old, move(gold(2), nowhere, on(alice), "quest"), move(gold(3), nowhere, on(alice), "quest"), move(gold(4), nowhere, on(alice), "quest"))
		for _, step := range []struct {
			store.Bounds
			want []int64
		}{
			{store.Bounds{Movements: 4}, []int64{4, 3, 2, 1}},
			{store.Bounds{Movements: 9, LedgerAge: 24 * time.Hour}, []int64{4, 3, 2}},
			{store.Bounds{Movements: 2}, []int64{4, 3}},
		} {
			ok(t, w.Ledger.Prune(ctx, step.Bounds))
			equal(t, fmt.Sprint("within ", step.Bounds), counts(w.movementsOf(alice, 0, 9)), step.want)
		}
		w.swordIsWith(on(alice))
		equal(t, "the totals", w.totals(), "gold quest +9 -0, sword forge +1 -0")
	})
}

func TestALetterKeepsItsGoodsAndARepeatLosesThem(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("main", longLease)
		order := letter(port.Address{Player: w.create("Alice")}, 1, "key")
		order.Goods = []port.Amount{gold(9)}
		for range 2 {
			w.commit(port.Checkpoint{Letters: []port.Letter{order}, Movements: []port.Movement{move(gold(9), nowhere, order.To.Holder(), port.ReasonOutside)}})
		}
		equal(t, "its goods", w.waiting(order.To)[0].Goods, order.Goods)
		equal(t, "the totals", w.totals(), "gold outside +18 -0, gold repeat +0 -9")
	})
}

func TestTheStoreBooksTheLettersThatItAmends(t *testing.T) {
	onShared(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("main", longLease)
		parcel, bob := letter(port.Address{Player: w.create("Alice")}, 1), port.Address{Player: w.create("Bob")}
		parcel.Goods = []port.Amount{blade}
		w.commit(port.Checkpoint{Letters: []port.Letter{parcel}, Movements: []port.Movement{move(blade, nowhere, parcel.To.Holder(), "forge")}})
		_, err := w.Letters.Amend(ctx, w.waiting(parcel.To)[0].ID, &bob)
		ok(t, err)
		w.swordIsWith(bob.Holder())
		_, err = w.Letters.Amend(ctx, w.waiting(bob)[0].ID, nil)
		ok(t, err)
		w.swordIsWith()
		equal(t, "the totals", w.totals(), "sword forge +1 -0, sword operator +0 -1")
	})
}

func TestADeletedAccountTakesItsGoodsEvenIfItsWorldHearsLate(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("main", longLease)
		alice, bob := w.create("Alice"), w.create("Bob")
		c := saving(alice, `{"compon`) // so only the ledger can say what she has
		c.Movements = []port.Movement{move(gold(100), nowhere, on(alice), "quest"), move(blade, nowhere, on(alice), "forge")}
		w.commit(c)
		_, err := w.Accounts.Change(ctx, account.Delete(alice, 0))
		ok(t, err)
		w.swordIsWith()
		equal(t, "the totals", w.totals(), "gold deleted +0 -100, gold quest +100 -0, sword deleted +0 -1, sword forge +1 -0")

		c = saving(alice, `{}`) // she has sold the sword meanwhile
		c.Movements = []port.Movement{move(blade, on(alice), on(bob), ""), move(gold(8), nowhere, on(bob), "quest"), move(gold(8), on(bob), on(alice), "")}
		w.commit(c)
		w.swordIsWith(on(bob))
		equal(t, "the totals", w.totals(), "gold deleted +0 -108, gold quest +108 -0, sword deleted +1 -1, sword forge +1 -0")
	})
}

func TestTheGoodsOfADamagedSaveAreBookedOutEvenOnceTheirMovementsAreGone(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("main", longLease)
		alice, bob := w.create("Alice"), w.create("Bob")
		w.commit(saving(alice, `{"compon`))
		for range 2 {
			w.book(move(gold(50), nowhere, on(alice), "quest"), move(gold(5), on(alice), on(bob), ""), move(gold(1), on(alice), port.Address{Player: alice}.Holder(), ""))
			ok(t, w.Ledger.Prune(ctx, store.Bounds{Movements: 1}))
		}
		w.book(move(blade, nowhere, on(alice), "forge"))
		balance, err := w.Ledger.Balance(ctx, alice)
		ok(t, err)
		equal(t, "her balance", balance, []port.Amount{gold(88), blade})

		repair := saving(alice, `{"components":{"bag":{"version":1,"data":{},"goods":[{"kind":"gold","count":8},{"kind":"sword","serial":77,"count":1},{"kind":"\u0000","count":-2}]}}}`)
		repair.Players[0].Whole = true
		w.commit(repair)
		w.commit(repair)
		w.swordIsWith(on(alice))
		_, err = w.Accounts.Change(ctx, account.Delete(bob, 0))
		ok(t, err)
		equal(t, "the totals", w.totals(), "gold deleted +0 -10, gold operator +0 -80, gold quest +100 -0, sword forge +1 -0, \uFFFD operator +0 -2")
	})
}
