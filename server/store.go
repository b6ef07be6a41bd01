package server

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"github.com/tickworld/tickworld/internal/config"
	"github.com/tickworld/tickworld/internal/net/admin"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/datadir"
	"github.com/tickworld/tickworld/internal/store/datatools"
	"github.com/tickworld/tickworld/internal/store/sqldb"
	"github.com/tickworld/tickworld/internal/store/sqlstore"
	"github.com/tickworld/tickworld/internal/tool/check"
)

// nameStore logs where the world is kept, and refuses to start one that the next deploy would wipe.
func nameStore(s *config.Settings, log *slog.Logger) error {
	if s.Database != "" {
		where, err := sqldb.DescribePostgres(s.Database)
		if err == nil {
			log.Info("opening the world", "world", s.World, "store", "PostgreSQL at "+where)
		}
		return err
	}
	dir, err := filepath.Abs(s.Data)
	if err != nil {
		return err
	}
	log.Info("opening the world", "world", s.World, "store", "SQLite in "+dir)
	if datadir.HasWorld(dir) {
		if os.Getenv("DATABASE_URL") != "" {
			log.Warn("ignoring DATABASE_URL, since the data folder holds a world: to move that, run copy-to-postgres and set WORLD_DATABASE")
		}
	} else if s.RequireVolume {
		if lasting, err := datadir.OnVolume(dir); err != nil {
			return fmt.Errorf("--require-volume: %w", err)
		} else if !lasting {
			return fmt.Errorf("the data folder %s is not on a volume, so a new world there would be lost with this container: "+
				"mount one there, or set DATABASE_URL; for a world that may be lost, set WORLD_REQUIRE_VOLUME=false", dir)
		}
	}
	return nil
}

func openStore(ctx context.Context, s *config.Settings, backups *datatools.Backups) (*store.Store, error) {
	if s.Database != "" {
		return sqlstore.OpenPostgres(ctx, s.Database)
	}
	return backups.Open(ctx)
}

// dedicate makes the store this game's, or refuses one that is another's.
func (p *process) dedicate(ctx context.Context, saves *store.Store) error {
	s := p.settings
	where := "the data folder " + s.Data
	if s.Database != "" {
		where = "the database"
	}
	owner, err := saves.Dedicate(ctx, p.GameName(), s.AdoptFrom)
	if err != nil {
		return fmt.Errorf("cannot tell whose saves are in %s: %w", where, err)
	}
	if owner == "" {
		p.log.Warn("this program was built from a list of files and has no server.Name, so any game may take its saves")
	}
	return p.CheckOwner(where, owner, s.AdoptFrom)
}

// findUnbooked reads the whole store, on a connection of its own, for the unique items that are not yet in the ledger.
func (p *process) findUnbooked(ctx context.Context) ([]store.Holding, error) {
	saves, err := datatools.Read(ctx, p.settings.Data, p.settings.Database)
	if err != nil {
		return nil, err
	}
	defer saves.Close()
	return check.Unbooked(p.rules.Rules(), saves)
}

func newBackups(s *config.Settings, log *slog.Logger) *datatools.Backups {
	return &datatools.Backups{
		Data: s.Data, Dir: cmp.Or(s.BackupDir, filepath.Join(s.Data, "backups")),
		Every: s.BackupEvery, Keep: s.BackupKeep, Days: s.BackupDays, Spare: datatools.SpareRoom, Log: log,
	}
}

// scheduleBackups takes backups, unless the settings turn them off, until ctx ends or stop is called.
func scheduleBackups(ctx context.Context, s *config.Settings, backups *datatools.Backups, metrics *admin.Metrics) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	switch {
	case s.BackupEvery == 0:
	case s.Database != "":
		if s.SourceOf("backup-every") != config.EngineDefault {
			backups.Log.Warn("--backup-every is for SQLite, so this world takes no backups: use PostgreSQL's own")
		}
	default:
		metrics.AddBackups(s.BackupEvery, backups.Age, backups.Failures)
		running.Go(func() { backups.Run(ctx) })
	}
	return func() {
		cancel()
		finishOrAbandon(running.Wait)
	}
}
