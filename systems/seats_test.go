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

func seats(players, queue int) func(*port.Settings) {
	return func(s *port.Settings) { s.MaxPlayers, s.MaxQueue = players, queue }
}

// knock logs in, and steps for as long as a login takes.
func (w *world) knock(name string) *rig.Client {
	c := w.Connect().Login(name)
	w.steps(6)
	return c
}

// places returns what each client knows: 0 if it plays, its place if it waits, and otherwise -1.
func places(clients ...*rig.Client) (all []int) {
	for _, c := range clients {
		switch {
		case c.Closed || c.Errors != nil || c.Welcome == nil && c.Queued == nil:
			all = append(all, -1)
		case c.Welcome != nil:
			all = append(all, 0)
		default:
			all = append(all, c.Queued[len(c.Queued)-1].Place)
		}
	}
	return all
}

func (w *world) restart() {
	w.Inbox.Shutdown = true
	for w.Step(); !w.Out.Finished; {
		w.Step()
	}
	w.crash()
}

func (w *world) publish(change account.Change) {
	notice, err := w.Writer.Change(change)
	equal(w.t, err, nil)
	w.Ask(port.Request{Notice: &notice})
	w.steps(3)
}

func TestTheQueueKeepsItsOrderAndOutlastsTheLoginDeadline(t *testing.T) {
	w := newWorld(t, seats(1, 2))
	alice, bob, carol, dave := w.knock("Alice"), w.knock("Bob"), w.knock("Carol"), w.knock("Dave")
	w.Run(3 * w.Settings.LoginTimeout)
	equal(t, places(alice, bob, carol), []int{0, 1, 2})
	equal(t, carol.Queued, []protocol.Queued{{Place: 2, Waiting: 2, HeartbeatTimeout: 15_000}})
	refused(t, dave, protocol.WorldFull)
	equal(t, dave.Errors[0].RetryAfter > 0, true)
	bobs := w.Store.Account("Bob")
	equal(t, bobs.Save == nil && !w.Store.Owners[bobs.ID].Current(), true)

	alice.Logout()
	alice = w.knock("Alice")
	w.Run(time.Second)
	equal(t, places(bob, carol, alice), []int{0, 1, 2})
	equal(t, bob.Welcome.Created, true)
	equal(t, w.hooks, []string{"create Alice", "join Alice", "logout Alice", "create Bob", "join Bob"})
}

func TestTheLoginDeadlineStartsAgainAfterTheQueue(t *testing.T) {
	w := newWorld(t, seats(1, 9))
	alice, bob := w.knock("Alice"), w.knock("Bob")
	w.Run(time.Minute)
	w.HoldLoads = true
	alice.Logout()
	w.Run(w.Settings.LoginTimeout - time.Second)
	equal(t, bob.Bye, nil)
	w.Run(2 * time.Second)
	saidBye(t, bob, protocol.ByeLoginTimeout, false)
}

func TestASeatIsKeptForAPlayerWhoIsDueBack(t *testing.T) {
	w := newWorld(t, seats(1, 9))
	alice, bob := w.knock("Alice"), w.knock("Bob")
	alice.Drop()
	w.Run(w.Settings.Grace - time.Second)
	w.admit(w.Connect().Resume(alice.Welcome.Token))
	alice = w.join("Alice") // a takeover
	alice.Drop()
	w.Run(w.Settings.Grace - time.Second)
	equal(t, places(bob), []int{1})
	w.Run(2 * time.Second)
	equal(t, places(bob), []int{0})
}

func TestAHeldBodyKeepsItsSeat(t *testing.T) {
	w := newWorld(t, seats(1, 9), noGrace)
	alice, bob := w.knock("Alice"), w.knock("Bob")
	w.game().Hold(alice.Welcome.ID, 5*time.Second)
	alice.Drop()
	w.Run(4 * time.Second)
	equal(t, places(bob), []int{1})
	w.Run(2 * time.Second)
	equal(t, places(bob), []int{0})
}

func TestAPlaceOutlastsALostLinkAndHoldsUpNobody(t *testing.T) {
	w := newWorld(t, seats(1, 9))
	alice, bob, carol, dave, erin := w.knock("Alice"), w.knock("Bob"), w.knock("Carol"), w.knock("Dave"), w.knock("Erin")
	bob.Drop()
	dave.Mute = true
	alice.Logout()
	w.Run(30 * time.Second)
	saidBye(t, dave, protocol.ByeTimeout, false)
	bob = w.knock("Bob")
	equal(t, places(carol, bob, erin), []int{0, 1, 3})
	w.Run(w.Settings.Grace)
	equal(t, places(bob, erin, w.knock("Dave")), []int{1, 2, 3})
}

