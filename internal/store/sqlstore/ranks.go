package sqlstore

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// A player's rows in ranks are written only by whoever has locked its row in saves.
//
// Triggers count the players in each bucket of a board, in the table rungs. So a rank adds up buckets,
// and need not count every player ahead.

// bucketOf names a bucket by the first score and player that could be in it. It keeps a score's leading bits.
// A round score, on which most players may tie, has buckets of its own, by id.
// Buckets are stored, so all releases must agree on them.
func bucketOf(score int64, player ecs.Entity) (firstScore, firstPlayer int64) {
	const leadingBits, idsInABucket = 14, 1 << 17
	rest := int64(1)<<max(0, bits.Len64(uint64(max(score, ^score)))-leadingBits) - 1
	if score&rest == 0 {
		return score, int64(player - player%idsInABucket)
	}
	return score | rest, 0
}

// scored is all the scores of one player.
type scored struct {
	player ecs.Entity
	scores []port.Score
}

// writeScores leaves the rows that are right already, so that a point on this week's board does not rewrite every earlier week.
func writeScores(t *sqldb.Tx, all []scored) {
	if len(all) == 0 {
		return
	}
	type row struct {
		player ecs.Entity
		port.Score
	}
	players, missing := make([]ecs.Entity, len(all)), map[row]bool{}
	for i, s := range all {
		players[i] = s.player
		for _, score := range s.scores {
			missing[row{s.player, score}] = true
		}
	}
	stored := sqldb.Collect(t, func(r *row) []any { return []any{&r.player, &r.Board, &r.Points} },
		`SELECT player, board, score FROM ranks WHERE player`+t.Among(), sqldb.List(players))
	t.Write(sqldb.Batch{
		Columns: "player bigint, board text",
		SQL:     `DELETE FROM ranks WHERE (player, board) IN (SELECT * FROM batch)`,
	}, func(add sqldb.Add) {
		for _, r := range stored {
			if !missing[r] {
				add(int64(r.player), r.Board)
			}
			delete(missing, r)
		}
	})
	t.Write(sqldb.Batch{
		Columns: "id bigint, board text, score bigint, first_score bigint, first_player bigint",
		SQL:     `INSERT INTO ranks SELECT * FROM batch WHERE EXISTS (SELECT 1 FROM saves WHERE player = id)`,
	}, func(add sqldb.Add) {
		for _, s := range all {
			for _, score := range s.scores {
				if missing[row{s.player, score}] {
					firstScore, firstPlayer := bucketOf(score.Points, s.player)
					add(int64(s.player), score.Board, score.Points, firstScore, firstPlayer)
				}
			}
		}
	})
}

// banned is SQL that holds for a row of accounts whose ban is in force. A banned player keeps its scores,
// and is left out as a board is read, so it is back the moment that its ban runs out.
func banned(t *sqldb.Tx) string {
	return `ban_reason IS NOT NULL AND (ban_until = 0 OR ban_until > (SELECT ` + t.Clock() + `))`
}

func (s records) Top(ctx context.Context, board string, skip, count int) ([]port.Rank, error) {
	t := s.read(ctx)
	page := sqldb.Collect(t, func(r *port.Rank) []any { return []any{&r.Player, &r.Name, &r.Score} }, `
		SELECT player, name, score
		FROM (SELECT player, score FROM ranks WHERE board = $1 AND NOT EXISTS (SELECT 1 FROM accounts WHERE id = player AND `+banned(t)+`)
			ORDER BY score DESC, player LIMIT $2 OFFSET $3) AS page
		JOIN accounts ON id = player ORDER BY score DESC, player`, board, count, skip)
	for i := range page {
		page[i].Place = skip + i + 1
	}
	return page, t.Err
}

