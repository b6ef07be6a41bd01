package store_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store/datatools"
)

// checkPlaces sees that a board has so many players, and that each one's rank is its place on it.
func (w *anyWorld) checkPlaces(players int) {
	w.t.Helper()
	page, err := w.Top(ctx, "kills", 0, 1000)
	ok(w.t, err)
	equal(w.t, "the players on the board", len(page), players)
	for _, want := range page {
		rank, err := w.RankOf(ctx, "kills", want.Player)
		ok(w.t, err)
		equal(w.t, "a rank", rank, want)
	}
}

func TestPlacesHoldAcrossBucketsOfIDsAndInACopy(t *testing.T) {
	t.Parallel()
	d := sqlite(t)
	w := d.begin("main", longLease)
	for i := range 12 {
		d.exec(fmt.Sprintf(`UPDATE counters SET next = next + %d WHERE name = 'player'`, 1<<16-1))
		w.commit(scoring(w.create(fmt.Sprint("P", i)), "x", kills([]int64{0, 0, 1_000_001}[i%3])))
	}
	w.checkPlaces(12)
	w.commit(saving(12<<16, "by a release that ranks nothing"))
	equal(t, "the unranked saves past long stretches of ranked ones", len(w.unranked(0, 5)), 1)
	ok(t, w.Close())
	to := postgres(t)
	ok(t, datatools.Copy(ctx, d.dir, to.url, "main"))
	to.begin("main", longLease).checkPlaces(12)
}

func TestWorldsScoreOnTheSameBucketsWithoutWaiting(t *testing.T) {
	t.Parallel()
	d := postgres(t)
	worlds := []*anyWorld{d.begin("east", longLease), d.begin("west", longLease), d.begin("north", longLease)}
	for i := range 30 {
		worlds[0].commit(scoring(worlds[0].create(fmt.Sprint("P", i)), "x", kills(0)))
	}
	frozen, err := d.raw().Begin()
	ok(t, err)
	defer frozen.Rollback()
	_, err = frozen.Exec(`DELETE FROM ranks WHERE player = 30; SELECT FROM saves WHERE player = 30 FOR UPDATE`)
	ok(t, err)

	var playing sync.WaitGroup
	for i, w := range worlds {
		playing.Go(func() {
			for round := range 20 {
				c := port.Checkpoint{Ranking: ranking}
				for player := 1 + i; player < 30; player += len(worlds) {
					c.Players = append(c.Players, scoring(ecs.Entity(player), "x", kills(int64(player*round%4-1))).Players...)
				}
				if err := w.tryCommit(c); err != nil {
					t.Error(err)
				}
			}
		})
	}
	playing.Wait()
	all, err := worlds[0].Rank(ctx, 5, []port.Unranked{{Player: 30, Under: ranking, Save: []byte("x")}})
	ok(t, err)
	equal(t, "whether a locked save was ranked", all, false)
	worlds[0].checkPlaces(30)
	ok(t, frozen.Commit())
	worlds[0].checkPlaces(29)
}

func TestAReadOfRecordsLetsALongLogStartAfresh(t *testing.T) {
	t.Parallel()
	d := sqlite(t)
	w := d.begin("main", longLease)
	alice := w.create("Alice")
	logSize := func() int64 {
		log, err := os.Stat(d.dir + "/world.db-wal")
		ok(t, err)
		return log.Size()
	}
	reader, err := d.raw().Begin() // as the queries of a flood, of which one is always under way
	ok(t, err)
	ok(t, reader.QueryRow(`SELECT count(*) FROM saves`).Scan(new(int)))
	w.commit(saving(alice, strings.Repeat("x", 85<<20)))
	ok(t, reader.Rollback())
	long := logSize()
	_, err = w.FindPlayer(ctx, "Alice")
	ok(t, err)
	w.commit(port.Checkpoint{})
	equal(t, "whether the log has shrunk", logSize() < long, true)
}
