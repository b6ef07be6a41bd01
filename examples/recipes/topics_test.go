package recipes

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
)

func TestFriendsSeeWhereEachOtherAre(t *testing.T) {
	main := gametest.New(t, friends)
	island := main.Beside("island")
	alice, bob, carol := main.Join("Alice"), island.Join("Bob"), main.Join("Carol")
	aliceSees := func(when string, want online) {
		t.Helper()
		main.Run(3500 * time.Millisecond)
		if got, _ := gametest.Seen[online](alice, alice.ID); !maps.Equal(got, want) {
			t.Errorf("%s, Alice sees %v, want %v", when, got, want)
		}
	}
	alice.Do("befriend", bob.ID)
	alice.Do("befriend", carol.ID)
	aliceSees("before anyone agrees", online{})
	bob.Do("befriend", alice.ID)
	aliceSees("once Bob has", online{bob.ID: "island"})
	island.Crash()
	aliceSees("after his world crashed", online{})
	bob.MoveTo(main)
	aliceSees("once he is here", online{bob.ID: "main"})
	bob.Drop()
	aliceSees("after he lost his link", online{})
}

func withGuilds(g *game.Game) { mail(g); guilds(g) }

func TestAGuildChatsAcrossWorlds(t *testing.T) {
	main := gametest.New(t, withGuilds)
	island := main.Beside("island")
	alice, bob, carol := main.Join("Alice"), island.Join("Bob"), island.Join("Carol")
	for _, p := range []*gametest.Player{alice, bob, carol} {
		p.Do("enlist", guild{alice.ID})
	}
	carol.Do("enlist", guild{carol.ID})
	island.Restart()
	bob.Rejoin()
	carol.Rejoin()
	alice.Do("guild_say", strings.Repeat("\x01", 1000))
	main.Step()
	if got := gametest.Events[guildChat](bob); !slices.Equal(got, []guildChat{{"Alice", strings.Repeat("\x01", 300)}}) {
		t.Errorf("Bob hears %q", got)
	}
	if got := gametest.Events[guildChat](carol); got != nil {
		t.Errorf("Carol, who has left, hears %q", got)
	}
}

func TestOnlyItsLeaderTakesFromAGuildsBank(t *testing.T) {
	main := gametest.New(t, withGuilds)
	island := main.Beside("island")
	alice, bob := island.Join("Alice"), island.Join("Bob")
	alice.Do("enlist", guild{alice.ID})
	bob.Do("enlist", guild{alice.ID})
	expect := func(hers, his int, news string) {
		t.Helper()
		main.Run(time.Second)
		heard := gametest.Events[guildChat](bob)
		a, b := gametest.Get[purse](island, alice.ID).Coins, gametest.Get[purse](island, bob.ID).Coins
		if last := heard[len(heard)-1].Text; a != hers || b != his || last != news {
			t.Errorf("they have %d and %d and hear %q, want %d, %d and %q", a, b, last, hers, his, news)
		}
	}
	bob.Do("bank", 70)
	bob.Try("bank", 31)
	bob.Try("bank", -10)
	expect(100, 30, "The bank holds 70 coins.")
	alice.Do("bank", -20)
	main.Crash()
	expect(120, 30, "The bank holds 50 coins.")
	alice.Do("bank", math.MinInt)
	expect(170, 30, "The bank holds 0 coins.")
}

func TestADepositComesBackIfTheBanksWorldIsDown(t *testing.T) {
	w := gametest.New(t, withGuilds, gametest.Name("island"))
	alice := w.Join("Alice")
	alice.Do("bank", 70)
	w.Skip(time.Minute)
	w.Until(func() bool { return gametest.Get[purse](w, alice.ID).Coins == 100 })
	if got := gametest.Events[guildChat](alice); !slices.Equal(got, []guildChat{{Text: "The bank is closed."}}) {
		t.Errorf("Alice hears %q", got)
	}
}

func TestExploreGuilds(t *testing.T) { gametest.Explore(t, withGuilds, gametest.Steps(1000)) }
