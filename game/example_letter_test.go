package game_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
)

func ExampleLetter() {
	type Purse struct{ Coins int }
	type Parcel struct{ Coins int }
	type Mailing struct {
		To    ecs.Entity
		Coins int
	}
	type Reminder struct{ Text string }

	install := func(g *game.Game) {
		game.Component[Purse](g, "purse", game.Saved, game.Default(Purse{100}))

		game.Command(g, "mail", func(t *game.Tick, from ecs.Entity, m Mailing) error {
			purse := game.Edit[Purse](t, from)
			if m.Coins < 1 || m.Coins > purse.Coins {
				return game.Reject("you cannot send that")
			}
			purse.Coins -= m.Coins
			t.Post(m.To, Parcel{m.Coins})
			return nil
		})
		game.Letter(g, "parcel", func(t *game.Tick, to ecs.Entity, p Parcel) error {
			purse := game.Edit[Purse](t, to)
			if purse.Coins += p.Coins; purse.Coins > 1000 {
				return game.Reject("the purse is full") // rolled back, and offered again later
			}
			return nil
		})

		game.Letter(g, "reminder", func(t *game.Tick, _ ecs.Entity, r Reminder) error {
			fmt.Println(r.Text)
			return nil
		})
		g.Once("first-week", func(t *game.Tick) {
			t.PostWorld(t.World(), Reminder{"a week has passed"}, game.NotBefore(t.Now().Add(7*24*time.Hour)))
		})
	}

	w := gametest.New(test{}, install)
	alice, bob := w.Join("Alice"), w.Join("Bob")
	alice.Try("mail", Mailing{bob.ID, 30})
	w.Run(time.Second)
	fmt.Println(gametest.Get[Purse](w, alice.ID), gametest.Get[Purse](w, bob.ID))
	w.Skip(7 * 24 * time.Hour)
	w.Run(time.Minute)
	// Output:
	// {70} {130}
	// a week has passed
}

func ExampleReturned() {
	type Purse struct{ Coins int }
	type Gift struct{ Coins int }

	install := func(g *game.Game) {
		game.Component[Purse](g, "purse", game.Saved, game.Default(Purse{990}))
		game.Letter(g, "gift", func(t *game.Tick, to ecs.Entity, gift Gift) error {
			purse := game.Edit[Purse](t, to)
			if purse.Coins += gift.Coins; purse.Coins > 1000 {
				return game.SendBack("the purse is full")
			}
			return nil
		}, game.Returned(func(t *game.Tick, sender ecs.Entity, gift Gift) error {
			game.Edit[Purse](t, sender).Coins += gift.Coins
			return nil
		}))
		game.Command(g, "give", func(t *game.Tick, from, to ecs.Entity) error {
			purse := game.Edit[Purse](t, from)
			if purse.Coins -= 30; purse.Coins < 0 {
				return game.Reject("a gift costs 30 coins")
			}
			t.Post(to, Gift{30}, game.Expires(t.Now().Add(7*24*time.Hour)))
			return nil
		})
	}

	w := gametest.New(test{}, install)
	alice, bob, carol := w.Join("Alice"), w.Join("Bob"), w.Join("Carol")
	carol.Logout()
	alice.Do("give", bob.ID)
	alice.Do("give", carol.ID)
	w.Run(time.Second)
	fmt.Println(gametest.Get[Purse](w, alice.ID), gametest.Get[Purse](w, bob.ID))
	w.Skip(7 * 24 * time.Hour)
	fmt.Println(gametest.Get[Purse](w, alice.ID))
	// Output:
	// {960} {990}
	// {990}
}

func ExampleDurable() {
	type Payout struct{ Cents int }
	paid := map[string]int{} // by the other side
	pay := func(_ context.Context, idempotencyKey string, cents int) (string, error) {
		paid[idempotencyKey] = cents
		return "receipt " + idempotencyKey, nil
	}

	install := func(g *game.Game) {
		game.Job(g, "payout",
			func(ctx context.Context, p Payout) (string, error) { return pay(ctx, game.JobID(ctx), p.Cents) },
			func(t *game.Tick, p Payout, receipt string, err error) {
				t.Log().Info("payout", "receipt", receipt, "error", err)
			},
			game.Durable())
		g.Once("first-prize", func(t *game.Tick) { t.Start(Payout{500}) })
	}

	w := gametest.New(test{}, install)
	w.Checkpoint()
	w.Crash()
	w.Run(time.Second)
	fmt.Println(slices.Collect(maps.Values(paid)))
	// Output: [500]
}
