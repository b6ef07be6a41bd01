package store_test

import (
	"errors"
	"testing"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

func (d anyDatabase) enlist(name, shapes string) *anyWorld {
	d.t.Helper()
	s := d.connect()
	stored, err := s.Begin(ctx, store.World{Name: name, Address: "https://" + name, Reachable: true, MaxPlayers: 9, Shapes: shapes, Lease: longLease})
	ok(d.t, err)
	return &anyWorld{s, d.t, stored, stored.Checkpoint}
}

func (w *anyWorld) known() port.Directory {
	w.t.Helper()
	worlds, err := w.KnownWorlds(ctx)
	ok(w.t, err)
	return worlds
}

const boundWest = `{"world":"west"}`

func TestTheDirectoryListsWorldsThatAreUpAndDown(t *testing.T) {
	onShared(t, func(t *testing.T, d anyDatabase) {
		east, west, north := d.enlist("east", "old"), d.enlist("west", "old"), d.enlist("north", "new")
		d.begin("south", longLease)
		west.commit(port.Checkpoint{Online: 3, Resources: []port.Part{{Name: port.MaintenanceResource, Save: []byte(`{"data":{"message":"Shut"}}`)}}})
		equal(t, "the directory", east.known(), port.Directory{
			{Name: "east", Address: "https://east", Up: true, MaxPlayers: 9},
			{Name: "north", Address: "https://north", Up: true, MaxPlayers: 9, Shapes: "new"},
			{Name: "south", Up: true},
			{Name: "west", Address: "https://west", Up: true, Players: 3, MaxPlayers: 9, Maintenance: port.Maintenance{Message: "Shut"}},
		})
		ok(t, north.End(ctx))
		equal(t, "a world that has stopped", east.known().Find("north"), port.KnownWorld{Name: "north", Address: "https://north", MaxPlayers: 9})
		ok(t, west.Close())
		testkit.Eventually(t, "a killed world to be down before its lease lapses", func() bool { return !east.known().Find("west").Up })
	})
}

func TestABoundPlayerLoadsInItsOwnWorldAlone(t *testing.T) {
	onShared(t, func(t *testing.T, d anyDatabase) {
		east, west := d.enlist("east", ""), d.enlist("west", "")
		alice := east.create("Alice")
		east.load(alice)
		east.commit(releasing(alice, boundWest))
		moved := port.Loaded{Result: port.Moved, Route: port.Route{World: "west", Address: "https://west"}}
		equal(t, "a load in the former world", east.load(alice), moved)
		equal(t, "a load in its own, which the other has left free", west.load(alice).Result, port.Found)

		loaded, err := east.Load(ctx, port.Load{Player: alice, Ask: true, Takeover: true})
		ok(t, err)
		equal(t, "a load that asks for no release", loaded, moved)
		route, away, err := east.Locate(ctx, alice)
		ok(t, err)
		equal(t, "where it is", []any{route, away}, []any{moved.Route, true})

		ok(t, west.End(ctx))
		equal(t, "a load while its world is down", east.load(alice), port.Loaded{Result: port.Moved, Route: port.Route{World: "west"}})
		loaded, err = east.Load(ctx, port.Load{Player: alice, Repair: true})
		ok(t, err)
		equal(t, "a load for a repair", string(loaded.Save), boundWest)
	})
}

func TestRebindingFencesAWorldAndForwardsItsPlayers(t *testing.T) {
	onShared(t, func(t *testing.T, d anyDatabase) {
		east, west, north := d.enlist("east", ""), d.enlist("west", ""), d.enlist("north", "")
		alice := east.create("Alice")
		west.load(alice)
		west.commit(port.Checkpoint{Players: []port.PlayerSave{{Player: alice, Save: []byte(boundWest)}}})
		rebind := func(from, to string, sameMap bool) error {
			return east.Rebind(ctx, store.Rebinding{From: from, To: to, SameMap: sameMap, Entry: port.Entry{Action: "rebind"}})
		}
		equal(t, "rebinding a live world", rebind("west", "north", false), store.ErrNotRetired)
		equal(t, "rebinding an unknown one", rebind("wset", "north", false), store.ErrUnknownWorld)
		west.commit(port.Checkpoint{}) // a refusal fences nobody

		d.lapseLeases()
		equal(t, "rebinding to one that is down", rebind("west", "north", false), store.ErrNoSuccessor)
		east.commit(port.Checkpoint{})
		north.commit(port.Checkpoint{})
		ok(t, rebind("west", "north", false))
		equal(t, "the paused world is fenced", errors.Is(west.tryCommit(port.Checkpoint{}), store.ErrFenced), true)
		equal(t, "the way from a third world", east.load(alice).Route, port.Route{World: "north", Address: "https://north", OtherMap: true})

		ok(t, north.End(ctx))
		ok(t, rebind("north", "east", true))
		loaded := east.load(alice)
		equal(t, "a load two worlds on", []any{loaded.Result, loaded.Route.World, loaded.Route.OtherMap}, []any{port.Found, "east", true})

		d.enlist("west", "")
		equal(t, "the way once the world is back", east.load(alice).Route, port.Route{World: "west", Address: "https://west"})
	})
}

func TestBoundPlayersFollowTheNameOfASQLiteWorld(t *testing.T) {
	t.Parallel()
	d := anyDatabase{sqlite(t), t}
	w := d.enlist("west", "")
	alice := w.create("Alice")
	w.commit(releasing(alice, boundWest))
	for _, name := range []string{"east", "north", "east", "west"} {
		ok(t, w.Close())
		w = d.enlist(name, "")
		loaded := w.load(alice)
		equal(t, "a load in "+name, []any{loaded.Result, loaded.Route.OtherMap}, []any{port.Found, false})
	}
}
