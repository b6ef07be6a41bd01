package sqlstore

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// versionsAtOnce bounds the saves that are held in memory.
const versionsAtOnce = 64

// history implements [store.History].
type history struct{ *db }

func versionFields(v *store.Version) []any { return []any{&v.ID, &v.At, &v.Cause, &v.Bytes} }

func (s history) Versions(ctx context.Context, player ecs.Entity) ([]store.Version, error) {
	t := s.reads.Auto(ctx)
	versions := sqldb.Collect(t, versionFields, `SELECT id, at, cause, size FROM history WHERE player = $1 ORDER BY id DESC`, player)
	return versions, t.Err
}

func (s history) Version(ctx context.Context, player ecs.Entity, id int64) (v store.Version, save []byte, err error) {
	t := s.reads.Auto(ctx)
	var keys []byte
	if !t.Row(append(versionFields(&v), &save, &keys), `SELECT id, at, cause, size, save, letter_keys FROM history WHERE id = $1 AND player = $2`, id, player) {
		return store.Version{}, nil, cmp.Or(t.Err, store.ErrNoVersion)
	}
	if len(keys) > 0 {
		err = json.Unmarshal(keys, &v.Keys)
	}
	return v, unbundle(save), err
}

// ReadHistory returns all of a player's versions with their saves, newest first.
func ReadHistory(t *sqldb.Tx, player ecs.Entity) (all []store.WholeVersion) {
	var v store.Version
	var bundle []byte
	t.Each(append(versionFields(&v), &bundle), func() {
		all = append(all, store.WholeVersion{Version: v, Document: store.DocumentOf(unbundle(bundle))})
	},
		`SELECT id, at, cause, size, save FROM history WHERE player = $1 ORDER BY id DESC`, player)
	return all
}

// versionRow is what decides whether a version is added, and which are thinned out.
type versionRow struct{ id, at, digest int64 }

func playersOf(keeps []port.Keep) (players []ecs.Entity) {
	for _, keep := range keeps {
		players = append(players, keep.Player)
	}
	return players
}

// lockSaves takes the locks that [keepVersions] will need, for a transaction that locks letters before it gets there.
func lockSaves(t *sqldb.Tx, keeps []port.Keep) {
	if t.Postgres && len(keeps) > 0 {
		t.Exec(`SELECT FROM saves WHERE player`+t.Among()+` FOR KEY SHARE`, sqldb.List(playersOf(keeps)))
	}
}

// keepVersions adds stored saves to their players' histories, and thins those.
func keepVersions(t *sqldb.Tx, keeps []port.Keep) {
	for some := range slices.Chunk(keeps, versionsAtOnce) {
		players := playersOf(some)
		bundles, keys, histories := bundleSaves(t, players), readKeys(t, players), map[ecs.Entity][]versionRow{}
		var player ecs.Entity
		var v versionRow
		t.Each([]any{&player, &v.id, &v.at, &v.digest}, func() { histories[player] = append(histories[player], v) },
			`SELECT player, id, at, digest FROM history WHERE player`+t.Among()+` ORDER BY player DESC, id DESC`, sqldb.List(players))

		var dropped []int64
		t.Write(sqldb.Batch{
			Columns: "player bigint, at bigint, cause text, size bigint, digest bigint, save bytea, letter_keys bytea",
			SQL:     `INSERT INTO history (player, at, cause, size, digest, save, letter_keys) SELECT * FROM batch`,
		}, func(add sqldb.Add) {
			for _, keep := range some {
				bundle, older := bundles[keep.Player], histories[keep.Player]
				hash := sha256.Sum256(bundle)
				next := versionRow{at: keep.At, digest: int64(binary.BigEndian.Uint64(hash[:]))}
				if bundle == nil || len(older) > 0 && older[0].digest == next.digest {
					continue
				}
				listed := []byte{}
				if handled := store.HandledKeys(keys[keep.Player]); handled != nil {
					listed, _ = json.Marshal(handled) // text and numbers cannot fail
				}
				add(int64(keep.Player), keep.At, string(keep.Cause), int64(len(bundle)+len(listed)), next.digest, bundle, listed)
				_, thinned := store.Thin(slices.Insert(older, 0, next), func(v versionRow) int64 { return v.at })
				for _, v := range thinned {
					dropped = append(dropped, v.id)
				}
			}
		})
		if len(dropped) > 0 {
			t.Exec(`DELETE FROM history WHERE id`+t.Among(), sqldb.List(dropped))
		}
		store.ReportProgress(t.Ctx)
	}
}

// A bundle is a whole save: its compressed head, and then the name of each part and the part as it is
// stored, which saves compressing it again. Each of these pieces follows its length.

// bundleSaves reads the saves that are not empty, each as one bundle. No account of theirs can be deleted until t ends.
func bundleSaves(t *sqldb.Tx, players []ecs.Entity) map[ecs.Entity][]byte {
	bundles := map[ecs.Entity][]byte{}
	var player ecs.Entity
	var name, save sql.RawBytes
	t.Each([]any{&player, &save}, func() {
		if len(save) > 0 {
			bundles[player] = appendPiece(nil, packer.EncodeAll(save, nil))
		}
	}, `SELECT player, save FROM saves WHERE player`+t.Among()+t.Locking(`FOR KEY SHARE`), sqldb.List(players))
	t.Each([]any{&player, &name, &save}, func() {
		if bundles[player] != nil {
			bundles[player] = appendPiece(appendPiece(bundles[player], name), save)
		}
	}, `SELECT owner, name, save FROM parts WHERE world = $2 AND owner`+t.Among()+` ORDER BY owner, name`, sqldb.List(players), NoWorld)
	return bundles
}

func appendPiece(bundle, piece []byte) []byte {
	return append(binary.AppendUvarint(bundle, uint64(len(piece))), piece...)
}

// unbundle returns a damaged bundle as it is stored, which is not JSON.
func unbundle(bundle []byte) []byte {
	var pieces [][]byte
	for rest := bundle; len(rest) > 0; {
		length, width := binary.Uvarint(rest)
		if width <= 0 || length > uint64(len(rest)-width) {
			return bundle
		}
		pieces, rest = append(pieces, rest[width:][:length]), rest[width:][length:]
	}
	if len(pieces)%2 == 0 {
		return bundle
	}
	var parts []port.Part
	for i := 1; i < len(pieces); i += 2 {
		parts = append(parts, port.Part{Name: string(pieces[i]), Save: unpack(pieces[i+1])})
	}
	return port.JoinSave(unpack(pieces[0]), parts)
}
