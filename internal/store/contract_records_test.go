package store_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

const ranking port.Ranking = -77

func scoring(player ecs.Entity, save string, scores ...port.Score) port.Checkpoint {
	return port.Checkpoint{Ranking: ranking, Players: []port.PlayerSave{{Player: player, Save: []byte(save), Scored: true, Scores: scores}}}
}

func kills(n int64) port.Score { return port.Score{Board: "kills", Points: n} }

func (w *anyWorld) top(board string) (all string) {
	w.t.Helper()
	page, err := w.Top(ctx, board, 0, 100)
	ok(w.t, err)
	for _, r := range page {
		all += fmt.Sprintf("%d %s %d; ", r.Place, r.Name, r.Score)
	}
	return all
}

func (w *anyWorld) unranked(after ecs.Entity, count int) []port.Unranked {
	w.t.Helper()
	saves, err := w.Unranked(ctx, ranking, []string{"kills", "frags"}, after, count)
	ok(w.t, err)
	return saves
}

func TestRecordsAreReadWithoutOwningThePlayer(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("east", longLease)
		zoe, parts := w.create("Zoë"), []port.Part{{Name: "bag", Save: []byte("full")}}
		w.commit(port.Checkpoint{Players: []port.PlayerSave{{Player: zoe, Save: []byte("head"), Parts: parts}}})
		found, err := w.FindPlayer(ctx, " ZOË")
		ok(t, err)
		head, read, err := w.ReadSave(ctx, found)
		ok(t, err)
		equal(t, "the head", string(head), "head")
		equal(t, "the parts", read, parts)

		_, err = w.FindPlayer(ctx, "Zoe")
		is(t, err, port.ErrNotFound)
		_, _, err = w.ReadSave(ctx, zoe+1)
		is(t, err, port.ErrNotFound)
		_, err = w.RankOf(ctx, "kills", zoe)
		is(t, err, port.ErrNotFound)
	})
}

func TestScoresAreWrittenWithTheirSaves(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("east", longLease)
		alice, bob := w.create("Alice"), w.create("Bob")
		w.commit(scoring(bob, "b", kills(5), port.Score{Board: "gold", Points: -1}))
		w.commit(scoring(alice, "a", kills(5)))
		w.commit(port.Checkpoint{Ranking: ranking, Players: saving(bob, "moved").Players})
		equal(t, "a tie", w.top("kills"), "1 Alice 5; 2 Bob 5; ")
		equal(t, "another board", w.top("gold"), "1 Bob -1; ")

		repeat := scoring(bob, "b", kills(99))
		repeat.Number = w.number
		ok(t, w.Commit(ctx, &repeat))
		equal(t, "after a repeat", w.top("kills"), "1 Alice 5; 2 Bob 5; ")
		w.commit(scoring(bob, "b", kills(6)))
		equal(t, "after a change", w.top("kills")+w.top("gold"), "1 Bob 6; 2 Alice 5; ")

		_, err := w.Accounts.Change(ctx, account.Delete(bob, 0))
		ok(t, err)
		w.commit(scoring(bob, "b", kills(7)))
		rank, err := w.RankOf(ctx, "kills", alice)
		ok(t, err)
		equal(t, "after a deletion", rank, port.Rank{Place: 1, Player: alice, Name: "Alice", Score: 5})
	})
}

func TestAPlayerIsOnExactlyTheBoardsOfItsLastSave(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("east", longLease)
		alice, bob := w.create("Alice"), w.create("Bob")
		longest := strings.Repeat("𝄞", 100)
		in := func(board string, points int64) port.Score {
			return port.Score{Board: "kills/" + board, Points: points}
		}
		w.commit(scoring(bob, "b", in("1", 3), in("2", 3), in("3", 3)))
		w.commit(scoring(alice, "a", in("1", 9), in("2", 9), in("3", 9)))
		w.commit(scoring(alice, "a", in("2", 9), in("3", 0), in(longest, 1)))
		var places []int
		for _, week := range []string{"kills/1", "kills/2", "kills/3"} {
			rank, err := w.RankOf(ctx, week, bob)
			ok(t, err)
			places = append(places, rank.Place)
		}
		equal(t, "Bob's places", places, []int{1, 2, 1})
		equal(t, "the boards", w.top("kills/1")+w.top("kills/3")+w.top("kills/"+longest), "1 Bob 3; 1 Bob 3; 2 Alice 0; 1 Alice 1; ")
	})
}

