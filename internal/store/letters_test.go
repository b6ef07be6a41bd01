package store_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/datatools"
)

func TestAWorldsLettersAndKeysFollowItThroughABackupARenameAndACopy(t *testing.T) {
	t.Parallel()
	original, restored := sqlite(t), database{TB: t, dir: t.TempDir()}
	w := original.begin("main", longLease)
	toAlice := port.Address{Player: w.create("Alice")}
	fromMain := returnable(toAlice, 2, 1000)
	fromMain.Sender = toMain
	w.post(letter(toMain, 1, "key"), fromMain)
	ok(t, datatools.Backup(ctx, original.dir, filepath.Join(restored.dir, "world.db")))
	check := func(d database, name string) {
		w, to := d.begin(name, longLease), port.Address{World: name}
		w.post(letter(to, "repeat", "key"))
		equal(t, "the letters of "+name, []string{bodies(w.waiting(to)), bodies(w.waiting(toAlice))}, []string{"1", "2"})
		kept := w.waiting(toAlice)[0]
		equal(t, "the sender and the expiry", []any{kept.Sender, kept.Expires}, []any{to, fromMain.Expires})
		w.post(letter(port.Address{World: "nowhere"}, 3))
		all, err := w.Letters.List(ctx, nil, 0, 10)
		ok(t, err)
		count, _, err := w.Letters.Backlog(ctx)
		ok(t, err)
		equal(t, "the count", count, int64(len(all)))
		ok(t, w.Close())
	}
	check(restored, "renamed")
	shared := postgres(t)
	ok(t, datatools.Copy(ctx, restored.dir, shared.url, "east"))
	check(shared, "east")
}

func TestTheBacklogIsCountedAndBoundsPostsFromOutside(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w, old, timer := d.begin("main", longLease), letter(toMain, 0), letter(toMain, 0)
		old.Posted, timer.Due = time.Now().Add(-time.Hour).UnixMilli(), time.Now().Add(time.Hour).UnixMilli()
		fromGame, otherType := old, old
		old.Outside, timer.Outside, otherType.Outside, otherType.Type = true, true, true, "note"
		w.post(append(slices.Repeat([]port.Letter{old}, store.MaxDueLetters-1), timer, fromGame, otherType)...)
		ok(t, w.Letters.CheckRoom(ctx, toMain, "parcel"))
		w.post(old)
		is(t, w.Letters.CheckRoom(ctx, toMain, "parcel"), store.ErrFull)
		ok(t, w.Letters.CheckRoom(ctx, toMain, "note"))
		w.commit(port.Checkpoint{Acks: []port.LetterID{1, 2, 3, 4}})
		count, oldest, err := w.Letters.Backlog(ctx)
		ok(t, err)
		equal(t, "the backlog", []any{count, oldest.Round(time.Hour)}, []any{int64(store.MaxDueLetters - 1), time.Hour})
	})
}

func TestATimerAgesOnlyFromWhenItIsDue(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w, timer := d.begin("main", longLease), letter(toMain, 0)
		timer.Posted = time.Now().Add(-100 * time.Hour).UnixMilli()
		for _, dueSince := range []time.Duration{-time.Hour, 2 * time.Hour} {
			timer.Due = time.Now().Add(-dueSince).UnixMilli()
			w.post(timer)
			_, oldest, err := w.Letters.Backlog(ctx)
			ok(t, err)
			equal(t, "the oldest", oldest.Round(time.Hour), max(dueSince, 0))
		}
	})
}

func TestAFetchIsBoundedAndNamesThoseItLeftOut(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w := d.begin("main", longLease)
		var fetch port.Fetch
		var letters []port.Letter
		for n := range 300 {
			to := port.Address{World: fmt.Sprint(n + 1)}
			letters, fetch.Boxes = append(letters, letter(to, 0)), append(fetch.Boxes, port.Cursor{To: to})
		}
		w.post(letters...)
		fetched := w.fetch(fetch)
		equal(t, "served, left out, and next", []any{len(fetched.Letters), len(fetched.More), fetched.More[0].World}, []any{256, 44, "257"})
	})
}

func TestExpiredKeysAreDeleted(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w, late := d.begin("main", longLease), letter(toMain, 0, "c")
		w.post(letter(toMain, 0, "a"), letter(toMain, 0, "b"))
		late.Posted += port.KeyLife.Milliseconds()
		w.post(late)
		d.awaitCount("letter_keys", 1)
	})
}

// BenchmarkIdleFetch is what a world of 1,000 players asks of the store each second while no letter is due for them.
// Of the letters that wait, half are for absent players, and half are timers of the world and of those present.
func BenchmarkIdleFetch(b *testing.B) {
	const online = 1000
	for name, open := range map[string]func(testing.TB) database{"sqlite": sqlite, "postgres": postgres} {
		b.Run(name, func(b *testing.B) {
			w := open(b).begin("main", longLease)
			fetch := port.Fetch{Now: 5000, Boxes: []port.Cursor{{To: toMain}}}
			for n := range online {
				fetch.Boxes = append(fetch.Boxes, port.Cursor{To: port.Address{Player: w.create(fmt.Sprint("P", n))}})
			}
			posted := 0
			for _, waiting := range []int{0, 1000, 1_000_000} {
				var letters []port.Letter
				for ; posted < waiting; posted++ {
					l := letter(port.Address{Player: ecs.Entity(online + 1 + posted/10)}, `{"coins":5}`)
					if posted%2 == 0 {
						l.To, l.Due = fetch.Boxes[posted/4%online*(posted/2%2)].To, int64(6000+posted)
					}
					letters = append(letters, l)
				}
				w.post(letters...)
				b.Run(fmt.Sprint(waiting), func(b *testing.B) {
					for b.Loop() {
						equal(b, "letters", len(w.fetch(fetch).Letters), 0)
					}
				})
			}
			w.post(letter(toMain, 1))
			b.Run("one due", func(b *testing.B) {
				for b.Loop() {
					equal(b, "letters", len(w.fetch(fetch).Letters), 1)
				}
			})
		})
	}
}

// postToAbsentPlayers posts an expired letter to each of so many players, whose accounts need not exist.
func (w *anyWorld) postToAbsentPlayers(count int) {
	var expired []port.Letter
	for n := range count {
		expired = append(expired, returnable(port.Address{Player: ecs.Entity(1 + n)}, n, 1))
	}
	w.post(expired...)
}

func TestASweepIsOneTransactionHoweverManyAddresseesItHas(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w := d.begin("main", longLease)
		w.postToAbsentPlayers(port.SweepLetters - 1)
		w.post(returnable(port.Address{World: "unborn"}, 0, 1))
		w.sweep() // which on SQLite leaves all to one checkpoint
		d.awaitCount("letters WHERE returned <> ''", port.SweepLetters)
		if d.url != "" {
			d.awaitCount("(SELECT DISTINCT xmin::text FROM letters) AS transactions", 1)
			d.awaitCount("claims", 0)
		}
	})
}

// BenchmarkFullSweep returns one letter for each of as many absent players as a sweep takes.
func BenchmarkFullSweep(b *testing.B) {
	for name, open := range map[string]func(testing.TB) database{"sqlite": sqlite, "postgres": postgres} {
		b.Run(name, func(b *testing.B) {
			w := open(b).begin("main", longLease)
			for b.Loop() {
				b.StopTimer()
				w.postToAbsentPlayers(port.SweepLetters)
				b.StartTimer()
				w.sweep()
			}
		})
	}
}
