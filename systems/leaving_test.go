package systems_test

import (
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/protocol"
)

func TestWithNoGraceALostPlayerIsSavedAndLeavesNoEntity(t *testing.T) {
	for name, lose := range map[string]func(*rig.Client){
		"disconnect": (*rig.Client).Drop,
		"timeout":    func(c *rig.Client) { c.Mute = true },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, noGrace, rareSaves)
			bob, alice := w.join("Bob"), w.join("Alice")
			id := alice.Welcome.ID
			equal(t, w.World.Sessions.Of(id), w.session(alice))
			alice.Command("earn", 5)
			lose(alice)
			w.Run(16 * time.Second)

			equal(t, w.savedCoins("Alice"), 105)
			equal(t, bob.Despawns, []protocol.Despawn{{ID: id, Reason: protocol.DespawnLogout}})
			equal(t, w.World.Sessions.Of(id), nil)
			equal(t, w.entities(), 1)
			equal(t, seenCoins(t, w.join("Alice"), id), 105)
		})
	}
}

func TestASuspendedPlayerComesBackAsTheSameEntity(t *testing.T) {
	w := newWorld(t, rareSaves)
	bob, alice := w.join("Bob"), w.join("Alice")
	id, session := alice.Welcome.ID, w.session(alice)
	game.Set(w.game(), id, mood{"calm"})
	seq := alice.Command("earn", 5)
	alice.Drop()
	w.Run(59 * time.Second)
	equal(t, w.state("Alice"), ecs.Suspended)
	equal(t, w.savedCoins("Alice"), 105)
	equal(t, bob.Despawns, []protocol.Despawn{{ID: id, Reason: protocol.DespawnDisconnected}})
	equal(t, w.game().Exists(id), false)

	w.HoldChecks, w.HoldLoads, w.HoldSaves = true, true, true
	back := w.admit(w.Connect().Resume(alice.Welcome.Token))
	equal(t, w.session(back) == session && back.Welcome.Resumed && back.Welcome.LastSeq == seq, true)
	equal(t, testkit.Decode[mood](t, bob.Entities[id].Components["mood"]), mood{"calm"})
	equal(t, w.hooks[4:], []string{"disconnected Alice", "join Alice"})
}

func TestGraceEndsTheSessionButNotItsToken(t *testing.T) {
	w := newWorld(t)
	alice := w.join("Alice")
	alice.Drop()
	w.Run(61 * time.Second)
	equal(t, w.entities(), 0)
	equal(t, w.admit(w.Connect().Resume(alice.Welcome.Token)).Welcome.Resumed, false)
}

func TestALogoutIsConfirmedOnlyOnceDurable(t *testing.T) {
	w := newWorld(t, rareSaves)
	alice := w.join("Alice")
	w.HoldSaves = true
	seq := alice.Command("earn", 5)
	alice.Logout()
	w.Run(time.Second)
	equal(t, alice.Replies, []protocol.Reply{{Seq: seq, OK: true}})
	equal(t, seenCoins(t, alice, alice.Welcome.ID), 105)
	equal(t, alice.Bye, nil)
	w.HoldSaves = false
	w.Step()
	saidBye(t, alice, protocol.ByeLogout, true)
	equal(t, w.savedCoins("Alice"), 105)
}

func TestALogoutThatCannotBeSavedSaysSo(t *testing.T) {
	w := newWorld(t)
	patient, hurried := w.join("Patient"), w.join("Hurried")
	w.HoldSaves = true
	patient.Logout()
	w.Run(5*time.Second + time.Millisecond)
	saidBye(t, patient, protocol.ByeLogout, false)
	hurried.Logout()
	w.Step()
	w.Pause()
	saidBye(t, hurried, protocol.ByeLogout, false)
	equal(t, w.state("Patient"), ecs.Disconnecting)
}

func TestALogoutCountsThoughTheSocketClosesAtOnce(t *testing.T) {
	w := newWorld(t)
	alice := w.join("Alice")
	alice.Logout()
	alice.Drop()
	w.steps(2)
	equal(t, w.hooks[2:], []string{"logout Alice"})
	equal(t, w.entities(), 0)
}

func TestALoginWaitsForTheLastSaveOfTheSessionBefore(t *testing.T) {
	w := newWorld(t, rareSaves)
	first := w.join("Alice")
	w.HoldSaves = true
	first.Command("earn", 5)
	first.Logout()
	second := w.Connect().Login("Alice")
	w.Run(3 * time.Second)
	equal(t, w.session(second).State(), ecs.Authenticating)
	w.HoldSaves = false
	equal(t, seenCoins(t, w.admit(second), first.Welcome.ID), 105)
}

