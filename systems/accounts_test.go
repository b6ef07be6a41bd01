package systems_test

import (
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/net/protocol"
)

var (
	newGuest    = protocol.Request{Type: protocol.TypeLogin, Guest: true}
	newPassword = protocol.Request{Type: protocol.TypeChangePassword, NewPassword: "battery staple"}
)

// operate changes an account in the store, as an operator does, and returns the notice that the world has yet to hear.
func (w *world) operate(change account.Change) port.Notice {
	notice, err := w.Writer.Change(change)
	equal(w.t, err, nil)
	return notice
}

// change steps until a change is made, and returns the answer.
func (w *world) change(c *rig.Client, request protocol.Request) protocol.Account {
	w.t.Helper()
	seq := c.Request(request)
	w.steps(2)
	refused(w.t, c)
	answer := c.Accounts[len(c.Accounts)-1]
	equal(w.t, answer.Seq, &seq)
	return answer
}

// verifyLate has the store answer the waiting checks now, and returns what gives the core their authentication results.
func (w *world) verifyLate() (deliver func()) {
	w.HoldChecks = true
	w.Step()
	var results []port.AuthResult
	for _, check := range w.Checks {
		results = append(results, w.Verify(check, w.Now.UnixMilli()))
	}
	equal(w.t, len(results), 1)
	w.Checks, w.HoldChecks = nil, false
	return func() {
		w.Inbox.AuthResults = append(w.Inbox.AuthResults, results...)
		w.steps(4)
	}
}

func TestANewPasswordEndsAllButTheSessionThatSetIt(t *testing.T) {
	w := newWorld(t)
	alice := w.join("Alice")
	controller := w.admit(w.Connect().Attach("Alice", protocol.Control))
	thief := w.Connect().Login("Alice")
	thiefsResult := w.verifyLate()
	answer := w.change(alice, newPassword)
	thiefsResult()
	saidBye(t, controller, protocol.ByeKicked, false)
	saidBye(t, thief, protocol.ByeKicked, false)
	equal(t, w.hooks, []string{"create Alice", "join Alice"})

	w.crash()
	old := w.Connect().Resume(alice.Welcome.Token)
	w.admit(w.Connect().Resume(answer.Token))
	refused(t, old, protocol.InvalidToken)
}

func TestAChangeIsInForceThoughItsSenderHasGone(t *testing.T) {
	w := newWorld(t)
	alice := w.join("Alice")
	alice.Request(newPassword)
	result := w.verifyLate()
	alice.Drop()
	back := w.Connect().Resume(alice.Welcome.Token)
	w.steps(4)
	equal(t, back.Welcome, nil)
	result()
	w.Run(time.Second)
	equal(t, back.Errors, []protocol.Error{{Code: protocol.InvalidToken, Message: "the password was changed", VoidedBy: protocol.ByKick}})
}

func TestAPlayerWhoWasAwayHearsWhyItsTokenIsVoid(t *testing.T) {
	operator := func(change func(ecs.Entity) account.Change) func(*world, ecs.Entity) {
		return func(w *world, id ecs.Entity) { w.Inbox.Notices = append(w.Inbox.Notices, w.operate(change(id))) }
	}
	kick := operator(func(id ecs.Entity) account.Change { return account.Kick(id, "too loud") })
	for name, c := range map[string]struct {
		away time.Duration
		void func(*world, ecs.Entity)
		want protocol.Error
	}{
		"an operator's kick":     {0, kick, protocol.Error{Message: "too loud", VoidedBy: protocol.ByKick}},
		"after the grace period": {70 * time.Second, kick, protocol.Error{Message: "too loud", VoidedBy: protocol.ByKick}},
		"the game's kick":        {0, func(w *world, id ecs.Entity) { w.game().Kick(id, "idle") }, protocol.Error{Message: "idle", VoidedBy: protocol.ByKick}},
		"a ban": {
			0, operator(func(id ecs.Entity) account.Change {
				return account.Ban(port.Ban{Player: id, Reason: "cheating", Until: 1 << 50})
			}),
			protocol.Error{Message: "cheating", VoidedBy: protocol.ByKick, Ban: protocol.Ban{Banned: true, Until: 1 << 50}},
		},
		"a deletion": {
			0, operator(func(id ecs.Entity) account.Change { return account.Delete(id, 0) }),
			protocol.Error{Message: "this account does not exist any more", VoidedBy: protocol.ByDeletion},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			alice := w.join("Alice")
			w.game().Hold(alice.Welcome.ID, 2*time.Second) // the game can kick only a player who is in the world
			alice.Drop()
			w.Run(c.away + time.Second)
			c.void(w, alice.Welcome.ID)
			w.Run(2 * time.Second)
			w.crash()
			back, forger := w.Connect().Resume(alice.Welcome.Token), w.Connect().Resume(alice.Welcome.Token+"x")
			w.steps(4)
			c.want.Code = protocol.InvalidToken
			equal(t, back.Errors, []protocol.Error{c.want})
			equal(t, forger.Errors[0].VoidedBy == protocol.ByKick || forger.Errors[0].Banned, false)
		})
	}
}

