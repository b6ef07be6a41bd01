package main

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
)

// winnings collects the mail of each player, and returns the gems that they then carry.
func winnings(players ...*gametest.Player) (gems []int) {
	for _, p := range players {
		p.Rejoin()
		collectAll(p.World(), p)
		gems = append(gems, carriedBy(p.World(), p)[gem])
	}
	return gems
}

func TestEachWeekPaysItsBestOnceHoweverManyWorldsRun(t *testing.T) {
	here, there := twoShores(t)
	here.Beside("east")
	var heroes []*gametest.Player
	for i := range 4 {
		heroes = append(heroes, joinWith(here, fmt.Sprint("Hero", i), items{}))
		awardGlory(here.Tick(), heroes[i].ID, 10-i)
	}
	game.Set(here.Tick(), heroes[2].ID, bag{items{gem: fare}})
	cross(here, heroes[2])
	awardGlory(there.Tick(), heroes[2].ID, 5)
	there.Checkpoint()
	here.Skip(week)
	equal(t, winnings(heroes...), []int{20, 10, 30, 0})

	awardGlory(here.Tick(), heroes[3].ID, 1)
	here.Checkpoint()
	shown, _ := gametest.SeenResource[contest](heroes[3])
	equal(t, shown, contest{"2030-01-07", time.Date(2030, 1, 14, 0, 0, 0, 0, time.UTC), prizes})
	board := gametest.Result[standings](here, heroes[0].Do("weekStandings", weekArgs{shown.Week}))
	equal(t, board, standings{Best: []game.Rank{{Place: 1, Player: heroes[3].ID, Name: "Hero3", Score: 1}}})
	here.Skip(10 * week)
	equal(t, winnings(heroes...), []int{20, 10, 30, 30})
}

func TestNoCrashOrOutageSkipsOrRepeatsAPrize(t *testing.T) {
	for ticks := 0; ticks < 60; ticks += 3 + ticks/2 {
		w := gametest.New(t, install, gametest.Server(options), gametest.At(time.Date(2030, 1, 6, 23, 59, 0, 0, time.UTC)))
		alice := joinWith(w, "Alice", items{})
		awardGlory(w.Tick(), alice.ID, 1)
		w.Checkpoint()
		w.Skip(time.Minute + countAfter - 4*time.Second) // it runs on for three
		for range ticks {
			w.Step()
		}
		w.Crash()
		w.Skip(time.Minute)
		equal(t, winnings(alice), []int{30})
	}
}

func TestPrizesWaitWhileTheBoardCannotBeRead(t *testing.T) {
	w := quiet(t)
	alice := joinWith(w, "Alice", items{})
	err := errors.New("the database is down")
	gametest.Stub(w, func(payday) ([]game.Rank, error) { return []game.Rank{{Place: 1, Player: alice.ID}}, err })
	w.Skip(week)
	equal(t, winnings(alice), []int{0})
	err = nil
	w.Skip(countAfter)
	equal(t, winnings(alice), []int{30})
}

func TestASaveKeepsOnlyItsLatestWeeks(t *testing.T) {
	w := quiet(t)
	alice := w.Join("Alice")
	for i := range weeksKept + 1 {
		awardGlory(w.Tick(), alice.ID, 1+i)
		w.Skip(week)
	}
	equal(t, gametest.Get[glory](w, alice.ID), glory{15, map[string]int64{"2030-01-07": 2, "2030-01-14": 3, "2030-01-21": 4, "2030-01-28": 5}})
}