func TestRemovalWritesNothing(t *testing.T) {
	w := newWorld(t)
	w.join("Alice").Logout()
	w.Step()
	equal(t, w.state("Alice"), ecs.Disconnecting)
	w.Step()
	equal(t, w.state("Alice"), ecs.Removed)
	for range 40 {
		if c := w.Out.Checkpoint; c != nil && len(c.Players)+len(c.Released) > 0 {
			t.Fatalf("a later checkpoint holds %+v", c)
		}
		w.Step()
	}
}

func TestARemovedSessionNeverReturns(t *testing.T) {
	w := newWorld(t)
	first := w.join("Alice")
	removed := w.session(first)
	first.Logout()
	w.steps(2)
	second := w.join("Alice")
	first.Command("earn", 5)
	first.Login("Alice")
	w.steps(3)
	equal(t, removed.State(), ecs.Removed)
	equal(t, second.Bye, nil)
	equal(t, seenCoins(t, second, second.Welcome.ID), 100)
}

func TestNoSessionSurvivesARestart(t *testing.T) {
	w := newWorld(t)
	alice := w.join("Alice")
	w.join("Bob").Drop()
	w.Step()
	tick := w.World.Tick
	w.crash()
	equal(t, w.entities(), 0)
	equal(t, w.World.Tick, tick)
	back := w.admit(w.Connect().Resume(alice.Welcome.Token))
	equal(t, back.Welcome.Resumed || back.Welcome.Created, false)
}

func TestShutdownSavesEveryoneAndLetsNobodyIn(t *testing.T) {
	w := newWorld(t, rareSaves)
	held, suspended := w.join("Held"), w.join("Suspended")
	controller := w.admit(w.Connect().Attach("Held", protocol.Control))
	suspended.Command("earn", 2)
	suspended.Drop()
	w.game().Hold(held.Welcome.ID, time.Minute)
	loading := w.Connect().Login("Loading")
	w.steps(2)
	game.Edit[coins](w.game(), held.Welcome.ID).N++

	w.Inbox.Shutdown = true
	w.Step()
	equal(t, w.Out.Finished, false)
	w.Step()
	equal(t, w.Out.Finished, true)
	saidBye(t, held, protocol.ByeShutdown, true)
	saidBye(t, controller, protocol.ByeShutdown, true)
	saidBye(t, loading, protocol.ByeShutdown, false)
	equal(t, [2]int{w.savedCoins("Held"), w.savedCoins("Suspended")}, [2]int{101, 102})
	equal(t, w.entities(), 0)
}

func TestOnlyOneCheckpointIsWrittenAtATime(t *testing.T) {
	w := newWorld(t)
	alice := w.join("Alice")
	w.HoldSaves = true
	w.Run(time.Second)
	first := w.Checkpoint
	alice.Command("earn", 5)
	w.Run(3 * time.Second)
	equal(t, w.Checkpoint == first, true)
	w.HoldSaves = false
	w.Step()
	equal(t, w.Out.Checkpoint.Number, first.Number+1)
	equal(t, w.savedCoins("Alice"), 105)
}

func TestAConnectionLostBeforeItsWelcomeLeavesTheGraceRunning(t *testing.T) {
	w := newWorld(t)
	alice := w.join("Alice")
	alice.Drop()
	late := w.Connect()
	late.Mute = true
	w.World.Settings.LoginTimeout = time.Hour
	w.HoldChecks = true
	late.Login("Alice")
	w.Run(15*time.Second + time.Millisecond)
	w.HoldChecks = false
	w.Step() // its authentication result and its heartbeat timeout fall in one tick
	saidBye(t, late, protocol.ByeTimeout, false)
	equal(t, w.state("Alice"), ecs.Suspended)
	equal(t, w.join("Alice").Welcome.Resumed, true)
}

func TestARefusedLogoutGivesTheGamesReasonAndTheTimeLeft(t *testing.T) {
	w := newWorld(t)
	alice := w.join("Alice")
	w.game().HoldBecause(alice.Welcome.ID, 5*time.Second, "You are in a fight")
	w.Run(time.Second - w.Settings.TickLength())
	alice.Logout()
	w.Step()
	equal(t, alice.Errors, []protocol.Error{{Code: protocol.Held, Message: "You are in a fight", RetryAfter: 4000}})

	w.Run(4*time.Second - w.Settings.TickLength())
	alice.Logout()
	w.steps(3)
	saidBye(t, alice, protocol.ByeLogout, true)
}
