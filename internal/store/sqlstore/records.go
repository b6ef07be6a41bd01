package sqlstore

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/names"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// records implements sim.Records.
type records struct{ *db }

// read returns a Tx on the pool for records. SQLite can reset its write-ahead log only while nobody reads, and a flood
// of queries leaves no such moment. So once the log is too long, the pool's one connection folds it in between two reads.
func (s records) read(ctx context.Context) *sqldb.Tx {
	if !s.shared() {
		if log, err := os.Stat(s.logFile); err == nil && log.Size() > MaxLogBytes {
			s.records.ExecContext(ctx, `PRAGMA wal_checkpoint(PASSIVE)`) // if it fails, the next read tries again
		}
	}
	return s.records.Auto(ctx)
}

func notFound(err error) error {
	if errors.Is(err, account.ErrNotFound) {
		return port.ErrNotFound
	}
	return err
}

func (s records) FindPlayer(ctx context.Context, name string) (ecs.Entity, error) {
	a, err := findAccount(s.read(ctx), "name_key", names.Key(name))
	return a.ID, notFound(err)
}

func (s records) ReadSave(ctx context.Context, player ecs.Entity) (head []byte, parts []port.Part, err error) {
	t := s.read(ctx)
	loaded := readSave(t, player)
	return loaded.Save, loaded.Parts, notFound(t.Err)
}

func (s records) BanOf(ctx context.Context, player ecs.Entity) (port.Ban, error) {
	a, err := findAccount(s.read(ctx), "id", player)
	if ban, banned := a.Ban(); banned && err == nil {
		return ban, nil
	}
	return port.Ban{}, cmp.Or(notFound(err), port.ErrNotFound)
}
