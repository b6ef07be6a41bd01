package memstore

import (
	"maps"
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
)

// KnownWorlds lists the worlds that have run on the store.
func (l *Writer) KnownWorlds() (worlds port.Directory) {
	for _, name := range slices.Sorted(maps.Keys(l.store.Worlds)) {
		row := l.store.Worlds[name]
		w := row.listing
		w.Maintenance = port.ReadMaintenance(row.Resources[port.MaintenanceResource])
		if w.Name, w.Up = name, row.connected && l.store.Leased(name); w.Up {
			w.Players = row.Online
		}
		if !w.Up || w.Shapes == l.row.listing.Shapes {
			w.Shapes = ""
		}
		worlds = append(worlds, w)
	}
	return worlds
}

// Locate follows a player's binding, and reports whether it leads away from this world.
func (l *Writer) Locate(player ecs.Entity) (route port.Route, away bool) {
	if a := l.store.Accounts[player]; a != nil {
		return port.RouteOf(a.Save, l.World, l.KnownWorlds)
	}
	return port.Route{}, false
}

// Rebind retires a world, and fences it.
func (l *Writer) Rebind(r store.Rebinding) error {
	s, row := l.store, l.store.Worlds[r.From]
	if err := r.Check(l.KnownWorlds(), row != nil && s.Leased(r.From)); err != nil {
		return err
	}
	row.Epoch, row.LeaseUntil = row.Epoch+1, time.Time{}
	row.listing = port.KnownWorld{MaxPlayers: row.listing.MaxPlayers, Successor: r.To, SameMap: r.SameMap}
	s.Audit = append(s.Audit, r.Entry)
	return nil
}
