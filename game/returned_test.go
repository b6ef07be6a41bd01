package game_test

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store/memstore"
)

// consignment is a parcel of 3 coins, and how to post it.
type consignment struct {
	To               ecs.Entity
	World            string
	Wait, Life       time.Duration
	Unwanted, PutOff bool
}

// courier is a game whose parcels come back. It notes where each did.
type courier struct {
	cameBack  []string
	noHandler bool
}

func (c *courier) install(g *game.Game) {
	credit := func(t *game.Tick, to ecs.Entity) {
		if to != 0 {
			game.Edit[coins](t, to).N += 3
		}
	}
	options := []game.Option{game.Returned(func(t *game.Tick, sender ecs.Entity, _ consignment) error {
		credit(t, sender)
		c.cameBack = append(c.cameBack, fmt.Sprint(sender, " in ", t.World()))
		return nil
	})}
	if c.noHandler {
		options = nil
	}
	game.Letter(g, "consignment", func(t *game.Tick, to ecs.Entity, sent consignment) error {
		switch credit(t, to); {
		case sent.Unwanted:
			return fmt.Errorf("wrapped: %w", game.SendBack("not for %d", to))
		case sent.PutOff:
			return game.Reject("later")
		}
		return nil
	}, options...)
	game.Command(g, "ship", func(t *game.Tick, from ecs.Entity, sent consignment) error {
		game.Edit[coins](t, from).N -= 3
		ship(t, sent)
		return nil
	})
}

func ship(t *game.Tick, sent consignment) {
	options := []game.PostOption{game.NotBefore(t.Now().Add(sent.Wait))}
	if sent.Life != 0 {
		options = append(options, game.Expires(t.Now().Add(sent.Life)))
	}
	if sent.World != "" {
		t.PostWorld(sent.World, sent, options...)
	} else {
		t.Post(sent.To, sent, options...)
	}
}

func TestALetterThatCannotBeDeliveredComesBackOnceWheneverAWorldCrashes(t *testing.T) {
	const bob, carol = 2, 3 // online in another world, and offline
	for name, sent := range map[string]consignment{
		"no such player":             {To: 99},
		"no such id":                 {To: math.MinInt64},
		"a timer for no such player": {To: 99, Wait: time.Hour},
		"sent back":                  {To: bob, Unwanted: true},
		"sent back by a world":       {World: "east", Unwanted: true},
		"expired as it was posted":   {To: bob, Life: math.MinInt64},
		"expired while put off":      {To: bob, PutOff: true, Life: time.Second},
		"expired before it was due":  {To: bob, Wait: time.Hour, Life: time.Second},
		"expired while offline":      {To: carol, Life: time.Second},
		"expired for no such world":  {World: "atlantis", Life: time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			for ticks := 0; ticks < 50; ticks += 1 + ticks/2 {
				w := start(t, new(courier).install)
				east := w.Beside("east")
				alice, bob := w.Join("Alice"), east.Join("Bob")
				w.Join("Carol").Logout()
				alice.Do("ship", sent)
				for range ticks {
					w.Step()
				}
				for _, world := range []*gametest.World{w, east} {
					world.Crash()
				}
				alice.Rejoin()
				bob.Rejoin()
				w.Run(4 * time.Second)
				equal(t, []int{purse(w, alice), purse(east, bob)}, []int{10, 10})
			}
		})
	}
}

func TestALetterComesBackToThePlayerOrElseTheWorldThatPostedIt(t *testing.T) {
	c := &courier{}
	w := start(t, c.install)
	east := w.Beside("east")
	alice, bob := w.Join("Alice"), w.Join("Bob")
	bob.Logout()
	alice.Do("ship", consignment{To: bob.ID})
	alice.Do("ship", consignment{World: "west"})
	ship(east.Tick(), consignment{To: bob.ID})
	alice.MoveTo(east)
	w.Skip(365 * 24 * time.Hour)
	equal(t, c.cameBack, nil)

	w.Delete(bob.ID)
	w.Run(3 * time.Second)
	equal(t, slices.Sorted(slices.Values(c.cameBack)), []string{"0 in east", "1 in east"})
	w.Beside("west").Run(3 * time.Second)
	equal(t, len(c.cameBack), 2)
}

