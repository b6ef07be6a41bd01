package systems_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

// The game keeps its own account of who should hear what, while players come, go and are held.
func TestEventsForAllReachThoseWhoAreThereInOrder(t *testing.T) {
	w, random := newWorld(t), rand.New(rand.NewPCG(1, 2))
	due, sent := map[ecs.Entity][]int{}, 0
	announce := func(t *game.Tick) {
		sent++
		t.SendAll(note{sent})
		for player := range t.Players() {
			if s := w.World.Sessions.Of(player); s.State() == ecs.Playing || s.Held() {
				due[player] = append(due[player], sent)
			}
		}
	}
	meddle := func(t *game.Tick) {
		players := slices.Collect(t.Players())
		for range random.IntN(20) {
			switch player := players[random.IntN(len(players))]; random.IntN(40) {
			case 0:
				t.Kick(player, "")
			case 1, 2, 3:
				t.Hold(player, time.Duration(random.IntN(3))*50*time.Millisecond)
			case 7, 8, 9, 10:
				sent++
				t.Send(player, note{sent})
				due[player] = append(due[player], sent)
			default:
				announce(t)
			}
		}
	}
	stumble := func(t *game.Tick, player ecs.Entity, _ coins) error {
		if random.IntN(20) == 0 {
			meddle(t)
			return nil
		}
		t.Hold(player, 0)
		t.SendAll(note{-1})
		return game.Reject("rolled back")
	}
	w.Game, _ = sim.Build(func(r *sim.Registry) {
		g := (*game.Game)(r)
		game.Event[note](g, "note")
		game.Component[coins](g, "coins", game.Default(coins{}))
		game.Each(g, game.Late, "stumble", stumble, game.Every(time.Second))
		g.OnJoin(func(t *game.Tick, _ ecs.Entity) { meddle(t) })
		g.OnLeave(func(t *game.Tick, _ ecs.Entity, _ game.Reason) { meddle(t) })
	}, func(any) error { return nil })
	w.crash()

	var clients []*rig.Client
	for i := range 90 {
		name := fmt.Sprint("Bot", i)
		clients = append(clients, w.ConnectFrom("192.0.2.1", port.Format(i%int(port.Formats))).Login(name))
		if i%6 == 5 {
			w.Step()
			w.Inbox.Notices = append(w.Inbox.Notices, port.Notice{Player: ecs.Entity(1 + random.IntN(i)), Release: true, Takeover: true})
		}
	}
	w.Run(time.Second)
	for _, c := range clients {
		if c.Welcome == nil {
			continue // another world took it as it loaded
		}
		var heard []int
		for _, e := range c.Events {
			heard = append(heard, testkit.Decode[note](t, e.Data).N)
		}
		equal(t, heard, due[c.Welcome.ID])
	}
	equal(t, sent > 500, true)
}

func TestThoseWhoHearOfACrowdShareTheBytes(t *testing.T) {
	for name, format := range formats {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			alice := w.admit(w.ConnectFrom("192.0.2.1", format).Login("Alice"))
			for n := range 1000 {
				w.game().SendAll(note{n})
			}
			w.Step()
			equal(t, len(alice.Events), 1000)
			equal(t, len(w.Out.Frames[0].Data) < 100, true)
		})
	}
}
