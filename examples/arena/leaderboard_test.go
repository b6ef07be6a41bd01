package main

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
)

func standingsOf(w *gametest.World, p *gametest.Player) standings {
	return gametest.Result[standings](w, p.Do("standings", nil))
}

func TestTheLeaderboardRanksThoseWhoAreAway(t *testing.T) {
	w := quiet(t)
	equal(t, standingsOf(w, w.Join("Visitor")), standings{Best: []game.Rank{}})
	for i := 1; i <= ranks+1; i++ {
		p := joinAt(w, fmt.Sprint("Hero", i), meadow)
		for range i {
			addSlime(w, meadow)
		}
		p.Do("swing", nil)
	}
	w.Checkpoint()
	w.Crash()
	got := standingsOf(w, w.Join("Hero1"))
	equal(t, len(got.Best), ranks)
	equal(t, got.Best[0], game.Rank{Place: 1, Player: 12, Name: "Hero11", Score: 11})
	equal(t, got.Mine, game.Rank{Place: 11, Player: 2, Name: "Hero1", Score: 1})
}

func TestGloryFromBeforeTheBoardWasRankedCounts(t *testing.T) {
	type oldGlory struct {
		Points int `json:"points"`
	}
	type handMade struct {
		Best []ecs.Entity `json:"best"`
	}
	w := gametest.New(t, func(g *game.Game) {
		game.Component[oldGlory](g, "glory", game.Saved, game.Default(oldGlory{7}))
		game.Resource[handMade](g, "leaderboard", game.Saved, game.Default(handMade{[]ecs.Entity{1}}))
	})
	veteran := w.Join("Veteran")
	w.Upgrade(install)
	w.Run(time.Second)
	equal(t, standingsOf(w, w.Join("Visitor")).Best, []game.Rank{{Place: 1, Player: veteran.ID, Name: "Veteran", Score: 7}})
}