func TestPlacesAgreeWithSorting(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w, random := d.begin("east", longLease), rand.New(rand.NewPCG(1, 2))
		nearEdge := func() int64 { return 64*(random.Int64N(3)-1) + random.Int64N(4) - 2 } // of what SQL counts together
		var want []port.Rank
		for i := range 60 {
			want = append(want, port.Rank{Player: w.create(fmt.Sprint("P", i)), Name: fmt.Sprint("P", i)})
		}
		for range 3 {
			c := port.Checkpoint{Ranking: ranking}
			for i := range want {
				want[i].Score = []int64{
					0, 1, math.MinInt64, math.MaxInt64, int64(random.Uint64()) >> random.IntN(64),
					1<<20 + nearEdge(), -1<<20 + nearEdge(),
				}[random.IntN(7)]
				c.Players = append(c.Players, scoring(want[i].Player, "x", kills(want[i].Score)).Players...)
			}
			w.commit(c)
			slices.SortFunc(want, func(a, b port.Rank) int {
				return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Player, b.Player))
			})
			for i := range want {
				want[i].Place = i + 1
				rank, err := w.RankOf(ctx, "kills", want[i].Player)
				ok(t, err)
				equal(t, "a rank", rank, want[i])
			}
			page, err := w.Top(ctx, "kills", 50, 20)
			ok(t, err)
			equal(t, "the last page", page, want[50:])
		}
		page, err := w.Top(ctx, "kills", math.MaxInt, 20)
		ok(t, err)
		equal(t, "past the end", len(page), 0)
	})
}

func TestRankingStoredPlayersNeverOverwritesACheckpoint(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("east", longLease)
		w.create("Never entered")
		old := port.Checkpoint{}
		for _, name := range []string{"Idle", "Rescored", "Stripped", "Resaved", "Deleted"} {
			parts := []port.Part{{Name: "bag", Save: []byte("large")}, {Name: "frags", Save: []byte(name)}}
			old.Players = append(old.Players, port.PlayerSave{Player: w.create(name), Save: []byte("old"), Parts: parts})
		}
		w.commit(old)
		equal(t, "a page", w.unranked(2, 1), []port.Unranked{{Player: 3, Save: []byte("old"), Parts: old.Players[1].Parts[1:]}})
		saves := w.unranked(0, 10)
		equal(t, "all", len(saves), 5)
		for i := range saves {
			saves[i].Scores = []port.Score{kills(1)}
		}

		w.commit(scoring(3, "old", kills(2)))
		w.commit(scoring(4, "old"))
		w.commit(saving(5, "by a release that ranks nothing"))
		_, err := w.Accounts.Change(ctx, account.Delete(6, 0))
		ok(t, err)
		all, err := w.Rank(ctx, ranking, saves)
		ok(t, err)
		equal(t, "whether all were ranked", all, false)
		equal(t, "the board", w.top("kills"), "1 Rescored 2; 2 Idle 1; ")

		w.commit(saving(2, "by that release again"))
		w.commit(port.Checkpoint{Ranking: ranking, Players: append(saving(3, "moved").Players, saving(5, "moved").Players...)})
		saves = w.unranked(0, 10)
		equal(t, "who is left", []ecs.Entity{saves[0].Player, saves[len(saves)-1].Player, ecs.Entity(len(saves))}, []ecs.Entity{2, 5, 2})
		all, err = w.Rank(ctx, ranking, saves)
		ok(t, err)
		equal(t, "the second time", fmt.Sprint(all, len(w.unranked(0, 10)), " ", w.top("kills")), "true 0 1 Rescored 2; ")
	})
}

func TestABannedPlayerIsOffTheBoardsUntilTheBanEnds(t *testing.T) {
	onAll(t, func(t *testing.T, d anyDatabase) {
		w := d.begin("east", longLease)
		for i, name := range []string{"Cheat", "Tied", "Alice", "Bob", "Last"} {
			w.commit(scoring(w.create(name), "x", kills([]int64{1 << 40, 5, 5, 4, 3}[i])))
		}
		w.commit(port.Checkpoint{Bans: []port.Ban{{Player: 1}, {Player: 2, Until: 1 << 50}, {Player: 5}, {Player: w.create("Unranked")}}})
		w.commit(scoring(1, "x", kills(1<<41))) // its last save comes after the ban
		equal(t, "the board", w.top("kills"), "1 Alice 5; 2 Bob 4; ")
		w.checkPlaces(2)
		page, err := w.Top(ctx, "kills", 1, 1)
		ok(t, err)
		equal(t, "the second page", page, []port.Rank{{Place: 2, Player: 4, Name: "Bob", Score: 4}})
		_, err = w.RankOf(ctx, "kills", 1)
		is(t, err, port.ErrNotFound)

		w.commit(port.Checkpoint{Bans: []port.Ban{{Player: 1, Lift: true}, {Player: 2, Lift: true}, {Player: 2, Until: time.Now().UnixMilli() + 20}}})
		testkit.Eventually(t, "a ban to run out", func() bool { return w.top("kills") == "1 Cheat 2199023255552; 2 Tied 5; 3 Alice 5; 4 Bob 4; " })
		w.checkPlaces(4)
	})
}