func TestASecondLoginTakesThePlaceOfTheFirst(t *testing.T) {
	w := newWorld(t, seats(1, 9))
	alice, first, carol := w.knock("Alice"), w.knock("Bob"), w.knock("Carol")
	w.HoldLoads = true
	second := w.knock("Bob")
	saidBye(t, first, protocol.ByeReplaced, false)
	alice.Logout() // the seat comes free while the second login is loading
	w.steps(5)
	w.HoldLoads = false
	w.Run(time.Second)
	equal(t, places(second, carol), []int{0, 1})

	w = newWorld(t, seats(1, 9), reject)
	w.knock("Alice")
	first = w.knock("Bob")
	refused(t, w.knock("Bob"), protocol.AlreadyOnline)
	equal(t, places(first), []int{1})
}

func TestABanEndsTheWait(t *testing.T) {
	w := newWorld(t, seats(1, 9))
	alice, bob, carol, dave, erin := w.knock("Alice"), w.knock("Bob"), w.knock("Carol"), w.knock("Dave"), w.knock("Erin")
	w.Run(2 * w.Settings.LoginTimeout)
	w.publish(account.Ban(port.Ban{Player: w.Store.Account("Bob").ID, Reason: "no"}))
	saidBye(t, bob, protocol.ByeKicked, false)
	equal(t, bob.Bye.Banned, true)

	_, err := w.Writer.Change(account.Ban(port.Ban{Player: w.Store.Account("Carol").ID})) // and the notice is lost
	equal(t, err, nil)
	alice.Logout()
	w.Run(2 * time.Second)
	saidBye(t, carol, protocol.ByeKicked, false)
	equal(t, places(dave, erin), []int{0, 1})
}

func TestSeatsAndPlacesOutlastARestartOrACrash(t *testing.T) {
	for name, restart := range map[string]func(*world){"restart": (*world).restart, "crash": (*world).crash} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, seats(2, 9))
			for _, name := range []string{"Alice", "Bob", "Carol", "Dave"} {
				w.knock(name)
			}
			w.Run(time.Second)
			restart(w)
			erin, dave, carol, alice := w.knock("Erin"), w.knock("Dave"), w.knock("Carol"), w.knock("Alice")
			equal(t, places(alice, carol, dave, erin), []int{0, 1, 2, 3})
			w.Run(w.Settings.Grace + 2*time.Second) // Bob never comes back
			equal(t, places(alice, carol, dave, erin), []int{0, 0, 1, 2})
		})
	}
}

func TestARestartMayChangeTheLimit(t *testing.T) {
	w := newWorld(t, seats(2, 9))
	w.knock("Alice")
	w.knock("Bob")
	w.knock("Carol")
	w.Settings.MaxPlayers = 1
	w.restart()
	equal(t, places(w.knock("Carol"), w.knock("Bob"), w.knock("Alice")), []int{2, 1, 0})
	w.Settings.MaxPlayers = 0
	w.restart()
	equal(t, places(w.knock("Carol"), w.knock("Dave")), []int{0, 0})
}

func TestANewGuestLearnsItsSecretInTheQueue(t *testing.T) {
	w := newWorld(t, seats(1, 1))
	w.knock("Alice")
	first, second := w.Connect().Send(protocol.Request{Type: protocol.TypeLogin, Guest: true}), w.Connect().Send(protocol.Request{Type: protocol.TypeLogin, Guest: true})
	w.steps(6)
	equal(t, second.Errors[0].Secret != "", true)
	first.Drop()
	again := w.Connect().Send(protocol.Request{Type: protocol.TypeLogin, Secret: first.Queued[0].Secret})
	w.steps(6)
	equal(t, places(again), []int{1})
}

func TestALongQueueIsToldAFewAtATime(t *testing.T) {
	const waiting = 1500
	w := newWorld(t, seats(1, waiting))
	alice := w.knock("Alice")
	var clients []*rig.Client
	for i := range waiting {
		clients = append(clients, w.Connect().Login(fmt.Sprint("p", i)))
	}
	w.steps(6)
	alice.Logout()
	for range w.Settings.Ticks(4 * time.Second) {
		if w.Step(); len(w.Out.Frames) > 60 {
			t.Fatalf("one tick sent %d frames", len(w.Out.Frames))
		}
	}
	for i, place := range places(clients...) {
		equal(t, place, i)
	}
}

