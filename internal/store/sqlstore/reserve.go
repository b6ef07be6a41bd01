package sqlstore

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// A reservation is stored as rows. A lock would be lost in an outage, while the checkpoint that it guards is still retried.

const (
	reservePoll  = 50 * time.Millisecond
	releaseRetry = time.Second
)

var (
	errReserved = errors.New("an earlier request that holds one of these unique items has not ended yet")
	errLeaving  = errors.New("one of these unique items belonged to a deleted player, who has yet to leave its world")
)

func (s ledger) Reserve(ctx context.Context, serials []int64) (release func(), err error) {
	r, reservation := s.run.Load(), rand.Int64()
	serials = slices.Compact(slices.Sorted(slices.Values(serials))) // in one order, so that worlds cannot deadlock
	release = func() {
		for !s.closed.Load() && s.unreserve(reservation) != nil {
			time.Sleep(releaseRetry)
		}
	}
	for {
		switch err := s.write(ctx, func(t *sqldb.Tx) { r.reserve(t, sqldb.List(serials), len(serials), reservation) }); {
		case err == nil:
			return release, nil
		case !errors.Is(err, errReserved):
			go release() // a commit that reported failure may have been made
			return nil, err
		case !store.Pause(ctx, reservePoll, nil):
			return nil, err
		}
	}
}

// reserve takes all the serials in a list or fails. As a login does, it fences a world that is in its way and whose lease has lapsed.
func (r *run) reserve(t *sqldb.Tx, list string, count int, reservation int64) {
	r.fence(t, `(id, epoch) IN (SELECT world, epoch FROM reserved_items WHERE serial`+t.Among()+`)`, list)
	if t.Exec(`
		INSERT INTO reserved_items SELECT value, $2, $3, $4 FROM (`+t.Numbers("$1")+`) AS wanted WHERE true
		ON CONFLICT (serial) DO UPDATE SET reservation = $2, world = $3, epoch = $4
		WHERE reserved_items.epoch < (SELECT epoch FROM worlds WHERE id = reserved_items.world)`, list, reservation, r.id, r.epoch) < count {
		t.Fail(errReserved)
	}
}

func (s ledger) unreserve(reservation int64) error {
	ctx, cancel := context.WithTimeout(context.Background(), 10*releaseRetry)
	defer cancel()
	return s.write(ctx, func(t *sqldb.Tx) { t.Exec(`DELETE FROM reserved_items WHERE reservation = $1`, reservation) })
}

func (s ledger) AwaitHolders(ctx context.Context, serials []int64) ([]store.Holding, error) {
	t := s.reads.Auto(ctx)
	deletedHolders := func() []ecs.Entity {
		return sqldb.Column[ecs.Entity](t, `
			SELECT DISTINCT from_entity FROM movements WHERE serial`+t.Among()+` AND serial <> 0 AND reason = $2
			AND NOT EXISTS (SELECT 1 FROM accounts WHERE accounts.id = from_entity) ORDER BY from_entity`, sqldb.List(serials), port.ReasonDeleted)
	}
	for ask := true; ; ask = false {
		if deleted := deletedHolders(); !s.anyOwned(t, deleted, ask) {
			// Another holder may have been deleted meanwhile.
			if holdings := readHolders(t, serials); t.Err != nil || slices.Equal(deletedHolders(), deleted) {
				return holdings, t.Err
			}
		}
		if !store.Pause(ctx, reservePoll, nil) {
			return nil, errLeaving
		}
	}
}

// anyOwned reports whether a world that can still commit owns one of some players. It fences one whose lease has lapsed.
// With ask, it asks for the release of those that have no session, as after a load that outlasted its login. No deletion ends that.
func (d *db) anyOwned(reading *sqldb.Tx, players []ecs.Entity, ask bool) (owned bool) {
	if !d.shared() || len(players) == 0 {
		return slices.ContainsFunc(players, func(player ecs.Entity) bool {
			_, loaded := d.loaded.Load(player)
			return loaded
		})
	}
	d.writeFrom(reading, func(t *sqldb.Tx) {
		for player := range d.run.Load().lockPlayers(t, players) {
			if owned = true; ask {
				askForRelease(t, port.Load{Player: player, TokenHash: port.NoToken})
			}
		}
	})
	return owned
}
