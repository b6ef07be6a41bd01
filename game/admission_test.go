package game_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
	"github.com/tickworld/tickworld/net/protocol"
)

type (
	visits    struct{ N int } // of one player
	turnstile struct{ N int } // of all
)

// club is a game whose check counts each visit before it gives the answer that the test has chosen.
type club struct {
	*gametest.World
	hooks  []string
	answer func(t *game.Tick, player ecs.Entity) error
}

func newClub(t testing.TB, options ...gametest.Option) *club {
	c := &club{}
	c.World = gametest.New(t, c.install, options...)
	return c
}

func (c *club) install(g *game.Game) {
	game.Component[visits](g, "visits", game.Saved, game.Default(visits{}))
	game.Resource[turnstile](g, "turnstile", game.Saved)
	ran := func(t *game.Tick, player ecs.Entity, hook string) { c.hooks = append(c.hooks, hook+" "+t.Name(player)) }
	g.Admit(func(t *game.Tick, player ecs.Entity) error {
		ran(t, player, "admit")
		game.Edit[visits](t, player).N++
		game.EditResource[turnstile](t).N++
		if c.answer != nil {
			return c.answer(t, player)
		}
		return nil
	})
	g.OnCreate(func(t *game.Tick, player ecs.Entity) {
		if ran(t, player, "create"); t.Name(player) == "Broken" {
			panic("on purpose")
		}
	})
	g.OnJoin(func(t *game.Tick, player ecs.Entity) { ran(t, player, string(t.JoinReason(player))) })
	g.OnLeave(func(t *game.Tick, player ecs.Entity, _ game.Reason) { ran(t, player, "leave") })
}

// ran returns the hooks that have run since it was last called.
func (c *club) ran() string {
	defer func() { c.hooks = nil }()
	return strings.Join(c.hooks, ", ")
}

func TestAdmitRunsFirstAndOnlyForALogin(t *testing.T) {
	c := newClub(t)
	alice := c.Join("Alice")
	equal(t, c.ran(), "admit Alice, create Alice, login Alice")
	alice.Rejoin() // a takeover
	alice.Drop()
	alice.Rejoin()
	equal(t, c.ran(), "leave Alice, reconnected Alice")
	c.Restart()
	alice.Rejoin()
	equal(t, c.ran(), "leave Alice, admit Alice, login Alice")
	equal(t, gametest.Get[visits](c.World, alice.ID).N, 2)
}

// tolerant is a test that expects its game to panic.
type tolerant struct {
	testing.TB
	faults int
}

func (t *tolerant) Error(...any) { t.faults++ }

func TestARefusedLoginLeavesNothingBehind(t *testing.T) {
	for name, refusal := range map[string]struct {
		answer func(*game.Tick, ecs.Entity) error
		code   protocol.Code
		faults int
	}{
		"a rejection": {func(*game.Tick, ecs.Entity) error { return game.Reject("secret: members only") }, protocol.Rejected, 0},
		"an error":    {func(*game.Tick, ecs.Entity) error { return errors.New("secret") }, protocol.Internal, 0},
		"a panic":     {func(*game.Tick, ecs.Entity) error { panic("secret") }, protocol.Internal, 2},
	} {
		t.Run(name, func(t *testing.T) {
			test := &tolerant{TB: t}
			c := newClub(test)
			alice, watcher := c.Join("Alice"), c.Join("Watcher")
			alice.Logout()
			c.answer, c.hooks = refusal.answer, nil
			bob, refused := c.TryJoin("Bob")
			equal(t, alice.TryRejoin(), refused)
			equal(t, refused.Code, refusal.code)
			equal(t, strings.Contains(refused.Message, "secret"), refusal.code == protocol.Rejected)
			equal(t, c.ran(), "admit Bob, admit Alice")
			equal(t, watcher.Sees(alice.ID) || watcher.Sees(bob.ID), false)
			equal(t, test.faults, refusal.faults)

			c.Restart()
			c.answer, c.hooks = nil, nil
			alice.Rejoin()
			bob.Rejoin()
			equal(t, c.ran(), "admit Alice, login Alice, admit Bob, create Bob, login Bob")
			equal(t, gametest.Get[visits](c.World, alice.ID).N, 2)
			equal(t, game.GetResource[turnstile](c.Tick()).N, 4)
		})
	}
}

