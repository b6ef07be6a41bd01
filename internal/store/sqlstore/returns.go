package sqlstore

import (
	"context"
	"fmt"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

func (s saves) Sweep(ctx context.Context, sweep *port.Sweep) (port.Swept, error) {
	reading, r := s.reads.Auto(ctx), s.run.Load()
	found := r.findUndeliverable(reading, sweep)
	swept := port.Swept{More: len(found) == port.SweepLetters}
	if !s.shared() || len(found) == 0 || reading.Err != nil {
		swept.ForCore = found
		return swept, reading.Err
	}
	var addressees []port.Address
	for _, a := range found {
		addressees = append(addressees, a.From)
	}
	err := s.write(ctx, func(t *sqldb.Tx) {
		owners := r.lockAddressees(t, addressees)
		var unowned []port.LetterID
		for _, a := range found {
			if owner, owned := owners[a.From]; !owned {
				unowned = append(unowned, a.Letter)
			} else if owner == r.Name {
				swept.ForCore = append(swept.ForCore, a)
			}
		}
		// Read under the locks, as another world may have returned them.
		ids, returned, moved := store.Return(readLetters(t, `id`+t.Among(), sqldb.List(unowned)), sweep.Now, time.Now().UnixMilli())
		writeLetters(t, NoWorld, ids, returned)
		r.bookOutsideCheckpoint(t, moved)
	})
	return swept, err
}

// findUndeliverable leaves out the addressees of other live worlds, which could otherwise fill every sweep.
// Each half of its query has the condition of an index, word for word.
func (r *run) findUndeliverable(t *sqldb.Tx, sweep *port.Sweep) (found []port.Amendment) {
	args := []any{sweep.Now, port.SweepLetters}
	returnable := `SELECT id, addressee, world_name FROM letters WHERE sender <> 0 AND type` + sqldb.Texts(&args, sweep.Types)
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
