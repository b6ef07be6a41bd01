package game_test

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
)

type parcel struct {
	N      int
	Text   string
	Weight float64
}

type mailing struct {
	To      ecs.Entity
	N, Size int
}

// post is a game in which parcels carry coins. It notes each that is offered.
type post struct {
	offered, taken []int
	refuse         func(parcel) error
}

func (p *post) install(g *game.Game) {
	game.Letter(g, "parcel", func(t *game.Tick, to ecs.Entity, sent parcel) error {
		if p.offered = append(p.offered, sent.N); to != 0 {
			game.Edit[coins](t, to).N += sent.N
		}
		if p.refuse != nil {
			if err := p.refuse(sent); err != nil {
				return err
			}
		}
		p.taken = append(p.taken, sent.N)
		return nil
	})
	game.Command(g, "mail", func(t *game.Tick, from ecs.Entity, m mailing) error {
		game.Edit[coins](t, from).N -= m.N
		t.Post(m.To, parcel{N: m.N, Text: strings.Repeat("a", m.Size)})
		return nil
	})
}

func startPost(t testing.TB, installs ...func(*game.Game)) (*post, *gametest.World) {
	p := &post{}
	return p, start(t, append(installs, p.install)...)
}

func purse(w *gametest.World, p *gametest.Player) int { return gametest.Get[coins](w, p.ID).N }

func upTo(n int) (list []int) {
	for i := range n {
		list = append(list, i)
	}
	return list
}

func TestALetterTakesEffectOnceWheneverTheServerCrashes(t *testing.T) {
	for ticks := range 25 {
		_, w := startPost(t)
		alice, bob := w.Join("Alice"), w.Join("Bob")
		alice.Do("mail", mailing{To: bob.ID, N: 3})
		for range ticks {
			w.Step()
		}
		w.Crash()
		alice.Rejoin()
		bob.Rejoin()
		w.Run(3 * time.Second)
		equal(t, []int{purse(w, alice), purse(w, bob)}, []int{7, 13})
	}
}

func TestLettersWaitForAJoinAndComeInOrder(t *testing.T) {
	joins := 0
	p, w := startPost(t, func(g *game.Game) { g.OnJoin(func(*game.Tick, ecs.Entity) { joins++ }) })
	bob := w.Join("Bob")
	bob.Drop()
	for n := range 300 {
		w.Tick().Post(bob.ID, parcel{N: n}, game.NotBefore(w.Tick().Now().Add(time.Duration(n%3)*time.Second)))
	}
	w.Run(5 * time.Second)
	equal(t, p.offered, nil)
	p.refuse = func(parcel) error { equal(t, joins, 2); return nil }
	bob.Rejoin()
	w.Step()
	equal(t, len(p.taken), 64)
	w.Run(time.Second)
	equal(t, p.taken, upTo(300))
}

func TestARefusedLetterIsUndoneAndOfferedAgain(t *testing.T) {
	p, w := startPost(t)
	bob := w.Join("Bob")
	p.refuse = func(sent parcel) error {
		return map[int]error{1: game.Reject("bag full"), 2: errors.New("broken")}[sent.N]
	}
	for _, n := range []int{1, 2, 4} {
		w.Tick().Post(bob.ID, parcel{N: n})
	}
	w.Run(9 * time.Second)
	equal(t, p.offered, []int{1, 2, 4})
	equal(t, purse(w, bob), 14)
	w.Run(3 * time.Second)
	equal(t, p.offered, []int{1, 2, 4, 1, 2})

	p.refuse = nil
	bob.Drop()
	bob.Rejoin()
	w.Step()
	equal(t, purse(w, bob), 17)
}

func TestManyRefusedLettersHoldUpNoOther(t *testing.T) {
	const refused = 2500
	p, w := startPost(t)
	p.refuse = func(sent parcel) error { return map[bool]error{true: game.Reject("no")}[sent.N >= 0] }
	for n := range refused {
		w.Tick().PostWorld(w.Tick().World(), parcel{N: n})
	}
	w.Run(5 * time.Second)
	w.Tick().PostWorld("main", parcel{N: -1})
	w.Run(time.Second)
	equal(t, p.offered, append(upTo(refused), -1))
	p.refuse = nil
	w.Run(15 * time.Second)
	equal(t, len(p.taken), refused+1)
}

func TestATimerOutlastsARestart(t *testing.T) {
	p, w := startPost(t)
	due := w.Tick().Now().Add(time.Minute)
	w.Tick().PostWorld("main", parcel{N: 1}, game.NotBefore(due))
	w.Tick().PostWorld("main", parcel{N: 2}, game.NotBefore(time.Unix(1<<60, 0)))
	w.Tick().PostWorld("elsewhere", parcel{N: 3})
	w.Restart()
	w.Until(func() bool { return p.taken != nil })
	if late := w.Tick().Now().Sub(due); late < 0 || late > 1100*time.Millisecond {
		t.Errorf("the letter came %v after its time", late)
	}
	equal(t, p.taken, []int{1})
}

