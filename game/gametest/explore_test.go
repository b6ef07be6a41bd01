package gametest_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/protocol"
)

// witness is a test that keeps what it logs, as well as what fails it.
type witness struct {
	victim
	log string
}

func (w *witness) Logf(format string, args ...any) { w.log += fmt.Sprintf(format, args...) }

func explore(install func(*game.Game), options ...gametest.Option) (failure, log string) {
	var w witness
	gametest.Explore(&w, install, options...)
	return w.failures.String(), w.log
}

var says = testkit.Contains

// printed returns the function in a failure.
func printed(failure string) string {
	return regexp.MustCompile(`(?s)func reproduce.*`).FindString(failure)
}

var planted = []struct {
	mistake, command string
	exploit          func(alice, bob, carol *gametest.Player) protocol.Reply
	says             string
	mostLines        int // of the shortest run
}{
	{negativeAmount, "mail", func(alice, bob, _ *gametest.Player) protocol.Reply {
		return alice.Try("mail", gift{bob.ID, -5})
	}, `the letter "parcel" to player 2 would hold -5 "gold"`, 3},
	{giftToOneself, "give", func(alice, _, _ *gametest.Player) protocol.Reply {
		return alice.Try("give", gift{alice.ID, 5})
	}, `5 "gold" came from nowhere`, 2},
	{overflow, "treat", func(alice, bob, carol *gametest.Player) protocol.Reply {
		return alice.Try("treat", round{[]ecs.Entity{bob.ID, bob.ID, carol.ID, carol.ID}, math.MaxInt64/2 + 1})
	}, `the "wallet" of player 2 would hold -9223372036854775708 "gold"`, 5},
	{partnerHasLeft, "accept", func(alice, bob, _ *gametest.Player) protocol.Reply {
		bob.Do("offer", gift{alice.ID, 5})
		bob.Logout()
		defer bob.Rejoin()
		return alice.Try("accept", 1<<32) // the first entity
	}, `5 "gold" came from nowhere`, 5},
}

func TestTheBalanceRuleStopsEachPlantedMistake(t *testing.T) {
	for _, p := range planted {
		var v victim
		w := gametest.New(&v, economy(p.mistake))
		alice, bob, carol := w.Join("Alice"), w.Join("Bob"), w.Join("Carol")
		reply := p.exploit(alice, bob, carol)
		w.Run(3 * time.Second)
		says(t, v.failures.String(), "the books of command/"+p.command+" do not balance: "+p.says)
		for _, player := range []*gametest.Player{alice, bob, carol} {
			if held := gametest.Get[wallet](w, player.ID); held.Gold != 100 || reply.Code != protocol.Internal {
				t.Errorf("after %s the reply is %+v, and player %d has %v", p.mistake, reply, player.ID, held)
			}
		}
	}
}

func TestExploreFindsEachPlantedMistakeAndShrinksItsRun(t *testing.T) {
	for _, p := range planted {
		t.Run(p.mistake, func(t *testing.T) {
			for seed := range uint64(3) {
				failure, _ := explore(economy(p.mistake), gametest.Seed(seed))
				says(t, failure, "the books of command/"+p.command+" do not balance")
				if lines := strings.Count(printed(failure), "\n\t"); lines > p.mostLines {
					t.Errorf("seed %d gives %d lines, where %d would do:\n%s", seed, lines, p.mostLines, failure)
				}
			}
		})
	}
}

func TestTheSeedDecidesTheRuns(t *testing.T) {
	with := func(seed uint64) string {
		failure, _ := explore(economy(giftToOneself), gametest.Seed(seed))
		return failure
	}
	if first := with(1); first != with(1) || first == with(2) {
		t.Errorf("seed 1 gives\n%s\nand then\n%s\nand seed 2\n%s", first, with(1), with(2))
	}
}

func TestThePrintedCodeCompilesAndFailsInTheSameWay(t *testing.T) {
	testkit.Slow(t)
	source := `package gametest_test
import ("encoding/json"; "testing"; "time"; "github.com/tickworld/tickworld/ecs"; "github.com/tickworld/tickworld/game/gametest")
`
	var wanted []string
	for i, mistake := range []string{negativeAmount, giftToOneself, overflow, partnerHasLeft, unstoredGoods, refundFromAfar} {
		failure, _ := explore(economy(mistake))
		name := fmt.Sprint("reproduce", i)
		source += strings.Replace(printed(failure), "reproduce", name, 1)
		source += fmt.Sprintf("func Test%d(t *testing.T) { %s(gametest.New(t, economy(%q))) }\n", i, name, mistake)
		wanted = append(wanted, fmt.Sprintf("--- FAIL: Test%d", i), strings.Split(failure, "\n")[0])
	}
	says(t, source, ".Rejoin()", "w.Run(", ".Move(", "w.Grant(", "w.FailJobs()")
	dir := t.TempDir()
	testkit.Must(t, os.WriteFile(filepath.Join(dir, "found_test.go"), []byte(source), 0o600))
	testkit.Must(t, os.WriteFile(filepath.Join(dir, "planted_test.go"), []byte(testkit.Read(t, "planted_test.go")), 0o600))
	output, _ := exec.Command("go", "test", filepath.Join(dir, "found_test.go"), filepath.Join(dir, "planted_test.go")).CombinedOutput()
	says(t, string(output), wanted...)
}

