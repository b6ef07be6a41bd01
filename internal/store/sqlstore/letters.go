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
		store.Addressee(to), account.Storable(letterType), time.Now().UnixMilli(), store.MaxDueLetters-1) {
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
	switch err := s.write(ctx, func(t *sqldb.Tx) {
		if owner, owned := r.lockAddressees(t, []port.Address{amendment.From})[amendment.From]; owned {
			t.Fail(store.OwnedError{World: owner})
		}
		unlinkKeys(t, []port.LetterID{id})
		writeLetters(t, NoWorld, []port.LetterID{id}, moved)
		r.bookOutsideCheckpoint(t, booked)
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
