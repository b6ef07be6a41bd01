package sqlstore

import (
	"maps"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// On PostgreSQL, a row of claims says which world owns a player. It is void once that world's epoch has risen.
// liveClaims is SQL that joins the rest to their worlds.
const liveClaims = `claims JOIN worlds ON (claims.world, claims.epoch) = (worlds.id, worlds.epoch)`

// fence raises the epoch of each other world whose lease has lapsed and for which a condition on $1 holds, and returns their names.
// One whose row is locked is in the middle of a checkpoint, and is left alone. So are all for one
// lease's time after an outage of the database, since that lapses every lease.
func (r *run) fence(t *sqldb.Tx, condition string, arg any) (fenced []string) {
	if !t.Postgres || r.listener.downWithin(r.Lease) {
		return nil
	}
	return sqldb.Column[string](t, `
		UPDATE worlds SET epoch = epoch + 1, lease_until = 0 WHERE id = ANY(ARRAY(
			SELECT id FROM worlds WHERE `+condition+` AND id <> $2 AND lease_until <= `+t.Clock()+` FOR UPDATE SKIP LOCKED))
		RETURNING name`, arg, r.id)
}

// fenceOwners is [run.fence] for the worlds that own some players.
func (r *run) fenceOwners(t *sqldb.Tx, players []ecs.Entity) (fenced []string) {
	return r.fence(t, `(id, epoch) IN (SELECT world, epoch FROM claims WHERE player`+t.Among()+`)`, sqldb.List(players))
}

// lockAddressees keeps every world from taking some addressees until t ends, and names the owners of those that have one.
// As a login does, it fences an owner whose lease has lapsed.
func (r *run) lockAddressees(t *sqldb.Tx, addressees []port.Address) (owners map[port.Address]string) {
	players, worlds := map[ecs.Entity]bool{}, map[string]bool{}
	for _, to := range addressees {
		if to.World == "" {
			players[to.Player] = true
		} else {
			worlds[to.World] = true
		}
	}
	var names [][]byte // a letter's name for a world may be any bytes
	for _, world := range slices.Sorted(maps.Keys(worlds)) {
		lockName(t, world)
		names = append(names, []byte(world))
	}
	const running = `convert_to(name, 'UTF8') = ANY($1::bytea[]) AND lease_until > 0`
	r.fence(t, running, names)
	owners = map[port.Address]string{}
	for _, world := range sqldb.Column[string](t, `SELECT name FROM worlds WHERE `+running, names) {
		owners[port.Address{World: world}] = world
	}
	for player, world := range r.lockPlayers(t, slices.Collect(maps.Keys(players))) {
		owners[port.Address{Player: player}] = world
	}
	return owners
}

// lockPlayers is [run.lockAddressees] for players, each named once.
func (r *run) lockPlayers(t *sqldb.Tx, players []ecs.Entity) (owners map[ecs.Entity]string) {
	r.fenceOwners(t, players)
	// A player that has no row gets a void one, which stays locked though it is deleted at once.
	list := sqldb.List(players)
	t.Exec(`INSERT INTO claims SELECT value, $2, 0 FROM (`+t.Numbers("$1")+`) AS players ORDER BY value
		ON CONFLICT (player) DO UPDATE SET epoch = 0 WHERE false`, list, NoWorld)
	t.Exec(`DELETE FROM claims WHERE world = $2 AND player`+t.Among(), list, NoWorld)
	owners = map[ecs.Entity]string{}
	var player ecs.Entity
	var world string
	t.Each([]any{&player, &world}, func() { owners[player] = world }, `SELECT player, name FROM `+liveClaims+` WHERE player`+t.Among(), list)
	return owners
}