func TestExplorePassesAGameThatIsRightAndNamesWhatNeverSucceeded(t *testing.T) {
	failure, log := explore(func(g *game.Game) {
		economy("")(g)
		game.Command(g, "open", func(_ *game.Tick, _ ecs.Entity, word string) error { return game.Reject("wrong word") })
		game.Command(g, "jam", func(*game.Tick, ecs.Entity, struct{}) error { return errors.New("the till is jammed") })
		game.Command(g, "trip", func(*game.Tick, ecs.Entity, struct{}) error { panic("left out") })
	}, gametest.Steps(1500), gametest.Except("trip"))
	if failure != "" || strings.Count(log, "jammed") != 1 {
		t.Errorf("it failed with %q, and logged:\n%s", failure, log)
	}
	says(t, log, "5 of 7 commands succeeded", "open, most often with rejected: wrong word", "jam, most often with internal")
}

func TestExploreFindsGoodsThatASaveLoses(t *testing.T) {
	failure, _ := explore(economy(unstoredGoods))
	says(t, failure, "goods change by being saved and loaded: entity ", `lost 1 "gold"`, `"hide"`, ".Rejoin()")
}

func TestExploreFindsABrokenInvariantAndLetsItChangeNothing(t *testing.T) {
	nobodyIsRich := gametest.Invariant(func(t *game.Tick) error {
		for player, w := range game.All[wallet](t) {
			if game.Edit[wallet](t, player).Gold = 0; w.Gold > 150 {
				return fmt.Errorf("player %d is rich", player)
			}
		}
		return nil
	})
	failure, _ := explore(economy(""), gametest.Invariant(func(*game.Tick) error { return nil }), nobodyIsRich)
	says(t, failure, "invariant 2 is broken: player ", " is rich")

	var v victim
	w := gametest.New(&v, economy(""), nobodyIsRich)
	w.Join("Alice").Do("give", gift{w.Join("Bob").ID, 60})
	if w.Run(time.Second); v.failures.String() != "invariant 1 is broken: player 2 is rich\n" {
		t.Errorf("a plain test failed with %q", v.failures.String())
	}
}

func TestExploreGetsPastWhatGuardsACommand(t *testing.T) {
	type (
		spell  string
		ticket struct{ Code int64 }
		uses   struct{ N int }
		tome   struct{ Spells map[spell]int }
		tree   struct {
			Kids []*tree
			Any  any
			When time.Time
			At   ecs.Position
			Size map[uint8]float32
			ticket
		}
	)
	trap := func(t *game.Tick, _ ecs.Entity, _ struct{}) error { panic("reached") }
	trapIf := func(reached bool) error {
		if reached {
			panic("reached")
		}
		return nil
	}
	for guard, install := range map[string]func(*game.Game){
		"roles": func(g *game.Game) { game.Command(g, "do", trap, game.Requires("gm", "mod"), game.Requires("staff")) },
		"a long cooldown": func(g *game.Game) {
			game.Component[uses](g, "uses", game.Saved, game.Default(uses{}))
			game.Command(g, "do", func(t *game.Tick, from ecs.Entity, _ struct{}) error {
				game.Edit[uses](t, from).N++
				return trapIf(game.Edit[uses](t, from).N == 5)
			}, game.Cooldown(40*24*time.Hour))
		},
		"a key in the view": func(g *game.Game) {
			game.Resource[tome](g, "tome", game.Public, game.Default(tome{map[spell]int{"xyzzy": 1}}))
			game.Command(g, "do", func(_ *game.Tick, _ ecs.Entity, s spell) error { return trapIf(s == "xyzzy") })
		},
		"a typed reply": func(g *game.Game) {
			game.CommandWithReply(g, "ask", func(*game.Tick, ecs.Entity, struct{}) (ticket, error) { return ticket{918273}, nil })
			game.Command(g, "do", func(_ *game.Tick, _ ecs.Entity, a tree) error { return trapIf(a.Code == 918273 && len(a.Kids) > 0) })
		},
		"an untyped reply": func(g *game.Game) {
			game.Command(g, "ask", func(t *game.Tick, _ ecs.Entity, _ struct{}) error { t.Reply(ticket{1<<60 + 1}); return nil })
			game.Command(g, "do", func(_ *game.Tick, _ ecs.Entity, a ticket) error { return trapIf(a.Code == 1<<60+1) })
		},
		"an event": func(g *game.Game) {
			game.Event[ticket](g, "ticket")
			g.OnJoin(func(t *game.Tick, player ecs.Entity) { t.Send(player, ticket{918273}) })
			game.Command(g, "do", func(_ *game.Tick, _ ecs.Entity, code uint32) error { return trapIf(code == 918273) })
		},
		"a query's answer": func(g *game.Game) {
			game.Query(g, "ask", func(context.Context, ecs.Entity, struct{}) (string, error) { return "plugh", nil })
			game.Query(g, "do", func(_ context.Context, _ ecs.Entity, word string) (any, error) { return nil, trapIf(word == "plugh") })
		},
		"a word from Values": func(g *game.Game) {
			game.Command(g, "do", func(_ *game.Tick, _ ecs.Entity, word string) error { return trapIf(word == "sesame") })
		},
		"a distance": func(g *game.Game) {
			g.OnStart(func(t *game.Tick) { t.Spawn(ecs.At(30_000, 20_000, 0)) })
			game.Command(g, "do", func(t *game.Tick, from, e ecs.Entity) error {
				return trapIf(!t.IsPlayer(e) && t.Distance(from, e) < 1000)
			})
		},
	} {
		if failure, log := explore(install, gametest.Values([]string{"sesame"})); !strings.Contains(failure, "/do: reached") {
			t.Errorf("with %s it failed with %q, and logged:\n%s", guard, failure, log)
		}
	}
}

