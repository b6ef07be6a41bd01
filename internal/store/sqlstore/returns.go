package sqlstore

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// Sweep takes a transaction for each addressee, since one that locked several could deadlock with a checkpoint.
func (s saves) Sweep(ctx context.Context, sweep *port.Sweep) (swept port.Swept, err error) {
	reading, r := s.reads.Auto(ctx), s.run.Load()
	found := r.findUndeliverable(reading, sweep)
	if swept.More = len(found) == port.SweepLetters; !s.shared() {
		swept.ForCore = found
		return swept, reading.Err
	}
	byAddressee := map[port.Address][]port.LetterID{}
	for _, a := range found {
		byAddressee[a.From] = append(byAddressee[a.From], a.Letter)
	}
	owners := map[port.Address]string{}
	for _, a := range found {
		if _, tried := owners[a.From]; !tried {
			err := s.unlessOwned(ctx, a.From, func(t *sqldb.Tx) {
				// Read under the lock, as another world may have returned them.
				ids, returned, moved := store.Return(readLetters(t, `id`+t.Among(), sqldb.List(byAddressee[a.From])), sweep.Now, time.Now().UnixMilli())
				writeLetters(t, NoWorld, ids, returned)
				r.bookApart(t, moved)
			})
			owned, isOwned := errors.AsType[store.OwnedError](err)
			if err != nil && !isOwned {
				return port.Swept{}, err
			}
			owners[a.From] = owned.World
			store.ReportProgress(ctx)
		}
		if owners[a.From] == r.Name {
			swept.ForCore = append(swept.ForCore, a)
		}
	}
	return swept, reading.Err
}

// findUndeliverable leaves out the addressees of other live worlds, which could otherwise fill every sweep.
// Each half of its query has the condition of an index, word for word.
func (r *run) findUndeliverable(t *sqldb.Tx, sweep *port.Sweep) (found []port.Amendment) {
	args, types := []any{sweep.Now, port.SweepLetters}, []string{"NULL"}
	for _, name := range sweep.Types {
		args = append(args, name)
		types = append(types, fmt.Sprint("$", len(args)))
	}
	returnable := `SELECT id, addressee, world_name FROM letters WHERE sender <> 0 AND type IN (` + strings.Join(types, ", ") + `)`
	if t.Postgres {
		args = append(args, r.id)
		returnable += fmt.Sprintf(` AND NOT EXISTS (SELECT 1 FROM worlds WHERE worlds.id <> $%d AND lease_until > (SELECT %s)
			AND (convert_to(name, 'UTF8') = world_name OR (worlds.id, epoch) = (SELECT world, epoch FROM claims WHERE player = addressee)))`, len(args), t.Clock())
	}
	var id port.LetterID
	var from addressColumns
	t.Each([]any{&id, &from.key, &from.world}, func() { found = append(found, port.Amendment{Letter: id, From: from.address(), Sole: !t.Postgres}) }, `
		SELECT * FROM (`+returnable+` AND set_aside = '' AND expires > 0 AND expires <= $1 ORDER BY type, expires LIMIT $2) AS expired UNION ALL
		SELECT * FROM (`+returnable+` AND set_aside NOT IN ('', 'restored', 'operator') ORDER BY type, id LIMIT $2) AS aside
		ORDER BY id LIMIT $2`, args...)
	return found
}
