package game_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
)

func ExampleTick_Publish() {
	type Said struct{ Name, Text string }

	install := func(g *game.Game) {
		game.Event[Said](g, "said")
		g.OnJoin(func(t *game.Tick, player ecs.Entity) { t.Subscribe(player, "chat") })
		game.Command(g, "say", func(t *game.Tick, from ecs.Entity, text string) error {
			t.Publish("chat", Said{t.Name(from), fmt.Sprintf("%.300s", text)})
			return nil
		}, game.Cooldown(time.Second))
	}

	mainland := gametest.New(test{}, install)
	island := mainland.Beside("island")
	alice, bob := mainland.Join("Alice"), island.Join("Bob")
	alice.Do("say", "ahoy")
	fmt.Println(gametest.Events[Said](alice), gametest.Events[Said](bob))
	// Output: [{Alice ahoy}] [{Alice ahoy}]
}

func ExampleTick_Subscribe() {
	type Said struct{ Name, Text string }
	type Whisper struct {
		To   ecs.Entity
		Text string
	}

	install := func(g *game.Game) {
		game.Event[Said](g, "said")
		g.OnJoin(func(t *game.Tick, player ecs.Entity) { t.Subscribe(player, fmt.Sprint("player/", player)) })
		game.Command(g, "whisper", func(t *game.Tick, from ecs.Entity, w Whisper) error {
			t.Publish(fmt.Sprint("player/", w.To), Said{t.Name(from), fmt.Sprintf("%.300s", w.Text)})
			return nil
		}, game.Cooldown(time.Second))
	}

	mainland := gametest.New(test{}, install)
	island := mainland.Beside("island")
	alice, bob, carol := mainland.Join("Alice"), island.Join("Bob"), island.Join("Carol")
	alice.Do("whisper", Whisper{bob.ID, "psst"})
	fmt.Println(gametest.Events[Said](bob), gametest.Events[Said](carol))
	// Output: [{Alice psst}] []
}

func TestSubscribersGetWhatWasCommittedInOrder(t *testing.T) {
	first := start(t)
	worlds, random := []*gametest.World{first, first.Beside("b"), first.Beside("c")}, rand.New(rand.NewPCG(1, 2))
	var players []*gametest.Player
	for i := range 6 {
		players = append(players, worlds[i%3].Join(fmt.Sprint("Player", i)))
	}
	type subscription struct {
		player int
		topic  string
	}
	subscribed, want, delivered := map[subscription]bool{}, make([][]noise, len(players)), 0
	topic := func() string { return []string{"chat", "guild/Ærø", "guild/\x00\""}[random.IntN(3)] }
	change := func(i int) (s subscription, on bool) {
		call := worlds[i%3].Tick().Unsubscribe
		if s, on = (subscription{i, topic()}), random.IntN(3) > 0; on {
			call = worlds[i%3].Tick().Subscribe
		}
		call(players[i].ID, s.topic)
		return s, on
	}
	for round := range 200 {
		i := random.IntN(len(players))
		s, on := change(i)
		subscribed[s] = on
		if round%20 == 19 { // leaving the world ends them all
			players[i].Drop()
			players[i].Rejoin()
			want[i] = nil
			for s := range subscribed {
				subscribed[s] = subscribed[s] && s.player != i
			}
		}
		tick := worlds[i%3].Tick()
		for n := range 3 {
			rolledBack(tick, func() {
				change(i)
				change(i)
				tick.Publish(topic(), noise{"rolled back"})
			})
			to, event := topic(), noise{fmt.Sprint(round, n/2)} // two of them are equal
			tick.Publish(to, event)
			for p := range players {
				if subscribed[subscription{p, to}] {
					want[p], delivered = append(want[p], event), delivered+1
				}
			}
		}
		first.Step()
		first.Step()
		for p, player := range players {
			equal(t, gametest.Events[noise](player), want[p])
		}
	}
	if delivered < 500 {
		t.Errorf("only %d events were delivered", delivered)
	}
	for _, p := range players {
		p.Logout()
	}
	for _, w := range worlds {
		census := (*sim.Tick)(w.Tick()).World().Census()
		equal(t, census["topics"]+census["subscribers"], 0)
	}
}

func TestAHeldPlayerKeepsItsSubscriptions(t *testing.T) {
	w := start(t)
	alice := w.Join("Alice")
	w.Tick().Subscribe(alice.ID, "chat")
	w.Tick().Hold(alice.ID, time.Minute)
	alice.Drop()
	alice.Rejoin()
	w.Tick().Publish("chat", noise{"still here"})
	w.Step()
	equal(t, gametest.Events[noise](alice), []noise{{"still here"}})
}

func TestTheLastWordsOfAWorldAreHeard(t *testing.T) {
	w := start(t, func(g *game.Game) {
		g.OnJoin(func(t *game.Tick, player ecs.Entity) { t.Subscribe(player, "chat") })
		g.OnLeave(func(t *game.Tick, player ecs.Entity, _ game.Reason) { t.Publish("chat", noise{t.Name(player)}) })
	})
	other := w.Beside("other")
	other.Join("Bob")
	other.Join("Carol")
	alice := w.Join("Alice")
	other.Restart()
	w.Step()
	equal(t, gametest.Events[noise](alice), []noise{{"Bob"}, {"Carol"}})
}