func TestAFailedOnCreateRollsBackTheCheckToo(t *testing.T) {
	c := newClub(&tolerant{TB: t})
	_, refused := c.TryJoin("Broken")
	equal(t, refused.Code, protocol.SaveUnavailable)
	equal(t, game.GetResource[turnstile](c.Tick()).N, 0)
}

func TestACheckThatBansKeepsWhatItWrote(t *testing.T) {
	c := newClub(t)
	alice := c.Join("Alice")
	alice.Logout()
	c.hooks, c.answer = nil, func(t *game.Tick, player ecs.Entity) error {
		t.Ban(player, time.Second, "wait")
		return nil
	}
	equal(t, alice.TryRejoin().Message, "wait")
	equal(t, c.ran(), "admit Alice")
	c.answer = nil
	c.Run(2 * time.Second)
	alice.Rejoin()
	equal(t, gametest.Get[visits](c.World, alice.ID).N, 3)
}

func TestAFullWorldChecksBeforeTheWaitAndAfterIt(t *testing.T) {
	c := newClub(t, gametest.MaxPlayers(1))
	alice := c.Join("Alice")
	bob, _ := c.TryJoin("Bob")
	carol, _ := c.TryJoin("Carol")
	c.answer = func(t *game.Tick, player ecs.Entity) error {
		if player != carol.ID {
			return game.Reject("no")
		}
		return nil
	}
	dave, refused := c.TryJoin("Dave")
	equal(t, refused.Code, protocol.Rejected)
	equal(t, []int{bob.Place(), carol.Place(), dave.Place()}, []int{1, 2, 0})

	alice.Logout()
	c.Run(time.Second)
	equal(t, []bool{c.Tick().Exists(bob.ID), c.Tick().Exists(carol.ID)}, []bool{false, true})
	equal(t, gametest.Get[visits](c.World, carol.ID).N, 1)
	equal(t, game.GetResource[turnstile](c.Tick()).N, 2)
}

func TestAFullWorldSendsLoginsOnWithoutAWait(t *testing.T) {
	main := newClub(t, gametest.MaxPlayers(1))
	isle := main.Beside("isle")
	main.Join("Alice")
	main.hooks, main.answer = nil, func(t *game.Tick, player ecs.Entity) error { return t.Transfer(player, "isle", ecs.Position{}) }
	bob := main.Join("Bob")
	equal(t, main.ran(), "admit Bob, create Bob, arrived Bob")
	equal(t, gametest.Get[visits](isle, bob.ID).N, 1)
}

func TestAClosedWorldTakesNoTransferButStillSendsPlayersOn(t *testing.T) {
	main := newClub(t)
	isle := main.Beside("isle")
	alice, bob := main.Join("Alice"), main.Join("Bob")
	main.Grant(alice.ID, "staff")
	isle.BeginMaintenance("staff", "Back at six")
	main.Run(2 * time.Second)
	equal(t, main.Tick().Worlds(), []game.World{{Name: "main", Players: 2}})
	mentions(t, main.Tick().Transfer(bob.ID, "isle", ecs.Position{}).Error(), "Back at six")
	equal(t, main.Tick().Transfer(alice.ID, "isle", ecs.Position{}), nil)
	alice.Follow()
	alice.Logout()

	isle.EndMaintenance()
	main.Revoke(alice.ID, "staff")
	main.BeginMaintenance("", "")
	equal(t, bob.TryRejoin().Code, protocol.Maintenance)
	equal(t, main.Join("Alice").World(), isle)
}

func TestExploreCopesWithLoginsThatAreRefusedOrQueued(t *testing.T) {
	c := &club{answer: func(t *game.Tick, player ecs.Entity) error {
		if seen, _ := game.Get[visits](t, player); seen.N > 2 || t.Name(player) == "Bob" {
			return game.Reject("enough")
		}
		return nil
	}}
	gametest.Explore(t, c.install, gametest.MaxPlayers(1), gametest.Steps(300))
	mentions(t, c.ran(), "login Alice", "admit Bob", "admit Carol")
}
