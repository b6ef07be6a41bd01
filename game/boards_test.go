package game_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
)

type trophies struct{ ByBoard map[string]int64 }

var (
	inEach = game.RankedIn(func(own trophies) map[string]int64 { return own.ByBoard })
	inAll  = game.Ranked(func(own trophies) int64 { return int64(len(own.ByBoard)) })
)

func competing(options ...game.Option) func(*game.Game) {
	return func(g *game.Game) {
		game.Component[trophies](g, "trophies", append(options, game.Saved)...)
		game.Query(g, "top", func(ctx context.Context, _ ecs.Entity, p page) ([]game.Rank, error) {
			return game.Top[trophies](ctx, p.Skip, p.Count)
		})
		game.Query(g, "top-in", func(ctx context.Context, _ ecs.Entity, board string) ([]game.Rank, error) {
			return game.TopIn[trophies](ctx, board, 0, 10)
		})
		game.Query(g, "rank-in", func(ctx context.Context, from ecs.Entity, board string) (game.Rank, error) {
			return game.RankIn[trophies](ctx, board, from)
		})
	}
}

func award(w *gametest.World, p *gametest.Player, byBoard map[string]int64) {
	game.Set(w.Tick(), p.ID, trophies{byBoard})
	w.Checkpoint()
}

func boardNamed(w *gametest.World, asker *gametest.Player, name string) string {
	return fmt.Sprint(gametest.Result[[]game.Rank](w, asker.Do("top-in", name)))
}

func TestAPlayerIsOnExactlyTheBoardsThatItsSaveNames(t *testing.T) {
	w := gametest.New(t, competing(inEach, inAll))
	east := w.Beside("east")
	alice, bob := w.Join("Alice"), east.Join("Bob")
	award(w, alice, map[string]int64{"red": 5, "": 7})
	award(east, bob, map[string]int64{"red": 6})
	equal(t, boardNamed(w, alice, "red")+boardNamed(w, alice, "")+boardNamed(w, alice, "blue"), "[{1 2 Bob 6} {2 1 Alice 5}][{1 1 Alice 7}][]")
	equal(t, board(w, alice), "1 Alice 2, 2 Bob 1")
	equal(t, gametest.Result[game.Rank](w, alice.Do("rank-in", "red")).Place, 2)

	award(east, bob, map[string]int64{"blue": 0})
	equal(t, boardNamed(w, alice, "red")+boardNamed(w, alice, "blue"), "[{1 1 Alice 5}][{1 2 Bob 0}]")
	equal(t, bob.Try("rank-in", "red").Message, "not found")
}

func TestAnyTextNamesABoardOfItsOwn(t *testing.T) {
	w := gametest.New(t, competing(inEach))
	alice, long, byBoard := w.Join("Alice"), strings.Repeat("é", 2000), map[string]int64{}
	for i, name := range []string{"a\x00", "a\uFFFD", long + "a", long + "b", "A", "a"} {
		byBoard[name] = int64(i)
	}
	award(w, alice, byBoard)
	for name, score := range byBoard {
		equal(t, gametest.Result[game.Rank](w, alice.Do("rank-in", name)).Score, score)
	}
}

func TestStoredPlayersAreRankedWhenAComponentGainsNamedBoards(t *testing.T) {
	w := gametest.New(t, competing(inAll))
	bob := w.Join("Bob")
	award(w, bob, map[string]int64{"red": 6})
	equal(t, bob.Try("top-in", "red").Code, "internal")
	w.Upgrade(competing(inAll, inEach))
	equal(t, boardNamed(w, w.Join("Alice"), "red"), "[{1 1 Bob 6}]")
}

func TestAPlayerWithTooManyBoardsIsOnTheLatest(t *testing.T) {
	s := &spy{TB: t}
	w := gametest.New(s, competing(inEach))
	alice, byBoard := w.Join("Alice"), map[string]int64{}
	for week := range 256 {
		byBoard[fmt.Sprint(1000+week)] = 1
	}
	award(w, alice, byBoard)
	equal(t, strings.Contains(s.String(), "boards"), false)
	byBoard["2000"] = 1
	award(w, alice, byBoard)
	mentions(t, s.String(), "gives 257 boards, and the most is 256")
	equal(t, []bool{alice.Try("rank-in", "1000").OK, alice.Try("rank-in", "1001").OK, alice.Try("rank-in", "2000").OK}, []bool{false, true, true})
}

func TestMistakesInRankedIn(t *testing.T) {
	s := &spy{TB: t}
	mentions(t, s.untilFatal(func() {
		start(s, func(g *game.Game) {
			game.Component[trophies](g, "trophies", inEach)
			game.Component[fame](g, "fame", game.Saved, inEach)
		})
	}), "only a component that is Saved can be RankedIn", "its RankedIn function takes a game_test.trophies")
}
