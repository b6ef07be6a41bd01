package sqlstore

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// inLockOrder is the order in which a transaction locks keys, so that worlds cannot deadlock.
func inLockOrder(a, b store.Key) int {
	return cmp.Or(cmp.Compare(a.Addressee, b.Addressee), cmp.Compare(a.Hash, b.Hash))
}

// linkedKeys is a query for the keys that name the letters in the list $1, [inLockOrder].
func linkedKeys(t *sqldb.Tx) string {
	return `SELECT addressee, hash FROM letter_keys WHERE (addressee, letter) IN (SELECT addressee, id FROM letters WHERE id` + t.Among() + `) ORDER BY addressee, hash`
}

// takeKeys stores the keys that are new or have expired, and returns them. It also deletes some
// other keys that have expired, without waiting for another world.
//
// It locks every key that it is given, and in their turn those of the letters that the transaction will unlink.
func takeKeys(t *sqldb.Tx, keys []store.Key, now int64, unlinking []port.LetterID) (taken []store.Key) {
	var key store.Key
	life, expires := port.KeyLife.Milliseconds(), map[store.Key]int64{}
	if t.Postgres && len(unlinking) > 0 {
		// A row that has expired at 0 changes nothing.
		t.Each([]any{&key.Addressee, &key.Hash}, func() { expires[key] = 0 }, linkedKeys(t), sqldb.List(unlinking))
	}
	for _, key := range keys {
		expires[key] = now + life
	}
	t.Write(sqldb.Batch{
		Columns: "addressee bigint, hash text, expires bigint",
		SQL: fmt.Sprintf(`INSERT INTO letter_keys (addressee, hash, expires) SELECT * FROM batch WHERE true ON CONFLICT (addressee, hash)
			DO UPDATE SET expires = excluded.expires, letter = 0 WHERE letter_keys.expires <= excluded.expires - %d RETURNING addressee, hash`, life),
		Returning: []any{&key.Addressee, &key.Hash},
		Visit:     func() { taken = append(taken, key) },
	}, func(add sqldb.Add) {
		for _, key := range slices.SortedFunc(maps.Keys(expires), inLockOrder) {
			add(key.Addressee, key.Hash, expires[key])
		}
	})
	t.Exec(`DELETE FROM letter_keys WHERE (addressee, hash) IN (
		SELECT addressee, hash FROM letter_keys WHERE expires <= $1 ORDER BY expires LIMIT $2`+t.Locking(`FOR UPDATE SKIP LOCKED`)+`)`, now, 2*len(taken))
	return taken
}

func (s letters) IsRepeat(ctx context.Context, l port.Letter) (bool, error) {
	t := s.reads.Auto(ctx)
	repeat := slices.ContainsFunc(l.Keys, func(hash string) bool {
		return t.Has(`SELECT 1 FROM letter_keys WHERE addressee = $1 AND hash = $2 AND expires > $3`, store.Addressee(l.To), hash, l.Posted)
	})
	return repeat, t.Err
}

// linkKeys makes the keys of players' letters name those letters, which have just been given these ids.
func linkKeys(t *sqldb.Tx, letters []port.Letter, ids []int64) {
	t.Write(sqldb.Batch{
		Columns: "player bigint, key text, id bigint",
		SQL:     `UPDATE letter_keys SET letter = id FROM batch WHERE addressee = player AND hash = key`,
	}, func(add sqldb.Add) {
		for i, id := range ids {
			for _, hash := range letters[i].Keys {
				if to := letters[i].To; to.World == "" {
					add(store.Addressee(to), hash, id)
				}
			}
		}
	})
}

// unlinkKeys keeps the keys of some waiting letters through any restore, as their effects will not be on their addressees' saves.
func unlinkKeys(t *sqldb.Tx, ids []port.LetterID) {
	if len(ids) > 0 {
		t.Exec(`UPDATE letter_keys SET letter = 0 WHERE (addressee, hash) IN (`+linkedKeys(t)+t.Locking(`FOR UPDATE`)+`)`, sqldb.List(ids))
	}
}

const letterWaits = `EXISTS (SELECT 1 FROM letters WHERE id = letter)`

func readKeys(t *sqldb.Tx, players []ecs.Entity) map[ecs.Entity][]store.PlayerKey {
	keys := map[ecs.Entity][]store.PlayerKey{}
	var player ecs.Entity
	var key store.PlayerKey
	t.Each([]any{&player, &key.Hash, &key.Expires, &key.Letter, &key.Waiting}, func() { keys[player] = append(keys[player], key) },
		`SELECT addressee, hash, expires, letter, `+letterWaits+` FROM letter_keys WHERE letter <> 0 AND addressee`+t.Among(), sqldb.List(players))
	return keys
}

// restoreKeys follows [store.RestoreKeys].
func restoreKeys(t *sqldb.Tx, player ecs.Entity, restore *port.Restore) {
	keys, repeats := store.RestoreKeys(readKeys(t, []ecs.Entity{player})[player], restore)
	t.Exec(`UPDATE letters SET set_aside = $2 WHERE id`+t.Among(), sqldb.List(repeats), port.Restored)
	t.Exec(`DELETE FROM letter_keys WHERE addressee = $1 AND letter <> 0 AND NOT `+letterWaits, player)
	t.Write(sqldb.Batch{
		Columns: "addressee bigint, hash text, expires bigint, letter bigint",
		SQL: `INSERT INTO letter_keys SELECT * FROM batch WHERE true ON CONFLICT (addressee, hash)
			DO UPDATE SET expires = excluded.expires, letter = excluded.letter WHERE letter_keys.letter <> 0`,
	}, func(add sqldb.Add) {
		for _, key := range keys {
			add(int64(player), key.Hash, key.Expires, int64(key.Letter))
		}
	})
}
