package server

import (
	"context"

	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/datatools"
	"github.com/tickworld/tickworld/internal/tool/check"
)

// findUnbooked reads the whole store, on a connection of its own, for the unique items that are not yet in the ledger.
func (p *process) findUnbooked(ctx context.Context) ([]store.Holding, error) {
	read, from := datatools.ReadSQLite, p.settings.Data
	if p.settings.Database != "" {
		read, from = datatools.ReadPostgres, p.settings.Database
	}
	saves, err := read(ctx, from)
	if err != nil {
		return nil, err
	}
	defer saves.Close()
	return check.Unbooked(p.rules.Rules(), saves)
}