func TestAChangeOfUnknownOutcomeEndsTheSessionAndLoginsInFlight(t *testing.T) {
	w := newWorld(t)
	alice := w.join("Alice")
	thief := w.Connect().Attach("Alice", protocol.Control)
	thiefsResult := w.verifyLate()
	w.HoldChecks = true
	alice.Request(newPassword)
	w.Step()
	w.Inbox.AuthResults = []port.AuthResult{{Conn: alice.Conn, Change: newPassword.Type, Player: alice.Welcome.ID, Code: protocol.SaveUnavailable, Unsure: true}}
	thiefsResult()
	refused(t, alice, protocol.SaveUnavailable)
	saidBye(t, alice, protocol.ByeKicked, true)
	saidBye(t, thief, protocol.ByeKicked, false)
	w.Checks, w.HoldChecks = nil, false
	w.admit(w.Connect().Resume(w.join("Alice").Welcome.Token))
}

func TestWhoMayNotChangeAnAccount(t *testing.T) {
	w := newWorld(t, func(s *port.Settings) { s.LoginRate = 3 })
	alice, stranger := w.join("Alice"), w.Connect()
	controller := w.admit(w.Connect().Attach("Alice", protocol.Control))
	deletion := protocol.Request{Type: protocol.TypeDeleteAccount}
	stranger.Request(deletion)
	controller.Request(deletion)
	w.game().Hold(alice.Welcome.ID, time.Second)
	alice.Request(deletion)
	w.Run(time.Second)
	alice.Request(newPassword)
	alice.Request(deletion)
	w.steps(2)
	alice.Request(deletion)
	w.steps(2)
	refused(t, stranger, protocol.InvalidState)
	refused(t, controller, protocol.InvalidState)
	refused(t, alice, protocol.Held, protocol.InvalidState, protocol.RateLimited)
	equal(t, w.state("Alice"), ecs.Playing)
}

func TestWrongCredentialsInChangesCountAsGuesses(t *testing.T) {
	w := newWorld(t)
	guest := w.admit(w.Connect().Send(newGuest))
	for range 5 {
		guest.Request(protocol.Request{Type: protocol.TypeClaim, Name: "Alice", Secret: "a guess"})
		w.steps(2)
	}
	saidBye(t, guest, protocol.ByeRateLimited, false)
}

func TestLoggingOutEverywhereAndDeletingEndAsALogout(t *testing.T) {
	for _, kind := range []protocol.Type{protocol.TypeLogoutEverywhere, protocol.TypeDeleteAccount} {
		w := newWorld(t)
		alice := w.join("Alice")
		controller := w.admit(w.Connect().Attach("Alice", protocol.Control))
		w.change(alice, protocol.Request{Type: kind})
		again := w.Connect().Resume(alice.Welcome.Token)
		w.steps(4)
		saidBye(t, alice, protocol.ByeLogout, true)
		saidBye(t, controller, protocol.ByeKicked, false)
		refused(t, again, protocol.InvalidToken)
		equal(t, w.hooks[2], "logout Alice")
		equal(t, w.Store.Account("Alice") == nil, kind == protocol.TypeDeleteAccount)
	}
}

