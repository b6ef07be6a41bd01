package sqlstore

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// addKeys fills a batch with each key once, in the order in which all worlds lock keys, so that they cannot deadlock.
func addKeys(keys []store.Key, expires int64) func(sqldb.Add) {
	sorted := slices.SortedFunc(slices.Values(keys), func(a, b store.Key) int {
		return cmp.Or(cmp.Compare(a.Addressee, b.Addressee), cmp.Compare(a.Hash, b.Hash))
	})
	return func(add sqldb.Add) {
		for _, key := range slices.Compact(sorted) {
			add(key.Addressee, key.Hash, expires)
		}
	}
}

// linkedKeys is a query for the keys that name the letters in the list $1, in the order of [addKeys].
func linkedKeys(t *sqldb.Tx) string {
	return `SELECT addressee, hash FROM letter_keys WHERE (addressee, letter) IN (SELECT addressee, id FROM letters WHERE id` + t.Among() + `) ORDER BY addressee, hash`
}

// lockKeys locks all the keys that a checkpoint will change, if it will do more with them than [takeKeys] does.
// Each of its steps locks in order, but two steps together do not. A key that is not stored gets a row that has expired.
func lockKeys(t *sqldb.Tx, c *port.Checkpoint) {
	var keys []store.Key
	fields := func(key *store.Key) []any { return []any{&key.Addressee, &key.Hash} }
	if replaced := store.Replaced(c.Letters); len(replaced) > 0 {
		keys = sqldb.Collect(t, fields, linkedKeys(t), sqldb.List(replaced))
	}
	for _, p := range c.Players {
		if p.Restore != nil {
			keys = append(keys, sqldb.Collect(t, fields, `SELECT addressee, hash FROM letter_keys WHERE addressee = $1 AND letter <> 0`, p.Player)...)
			for _, key := range p.Restore.Keys {
				keys = append(keys, store.Key{Addressee: int64(p.Player), Hash: key.Hash})
			}
		}
	}
	if len(keys) == 0 {
		return
	}
	posted, _ := store.KeysOf(c.Letters)
	t.Write(sqldb.Batch{
		Columns: "addressee bigint, hash text, expires bigint",
		SQL:     `INSERT INTO letter_keys SELECT * FROM batch ON CONFLICT (addressee, hash) DO UPDATE SET expires = 0 WHERE false`,
	}, addKeys(append(keys, posted...), 0))
}

// takeKeys stores the keys that are new or have expired, and returns them. It locks all that it is given.
// It also deletes some other keys that have expired, without waiting for another world.
func takeKeys(t *sqldb.Tx, keys []store.Key, now int64) (taken []store.Key) {
	var key store.Key
	life := port.KeyLife.Milliseconds()
	t.Write(sqldb.Batch{
		Columns: "addressee bigint, hash text, expires bigint",
		SQL: fmt.Sprintf(`INSERT INTO letter_keys (addressee, hash, expires) SELECT * FROM batch WHERE true ON CONFLICT (addressee, hash)
			DO UPDATE SET expires = excluded.expires, letter = 0 WHERE letter_keys.expires <= excluded.expires - %d RETURNING addressee, hash`, life),
		Returning: []any{&key.Addressee, &key.Hash},
		Visit:     func() { taken = append(taken, key) },
	}, addKeys(keys, now+life))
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

// restoreKeys follows [store.RestoreKeys]. It leaves alone a key that names no letter, unless [lockKeys] made its row.
func restoreKeys(t *sqldb.Tx, player ecs.Entity, restore *port.Restore) {
	keys, repeats := store.RestoreKeys(readKeys(t, []ecs.Entity{player})[player], restore)
	t.Exec(`UPDATE letters SET set_aside = $2 WHERE id`+t.Among(), sqldb.List(repeats), port.Restored)
	t.Exec(`DELETE FROM letter_keys WHERE addressee = $1 AND letter <> 0 AND NOT `+letterWaits, player)
	t.Write(sqldb.Batch{
		Columns: "addressee bigint, hash text, expires bigint, letter bigint",
		SQL: `INSERT INTO letter_keys SELECT * FROM batch WHERE true ON CONFLICT (addressee, hash)
			DO UPDATE SET expires = excluded.expires, letter = excluded.letter WHERE letter_keys.letter <> 0 OR letter_keys.expires = 0`,
	}, func(add sqldb.Add) {
		for _, key := range keys {
			add(int64(player), key.Hash, key.Expires, int64(key.Letter))
		}
	})
}