func TestALetterThatIsHandledInTimeOrHasComeBackNeverExpires(t *testing.T) {
	c := &courier{}
	w := start(t, c.install)
	alice, bob := w.Join("Alice"), w.Join("Bob")
	alice.Do("ship", consignment{To: bob.ID, Life: time.Second})
	alice.Do("ship", consignment{To: bob.ID, Life: math.MaxInt64})
	alice.Do("ship", consignment{To: bob.ID, Wait: time.Second, Life: time.Minute, Unwanted: true})
	alice.Logout()
	w.Run(3 * time.Second)
	w.Skip(time.Hour)
	alice.Rejoin()
	w.Run(time.Second)
	equal(t, []int{purse(w, alice), purse(w, bob), len(c.cameBack)}, []int{4, 16, 1})
}

func TestATimerAndAnExpiryKeepTheirTimesAtAnotherTickRate(t *testing.T) {
	c := &courier{}
	install := func(g *game.Game) { basics(g); c.install(g) }
	w := gametest.New(t, install)
	ship(w.Tick(), consignment{World: "main", Wait: 10 * time.Second, Unwanted: true})
	ship(w.Tick(), consignment{World: "main", Wait: time.Hour, Life: 10 * time.Second})
	w.Upgrade(install, gametest.TickRate(60))
	w.Run(9 * time.Second)
	equal(t, len(c.cameBack), 0)
	w.Run(3 * time.Second)
	equal(t, len(c.cameBack), 2)
}

func TestALetterIsReturnedFromAPlayerWhoseConnectionIsLost(t *testing.T) {
	c := &courier{}
	w := start(t, c.install)
	alice, bob := w.Join("Alice"), w.Join("Bob")
	bob.Drop()
	alice.Do("ship", consignment{To: bob.ID, Life: time.Second})
	w.Run(3 * time.Second)
	equal(t, c.cameBack, []string{"1 in main"})
}

func TestManyLettersThatExpireTogetherComeBackWithinAMinute(t *testing.T) {
	c := &courier{}
	w := start(t, c.install)
	for range 2000 {
		ship(w.Tick(), consignment{World: "main", Wait: time.Hour, Life: time.Second})
	}
	w.Run(6 * time.Second)
	equal(t, len(c.cameBack), 2000)
}

func TestALetterWaitsForAReleaseThatCanTakeItBack(t *testing.T) {
	c := &courier{noHandler: true}
	install := func(g *game.Game) { basics(g); c.install(g) }
	w := gametest.New(&spy{TB: t}, install)
	alice, bob := w.Join("Alice"), w.Join("Bob")
	for _, sent := range []consignment{{To: 99}, {To: bob.ID, Unwanted: true}, {To: bob.ID, Life: -1}} {
		alice.Do("ship", sent)
	}
	w.Run(12 * time.Second)
	equal(t, []int{purse(w, alice), purse(w, bob)}, []int{1, 10})
	for _, c.noHandler = range []bool{false, true, false} { // the second release finds them returned, and cannot take them
		w.Upgrade(install)
		w.Run(2 * time.Second)
	}
	alice.Rejoin()
	w.Run(time.Second)
	equal(t, purse(w, alice), 10)
}

// newReturningEconomy has tributes that their handler sends back, and that their senders take back unless they are of 13 gold.
func newReturningEconomy(t *testing.T) *economy {
	e := &economy{t: t, alice: 1, bob: 2}
	e.start(memstore.New(), func(g *game.Game) {
		game.Component[hoard](g, "hoard", game.Saved, game.Default(hoard{Gold: 100}), game.Holds(countHoard[hoard]))
		game.Letter(g, "tribute", func(*game.Tick, ecs.Entity, tribute) error { return game.SendBack("no thanks") },
			game.Holds(countHoard[tribute]),
			game.Returned(func(t *game.Tick, sender ecs.Entity, sent tribute) error {
				if pay(t, sender, sent.Gold); sent.Gold == 13 {
					return game.SendBack("unlucky")
				}
				return nil
			}))
		command(func(t *game.Tick, _ ecs.Entity) error { e.rule(t); return nil })(g)
	})
	return e
}

