package sqlstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// restartWait is how long PostgreSQL gets to notice that a killed world's connection has closed.
const restartWait = time.Second

// saves implements [store.Saves].
type saves struct{ *db }

// run is this process as a world. It is zero until Begin.
type run struct {
	store.World
	id, epoch int64
	listener  *listener // PostgreSQL only
}

func (s saves) Dedicate(ctx context.Context, game, from string) (owner string, err error) {
	err = s.write(ctx, func(t *sqldb.Tx) {
		t.Exec(`UPDATE game SET name = $1 WHERE name IN ('', $2)`, game, from)
		owner = sqldb.Value[string](t, `SELECT name FROM game`)
	})
	return owner, err
}

func (s saves) Begin(ctx context.Context, w store.World) (port.Stored, error) {
	w.Log = cmp.Or(w.Log, slog.New(slog.DiscardHandler))
	if s.restored {
		w.Log.Warn("this store was restored from a backup, so it has skipped the ids that may have been given since")
	}
	for deadline := time.Now().Add(restartWait); ; time.Sleep(restartWait / 10) {
		r := &run{World: w, id: 1}
		var stored port.Stored
		err := s.transact(ctx, s.own, func(t *sqldb.Tx) { stored = s.begin(t, r) })
		if err == nil {
			s.run.Store(r)
			return stored, nil
		}
		if r.listener.close(); !errors.Is(err, store.ErrRunning) || time.Now().After(deadline) {
			return port.Stored{}, fmt.Errorf("cannot start the world %q: %w", w.Name, err)
		}
	}
}

func (s saves) begin(t *sqldb.Tx, r *run) port.Stored {
	if s.shared() {
		s.takeName(t, r)
		// No client can override fsync. Neon turns it off, and makes commits durable in storage of its own.
		if t.Has(`SELECT 1 WHERE NOT current_setting('fsync')::boolean AND coalesce(current_setting('neon.tenant_id', true), '') = ''`) {
			r.Log.Warn("PostgreSQL runs with fsync off, so a crash of its machine can lose confirmed saves")
		}
	} else {
		RenameWorld(t, r.Name)
	}
	register(t, r.Listing())
	stored := ReadWorld(t, r.id)
	stored.IDs = reserveIDs(t)
	t.Row([]any{&r.epoch}, `
		UPDATE worlds SET address = $2, hears_deletions = $4, online = 0, epoch = epoch + 1, lease_until = `+t.Clock()+` + $3
		WHERE id = $1 RETURNING epoch`, r.id, r.Address, r.Lease.Milliseconds(), oneIf(r.HearsDeletions))
	return stored
}

// takeName finds or makes the world's row, locks it, and opens the LISTEN connection of its next epoch.
func (s saves) takeName(t *sqldb.Tx, r *run) {
	lockName(t, r.Name)
	var epoch int64
	var leased bool
	t.Row([]any{&r.id, &epoch, &leased}, `
		INSERT INTO worlds (name) VALUES ($1) ON CONFLICT (name) DO UPDATE SET epoch = worlds.epoch
		RETURNING id, epoch, lease_until > `+t.Clock(), r.Name)
	if isListening(t, listenKey(s.schema, r.id, epoch)) && leased {
		t.Fail(store.ErrRunning)
	}
	if t.Exec(`DELETE FROM notices WHERE world = $1`, r.id); t.Err == nil {
		r.listener, t.Err = s.listen(t.Ctx, r, listenKey(s.schema, r.id, epoch+1))
	}
}

// lockName keeps a world from starting until t ends, even one that has no row yet.
func lockName(t *sqldb.Tx, world string) {
	t.Exec(`SELECT pg_advisory_xact_lock($1)`, lockKey("name "+world))
}

// RenameWorld names the world of a SQLite file. Its letters, keys and bound players follow it.
func RenameWorld(t *sqldb.Tx, name string) {
	if former := sqldb.Value[string](t, `SELECT name FROM worlds`); former != "" && former != name {
		from, to := store.Addressee(port.Address{World: former}), store.Addressee(port.Address{World: name})
		t.Exec(`UPDATE letters SET addressee = $2, world_name = $3 WHERE addressee = $1`, from, to, []byte(name))
		t.Exec(`UPDATE letters SET sender = $2, sender_world = $3 WHERE sender = $1`, from, to, []byte(name))
		t.Exec(`UPDATE OR REPLACE letter_keys SET addressee = $2 WHERE addressee = $1`, from, to)
		register(t, port.KnownWorld{Name: name})
		retire(t, store.Rebinding{From: former, To: name, SameMap: true})
	}
	t.Exec(`UPDATE worlds SET name = $1`, name)
}

func (s saves) End(ctx context.Context) error {
	r := s.run.Load()
	if r.id == 0 {
		return nil
	}
	return s.transact(ctx, s.own, func(t *sqldb.Tx) {
		t.Exec(`UPDATE worlds SET epoch = epoch + 1, lease_until = 0 WHERE id = $1 AND epoch = $2`, r.id, r.epoch)
	})
}

func (s saves) Worlds(ctx context.Context) ([]store.LiveWorld, error) {
	t := s.reads.Auto(ctx)
	live := sqldb.Collect(t, func(w *store.LiveWorld) []any { return []any{&w.Name, &w.Address, &w.Players} },
		`SELECT name, address, online FROM worlds WHERE lease_until > `+t.Clock()+` ORDER BY name`)
	return live, t.Err
}
