package systems_test

import (
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/net/protocol"
)

var (
	quay   = ecs.At(7000, 0, 0)
	toIsle = protocol.Destination{World: "isle", Address: "https://isle.example"}
)

// beside starts another world on the same store. Each is stepped by itself.
func (w *world) beside(name string) *world {
	other, config := &world{t: w.t}, w.Config
	config.Name = name
	var err error
	other.Server, err = rig.Start(config)
	equal(w.t, err, nil)
	w.Listen()
	w.Step()
	return other
}

func (w *world) sail(c *rig.Client) {
	w.t.Helper()
	equal(w.t, w.game().Transfer(c.Welcome.ID, "isle", quay), nil)
	w.steps(3)
}

// sentTo steps until a connection's hello is refused, and checks where that points.
func (w *world) sentTo(c *rig.Client, code protocol.Code, to protocol.Destination) {
	w.t.Helper()
	w.steps(4)
	refused(w.t, c, code)
	equal(w.t, c.Errors[0].Destination, to)
	equal(w.t, c.Errors[0].RetryAfter > 0, code == protocol.WorldDown)
}

func TestAPlayerAndItsControllerAreSentOnOnceTheTransferIsDurable(t *testing.T) {
	w := newWorld(t)
	isle, alice := w.beside("isle"), w.join("Alice")
	script := w.admit(w.Connect().Attach("Alice", protocol.Control))
	w.HoldSaves = true
	w.sail(alice)
	equal(t, alice.Bye == nil && script.Bye == nil, true)

	late := w.Connect().Attach("Alice", protocol.Observe)
	w.Step()
	w.HoldSaves = false // the attach is checked just before the commit
	w.steps(3)
	for _, c := range []*rig.Client{alice, script, late} {
		saidBye(t, c, protocol.ByeMoved, true)
		equal(t, c.Bye.Destination, toIsle)
	}
	equal(t, isle.admit(isle.Connect().Resume(alice.Welcome.Token)).Welcome.Position, quay)
	isle.admit(isle.Connect().Attach("Alice", protocol.Control))
	w.Run(w.Settings.LoginTimeout)
	equal(t, w.World.Census()["departures"], 0)
}

func TestATransferThatIsNotDurableSendsNobodyAnywhere(t *testing.T) {
	w := newWorld(t)
	w.beside("isle")
	alice := w.join("Alice")
	w.Run(time.Second)
	w.HoldSaves = true
	w.sail(alice)
	w.Run(6 * time.Second)
	saidBye(t, alice, protocol.ByeMoved, false)
	equal(t, alice.Bye.Destination, protocol.Destination{})

	w.crash()
	equal(t, w.admit(w.Connect().Resume(alice.Welcome.Token)).Welcome.Position, alice.Welcome.Position)
}

func TestEveryKindOfLoginIsSentToThePlayersWorld(t *testing.T) {
	w := newWorld(t)
	isle := w.beside("isle")
	guest := w.admit(w.Connect().Send(protocol.Request{Type: protocol.TypeLogin, Guest: true, Rejoin: true}))
	w.sail(guest)
	hellos := []protocol.Request{
		{Type: protocol.TypeResume, Token: guest.Welcome.Token},
		{Type: protocol.TypeLogin, Token: guest.Welcome.RejoinToken},
		{Type: protocol.TypeLogin, Secret: guest.Welcome.Secret},
		{Type: protocol.TypeAttach, Secret: guest.Welcome.Secret, Mode: protocol.Observe},
	}
	for _, hello := range hellos {
		w.sentTo(w.Connect().Send(hello), protocol.Moved, toIsle)
	}
	w.World.Admission.SetMaintenance(port.Maintenance{Message: "closed"}) // which is no concern of another world's player
	w.sentTo(w.Connect().Send(hellos[0]), protocol.Moved, toIsle)
	w.Store.Disconnect("isle")
	for _, hello := range hellos {
		w.sentTo(w.Connect().Send(hello), protocol.WorldDown, protocol.Destination{World: "isle"})
	}
	isle.crash()
	for _, hello := range hellos { // none has been spent
		isle.admit(isle.Connect().Send(hello))
	}
}

