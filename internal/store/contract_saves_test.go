package store_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
)

const chest, sword, rat = port.FirstNonPlayerID, port.FirstNonPlayerID + 1, port.FirstNonPlayerID + 2

func TestAWorldComesBackAsItsLastCheckpointLeftIt(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("main", longLease)
		equal(t, "a new world", w.stored, port.Stored{Name: "main", IDs: port.IDBlock{First: port.FirstNonPlayerID, End: port.FirstNonPlayerID + 1<<28}})
		alice, bob := w.create("Alice"), w.create("Bob")
		notJSON, token := []byte("\x00\xff{'"), port.Token{Hash: "abc", Generation: 1, Expires: 1 << 42, KickReason: "idle"}
		w.commit(port.Checkpoint{
			Players:   []port.PlayerSave{{Player: alice, Save: notJSON, Token: token}, {Player: bob}},
			Entities:  []port.EntitySave{{ID: rat, Save: []byte("rat")}, {ID: sword, Save: []byte("sword")}, {ID: chest, Save: []byte("empty")}},
			Resources: []port.Part{{Name: "clock", Save: []byte("1")}, {Name: "event", Save: []byte("on")}},
		})
		w.commit(port.Checkpoint{
			Tick:      40,
			Entities:  []port.EntitySave{{ID: sword}, {ID: chest, Save: notJSON}, {ID: rat + 1}},
			Resources: []port.Part{{Name: "clock", Save: []byte("2")}, {Name: "event"}},
		})
		reserved, err := w.ReserveIDs(ctx)
		ok(t, err)
		equal(t, "the second block", reserved.First, w.stored.IDs.End)
		ok(t, w.Close())

		w = d.begin("main", longLease)
		equal(t, "the world", w.stored, port.Stored{
			Name:       "main",
			Checkpoint: 2, Tick: 40,
			Entities:  []port.EntitySave{{ID: chest, Save: notJSON}, {ID: rat, Save: []byte("rat")}},
			Resources: []port.Part{{Name: "clock", Save: []byte("2")}},
			IDs:       port.IDBlock{First: reserved.End, End: reserved.End + 1<<28},
		})
		loaded, err := w.Load(ctx, port.Load{ID: 9, Player: alice})
		ok(t, err)
		equal(t, "Alice", loaded, port.Loaded{ID: 9, Generation: 1, Token: token, Save: notJSON})
		equal(t, "the length of Bob's save", len(w.load(bob).Save), 0)
		equal(t, "a stranger", w.load(99).Result, port.Missing)
	})
}

func TestARepeatedCheckpointOnlyRenewsTheLease(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("main", longLease)
		alice := w.create("Alice")
		for _, save := range []string{"", "first"} {
			if save != "" {
				w.commit(saving(alice, save))
			}
			d.lapseLeases()
			equal(t, "live worlds", len(w.live()), 0)
			repeat := saving(alice, "repeat")
			repeat.Number = w.number
			ok(t, w.Commit(ctx, &repeat))
			equal(t, "live worlds", len(w.live()), 1)
			equal(t, "the save", string(w.load(alice).Save), save)
		}
	})
}

func TestACheckpointCannotFollowAGap(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		is(t, d.begin("main", longLease).Commit(ctx, &port.Checkpoint{Number: 2}), store.ErrFenced)
	})
}

func TestACheckpointUndoesNeitherADeletionNorAKick(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("main", longLease)
		alice, bob := w.create("Alice"), w.create("Bob")
		_, err := w.Accounts.Change(ctx, account.Delete(alice, 0))
		ok(t, err)
		_, err = w.Accounts.Change(ctx, account.Kick(bob, ""))
		ok(t, err)
		token := port.Token{Hash: "abc", Generation: 1}
		w.commit(port.Checkpoint{Players: []port.PlayerSave{{Player: alice, Save: []byte("a")}, {Player: bob, Save: []byte("b"), Token: token}}})
		equal(t, "Alice", w.load(alice).Result, port.Missing)
		equal(t, "Bob", w.load(bob), port.Loaded{Generation: 2, Token: token, Save: []byte("b")})
		d.awaitCount("saves", 1)
	})
}

func TestAWorldIsListedWhileItHasItsLease(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("main", longLease)
		w.commit(port.Checkpoint{Online: 3})
		equal(t, "live worlds", w.live(), []store.LiveWorld{{Name: "main", Address: "ws://main", Players: 3}})
		ok(t, w.End(ctx))
		equal(t, "live worlds after the end", len(w.live()), 0)
		is(t, w.tryCommit(port.Checkpoint{}), store.ErrFenced)
		ok(t, w.Close())

		w = d.begin("main", shortLease)
		w.awaitLive(0)
		w.commit(port.Checkpoint{}) // nobody took a player meanwhile
	})
}

func TestTheStoreRemembersEachShapeThatItHasServed(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		// The second is too long for a row of an index.
		bag, biggerBag, purse := port.Shape{Name: "bag", JSON: "1"}, port.Shape{Name: "bag", JSON: noise(9000)}, port.Shape{Name: "purse", JSON: "1"}
		w := d.begin("east", longLease)
		for _, build := range []struct{ has, remembered []port.Shape }{
			{[]port.Shape{bag, purse}, []port.Shape{bag, purse}},
			{[]port.Shape{biggerBag}, []port.Shape{bag, purse, biggerBag}},
			{[]port.Shape{bag, purse}, []port.Shape{biggerBag, bag, purse}},
		} {
			w.commit(port.Checkpoint{Shapes: build.has})
			w.commit(port.Checkpoint{})
			ok(t, w.Close())
			w = d.begin("east", longLease)
			equal(t, "the shapes", w.stored.Shapes, build.remembered)
		}
	})
}

func noise(length int) (text string) {
	for random := rand.New(rand.NewPCG(1, 2)); len(text) < length; {
		text += strconv.FormatUint(random.Uint64(), 36)
	}
	return text
}

func TestALetterKeepsTheVersionsOfItsNestedTypes(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w, to := d.begin("east", longLease), port.Address{World: "east"}
		nested := letter(to, 1)
		nested.Types = map[string]int{"item": 3}
		w.post(nested, letter(to, 2))
		got := w.waiting(to)
		equal(t, "the first letter's", got[0].Types, nested.Types)
		equal(t, "the second letter's", len(got[1].Types), 0)
	})
}