func TestExploreDoesNoRealWorkOfAJob(t *testing.T) {
	type charge struct{ Cents int }
	var results []string
	install := func(g *game.Game) {
		work := func(context.Context, charge) (string, error) { t.Error("a card was charged"); return "", nil }
		game.Job(g, "charge", work, func(_ *game.Tick, _ charge, result string, err error) {
			results = append(results, fmt.Sprint(result, err))
		}, game.Durable())
		g.OnStart(func(t *game.Tick) { t.Start(charge{}) })
		game.Command(g, "buy", func(t *game.Tick, _ ecs.Entity, c charge) error { t.Start(c); return nil })
	}
	stub := gametest.Setup(func(w *gametest.World) { gametest.Stub(w, func(charge) (string, error) { return "paid", nil }) })
	for want, options := range map[string][]gametest.Option{"the test gave this job no Stub": nil, "paid<nil>": {stub}} {
		results = nil
		gametest.Explore(t, install, append(options, gametest.Steps(200))...)
		if got := slices.Compact(results); !slices.Equal(got, []string{want}) {
			t.Errorf("the results were %q, want only %q", got, want)
		}
	}
}

func TestKicksBansAndHoldsAreNoFailure(t *testing.T) {
	gametest.Explore(t, func(g *game.Game) {
		game.Command(g, "punish", func(t *game.Tick, _ ecs.Entity, a gift) error {
			if !t.IsPlayer(a.To) {
				return game.Reject("nobody")
			}
			[]func(){
				func() { t.Kick(a.To, "out") },
				func() { t.Ban(a.To, 2*time.Second, "out") },
				func() { t.Hold(a.To, 5*time.Second) },
			}[t.Rand().IntN(3)]()
			return nil
		})
	}, gametest.Steps(2000))
}

func TestExploreSaysWhyItCannotStartOrRepeat(t *testing.T) {
	failure, _ := explore(economy(""), gametest.Except("steal"))
	says(t, failure, `Except names "steal"`)
	failure, _ = explore(func(g *game.Game) { economy("")(g); economy("")(g) })
	says(t, failure, "the game cannot start")

	calls := 0
	failure, _ = explore(func(g *game.Game) {
		game.Command(g, "count", func(*game.Tick, ecs.Entity, struct{}) error {
			if calls++; calls == 3 {
				panic("third time")
			}
			return nil
		})
	})
	says(t, failure, "third time", "depends on something outside its world")
}

var withIsle = gametest.Setup(func(w *gametest.World) { w.Beside("isle") })

func TestExploreCrashesAnyWorld(t *testing.T) {
	type tally struct{ Starts int }
	failure, _ := explore(func(g *game.Game) {
		game.Resource[tally](g, "tally", game.Saved)
		game.Job(g, "report", func(context.Context, tally) (bool, error) { return true, nil }, func(*game.Tick, tally, bool, error) {})
		g.OnStart(func(t *game.Tick) {
			starts := &game.EditResource[tally](t).Starts
			if *starts++; *starts == 3 && t.World() == "isle" { // the end of a run restarts it only once
				panic("third start")
			}
		})
	}, withIsle)
	says(t, failure, "third start", "w.FailJobs()", `w.Named("isle").FailJobs()`)
	if !regexp.MustCompile(`w\.Named\("isle"\)\.(Crash|Restart)\(\)`).MatchString(failure) {
		t.Errorf("the printed run does not stop the isle:\n%s", failure)
	}
}

func TestExploreFollowsTransfers(t *testing.T) {
	arrivals := 0
	failure, _ := explore(func(g *game.Game) {
		economy("")(g)
		game.Command(g, "sail", func(t *game.Tick, from ecs.Entity, world string) error {
			return t.Transfer(from, world, ecs.Position{})
		})
		g.OnJoin(func(t *game.Tick, player ecs.Entity) {
			if t.JoinReason(player) == game.Arrived {
				arrivals++
			}
		})
	}, withIsle, gametest.Steps(1500))
	if failure != "" || arrivals == 0 {
		t.Errorf("after %d arrivals it failed with %s", arrivals, failure)
	}
}