func TestMistakesWithTopicsNameTheirCause(t *testing.T) {
	w := start(t)
	alice, tick := w.Join("Alice"), w.Tick()
	fits := noise{strings.Repeat("x", 4096-len(`{"Text":""}`))}
	tick.Subscribe(alice.ID, strings.Repeat("x", 200))
	tick.Publish(strings.Repeat("x", 200), fits)
	tick.Unsubscribe(99, "")
	mentions(t, panicOf(func() { tick.Publish("chat", noise{fits.Text + "x"}) }), `"noise" has 4097 bytes`, "4 KiB")
	mentions(t, panicOf(func() { tick.Publish("chat", clock{}) }), "not registered")
	mentions(t, panicOf(func() { tick.Subscribe(tick.Spawn(), "chat") }), "not a player")
	for _, topic := range []string{"", strings.Repeat("x", 201), "\xff"} {
		mentions(t, panicOf(func() { tick.Subscribe(alice.ID, topic) }), "1 to 200 bytes of UTF-8")
		mentions(t, panicOf(func() { tick.Publish(topic, noise{}) }), "1 to 200 bytes of UTF-8")
	}
	w.Step()
	equal(t, gametest.Events[noise](alice), []noise{fits})
}

func TestAWorldDropsWhatItPublishesPastItsRateLimit(t *testing.T) {
	s := &spy{TB: t}
	w := start(s)
	other := w.Beside("other")
	alice, bob := w.Join("Alice"), other.Join("Bob")
	w.Tick().Subscribe(alice.ID, "chat")
	other.Tick().Subscribe(bob.ID, "chat")
	flood := func(event noise) {
		for range 10001 {
			w.Tick().Publish("chat", event)
		}
	}
	want := 0
	arrive := func(more int) {
		t.Helper()
		want += more
		w.Run(time.Second)
		equal(t, len(gametest.Events[noise](alice)), want)
		equal(t, len(gametest.Events[noise](bob)), want)
	}
	rolledBack(w.Tick(), func() { flood(noise{}) }) // which uses none of it
	flood(noise{})
	arrive(10000)
	flood(noise{})
	arrive(2000)
	flood(noise{strings.Repeat("x", 600)})
	arrive(1000)
	mentions(t, s.log.String(), "over its rate limit", "event=noise")
	equal(t, s.String(), "")
}

func TestAnEventOfAnotherReleaseIsDroppedUnlessItsShapeIsTheSame(t *testing.T) {
	type (
		price      struct{ Gold int }
		newerPrice struct{ Gems int }
		novelty    struct{}
	)
	s := &spy{TB: t}
	old := start(s, func(g *game.Game) { game.Event[price](g, "price") })
	newer := old.Beside("newer")
	newer.Upgrade(func(g *game.Game) {
		basics(g)
		game.Event[newerPrice](g, "price")
		game.Event[novelty](g, "novelty")
	})
	alice := old.Join("Alice")
	old.Tick().Subscribe(alice.ID, "news")
	for _, event := range []any{newerPrice{1}, novelty{}, novelty{}, noise{"as ever"}} {
		newer.Tick().Publish("news", event)
	}
	old.Run(time.Second)
	equal(t, gametest.Events[price](alice), nil)
	equal(t, gametest.Events[noise](alice), []noise{{"as ever"}})
	equal(t, strings.Count(s.log.String(), "this release lacks"), 2)
	equal(t, s.String(), "")
}

// usualGap gives a world the server's own --save-gap, which gametest otherwise turns off.
type usualGap struct{}

func (usualGap) Resolve() (port.Settings, string, []string, error) {
	return port.DefaultSettings(), "", []string{"save-gap"}, nil
}

func TestALetterReachesAnotherWorldWithinAQuarterOfASecondOfTicks(t *testing.T) {
	type stamp struct{ Posted time.Time }
	var opened int
	var longest time.Duration
	first := gametest.New(t, func(g *game.Game) {
		game.Letter(g, "stamp", func(t *game.Tick, _ ecs.Entity, s stamp) error {
			opened, longest = opened+1, max(longest, t.Now().Sub(s.Posted))
			return nil
		})
		game.Command(g, "post", func(t *game.Tick, _ ecs.Entity, to ecs.Entity) error {
			t.Post(to, stamp{t.Now()})
			t.PostWorld("main", stamp{t.Now()})
			return nil
		})
	}, gametest.Server(usualGap{}))
	alice, bob := first.Join("Alice"), first.Beside("other").Join("Bob") // whose world ticks second, so its letters just miss a tick
	for range 40 {
		bob.Send("post", alice.ID)
		first.Step()
	}
	first.Run(time.Second)
	equal(t, opened, 80)
	equal(t, longest, 250*time.Millisecond)
}
