package store_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
)

func TestAFailedCheckpointWritesNothingAndCanBeRepeated(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w := d.begin("main", longLease)
		alice := w.create("Alice")
		w.commit(saving(alice, "before"))
		c := saving(alice, "after")
		c.Resources = []port.Part{{Name: "clock", Save: []byte("1")}}

		d.exec(`ALTER TABLE resources RENAME TO away`)
		says(t, w.tryCommit(c), "resources")
		equal(t, "the save", string(w.load(alice).Save), "before")
		d.exec(`ALTER TABLE away RENAME TO resources`)
		w.commit(c)
		equal(t, "the save", string(w.load(alice).Save), "after")
	})
}

// The shell counts on this to know how long it may tick after slow work.
func TestALeaseRunsFromAfterTheLastReportOfProgress(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		var reported time.Time
		slow := store.WithProgress(ctx, func() {
			time.Sleep(20 * time.Millisecond)
			reported = time.Now()
		})
		check := func(err error) {
			t.Helper()
			ok(t, err)
			var until int64
			ok(t, d.raw().QueryRow(`SELECT lease_until FROM worlds`).Scan(&until))
			if early := reported.Add(longLease).UnixMilli() - until; reported.IsZero() || early > 1 { // clocks round
				t.Fatalf("progress was last reported at %v, and the lease began %d ms before", reported, early)
			}
			reported = time.Time{}
		}
		w := d.begin("main", longLease)
		check(w.Commit(slow, &port.Checkpoint{Number: 1, Entities: []port.EntitySave{{ID: chest, Save: make([]byte, 2<<20)}}}))
		ok(t, w.Close())
		_, err := d.open().Begin(slow, store.World{Name: "main", Lease: longLease})
		check(err)
	})
}

// BenchmarkCheckpoint commits 2,000 players who have all moved.
func BenchmarkCheckpoint(b *testing.B) {
	for _, kind := range []struct {
		name string
		make func(testing.TB) database
	}{{"sqlite", sqlite}, {"postgres", postgres}} {
		b.Run(kind.name, func(b *testing.B) {
			w := kind.make(b).begin("main", longLease)
			var c port.Checkpoint
			for i := range 2000 {
				player := w.create(fmt.Sprint("Player ", i))
				_, hash := port.NewToken(player, "secret")
				c.Players = append(c.Players, port.PlayerSave{
					Player: player, Save: []byte(strings.Repeat("x", 120)), Token: port.Token{Hash: hash, Generation: 1, Expires: 1 << 41},
				})
			}
			w.commit(c)
			b.ReportAllocs()
			for b.Loop() {
				for _, p := range c.Players {
					p.Save[0]++ // SQLite skips a page that has not changed
				}
				w.commit(c)
			}
			equal(b, "the last save", w.load(ecs.Entity(2000)).Save, c.Players[1999].Save)
		})
	}
}