func TestARenameReachesThoseWhoSeeThePlayerAndNoOthers(t *testing.T) {
	w := newWorld(t)
	alice, bob, far := w.join("Alice"), w.join("Bob"), w.join("Far")
	observer := w.admit(w.Connect().Attach("Alice", protocol.Observe))
	watcher := w.admit(w.ConnectFrom("192.0.2.1", port.JSON).Login("Watcher"))
	w.game().Place(far.Welcome.ID, ecs.At(1e9, 0, 0))
	w.game().Place(watcher.Welcome.ID, ecs.At(2e9, 0, 0))
	w.game().Watch(watcher.Welcome.ID, alice.Welcome.ID)
	w.Step()
	equal(t, w.change(alice, protocol.Request{Type: protocol.TypeRename, Name: " Alicia "}).Name, "Alicia")
	for _, c := range []*rig.Client{alice, bob, observer} {
		equal(t, c.Entities[alice.Welcome.ID].Name, "Alicia")
	}
	equal(t, [4]int{alice.Resets, bob.Resets, observer.Resets, far.Resets}, [4]int{1, 1, 1, 1})
	equal(t, watcher.Entities[alice.Welcome.ID].Name, "Alicia")
	equal(t, observer.Accounts[0].Name, "Alicia")
	_, old := w.game().PlayerNamed("Alice")
	found, _ := w.game().PlayerNamed("alicia")
	equal(t, []any{old, found, w.World.Sessions.Online()}, []any{false, alice.Welcome.ID, 4})
}

func TestTheNewestRolesWinInWhateverOrderTheyCome(t *testing.T) {
	w := newWorld(t)
	acct, _ := w.Store.Create(account.New{Name: "Alice"})
	granted := w.operate(account.SetRole(acct.ID, "moderator", true))
	alice := w.Connect().Login("Alice")
	result := w.verifyLate()
	w.operate(account.SetRole(acct.ID, "builder", true))
	w.Inbox.Notices = []port.Notice{w.operate(account.SetRole(acct.ID, "moderator", false))}
	w.Step() // she has no session to hear it
	result()
	w.Inbox.Notices = []port.Notice{granted}
	w.Step()
	equal(t, w.game().Roles(acct.ID), []string{"builder"})
	equal(t, alice.Accounts, []protocol.Account{{Name: "Alice", Roles: []string{"builder"}}})
}

func TestTheGamesBanCatchesLoginsThatTheStoreLetThrough(t *testing.T) {
	w := newWorld(t)
	acct, _ := w.Store.Create(account.New{Name: "Alice"})
	early := w.Connect().Attach("Alice", protocol.Control)
	earlyResult := w.verifyLate()
	w.HoldSaves = true
	w.game().Ban(acct.ID, time.Hour, "spam")
	until := w.Now.Add(time.Hour).UnixMilli()
	meanwhile := w.Connect().Login("Alice")
	w.steps(4)
	w.HoldSaves = false
	w.steps(4)
	earlyResult()
	late := w.Connect().Login("Alice")
	w.steps(4)
	for _, c := range []*rig.Client{early, meanwhile, late} {
		equal(t, c.Errors, []protocol.Error{{
			Code: protocol.Banned, Message: "this account is banned until 2030-01-01 01:00 UTC: spam", Ban: protocol.Ban{Banned: true, Until: until},
		}})
	}

	w.operate(account.Ban(port.Ban{Player: acct.ID, Lift: true})) // as an operator does
	w.join("Alice")
	w.game().Ban(acct.ID, game.Forever, "")
	w.Run(11 * time.Second)
	equal(t, w.World.Census()["bans"], 0)
}

func TestNewGuestsAreLimitedByAddressAndReturningOnesAreNot(t *testing.T) {
	w := newWorld(t, func(s *port.Settings) { s.GuestRate = 2 })
	first := w.admit(w.Connect().Send(newGuest))
	w.admit(w.Connect().Send(newGuest))
	third := w.Connect().Send(newGuest)
	w.admit(w.ConnectFrom("192.0.2.2", port.JSON).Send(newGuest))
	refused(t, third, protocol.RateLimited)
	equal(t, (time.Duration(third.Errors[0].RetryAfter) * time.Millisecond).Round(time.Minute), 30*time.Minute)
	back := w.admit(w.Connect().Send(protocol.Request{Type: protocol.TypeLogin, Secret: first.Welcome.Secret})).Welcome
	equal(t, []any{back.ID, back.Guest, back.Secret}, []any{first.Welcome.ID, true, ""})
}

func TestALoginMeetsTheLongestBanThatIsNotYetStored(t *testing.T) {
	w := newWorld(t)
	acct, _ := w.Store.Create(account.New{Name: "Alice"})
	w.HoldSaves = true
	w.game().Ban(acct.ID, game.Forever, "fraud")
	w.game().Ban(acct.ID, time.Millisecond, "spam")
	c := w.Connect()
	c.Send(protocol.Request{Type: protocol.TypeLogin, Name: "Alice"})
	w.steps(4)
	equal(t, len(c.Errors), 1)
	equal(t, c.Errors[0].Message, "this account is banned: fraud")
}