func TestTheLedgerFollowsALetterBack(t *testing.T) {
	for to, via := range map[ecs.Entity]string{2: "mail to 2", 99: "mail to 99", -5: "mail to 0"} {
		e := newReturningEconomy(t)
		_, moved := e.try(func(t *game.Tick) { pay(t, e.alice, -7); t.Post(to, tribute{Gold: 7}) })
		want := []string{"7 gold: 1 > " + via, "7 gold: " + via + " > mail to 1", "7 gold: mail to 1 > 1"}
		if to != e.bob {
			want = []string{want[0], want[2]} // the store books the return itself
		}
		equal(t, append(moved, e.steps(60)...), want)
		equal(t, e.faults.String(), "")
	}
}

func TestALetterFromOutsideOrThatHasComeBackWaitsForAnOperator(t *testing.T) {
	e := newReturningEconomy(t)
	e.try(func(t *game.Tick) { pay(t, e.alice, -13); t.Post(e.bob, tribute{Gold: 13}) })
	e.steps(10)
	e.Ask(port.Request{Post: &port.Post{To: port.Address{Player: e.bob}, Type: "tribute", Body: []byte(`{"Gold":1}`)}})
	e.steps(60)
	var waiting []string
	for _, l := range e.Store.Letters {
		waiting = append(waiting, fmt.Sprintf("for %d, %q, returned %q", l.To.Player, l.SetAside, l.Returned))
	}
	equal(t, waiting, []string{`for 1, "sent back: unlucky", returned "sent back: no thanks"`, `for 2, "sent back: no thanks", returned ""`})
	equal(t, value(game.Get[hoard](e.tick(), e.alice)).Gold, 87)
}

func TestAWorldGivesUpAPlayerWithNoSessionSoThatItsLettersComeBack(t *testing.T) {
	e := newReturningEconomy(t)
	const absent = 99
	e.Store.Owners[absent] = e.Writer // as a load leaves it that outlives its session
	e.try(func(t *game.Tick) { pay(t, e.alice, -7); t.Post(absent, tribute{Gold: 7}) })
	e.steps(100)
	equal(t, value(game.Get[hoard](e.tick(), e.alice)).Gold, 100)
}

func TestMisusesOfReturnedAndSendBack(t *testing.T) {
	s := &spy{TB: t}
	returned := game.Returned(func(*game.Tick, ecs.Entity, noise) error { return nil })
	mentions(t, s.untilFatal(func() {
		start(s, func(g *game.Game) {
			game.Letter(g, "parcel", func(*game.Tick, ecs.Entity, parcel) error { return nil }, returned)
			game.Component[clock](g, "clock", returned)
		})
	}), "its Returned handler must take a game_test.parcel", "only a letter can be Returned")

	w := start(t, command(func(*game.Tick, ecs.Entity) error { return game.SendBack("not a letter") }))
	reply := w.Join("Alice").Try("do", nil)
	equal(t, []string{string(reply.Code), reply.Message}, []string{"rejected", "not a letter"})
}

type logged struct {
	testing.TB
	log *strings.Builder
}

func (l logged) Output() io.Writer { return l.log }

func TestATestEndsWithAWarningOfALetterForAnUnknownWorld(t *testing.T) {
	var log strings.Builder
	t.Run("the game's test", func(t *testing.T) {
		w := start(logged{t, &log}, new(courier).install)
		for _, world := range []string{"east", "esat", "esat"} {
			ship(w.Tick(), consignment{World: world, Wait: time.Hour})
		}
		w.Step()
		w.Beside("east")
	})
	equal(t, strings.Count(log.String(), "\n"), 1)
	mentions(t, log.String(), "unknown world", "type=consignment world=esat")
}