func TestAGuestWhoIsNotYetInLosesNothingByATransfer(t *testing.T) {
	w := newWorld(t)
	isle := w.beside("isle")
	w.World.Rules.Admit = append(w.World.Rules.Admit, func(t *sim.Tick, player ecs.Entity) error { return (*game.Tick)(t).Transfer(player, "isle", quay) })
	guest := w.Connect().Send(protocol.Request{Type: protocol.TypeLogin, Guest: true})
	w.steps(4)
	w.sentTo(guest, protocol.Moved, toIsle)
	arrived := isle.admit(isle.Connect().Send(protocol.Request{Type: protocol.TypeLogin, Secret: guest.Errors[0].Secret}))
	equal(t, arrived.Welcome.Created && arrived.Welcome.Position == quay, true)
}

func TestRebindingKeepsPositionsOnlyOnTheSameMap(t *testing.T) {
	for sameMap, want := range map[bool]ecs.Position{true: quay, false: {}} {
		w := newWorld(t, allAtOrigin)
		isle, north := w.beside("isle"), w.beside("north")
		w.sail(w.join("Alice"))
		isle.Writer.End()
		equal(t, w.Writer.Rebind(store.Rebinding{From: "isle", To: "north", SameMap: sameMap}), nil)
		toNorth := protocol.Destination{World: "north", Address: "https://north.example"}
		w.sentTo(w.Connect().Login("Alice"), protocol.Moved, toNorth)
		welcome := north.join("Alice").Welcome
		equal(t, []any{welcome.Position, welcome.Created}, []any{want, false})

		north.Run(time.Second)
		isle.crash() // a world that starts under the old name does not get back those who have moved
		isle.sentTo(isle.Connect().Login("Alice"), protocol.Moved, toNorth)
	}
}

func TestNobodyIsTransferredToWhereItsClientCouldNotFollow(t *testing.T) {
	for _, c := range []struct {
		own, other string
		follows    bool
	}{
		{"https://main.example", "https://main.example/isle", true},
		{"http://main.example", "https://isle.example", true},
		{"http://127.0.0.1:7780", "http://localhost:7782", true},
		{"https://main.example", "", false},
		{"", "https://isle.example", false},
		{"https://main.example", "https://Main.example", false},
		{"https://main.example", "http://isle.example", false},
		{"http://main.example", "http://127.0.0.1:7782", false},
	} {
		w := newWorld(t)
		alice := w.join("Alice").Welcome.ID
		w.World.Transfers.Directory = port.Directory{{Name: "isle", Address: c.other, Up: true}, {Name: w.Name, Address: c.own, Up: true}}
		if listed := w.game().Worlds(); (len(listed) == 2) != c.follows {
			t.Errorf("from %q, with the isle at %q, the worlds are %v", c.own, c.other, listed)
		}
		if err := w.game().Transfer(alice, "isle", quay); (err == nil) != c.follows {
			t.Errorf("a transfer from %q to %q gives the error %v", c.own, c.other, err)
		}
	}
}

func TestARedirectedResumeCountsTowardTheRateLimit(t *testing.T) {
	w := newWorld(t, func(s *port.Settings) { s.ResumeRate = 2 })
	w.beside("isle")
	alice := w.join("Alice")
	w.sail(alice)
	w.sentTo(w.Connect().Resume(alice.Welcome.Token), protocol.Moved, toIsle)
	w.Store.Disconnect("isle")
	w.World.Admission.SetMaintenance(port.Maintenance{Message: "closed"}) // so that this one is redirected with no load
	w.sentTo(w.Connect().Resume(alice.Welcome.Token), protocol.WorldDown, protocol.Destination{World: "isle"})
	third := w.Connect().Resume(alice.Welcome.Token)
	w.steps(4)
	refused(t, third, protocol.RateLimited)
}
