package sqlstore

import (
	"cmp"
	"context"
	"time"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// letters implements [store.Letters].
type letters struct{ *db }

func (s letters) List(ctx context.Context, to *port.Address, after port.LetterID, most int) (list []port.Letter, err error) {
	t := s.reads.Auto(ctx)
	if to == nil {
		list = readLetters(t, `id IN (SELECT id FROM letters WHERE id > $1 ORDER BY id LIMIT $2)`, int64(after), most)
	} else {
		list = readLetters(t, `id IN (SELECT id FROM letters WHERE addressee = $3 AND id + 0 > $1 ORDER BY id + 0 LIMIT $2)`, int64(after), most, store.Addressee(*to))
	}
	return list, t.Err
}

func (s letters) Backlog(ctx context.Context) (count int64, oldest time.Duration, err error) {
	t := s.reads.Auto(ctx)
	var age int64
	t.Row([]any{&count, &age}, `
		SELECT coalesce((SELECT sum(added) FROM letter_counts), 0),
			coalesce(`+t.Clock()+` - (SELECT min(CASE WHEN due > 0 THEN due ELSE posted END) FROM letters), 0)`)
	return count, time.Duration(max(age, 0)) * time.Millisecond, t.Err
}

func (s letters) CheckRoom(ctx context.Context, to port.Address, letterType string) error {
	t := s.reads.Auto(ctx)
	if t.Has(`SELECT due FROM letters WHERE outside = 1 AND addressee = $1 AND type = $2 AND due <= $3 ORDER BY due LIMIT 1 OFFSET $4`,
		store.Addressee(to), account.Storable(letterType), time.Now().UnixMilli(), store.MostDueLetters-1) {
		return store.ErrFull
	}
	return t.Err
}

func (s letters) Amend(ctx context.Context, id port.LetterID, to *port.Address) (*port.Amendment, error) {
	reading, r := s.reads.Auto(ctx), s.run.Load()
	found := readLetters(reading, `id = $1`, int64(id))
	if len(found) == 0 {
		return nil, cmp.Or(reading.Err, store.ErrNoLetter)
	}
	amendment := &port.Amendment{Letter: id, From: found[0].To, To: to, Sole: !s.shared()}
	forCore := func() (*port.Amendment, error) {
		if err := s.write(ctx, func(t *sqldb.Tx) { unlinkKeys(t, []port.LetterID{id}) }); err != nil {
			return nil, err
		}
		return amendment, nil
	}
	if amendment.Sole {
		return forCore()
	}
	moved, booked := store.Readdress(found[0], to, time.Now().UnixMilli())
	switch err := s.unlessOwned(ctx, amendment.From, func(t *sqldb.Tx) {
		unlinkKeys(t, []port.LetterID{id})
		writeLetters(t, NoWorld, []port.LetterID{id}, moved)
		r.bookApart(t, booked)
		WriteAudit(t, r.Name, store.AmendmentEntry(ctx, amendment))
	}); err {
	case store.OwnedError{World: r.Name}:
		return forCore()
	case store.ErrLetterGone:
		return nil, store.ErrNoLetter
	default:
		return nil, err
	}
}

// unlessOwned changes an addressee's letters while no world can take it, or fails with a [store.OwnedError].
func (d *db) unlessOwned(ctx context.Context, who port.Address, change func(*sqldb.Tx)) error {
	return d.write(ctx, func(t *sqldb.Tx) {
		if owner := d.run.Load().lockAddressee(t, who); owner != "" {
			t.Fail(store.OwnedError{World: owner})
		}
		change(t)
	})
}

// lockAddressee keeps every world from taking an addressee until t ends, or names the world that has it:
// then t must be rolled back. As a login does, it fences an owner whose lease has lapsed.
func (r *run) lockAddressee(t *sqldb.Tx, who port.Address) (owner string) {
	if who.World != "" {
		const named = `convert_to(name, 'UTF8') = $1` // a letter's name for a world may be any bytes
		if lockName(t, who.World); r.mayFence() {
			t.Exec(`
				UPDATE worlds SET epoch = epoch + 1, lease_until = 0 WHERE id = (
					SELECT id FROM worlds WHERE `+named+` AND id <> $2 AND lease_until BETWEEN 1 AND `+t.Clock()+` FOR UPDATE SKIP LOCKED)`,
				[]byte(who.World), r.id)
		}
		return sqldb.Value[string](t, `SELECT name FROM worlds WHERE `+named+` AND lease_until > 0`, []byte(who.World))
	}
	if who.Player < port.FirstNonPlayerID {
		r.fenceOwner(t, who.Player)
	}
	var world, epoch int64
	t.Row([]any{&world, &epoch}, `
		INSERT INTO claims VALUES ($1, $2, 0) ON CONFLICT (player) DO UPDATE SET epoch = claims.epoch
		RETURNING world, epoch`, store.Addressee(who), NoWorld)
	t.Exec(`DELETE FROM claims WHERE player = $1`, store.Addressee(who)) // the row stays locked; an owner's comes back with the rollback
	return sqldb.Value[string](t, `SELECT name FROM worlds WHERE id = $1 AND epoch = $2`, world, epoch)
}