func TestAKeyDropsARepeatEvenAfterTheTypeIsRenamedAndMigrated(t *testing.T) {
	p, w := startPost(t)
	alice, bob := w.Join("Alice"), w.Join("Bob")
	alice.Logout()
	for n, to := range []ecs.Entity{bob.ID, bob.ID, alice.ID} {
		w.Tick().Post(to, parcel{N: n + 1}, game.Key("order 1"))
	}
	w.Run(time.Second)
	equal(t, p.taken, []int{1})

	type gift struct{ Coins int }
	var gifts []gift
	w.Upgrade(func(g *game.Game) {
		basics(g)
		game.Letter(g, "gift", func(_ *game.Tick, _ ecs.Entity, sent gift) error { gifts = append(gifts, sent); return nil },
			game.Formerly("parcel"), game.Migrate(func(old parcel) gift { return gift{old.N * 10} }))
	})
	w.Tick().Post(alice.ID, gift{4}, game.Key("order 1"))
	w.Tick().Post(alice.ID, gift{5}, game.Key("order 2"))
	alice.Rejoin()
	w.Run(time.Second)
	equal(t, gifts, []gift{{30}, {5}})
}

func TestALetterThatCannotBeReadWaitsForAGameThatCan(t *testing.T) {
	var taken []clock
	newest := letterOf(&taken, game.Migrate(func(old clock) clock { return old }))
	w := start(t, newest)
	w.Tick().PostWorld("main", clock{1})
	for _, name := range []string{"other", "x"} { // an unknown type, and then a version that is too new
		w.Upgrade(func(g *game.Game) {
			game.Letter(g, name, func(*game.Tick, ecs.Entity, clock) error { t.Error("it was handled"); return nil })
		})
		w.Run(time.Second)
	}
	w.Upgrade(newest)
	w.Run(time.Second)
	equal(t, taken, []clock{{1}})
}

func TestARolledBackTransactionPostsNothing(t *testing.T) {
	p, w := startPost(t)
	rolledBack(w.Tick(), func() { w.Tick().PostWorld("main", parcel{N: 1}) })
	w.Run(2 * time.Second)
	equal(t, p.offered, nil)
}

func TestABadLetterRollsItsCommandBack(t *testing.T) {
	for cause, letter := range map[string]any{
		"at most 64 KiB":    parcel{Text: strings.Repeat("a", 64<<10)},
		"cannot be encoded": parcel{Weight: math.NaN()},
		"call game.Letter":  noise{},
	} {
		s := &spy{TB: t}
		_, w := startPost(s, func(g *game.Game) {
			game.Command(g, "bad", func(t *game.Tick, from ecs.Entity, _ none) error {
				game.Edit[coins](t, from).N = 0
				t.Post(from, letter)
				return nil
			})
		})
		alice := w.Join("Alice")
		equal(t, alice.Try("bad", nil).Code, "internal")
		equal(t, purse(w, alice), 10)
		mentions(t, s.String(), cause)
	}
}

func TestMistakesInRegisteringLetters(t *testing.T) {
	s := &spy{TB: t}
	mentions(t, s.untilFatal(func() {
		startPost(s, func(g *game.Game) {
			game.Letter(g, "parcel", func(*game.Tick, ecs.Entity, parcel) error { return nil }, game.Public)
			game.Letter(g, "pointer", func(*game.Tick, ecs.Entity, *noise) error { return nil })
			game.Letter(g, "moved", func(*game.Tick, ecs.Entity, clock) error { return nil }, game.Migrate(func(none) noise { return noise{} }))
		})
	}), "registered twice", "is already the letter", "only options are Migrate, Formerly, Holds and Returned", "plain value", "migration 1 makes")
}

func TestALetterReachesAnotherWorldWithinTwoCheckpoints(t *testing.T) {
	_, w := startPost(t)
	east := w.Beside("east")
	alice, bob := w.Join("Alice"), east.Join("Bob")
	alice.Do("mail", mailing{To: bob.ID, N: 3})
	w.Run(2 * time.Second)
	equal(t, purse(east, bob), 13)
}

func TestAHooksLetterThatIsTooLargeRollsItBackAndANaNBecomesZero(t *testing.T) {
	s := &spy{TB: t}
	p, w := startPost(s, func(g *game.Game) {
		g.OnJoin(func(t *game.Tick, player ecs.Entity) {
			t.Post(player, parcel{N: 3})
			t.Post(player, parcel{N: 1, Text: strings.Repeat("a", 64<<10)})
		})
		g.OnJoin(func(t *game.Tick, player ecs.Entity) { t.Post(player, parcel{N: 2, Weight: math.NaN()}) })
	})
	w.Join("Alice")
	w.Run(2 * time.Second)
	equal(t, p.offered, []int{2})
	mentions(t, s.String(), "at most 64 KiB")
}
