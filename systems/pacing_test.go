package systems_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/net/protocol"
)

func usualGap(s *port.Settings) { s.SaveGap = port.DefaultSettings().SaveGap }

// checkpointsIn counts those of ten seconds, with something done before each tick.
func (w *world) checkpointsIn10s(each func(tick int)) uint64 {
	before := w.World.Saves.LastTaken()
	for tick := range 10 * w.Settings.TickRate {
		each(tick)
		w.Step()
	}
	return w.World.Saves.LastTaken() - before
}

func TestCheckpointsKeepTheirDistanceAndEachLogoutIsSoonConfirmed(t *testing.T) {
	w := newWorld(t, usualGap, rareSaves)
	var clients []*rig.Client
	for i := range 200 {
		clients = append(clients, w.Connect().Login(fmt.Sprint("Bot", i)))
	}
	w.admit(clients[0])
	w.Run(time.Second)
	equal(t, w.checkpointsIn10s(func(tick int) {
		if clients[tick].Logout(); tick >= 5 {
			saidBye(t, clients[tick-5], protocol.ByeLogout, true)
		}
	}), 50)
	w.Run(time.Second)
	equal(t, w.checkpointsIn10s(func(int) { w.World.Saves.Want() }), 50)
}

func TestAClientThatDropsInALoopAddsNoCheckpoint(t *testing.T) {
	w := newWorld(t, usualGap, func(s *port.Settings) { s.ResumeRate = 0 })
	c := w.join("Alice")
	token := c.Welcome.Token
	equal(t, w.checkpointsIn10s(func(tick int) {
		if tick%2 == 0 {
			c.Drop()
		} else {
			c = w.Connect().Resume(token)
		}
	}), 10)
	equal(t, c.Welcome.Resumed, true)
}

func TestALostPlayerIsSavedWithinASecond(t *testing.T) {
	w := newWorld(t, usualGap, rareSaves)
	alice := w.join("Alice")
	alice.Command("earn", 5)
	alice.Drop()
	w.Run(time.Second)
	equal(t, w.savedCoins("Alice"), 105)
}

func TestAShutdownDoesNotKeepTheDistance(t *testing.T) {
	w := newWorld(t, usualGap)
	alice := w.join("Alice")
	for w.Out.Checkpoint == nil {
		w.Step()
	}
	w.Inbox.Shutdown = true
	w.steps(2)
	saidBye(t, alice, protocol.ByeShutdown, true)
}

func TestResumesAreLimitedForEachPlayer(t *testing.T) {
	w := newWorld(t, func(s *port.Settings) { s.ResumeRate = 3 })
	alice, bob := w.join("Alice"), w.join("Bob")
	token := alice.Welcome.Token
	for range 5 {
		guess := w.Connect().Resume(token[:len(token)-4] + "0000")
		w.steps(3)
		refused(t, guess, protocol.InvalidToken)
	}
	for range 3 {
		alice = w.admit(w.Connect().Resume(token))
	}
	extra := w.Connect().Resume(token)
	w.Step()
	refused(t, extra, protocol.RateLimited)
	equal(t, alice.Closed, false)
	w.admit(w.Connect().Resume(bob.Welcome.Token))

	wait := time.Duration(extra.Errors[0].RetryAfter) * time.Millisecond
	equal(t, wait, 20*time.Second-3*w.Settings.TickLength())
	w.Run(wait)
	w.admit(w.Connect().Resume(token))
	w.Run(2 * time.Minute)
	equal(t, w.World.Census()["login rate limits"], 0)
}
