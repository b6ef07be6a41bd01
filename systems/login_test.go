package systems_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/net/protocol"
)

func TestANewConnectionIsAuthenticating(t *testing.T) {
	w := newWorld(t)
	c := w.Connect()
	w.Step()
	equal(t, w.session(c).State(), ecs.Authenticating)
	equal(t, w.session(c).Identity(), ecs.Identity{})
}

func TestAGoodLoginGoesThroughLoadingToPlaying(t *testing.T) {
	w := newWorld(t)
	c := w.Connect().Login("Alice")
	for _, want := range []ecs.SessionState{ecs.Authenticating, ecs.Loading, ecs.Playing} {
		w.Step()
		equal(t, w.session(c).State(), want)
	}
	equal(t, c.Welcome.ID > 0 && c.Welcome.Created && c.Sees(c.Welcome.ID), true)
	equal(t, w.hooks, []string{"create Alice", "join Alice"})
}

func TestARefusedLoginLeavesTheSessionToTryAgain(t *testing.T) {
	w := newWorld(t)
	c := w.Connect().Login("")
	w.steps(3)
	refused(t, c, protocol.EmptyName)
	equal(t, w.session(c).State(), ecs.Authenticating)
	w.admit(c.Login("Alice"))
}

func TestIdentityNeverChanges(t *testing.T) {
	w := newWorld(t)
	c := w.Connect().Login("Alice")
	for range 4 { // while it is checked, while it loads, and once it plays
		c.Login("Bob")
		w.Step()
	}
	refused(t, c, protocol.InvalidState, protocol.InvalidState, protocol.InvalidState, protocol.InvalidState)
	equal(t, w.session(c).Identity().Name, "Alice")
	equal(t, w.Store.Account("Bob"), nil)
}

func TestInputBeforeLoginDoesNothing(t *testing.T) {
	w := newWorld(t, allAtOrigin)
	c := w.Connect()
	c.Move(east)
	c.Command("earn", 5)
	c.Logout()
	w.admit(c.Login("Alice"))
	w.steps(5)
	refused(t, c, protocol.InvalidState, protocol.InvalidState, protocol.InvalidState)
	equal(t, c.Entities[c.Welcome.ID].Position, ecs.Position{})
	equal(t, seenCoins(t, c, c.Welcome.ID), 100)
}

func TestNoActivationBeforeTheSaveIsLoaded(t *testing.T) {
	w := newWorld(t)
	bob := w.join("Bob")
	w.HoldLoads = true
	alice := w.Connect().Login("Alice")
	w.Run(5 * time.Second)
	equal(t, w.state("Alice"), ecs.Loading)
	equal(t, alice.Welcome, nil)
	equal(t, len(bob.Entities), 1)
	w.HoldLoads = false
	w.Step()
	equal(t, bob.Sees(alice.Welcome.ID), true)
}

func TestADisconnectWhileLoadingNeverActivates(t *testing.T) {
	w := newWorld(t)
	c := w.Connect().Login("Alice")
	w.steps(2)
	c.Drop() // in the same inbox as its save
	w.steps(3)
	equal(t, w.hooks, nil)
	equal(t, w.entities(), 0)
	equal(t, w.Store.Account("Alice").Save, nil)
	equal(t, w.join("Alice").Welcome.Created, true)
}

func TestAnAuthResultForAClosedConnectionIsDropped(t *testing.T) {
	w := newWorld(t)
	c := w.Connect().Login("Alice")
	w.Step()
	c.Drop()
	w.steps(3)
	equal(t, w.entities(), 0)
	equal(t, w.Loads, nil)
}

func TestAFailedLoadNeverMakesANewPlayer(t *testing.T) {
	w := newWorld(t)
	w.HoldLoads = true
	c := w.Connect().Login("Alice")
	w.steps(2)
	w.Inbox.Loads = []port.Loaded{{ID: w.Loads[0].ID, Result: port.Failed}}
	w.steps(3)
	refused(t, c, protocol.SaveUnavailable)
	equal(t, c.Errors[0].RetryAfter, 1000)
	equal(t, w.hooks, nil)
	equal(t, w.Store.Account("Alice").Save, nil)
}

func TestAnUnreadableSaveIsRefusedAndKept(t *testing.T) {
	for _, save := range []string{
		`not JSON`, `{}`, `null`, `{"position":["0","0"]}`,
		`{"position":["0","0","0"],"components":{"coins":{"version":1,"data":{"Gold":3}}}}`,
		`{"position":["0","0","0"],"components":{"coins":{"version":2,"data":{"N":3}}}}`,
	} {
		w := newWorld(t)
		w.join("Alice").Logout()
		w.steps(3)
		w.Store.Account("Alice").Save = []byte(save)
		c := w.Connect().Login("Alice")
		w.Run(2 * time.Second)
		saidBye(t, c, protocol.ByeSaveUnavailable, false)
		equal(t, string(w.Store.Account("Alice").Save), save)
		equal(t, w.entities(), 0)
	}
}