func (w *world) maintain(m port.Maintenance) {
	request := w.Ask(port.Request{Maintenance: &m})
	w.steps(3)
	equal(w.t, w.Answers[request], port.Answer{ID: request})
}

func TestMaintenanceSavesAndSendsAwayAllButARole(t *testing.T) {
	w := newWorld(t, seats(2, 9))
	alice, staff, bob := w.knock("Alice"), w.knock("Staff"), w.knock("Bob")
	w.publish(account.SetRole(staff.Welcome.ID, "staff", true))
	alice.Command("earn", 5)
	w.game().Hold(alice.Welcome.ID, time.Minute)
	w.Step()
	w.maintain(port.Maintenance{Message: "Back at six", Role: "staff"})
	equal(t, alice.Bye, &protocol.Bye{Code: protocol.ByeMaintenance, Message: "Back at six", Reconnect: true, Saved: true})
	saidBye(t, bob, protocol.ByeMaintenance, false)
	equal(t, w.savedCoins("Alice"), 105)
	equal(t, w.hooks[len(w.hooks)-1], "shutdown Alice")
	equal(t, w.state("Staff"), ecs.Playing)

	w.crash()
	accounts := len(w.Store.Accounts)
	guest, resume := w.Connect().Send(protocol.Request{Type: protocol.TypeLogin, Guest: true}), w.Connect().Resume(alice.Welcome.Token)
	staff = w.knock("Staff")
	equal(t, resume.Errors, []protocol.Error{{Code: protocol.Maintenance, Message: "Back at six", RetryAfter: 15_000}})
	refused(t, guest, protocol.Maintenance)
	equal(t, len(w.Store.Accounts), accounts)
	w.publish(account.SetRole(staff.Welcome.ID, "staff", false))
	saidBye(t, staff, protocol.ByeMaintenance, true)

	w.maintain(port.Maintenance{})
	w.crash()
	w.admit(w.Connect().Resume(alice.Welcome.Token))
}

func TestADrainLetsThoseWhoAreInPlayOn(t *testing.T) {
	w := newWorld(t)
	alice := w.join("Alice")
	w.maintain(port.Maintenance{Message: "Soon", Drain: true})
	refused(t, w.knock("Bob"), protocol.Maintenance)
	alice.Drop()
	w.steps(3)
	w.join("Alice").Logout()
	refused(t, w.knock("Alice"), protocol.Maintenance)
}

func TestARefusedResumeCountsTowardTheRateLimit(t *testing.T) {
	w := newWorld(t, func(s *port.Settings) { s.ResumeRate = 2 })
	token := w.join("Alice").Welcome.Token
	w.maintain(port.Maintenance{Message: "Closed"})
	c := w.Connect()
	for range 3 {
		c.Resume(token)
		w.steps(3)
	}
	refused(t, c, protocol.Maintenance, protocol.Maintenance, protocol.RateLimited)
}

func TestAQueuedResumeCountsTowardTheRateLimit(t *testing.T) {
	w := newWorld(t, func(s *port.Settings) { s.ResumeRate = 2 })
	token := w.join("Alice").Welcome.Token
	w.Run(time.Second)
	w.Settings.MaxPlayers, w.Settings.MaxQueue = 1, 1
	w.crash()
	w.join("Bob")
	var c *rig.Client
	for try := range 3 {
		c = w.Connect().Resume(token)
		w.steps(5)
		equal(t, c.Queued != nil, try < 2)
	}
	refused(t, c, protocol.RateLimited)
}

func TestARoleThatIsRevokedDuringTheLoadLetsNobodyIn(t *testing.T) {
	w := newWorld(t)
	alice := w.join("Alice").Welcome.ID
	w.maintain(port.Maintenance{Message: "Closed", Role: "staff"})
	w.publish(account.SetRole(alice, "staff", true))
	w.HoldLoads = true
	c := w.knock("Alice")
	_, err := w.Writer.Change(account.SetRole(alice, "staff", false)) // and the notice is late
	equal(t, err, nil)
	w.HoldLoads = false
	w.Step()
	refused(t, c, protocol.Maintenance)
}
