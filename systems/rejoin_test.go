package systems_test

import (
	"testing"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/net/protocol"
)

// device logs in as Alice, as an SDK does.
func (w *world) device() *rig.Client {
	w.t.Helper()
	return w.admit(w.Connect().Send(protocol.Request{Type: protocol.TypeLogin, Name: "Alice", Rejoin: true}))
}

// rejoin logs in by a token, and steps until that has been answered.
func (w *world) rejoin(token string) *rig.Client {
	c := w.Connect().Send(protocol.Request{Type: protocol.TypeLogin, Token: token})
	w.steps(8)
	return c
}

func TestARejoinTokenOutlastsOtherLoginsTheSessionAndARestart(t *testing.T) {
	w := newWorld(t, noGrace, rareSaves)
	first, second := w.device(), w.device()
	back := w.rejoin(first.Welcome.RejoinToken) // which no checkpoint holds yet
	saidBye(t, second, protocol.ByeReplaced, false)
	equal(t, back.Welcome.Resumed, true)
	stale := w.Connect().Resume(second.Welcome.Token)
	w.steps(4)
	refused(t, stale, protocol.InvalidToken)

	back.Drop()
	w.steps(4)
	w.crash()
	w.join("Alice").Drop()
	w.steps(4)
	for _, device := range []*rig.Client{second, first, second} {
		equal(t, w.rejoin(device.Welcome.RejoinToken).Welcome.ID, first.Welcome.ID)
	}
}

func TestWhatVoidsARejoinToken(t *testing.T) {
	change := func(kind protocol.Type) func(*world, *rig.Client) {
		return func(_ *world, c *rig.Client) { c.Send(protocol.Request{Type: kind}) }
	}
	for name, void := range map[string]func(*world, *rig.Client){
		"a logout":            change(protocol.TypeLogout),
		"save and disconnect": change(protocol.TypeSaveAndDisconnect),
		"a logout everywhere": change(protocol.TypeLogoutEverywhere),
		"a deletion":          change(protocol.TypeDeleteAccount),
		"a kick":              func(w *world, c *rig.Client) { w.game().Kick(c.Welcome.ID, "") },
		"a day away":          func(w *world, c *rig.Client) { c.Drop(); w.steps(4); w.Now = w.Now.Add(24 * time.Hour) },
		"four newer ones":     func(w *world, _ *rig.Client) { w.device(); w.device(); w.device() },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, noGrace)
			token, playing := w.device().Welcome.RejoinToken, w.device()
			w.Run(2 * time.Second)
			void(w, playing)
			w.steps(4)
			refused(t, w.rejoin(token), protocol.InvalidToken)
			if w.Store.Account("Alice") != nil {
				w.device() // which brings no old token back
				refused(t, w.rejoin(token), protocol.InvalidToken)
			}
		})
	}
}

func TestALogoutVoidsARejoinThatIsInFlight(t *testing.T) {
	w := newWorld(t)
	token, playing := w.device().Welcome.RejoinToken, w.device()
	w.HoldChecks = true
	late := w.rejoin(token)
	playing.Logout()
	w.steps(4)
	w.HoldChecks = false
	w.steps(8)
	refused(t, late, protocol.InvalidToken)
}

func TestEachKindOfTokenDoesOnlyItsOwnJob(t *testing.T) {
	w := newWorld(t)
	alice := w.device()
	w.Run(2 * time.Second)
	resume := w.Connect().Resume(alice.Welcome.RejoinToken)
	refused(t, w.rejoin(alice.Welcome.Token), protocol.InvalidToken)
	refused(t, resume, protocol.InvalidToken)
	equal(t, alice.Bye, nil)
	equal(t, w.join("Bob").Welcome.RejoinToken, "")
}

func TestARejoinIsALoginToTheDuplicatePolicy(t *testing.T) {
	w := newWorld(t, reject)
	alice := w.device()
	refused(t, w.rejoin(alice.Welcome.RejoinToken), protocol.AlreadyOnline)
	_, hash := port.ReadRejoinToken(port.Secret(alice.Welcome.RejoinToken))
	w.Inbox.Notices = []port.Notice{{Player: alice.Welcome.ID, Release: true, TokenHash: hash}} // as from another world
	w.steps(4)
	equal(t, alice.Bye, nil)
}

func TestAClaimReplacesAllRejoinTokensWithOne(t *testing.T) {
	w := newWorld(t)
	guest := w.admit(w.Connect().Send(protocol.Request{Type: protocol.TypeLogin, Guest: true, Rejoin: true}))
	guest.Request(protocol.Request{Type: protocol.TypeClaim, Secret: guest.Welcome.Secret, Name: "Alice", NewPassword: "correct horse", Rejoin: true})
	w.steps(4)
	refused(t, w.rejoin(guest.Welcome.RejoinToken), protocol.InvalidToken)
	equal(t, w.rejoin(guest.Accounts[len(guest.Accounts)-1].RejoinToken).Welcome.Name, "Alice")
}

func TestAnAttachedClientThatMissedALogoutEverywhereStaysOut(t *testing.T) {
	w := newWorld(t)
	alice := w.join("Alice")
	again := protocol.Request{Type: protocol.TypeAttach, Name: "Alice", Generation: w.admit(w.Connect().Attach("Alice", protocol.Control)).Attached.Generation}
	w.admit(w.Connect().Send(again))
	alice.Request(protocol.Request{Type: protocol.TypeLogoutEverywhere})
	w.steps(4)
	late := w.Connect().Send(again)
	w.steps(4)
	saidBye(t, late, protocol.ByeKicked, false)
	w.admit(w.Connect().Attach("Alice", protocol.Control))
}
