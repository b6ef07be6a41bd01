package systems_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/net/protocol"
)

// newRankedWorld ranks players by their coins. Its query "rank" is answered only once a test lets it.
func newRankedWorld(t *testing.T) *world {
	w := newWorld(t)
	var err error
	w.Game, err = sim.Build(func(r *sim.Registry) {
		g := (*game.Game)(r)
		game.Component[coins](g, "coins", game.Saved, game.Default(coins{100}), game.Ranked(func(c coins) int64 { return int64(c.N) }))
		game.Command(g, "wave", func(*game.Tick, ecs.Entity, any) error { return nil })
		game.Query(g, "rank", func(ctx context.Context, from ecs.Entity, _ any) (game.Rank, error) {
			return game.RankOf[coins](ctx, from)
		})
	}, func(any) error { return nil })
	equal(t, err, nil)
	w.crash()
	w.HoldQueries = true
	return w
}

func (w *world) answerQueries() {
	w.HoldQueries = false
	w.Step()
	w.HoldQueries = true
}

// replies lists the seq of each reply, and its code if it has one.
func replies(c *rig.Client) (all string) {
	for _, reply := range c.Replies {
		all += fmt.Sprintf("%d%s ", reply.Seq, reply.Code)
	}
	return all
}

func TestAQueryIsAcknowledgedAtOnceAndAnsweredLaterToItsConnectionAlone(t *testing.T) {
	for format := range port.Formats {
		w := newRankedWorld(t)
		alice := w.admit(w.ConnectFrom("192.0.2.1", format).Login("Alice"))
		controller := w.admit(w.Connect().Attach("Alice", protocol.Control))
		w.World.Saves.Want()
		alice.Command("rank", nil)
		w.Step()
		equal(t, alice.Last.Ack, 1)
		alice.Command("wave", nil)
		w.Step()
		w.answerQueries()
		equal(t, replies(alice), "2 1 ")
		equal(t, alice.Last.Ack, 2)
		equal(t, replies(controller), "")

		alice.Command("rank", nil)
		w.Step()
		newer := w.join("Alice")
		w.answerQueries()
		equal(t, replies(newer), "")
		equal(t, w.World.Census()["queries"], 0)
	}
}

func TestQueriesFailInTheLastUpdate(t *testing.T) {
	for name, end := range map[string]func(w *world, alice *rig.Client){
		"logout":   func(_ *world, alice *rig.Client) { alice.Logout() },
		"shutdown": func(w *world, _ *rig.Client) { w.Inbox.Shutdown = true },
		"move": func(w *world, _ *rig.Client) {
			w.Inbox.Notices = []port.Notice{{Player: 1, Release: true, Takeover: true}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newRankedWorld(t)
			alice := w.join("Alice")
			stays, goes := w.admit(w.Connect().Attach("Alice", protocol.Control)), w.admit(w.Connect().Attach("Alice", protocol.Control))
			for _, c := range []*rig.Client{alice, alice, stays, goes} {
				c.Command("rank", nil)
			}
			goes.Logout()
			w.Step()
			equal(t, replies(goes), "1player_offline ")
			end(w, alice)
			w.Step()
			w.answerQueries()
			equal(t, replies(alice), "1player_offline 2player_offline ")
			equal(t, replies(stays), "1player_offline ")
			equal(t, w.World.Census()["queries"], 0)
		})
	}
}

func TestQueriesAreBoundedForEachConnectionAndInAll(t *testing.T) {
	w := newRankedWorld(t)
	for range sim.MaxQueries / sim.MaxQueriesPerConn {
		c := w.join("Alice") // the queries of the connection that it replaces still count
		for range sim.MaxQueriesPerConn + 1 {
			c.Command("rank", nil)
		}
		w.steps(2)
		equal(t, replies(c), "17rate_limited ")
	}
	equal(t, len(w.Queries), sim.MaxQueries)
	bob := w.join("Bob")
	w.World.Saves.Want()
	bob.Command("rank", nil)
	w.Step()
	bob.Command("rank", nil)
	w.answerQueries()
	w.answerQueries()
	equal(t, replies(bob), "1rate_limited 2 ")
}

func TestScoresGoWithTheFirstSaveWithChangesAndWithRepairs(t *testing.T) {
	w := newRankedWorld(t)
	alice := w.join("Alice")
	scored := func() bool {
		w.World.Saves.Want()
		w.Step()
		return w.Out.Checkpoint.Players[0].Scored
	}
	alice.Move(east)
	equal(t, scored(), true)
	equal(t, scored(), false)
	game.Edit[coins](w.game(), 1).N++
	equal(t, scored(), true)
	alice.Logout()
	w.steps(3)

	for save, want := range map[string][]port.Score{
		`{"position":["0","0","0"],"components":{"coins":{"version":1,"data":{"N":7}}}}`: {{Board: "coins", Points: 7}},
		`null`: nil,
	} {
		request := w.Ask(port.Request{Repair: &port.Repair{Player: 1, Name: "Alice", Save: []byte(save)}})
		w.steps(5)
		equal(t, w.Answers[request], port.Answer{ID: request})
		equal(t, w.Store.Account("Alice").Scores, want)
	}
}
