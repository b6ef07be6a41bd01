package sqlstore

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// writeLetters deletes and inserts letters on behalf of a world, or of [NoWorld] for an operator.
// It returns what to book for those that it dropped as repeats.
func writeLetters(t *sqldb.Tx, world int64, handled []port.LetterID, posted []port.Letter) (dropped []port.Movement) {
	if len(handled)+len(posted) == 0 {
		return nil
	}
	replaced := store.Replaced(posted)
	posted, dropped = store.DropRepeats(posted, func(keys []store.Key, now int64) []store.Key { return takeKeys(t, keys, now) })
	linkKeys(t, posted, insertLetters(t, posted))
	unlinkKeys(t, replaced)
	// After the insertion, which may wait for the deletion of an account, which may wait for these rows.
	if len(handled) > 0 && t.Exec(`DELETE FROM letters WHERE `+t.InLockOrder("letters", "id", `id`+t.Among()), sqldb.List(handled)) != len(handled) {
		t.Fail(store.ErrLetterGone)
	}
	t.Exec(`INSERT INTO letter_counts VALUES ($1, $2) ON CONFLICT (world) DO UPDATE SET added = letter_counts.added + $2`, world, len(posted)-len(handled))
	return dropped
}

// insertLetters returns the letters' ids. It sets aside a letter to a player whose account was not there when it was posted.
// It locks the account, so a deletion either has ended or will see the letter.
//
// The clocks of a world and the database may differ, so it compares ages and not times: the letter's by this world's clock, and the
// account's by the database's. Each may be a millisecond off, and a close call goes to the addressee.
func insertLetters(t *sqldb.Tx, letters []port.Letter) (ids []int64) {
	var id int64
	t.Write(sqldb.Batch{
		Columns: "addressee bigint, world_name bytea, type text, version bigint, body bytea, posted bigint, due bigint, outside bigint, goods bytea, types bytea, " +
			"sender bigint, sender_world bytea, expires bigint, returned text, set_aside text, age bigint",
		SQL: `INSERT INTO letters (` + letterColumns + `, set_aside) SELECT ` + letterColumns + `,
			CASE WHEN addressee < 0 OR (SELECT ` + t.Clock() + ` - created + 2 >= age FROM accounts WHERE id = addressee` + t.Locking(`FOR KEY SHARE`) + `)
			THEN set_aside ELSE '` + port.NoAccount + `' END
			FROM batch RETURNING id`,
		Returning: []any{&id},
		Visit:     func() { ids = append(ids, id) },
	}, func(add sqldb.Add) {
		for _, l := range letters {
			goods, types := []byte{}, []byte{}
			if len(l.Goods) > 0 {
				goods, _ = json.Marshal(l.Goods) // names and numbers cannot fail
			}
			if len(l.Types) > 0 {
				types, _ = json.Marshal(l.Types)
			}
			add(store.Addressee(l.To), []byte(l.To.World), l.Type, int64(l.Version), l.Body, l.Posted, l.Due, oneIf(l.Outside), goods, types,
				store.Addressee(l.Sender), []byte(l.Sender.World), l.Expires, l.Returned, l.SetAside, time.Now().UnixMilli()-l.Posted)
		}
	})
	slices.Sort(ids) // SQLite promises no order for what a statement returns
	return ids
}

// setAsideLettersOf keeps the letters of a deleted player from every fetch, and lets sweeps find them.
func setAsideLettersOf(t *sqldb.Tx, player ecs.Entity) {
	t.Exec(`UPDATE letters SET set_aside = $2 WHERE `+t.InLockOrder("letters", "id", `addressee = $1 AND set_aside = ''`), player, port.NoAccount)
}