func TestPingsDoNotExtendTheLoginDeadline(t *testing.T) {
	w := newWorld(t)
	c := w.Connect()
	for range 200 {
		c.Send(protocol.Request{Type: protocol.TypePing, T: "7"})
		w.Step()
	}
	equal(t, len(c.Pongs), 200)
	equal(t, c.Bye, nil)
	w.Step()
	saidBye(t, c, protocol.ByeLoginTimeout, false)
}

func TestTheFifthWrongTokenEndsTheConnection(t *testing.T) {
	w := newWorld(t)
	c := w.Connect()
	for range 5 {
		equal(t, c.Bye, nil)
		c.Resume("1.guess")
		w.steps(2)
	}
	equal(t, len(c.Errors), 5)
	saidBye(t, c, protocol.ByeRateLimited, false)
}

func TestLoginRateIsByAddressPrefix(t *testing.T) {
	w := newWorld(t, func(s *port.Settings) { s.LoginRate = 3 })
	var house []*rig.Client
	for i := range 4 {
		house = append(house, w.ConnectFrom(fmt.Sprint("2001:db8::", i+1), port.Binary2).Login(fmt.Sprint("Player", i)))
	}
	w.admit(w.ConnectFrom("2001:db8:0:1::1", port.Binary2).Login("Neighbour"))
	refused(t, house[2])
	refused(t, house[3], protocol.RateLimited)
	equal(t, house[3].Errors[0].RetryAfter, 20_000)

	w.admit(w.ConnectFrom("2001:db8::9", port.Binary2).Resume(house[0].Welcome.Token))
	w.Run(20 * time.Second)
	w.admit(w.ConnectFrom("2001:db8::9", port.Binary2).Login("Player3"))
}

func TestARevocationCatchesALoginInFlight(t *testing.T) {
	w := newWorld(t)
	first := w.join("Alice")
	second := w.Connect().Login("Alice")
	w.Step()
	result := w.Verify(w.Checks[0], 0)
	w.Checks = nil

	w.Inbox.Notices = []port.Notice{w.operate(account.Kick(first.Welcome.ID, "banned"))}
	w.steps(3)
	saidBye(t, first, protocol.ByeKicked, true)
	w.Inbox.AuthResults = []port.AuthResult{result}
	w.steps(3)
	saidBye(t, second, protocol.ByeKicked, false)
	equal(t, w.entities(), 0)
}

func TestAVoidedTokenCannotSlipInBehindANewerLogin(t *testing.T) {
	w := newWorld(t, noGrace)
	first := w.join("Alice")
	first.Drop()
	w.steps(3)
	late := w.Connect().Resume(first.Welcome.Token)
	w.Step()
	result := w.Verify(w.Checks[0], w.Now.UnixMilli())
	equal(t, result.Code, "")
	w.Checks = nil

	w.join("Alice").Drop()
	w.steps(3)
	w.Inbox.AuthResults = []port.AuthResult{result}
	w.steps(3)
	refused(t, late, protocol.InvalidToken)
	w.admit(late.Login("Alice"))
}

func TestATokenLastsADayUnusedAndForEverInUse(t *testing.T) {
	w := newWorld(t, func(s *port.Settings) { s.TickRate, s.SaveEvery = 1, time.Hour })
	connected, away := w.join("Connected"), w.join("Away")
	away.Drop()
	w.Run(26 * time.Hour)
	w.crash()
	w.admit(w.Connect().Resume(connected.Welcome.Token))
	late := w.Connect().Resume(away.Welcome.Token)
	w.steps(3)
	refused(t, late, protocol.InvalidToken)
}

// Whatever is stored, a login either is refused and leaves it alone, or saves something that loads again.
func FuzzSave(f *testing.F) {
	f.Add(`{"position":["1","-2","3"],"components":{"coins":{"version":1,"data":{"N":7}},"x":{}},"cooldowns":{"earn":1}}`)
	f.Fuzz(func(t *testing.T, save string) {
		w := newWorld(t)
		w.join("Alice").Logout()
		w.steps(2)
		w.Store.Account("Alice").Save = []byte(save)
		c := w.Connect().Login("Alice")
		if w.steps(4); c.Welcome == nil {
			equal(t, string(w.Store.Account("Alice").Save), save)
			return
		}
		c.Logout()
		w.steps(2)
		equal(t, w.join("Alice").Entities, c.Entities)
	})
}
