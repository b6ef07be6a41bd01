package main

import (
	"context"
	"fmt"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

const (
	week = 7 * 24 * time.Hour
	// countAfter lets every world save the week's last kills before the board is read.
	countAfter = time.Minute
)

var prizes = []int{30, 20, 10} // gems, from the first place down

// contest tells the page which board is this week's.
type contest struct {
	Week   string    `json:"week"`
	Ends   time.Time `json:"ends"`
	Prizes []int     `json:"prizes"`
}

// weekOver is a timer, and payday is the job that it starts.
type (
	weekOver struct {
		Start time.Time `json:"start"`
	}
	payday weekOver
)

// weekOf names a week by its first day. Go counts time from a Monday, so weeks begin on Mondays, at midnight UTC.
func weekOf(now time.Time) string { return now.Truncate(week).Format(time.DateOnly) }

// The mainland alone pays, and there is always exactly one timer or job on its way: each is replaced by the next in
// the transaction that ends it. So no crash skips or repeats a week, and a mainland that was down pays when it is back.
func installPrizes(g *game.Game) {
	game.Resource[contest](g, "contest", game.Public, game.Default(contest{Prizes: prizes}))
	g.System(game.Late, "contest", func(t *game.Tick) {
		game.SetResource(t, contest{weekOf(t.Now()), t.Now().Truncate(week).Add(week), prizes})
	}, game.Every(time.Second))

	if landIn(g.World()) == mainland {
		g.Once("prizes", func(t *game.Tick) { awaitEnd(t, t.Now().Truncate(week)) })
	}
	game.Letter(g, "weekOver", func(t *game.Tick, _ ecs.Entity, over weekOver) error {
		t.Start(payday(over))
		return nil
	})
	game.Job(g, "payday", func(ctx context.Context, p payday) ([]game.Rank, error) {
		return game.TopIn[glory](ctx, weekOf(p.Start), 0, len(prizes))
	}, payPrizes, game.Durable())
}

func awaitEnd(t *game.Tick, start time.Time) {
	t.PostWorld(t.World(), weekOver{start}, game.NotBefore(start.Add(week+countAfter)))
}

func payPrizes(t *game.Tick, p payday, winners []game.Rank, err error) {
	if err != nil {
		t.Log().Warn("the week's board cannot be read, so its prizes wait", "error", err)
		t.PostWorld(t.World(), weekOver(p), game.NotBefore(t.Now().Add(countAfter)))
		return
	}
	for i, winner := range winners {
		note := fmt.Sprintf("You took place %d in the week of %s, with %d glory.", winner.Place, weekOf(p.Start), winner.Score)
		t.Mint(string(gem), int64(prizes[i]), "prize")
		// The key drops the repeat if there are several mainlands.
		sendOfficial(t, winner.Player, "The herald", note, goods{gem, prizes[i]}, game.Key("prize "+weekOf(p.Start)))
	}
	awaitEnd(t, p.Start.Add(week))
}
