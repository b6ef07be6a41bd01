package tiles_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
	"github.com/tickworld/tickworld/game/tiles"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

type Dungeon struct{}

func withDungeons(g *game.Game) {
	install(g)
	game.Component[Dungeon](g, "dungeon", game.Space, game.Saved)
}

func descend(t *game.Tick, player ecs.Entity) ecs.Entity {
	space := t.SpawnPersistent(Dungeon{}, tiles.Level{Map: crypt.Name()})
	entrance, _ := crypt.Object("entrance")
	t.Place(player, entrance.At.In(space))
	return space
}

func wantStop(t *testing.T, w *gametest.World, p *gametest.Player, want ecs.Position) {
	t.Helper()
	p.Move(ecs.Offset{X: 1})
	w.Run(3 * time.Second)
	if got := w.Tick().At(p.ID); got != want {
		t.Errorf("it stopped at %v, want %v", got, want)
	}
}

func TestEachSpaceHasItsOwnWallsAlsoAfterARestart(t *testing.T) {
	w := gametest.New(t, withDungeons, gametest.Spawn(xy(0, 0), 0))
	alice, bob := w.Join("Alice"), w.Join("Bob")
	space := descend(w.Tick(), bob.ID)
	w.Restart()
	alice.Rejoin()
	bob.Rejoin()
	wantStop(t, w, alice, xy(1100, 0))
	wantStop(t, w, bob, xy(7600, 3000).In(space))
	if level, _ := gametest.Seen[tiles.Level](bob, space); level.Map != "crypt" {
		t.Errorf("a client in the crypt is told the map %q", level.Map)
	}
	if atlas.InSight(w.Tick(), alice.ID, bob.ID) || !atlas.InSight(w.Tick(), bob.ID, bob.ID) || atlas.InSight(w.Tick(), alice.ID, space) {
		t.Error("sight does not keep to a space")
	}
	if bare := w.Tick().Spawn(Dungeon{}); atlas.At(w.Tick(), xy(0, 0).In(bare)) != nil {
		t.Error("a space with no level has a map")
	}
}

func TestAWalkerHasItsOwnSize(t *testing.T) {
	w := gametest.New(t, install, gametest.Spawn(xy(0, 0), 0), gametest.Speed(1000))
	alice := w.Join("Alice")
	game.Set(w.Tick(), alice.ID, tiles.Walker{Radius: 50})
	wantStop(t, w, alice, xy(1450, 0))
	game.Set(w.Tick(), alice.ID, tiles.Walker{Ghost: true})
	w.Run(2 * time.Second)
	if at := w.Tick().At(alice.ID); at != xy(3450, 0) {
		t.Errorf("the ghost is at %v", at)
	}
}

func TestSteeringEndsOnTheGoalAtAnyTickRate(t *testing.T) {
	for _, rate := range []int{5, 20, 60} {
		w := gametest.New(t, install, gametest.TickRate(rate))
		goal, ogre := xy(5000, 3000), w.Tick().Spawn(xy(0, 0), tiles.Walker{Radius: 500}) // as wide as the way
		for range 5 * rate {
			atlas.Steer(w.Tick(), ogre, goal, 100)
			w.Step()
		}
		if at := w.Tick().At(ogre); at != goal {
			t.Errorf("at %d ticks a second it ended at %v", rate, at)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	w := gametest.New(t, withDungeons)
	space := w.Tick().Spawn(Dungeon{}, tiles.Level{Map: "crypt"})
	for want, do := range map[string]func(){
		`"crypt", which is not in the atlas`: func() { atlas[:1].At(w.Tick(), xy(0, 0).In(space)) },
		`a name of its own, and "field"`:     func() { tiles.Atlas{field, field}.Install(nil, 400) },
		"map cellar.tmj: open":               func() { tiles.MustLoad(files, "cellar.tmj") },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %q, want %q", got, want)
				}
			}()
			do()
		}()
	}
}

func TestALevelMustNameAMap(t *testing.T) {
	s := &spy{TB: t}
	w := gametest.New(s, func(g *game.Game) {
		withDungeons(g)
		game.Command(g, "dig", func(t *game.Tick, _ ecs.Entity, name string) error {
			t.SpawnPersistent(Dungeon{}, tiles.Level{Map: name})
			return nil
		})
	})
	if w.Join("Alice").Try("dig", "cellar").OK {
		t.Error("a space was made with a map that does not exist")
	}
	testkit.Contains(t, s.errors, `"cellar", which is not in the atlas`)
	w.Restart()
}

// spy keeps the errors that gametest reports.
type spy struct {
	testing.TB
	errors string
}

func (s *spy) Errorf(format string, args ...any) { s.errors += fmt.Sprintf(format, args...) }
func (s *spy) Error(args ...any)                 { s.errors += fmt.Sprint(args...) }

func TestSteeringDoesNotTieAWorldToItsTickRate(t *testing.T) {
	w := gametest.New(t, install)
	atlas.Steer(w.Tick(), w.Tick().Spawn(xy(0, 0)), xy(5000, 3000), 100)
	w.Upgrade(install, gametest.TickRate(30)) // which fails the test if the start is refused
}