func (s records) RankOf(ctx context.Context, board string, player ecs.Entity) (port.Rank, error) {
	t, rank := s.read(ctx), port.Rank{Player: player}
	if !t.Row([]any{&rank.Name, &rank.Score, &rank.Place}, `
		SELECT name, score, 1
			+ (SELECT coalesce(sum(players), 0) FROM rungs WHERE board = $1 AND score > own.rung_score)
			+ (SELECT coalesce(sum(players), 0) FROM rungs WHERE board = $1 AND score = own.rung_score AND player < own.rung_player)
			+ (SELECT count(*) FROM ranks WHERE board = $1 AND score <= own.rung_score AND score > own.score)
			+ (SELECT count(*) FROM ranks WHERE board = $1 AND score = own.score AND player >= own.rung_player AND player < $2)
			- (SELECT count(*) FROM accounts WHERE `+banned(t)+`
				AND (SELECT score > own.score OR score = own.score AND player < $2 FROM ranks WHERE player = accounts.id AND board = $1))
		FROM ranks AS own JOIN accounts ON id = player WHERE player = $2 AND board = $1 AND NOT (`+banned(t)+`)`, board, player) {
		return port.Rank{}, cmp.Or(t.Err, port.ErrNotFound)
	}
	return rank, nil
}

// Unranked looks through a few ids at a time, so that queries get their turns.
func (s records) Unranked(ctx context.Context, ranking port.Ranking, parts []string, after ecs.Entity, count int) ([]port.Unranked, error) {
	const idsAtOnce = 10_000
	for ; ; store.ReportProgress(ctx) {
		t := s.read(ctx)
		first := sqldb.Value[ecs.Entity](t, `SELECT player FROM saves WHERE player > $1 ORDER BY player LIMIT 1`, after)
		if first == 0 {
			return nil, t.Err
		}
		after = first + idsAtOnce
		if saves := unrankedBetween(t, ranking, parts, first, after, count); t.Err != nil || saves != nil {
			return saves, t.Err
		}
	}
}

func unrankedBetween(t *sqldb.Tx, ranking port.Ranking, parts []string, first, last ecs.Entity, count int) (saves []port.Unranked) {
	args := []any{ranking, first, count, NoWorld, last}
	wanted := sqldb.Texts(&args, parts)
	var row port.Unranked
	var part PartRow
	t.Each(part.After(&row.Player, &row.Under, &row.Save), func() {
		if len(saves) == 0 || saves[len(saves)-1].Player != row.Player {
			saves = append(saves, row)
		}
		last := &saves[len(saves)-1]
		last.Parts = part.AppendTo(last.Parts)
	}, `
		SELECT player, ranking, page.save, parts.name, parts.save
		FROM (SELECT player, ranking, save FROM saves WHERE player BETWEEN $2 AND $5 AND ranking <> $1 AND length(save) > 0 ORDER BY player LIMIT $3) AS page
		LEFT JOIN parts ON world = $4 AND owner = player AND parts.name`+wanted+`
		ORDER BY player, parts.name`, args...)
	return saves
}

// Rank never waits for a checkpoint's locks.
func (s records) Rank(ctx context.Context, ranking port.Ranking, saves []port.Unranked) (all bool, err error) {
	var ranked []scored
	rank := func(t *sqldb.Tx) {
		scores := map[ecs.Entity][]port.Score{}
		var player ecs.Entity
		t.Write(sqldb.Batch{
			Columns: "player bigint, ranking bigint, save bytea",
			SQL: fmt.Sprintf(`UPDATE saves SET ranking = %d WHERE player IN (SELECT player FROM batch JOIN saves USING (player, ranking, save)%s) RETURNING player`,
				ranking, t.Locking(`FOR UPDATE OF saves SKIP LOCKED`)),
			Returning: []any{&player},
			Visit:     func() { ranked = append(ranked, scored{player, scores[player]}) },
		}, func(add sqldb.Add) {
			for _, u := range saves {
				scores[u.Player] = u.Scores
				add(int64(u.Player), int64(u.Under), u.Save)
			}
		})
		writeScores(t, ranked)
	}
	if s.shared() {
		err = s.transact(ctx, s.records, rank)
	} else {
		err = s.write(ctx, rank)
	}
	return len(ranked) == len(saves), err
}
