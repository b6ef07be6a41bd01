package store_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/datatools"
)

// partsOf reads "bag=1 map=" as a part named bag, and the deletion of one named map.
func partsOf(text string) (parts []port.Part) {
	for field := range strings.FieldsSeq(text) {
		name, save, _ := strings.Cut(field, "=")
		parts = append(parts, port.Part{Name: name, Save: []byte(save)})
	}
	return parts
}

// withParts gives a player and an entity the same changes.
func withParts(player, entity ecs.Entity, parts string, whole bool) port.Checkpoint {
	return port.Checkpoint{
		Players:  []port.PlayerSave{{Player: player, Save: []byte("head"), Parts: partsOf(parts), Whole: whole}},
		Entities: []port.EntitySave{{ID: entity, Save: []byte("head"), Parts: partsOf(parts), Whole: whole}},
	}
}

func TestACheckpointChangesOnlyThePartsThatItNames(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w := d.begin("main", longLease)
		alice, bob := w.create("Alice"), w.create("Bob")
		w.commit(withParts(bob, rat, "bag=bystander", false))
		for _, step := range []struct {
			change string
			whole  bool
			want   string
		}{
			{"map=1 bag=1 Zoë=\x00\xff", false, "Zoë=\x00\xff bag=1 map=1"},
			{"", false, "Zoë=\x00\xff bag=1 map=1"},
			{"bag=2 Zoë= absent=", false, "bag=2 map=1"},
			{"map=2 pet=1", true, "map=2 pet=1"},
			{"", true, ""},
		} {
			w.commit(withParts(alice, chest, step.change, step.whole))
			ok(t, w.End(ctx))
			ok(t, w.Close())
			w = d.begin("main", longLease)
			equal(t, "the player after "+step.change, w.load(alice), port.Loaded{Generation: 1, Save: []byte("head"), Parts: partsOf(step.want)})
			equal(t, "the other player", w.load(bob).Parts, partsOf("bag=bystander"))
			equal(t, "the entities after "+step.change, w.stored.Entities, []port.EntitySave{
				{ID: chest, Save: []byte("head"), Parts: partsOf(step.want)},
				{ID: rat, Save: []byte("head"), Parts: partsOf("bag=bystander")},
			})
		}
	})
}

func TestPartsGoWithTheirOwnerAndStayGone(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w := d.begin("main", longLease)
		alice := w.create("Alice")
		c := withParts(alice, chest, "bag=1 map=1", false)
		w.commit(c)
		d.awaitCount("parts", 4)
		_, err := w.Accounts.Change(ctx, account.Delete(alice, 0))
		ok(t, err)
		d.awaitCount("parts", 2)
		c.Entities[0].Save = nil
		w.commit(c)
		d.awaitCount("parts", 0)
	})
}

func TestADamagedPartCostsOnlyItsOwner(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w := d.begin("main", longLease)
		alice := w.create("Alice")
		w.commit(withParts(alice, chest, "bag=1 map=1", false))
		_, err := d.raw().Exec(`UPDATE parts SET save = $1 WHERE name = 'bag'`, []byte("rot"))
		ok(t, err)
		equal(t, "the parts", w.load(alice).Parts, partsOf("bag=rot map=1"))
	})
}

func TestAPeekSeesAHeadAndPartsOfOneCheckpoint(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w := d.begin("main", longLease)
		alice, done := w.create("Alice"), make(chan error, 1)
		step := func() error {
			save := fmt.Append(nil, w.number)
			return w.tryCommit(port.Checkpoint{Players: []port.PlayerSave{{Player: alice, Save: save, Parts: []port.Part{{Name: "bag", Save: save}}}}})
		}
		err := step()
		go func() {
			for i := 0; i < 50 && err == nil; i++ {
				err = step()
			}
			done <- err
		}()
		for len(done) == 0 {
			if seen, err := w.Peek(ctx, alice); err != nil || !bytes.Equal(seen.Save, seen.Parts[0].Save) {
				t.Errorf("got %+v and error %v", seen, err)
				break
			}
		}
		ok(t, <-done)
	})
}

func TestALargeWorldIsWrittenAndReadWithProgress(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w, c := d.begin("main", longLease), port.Checkpoint{Number: 1}
		for i := range ecs.Entity(6500) {
			c.Entities = append(c.Entities, port.EntitySave{ID: chest + i, Save: fmt.Append(nil, i)})
			if i%3 == 1 {
				c.Entities[i].Parts = partsOf(fmt.Sprintf("bag=%d map=%s", i, strings.Repeat("x", 1+int(i))))
			}
		}
		reports := 0
		watched := store.WithProgress(ctx, func() { reports++ })
		ok(t, w.Commit(watched, &c))
		equal(t, "whether the commit reported three batches", reports >= 3, true)
		ok(t, w.End(ctx))
		ok(t, w.Close())

		reports = 0
		stored, err := d.open().Begin(watched, store.World{Name: "main", Lease: longLease})
		ok(t, err)
		equal(t, "whether the start reported three batches", reports >= 3, true)
		equal(t, "the number of entities", len(stored.Entities), len(c.Entities))
		for i, want := range c.Entities {
			equal(t, "an entity", stored.Entities[i], want)
		}
	})
}

func TestABackupAndACopyCarryParts(t *testing.T) {
	t.Parallel()
	live, restored, copied := sqlite(t), database{TB: t, dir: t.TempDir()}, postgres(t)
	w := live.begin("main", longLease)
	alice := w.create("Alice")
	c := withParts(alice, chest, "bag=1 map=2", false)
	w.commit(c)
	ok(t, datatools.Backup(ctx, live.dir, filepath.Join(restored.dir, "world.db")))
	ok(t, copied.open().Close())
	copied.exec(`ALTER TABLE worlds ALTER id RESTART WITH 7`)
	ok(t, datatools.Copy(ctx, restored.dir, copied.url, "main"))
	for _, d := range []database{restored, copied} {
		w := d.begin("main", longLease)
		equal(t, "the player's parts", w.load(alice).Parts, c.Players[0].Parts)
		equal(t, "the entities", w.stored.Entities, c.Entities)
	}
}
