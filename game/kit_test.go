package game_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

type (
	coins  struct{ N int }
	health struct{ Points int }
	immune struct{}
	secret struct{ Word string }
	clock  struct{ Hour int }
	noise  struct{ Text string }
	none   = struct{}
)

var east = ecs.Offset{X: 1}

func basics(g *game.Game) {
	game.Component[coins](g, "coins", game.Saved, game.OwnerOnly, game.Default(coins{10}))
	game.Component[health](g, "health", game.Saved, game.Public)
	game.Component[immune](g, "immune")
	game.Component[secret](g, "secret", game.Saved)
	game.Event[noise](g, "noise")
}

// start runs the basics, and whatever else a test installs.
func start(t testing.TB, installs ...func(*game.Game)) *gametest.World {
	t.Helper()
	return gametest.New(t, func(g *game.Game) {
		basics(g)
		for _, install := range installs {
			install(g)
		}
	})
}

// rolledBack runs game code, between ticks, as a transaction that is rejected.
func rolledBack(t *game.Tick, do func()) {
	core := (*sim.Tick)(t).World()
	core.Entities.Tx.Prepare(false) // what the test has set up so far
	core.Entities.Tx.Commit()
	core.Transact(sim.Call{Label: new("a test")}, func(*sim.Tick) error { do(); return game.Reject("no") })
}

func equal[T any](t testing.TB, got, want T) { t.Helper(); testkit.Equal(t, got, want) }

var mentions = testkit.Contains

func has[T any](_ T, found bool) bool { return found }

func value[T any](v T, _ bool) T { return v }

func holders[T any](t *game.Tick, filters ...game.Filter) (found []ecs.Entity) {
	for e := range game.All[T](t, filters...) {
		found = append(found, e)
	}
	return found
}

var panicOf = testkit.PanicOf

// spy stands in for a test, to hear what gametest would fail it with.
type spy struct {
	testing.TB
	strings.Builder
	log strings.Builder
}

func (s *spy) Helper()                           {}
func (s *spy) Output() io.Writer                 { return &s.log }
func (s *spy) Cleanup(func())                    {}
func (s *spy) Error(args ...any)                 { fmt.Fprintln(s, args...) }
func (s *spy) Errorf(format string, args ...any) { s.Error(fmt.Sprintf(format, args...)) }
func (s *spy) Fatalf(format string, args ...any) { s.Errorf(format, args...); panic(s) }

// untilFatal runs steps that may end in Fatalf, and returns all that the spy has heard.
func (s *spy) untilFatal(steps func()) (heard string) {
	defer func() {
		if cause := recover(); cause != nil && cause != s {
			panic(cause)
		}
		heard = s.String()
	}()
	steps()
	return
}
