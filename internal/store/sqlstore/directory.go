package sqlstore

import (
	"context"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// register writes a starting world's entry in the directory, which ends any retirement.
func register(t *sqldb.Tx, w port.KnownWorld) {
	t.Exec(`DELETE FROM directory WHERE name = $1`, w.Name)
	t.Exec(`INSERT INTO directory (name, address, max_players, shapes) VALUES ($1, $2, $3, $4)`, w.Name, w.Address, w.MaxPlayers, w.Shapes)
}

// retire names a world's successor. Its address is forgotten, since that may pass to a stranger.
func retire(t *sqldb.Tx, r store.Rebinding) {
	t.Exec(`UPDATE directory SET address = '', shapes = '', successor = $2, same_map = $3 WHERE name = $1`, r.From, r.To, oneIf(r.SameMap))
}

func (s saves) KnownWorlds(ctx context.Context) (port.Directory, error) {
	t := s.reads.Auto(ctx)
	worlds := s.readDirectory(t)
	return worlds, t.Err
}

func (s saves) readDirectory(t *sqldb.Tx) (worlds port.Directory) {
	var connected []int64
	if s.shared() {
		connected = listeningKeys(t)
	}
	var w port.KnownWorld
	var id, epoch int64
	var maintenance []byte
	t.Each([]any{&w.Name, &w.Address, &w.MaxPlayers, &w.Successor, &w.SameMap, &w.Shapes, &w.Up, &w.Players, &id, &epoch, &maintenance}, func() {
		w.Maintenance = port.ReadMaintenance(maintenance)
		if !w.Up || s.shared() && !slices.Contains(connected, listenKey(s.schema, id, epoch)) {
			w.Up, w.Players, w.Shapes = false, 0, ""
		}
		worlds = append(worlds, w)
	}, `SELECT directory.name, directory.address, max_players, successor, same_map = 1,
			CASE WHEN shapes = (SELECT shapes FROM directory WHERE name = $1) THEN '' ELSE shapes END,
			coalesce(lease_until, 0) > `+t.Clock()+`, coalesce(online, 0), coalesce(id, 0), coalesce(epoch, 0),
			(SELECT save FROM resources WHERE world = worlds.id AND resources.name = $2)
		FROM directory LEFT JOIN worlds ON worlds.name = directory.name ORDER BY directory.name`, s.run.Load().Name, port.MaintenanceResource)
	return worlds
}

// route follows the binding in a save.
func (s saves) route(t *sqldb.Tx, head []byte) (route port.Route, away bool) {
	return port.RouteOf(head, s.run.Load().Name, func() port.Directory { return s.readDirectory(t) })
}

func (s saves) Locate(ctx context.Context, player ecs.Entity) (route port.Route, away bool, err error) {
	t := s.reads.Auto(ctx)
	route, away = s.route(t, sqldb.Value[[]byte](t, `SELECT save FROM saves WHERE player = $1`, player))
	return route, away, t.Err
}

func (s saves) Rebind(ctx context.Context, r store.Rebinding) error {
	return s.write(ctx, func(t *sqldb.Tx) {
		if s.shared() {
			lockName(t, r.From)
		}
		// A world that is only paused would otherwise go on with players who now belong to its successor.
		var leased bool
		t.Row([]any{&leased}, `UPDATE worlds SET epoch = epoch + 1 WHERE name = $1 RETURNING lease_until > `+t.Clock(), r.From)
		t.Fail(r.Check(s.readDirectory(t), leased))
		t.Exec(`UPDATE worlds SET lease_until = 0 WHERE name = $1`, r.From)
		retire(t, r)
		WriteAudit(t, s.run.Load().Name, r.Entry)
	})
}
