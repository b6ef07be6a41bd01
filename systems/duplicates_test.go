package systems_test

import (
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/protocol"
)

func TestATakeoverIsInMemoryInvisibleAndReversible(t *testing.T) {
	w := newWorld(t)
	bob, holder := w.join("Bob"), w.join("Alice")
	id, hooks := holder.Welcome.ID, len(w.hooks)
	game.Set(w.game(), id, mood{"unsaved"})
	w.HoldLoads, w.HoldSaves = true, true
	for range 2 {
		taker := w.Connect().Login("Alice")
		w.Step()
		holder.Command("earn", 5) // queued in the tick of the takeover
		w.Step()
		saidBye(t, holder, protocol.ByeReplaced, false)
		equal(t, taker.Welcome.Resumed, true)
		equal(t, testkit.Decode[mood](t, taker.Entities[id].Components["mood"]), mood{"unsaved"})
		equal(t, seenCoins(t, taker, id), 100)
		holder = taker
	}
	equal(t, bob.Despawns, nil)
	equal(t, len(w.hooks), hooks)
}

func TestFiftyLoginsInOneTickEndWithOneSession(t *testing.T) {
	for name, c := range map[string]struct {
		policy func(*port.Settings)
		winner int
	}{"takeover": {func(*port.Settings) {}, 49}, "reject": {reject, 0}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, c.policy)
			var clients []*rig.Client
			for range 50 {
				clients = append(clients, w.Connect().Login("Alice"))
			}
			w.steps(2) // the second has all the authentication results
			equal(t, w.World.Census()["players"], 1)
			equal(t, len(w.Loads), 1)
			for i, client := range clients {
				equal(t, client.Bye == nil && client.Errors == nil, i == c.winner)
			}
			w.admit(clients[c.winner])
			equal(t, w.hooks, []string{"create Alice", "join Alice"})
		})
	}
}

func TestRejectChangesNothingButAdmitsTheSessionsOwnToken(t *testing.T) {
	w := newWorld(t, reject)
	first := w.join("Alice")
	newcomer := w.Connect().Login("Alice")
	w.steps(3)
	refused(t, newcomer, protocol.AlreadyOnline)
	equal(t, first.Bye, nil)

	second := w.admit(w.Connect().Resume(first.Welcome.Token))
	saidBye(t, first, protocol.ByeReplaced, false)
	second.Drop()
	w.Step()
	equal(t, w.admit(newcomer.Login("Alice")).Welcome.Resumed, true)
}

func TestAnotherWorldGetsAPlayerOnlyIfItsLoginWouldWinHere(t *testing.T) {
	w := newWorld(t)
	alice := w.join("Alice")
	id, hash := port.ReadToken(port.Secret(alice.Welcome.Token))
	w.Inbox.Notices = []port.Notice{{Player: id, Release: true}, {Player: id, Release: true, Takeover: true, TokenHash: "old"}}
	w.Step()
	equal(t, w.state("Alice"), ecs.Playing)

	w.Inbox.Notices = []port.Notice{{Player: id, Release: true, TokenHash: hash}}
	w.Step()
	equal(t, w.Out.Checkpoint.Released, []ecs.Entity{id})
	w.Step()
	saidBye(t, alice, protocol.ByeReplaced, true)
	equal(t, w.hooks[2:], []string{"moved Alice"})

	w.Inbox.Notices = []port.Notice{{Player: id, Release: true}} // a claim that outlived its session
	w.Step()
	equal(t, w.Out.Checkpoint.Released, []ecs.Entity{id})
	equal(t, len(w.Out.Checkpoint.Players), 0)
}
