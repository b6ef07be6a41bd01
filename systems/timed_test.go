package systems_test

import (
	"encoding/json"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/net/protocol"
)

func (w *world) x(c *rig.Client) float64 {
	return ecs.Position{}.To(w.game().At(c.Welcome.ID)).X
}

func TestAMoveTakesItsFirstStepInItsTick(t *testing.T) {
	for ahead, ticksToStart := range map[int64]int{-2: 1, 0: 1, 1: 1, 2: 2, 7: 7, 20: 20, 21: 20, 1 << 52: 20} {
		w := newWorld(t, allAtOrigin)
		alice := w.join("Alice")
		seq := alice.MoveAt(uint64(int64(w.World.Tick)+ahead), east)
		w.steps(ticksToStart - 1)
		equal(t, w.x(alice), 0)
		equal(t, alice.Ack, 0)
		w.Step()
		equal(t, w.x(alice), 250)
		equal(t, alice.Ack, seq)
		equal(t, *alice.Last.Walk.Early, ahead-1)
	}
}

func TestLaterInputWaitsBehindAMoveAndOtherConnectionsDoNot(t *testing.T) {
	w := newWorld(t, allAtOrigin)
	alice := w.join("Alice")
	helper := w.admit(w.Connect().Attach("Alice", protocol.Control))
	alice.MoveAt(w.World.Tick+5, east)
	alice.Command("earn", 1)
	alice.MoveAt(w.World.Tick, east.Scale(-1))
	helper.Command("earn", 10)
	w.steps(4)
	equal(t, seenCoins(t, alice, alice.Welcome.ID), 110)
	equal(t, w.x(alice), 0)
	w.Step()
	equal(t, seenCoins(t, alice, alice.Welcome.ID), 111)
	equal(t, w.x(alice), -250)
}

func TestACommandBehindAMoveIsEarlyForItsCooldownOnlyFromThatMovesTick(t *testing.T) {
	for early, forgiven := range map[uint64]bool{1: true, 2: true, 3: false} {
		w := newWorld(t)
		alice := w.join("Alice")
		w.session(alice).StartCooldown("earn", 500*time.Millisecond)
		alice.MoveAt(w.World.Tick+10-early, east)
		seq := alice.Command("earn", 1)
		w.steps(10)
		reply, answered := alice.Reply(seq)
		equal(t, []bool{answered, reply.OK}, []bool{true, forgiven})
	}
}

func TestNoMoveIsHeldForMoreThanASecondFromItsArrival(t *testing.T) {
	w := newWorld(t)
	alice := w.join("Alice")
	for sent := range int64(60) {
		alice.MoveAt(1<<40, east)
		w.Step()
		equal(t, alice.Ack, max(0, sent+1-19))
	}
}

func TestLeavingEndsTheWait(t *testing.T) {
	for name, leave := range map[string]func(*rig.Client){
		"logout":              (*rig.Client).Logout,
		"closed socket":       (*rig.Client).Drop,
		"save_and_disconnect": func(c *rig.Client) { c.Send(protocol.Request{Type: protocol.TypeSaveAndDisconnect}) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			alice := w.join("Alice")
			alice.MoveAt(w.World.Tick+15, east)
			alice.Command("earn", 5)
			w.Step()
			leave(alice)
			w.Step()
			equal(t, w.savedCoins("Alice"), 105)
		})
	}
}

func TestARefusedLogoutEndsOnlyTheWaitBeforeIt(t *testing.T) {
	w := newWorld(t)
	alice := w.join("Alice")
	w.session(alice).Hold(w.Settings.Grace, "")
	first := alice.MoveAt(w.World.Tick+15, east)
	alice.Logout()
	alice.MoveAt(w.World.Tick+15, east)
	w.steps(3)
	refused(t, alice, protocol.Held)
	equal(t, alice.Ack, first)
}

func TestALiarGainsNoSpeed(t *testing.T) {
	w, random := newWorld(t, allAtOrigin), rand.New(rand.NewPCG(1, 2))
	liar := w.join("Liar")
	for range 200 {
		now, before := w.World.Tick, w.x(liar)
		for range random.IntN(6) {
			liar.MoveAt([]uint64{0, now - 1, now, now + 1, now + 9, 1 << 60}[random.IntN(6)], east.Scale(1000))
		}
		if w.Step(); w.x(liar)-before > 250 {
			t.Fatalf("a step of %v mm", w.x(liar)-before)
		}
	}
	if w.x(liar) < 170*250 {
		t.Fatalf("the liar only got to %v, so its moves were not tried", w.x(liar))
	}
}

func TestAConnectionThatPredictsIsToldOnlyWhatItCannotWorkOut(t *testing.T) {
	for format := range port.Formats {
		w := newWorld(t, allAtOrigin, flying)
		alice := w.admit(w.ConnectFrom("192.0.2.1", format).Login("Alice"))
		helper := w.admit(w.ConnectFrom("192.0.2.1", format).Attach("Alice", protocol.Control))
		told := func(want string) {
			t.Helper()
			alice.Last = protocol.Update{}
			w.Step()
			got, _ := json.Marshal(alice.Last.Walk)
			equal(t, string(got), want)
			equal(t, helper.Last.Walk, protocol.Walk{})
		}
		alice.Move(ecs.Offset{})
		told(`{}`)
		alice.MoveAt(w.World.Tick+1, ecs.Offset{X: 0.001})
		told(`{"early":0,"speed":5000,"dir":[0.001,0,0],"carry":[16384,0,0]}`)
		told(`{}`)
		alice.MoveAt(w.World.Tick-1, ecs.Offset{Y: -7})
		told(`{"early":-2}`)
		told(`{}`)
		w.game().SetSpeed(alice.Welcome.ID, 2000)
		told(`{"speed":2000}`)
		helper.Move(ecs.Offset{})
		told(`{"dir":[0,0,0]}`)
		w.game().SetSpeed(alice.Welcome.ID, 3000) // nothing else calls for an update
		told(`{"speed":3000}`)
		alice.MoveAt(w.World.Tick+1, ecs.Offset{Y: 1})
		alice.Move(ecs.Offset{Z: 1})
		told(`{"dir":[0,0,1]}`)
		alice.Do(port.Behind)
		told(`{}`)
		alice.Do(port.Drained)
		told(`{"speed":3000,"dir":[0,0,1],"carry":[-32768,0,0]}`)
	}
}
