package datatools

import (
	"database/sql"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store/sqldb"
	"github.com/tickworld/tickworld/internal/store/sqlstore"
)

// Count returns how many players, entities and letters there are.
func (r *Reader) Count() (int, error) {
	query := `SELECT (SELECT count(*) FROM saves) + (SELECT count(*) FROM entities)`
	if r.Format > 1 {
		query += ` + (SELECT count(*) FROM letters)`
	}
	total := sqldb.Value[int](r.tx, query)
	return total, r.tx.Err
}

// Shapes returns the shapes of the builds that the store has served.
func (r *Reader) Shapes() (shapes []port.Shape, err error) {
	if r.Format > 2 {
		shapes = sqlstore.ReadShapes(r.tx)
	}
	return shapes, r.tx.Err
}

// Players visits each player's save, in order of id.
func (r *Reader) Players(visit func(name string, save *port.EntitySave)) error {
	return r.players(visit, `true`)
}

func (r *Reader) players(visit func(name string, save *port.EntitySave), condition string) error {
	return r.saves(visit, `accounts.name`, `accounts JOIN saves AS heads ON player = id`, condition, sqlstore.NoWorld)
}

// StoredWorld is a world's row, and its resources.
type StoredWorld struct {
	Name      string
	Resources []port.Part
	id        int64
}

// Worlds visits each world, running or not, in order of name.
func (r *Reader) Worlds(visit func(*StoredWorld) error) error {
	for _, w := range sqldb.Collect(r.tx, func(w *StoredWorld) []any { return []any{&w.id, &w.Name} }, `SELECT id, name FROM worlds ORDER BY name`) {
		w.Resources = sqlstore.ReadResources(r.tx, w.id)
		if r.tx.Err == nil {
			r.tx.Fail(visit(&w))
		}
	}
	return r.tx.Err
}

// Entities visits each persistent entity of a world, in order of id.
func (r *Reader) Entities(w *StoredWorld, visit func(*port.EntitySave)) error {
	return r.saves(func(_ string, save *port.EntitySave) { visit(save) }, `''`, `entities AS heads`, `heads.world = $1`, w.id)
}

// saves joins a table of heads with their parts. The name, the table and the condition are SQL.
func (r *Reader) saves(visit func(string, *port.EntitySave), name, table, condition string, world int64) error {
	parts := `parts`
	if r.Format == 1 {
		parts = `(SELECT CAST(0 AS bigint) AS world, 0 AS owner, name, save FROM resources WHERE false) AS parts`
	}
	var (
		save             port.EntitySave
		owner, nextOwner string
		id               ecs.Entity
		head             sql.RawBytes
		part             sqlstore.PartRow
	)
	r.tx.Each(part.After(&id, &nextOwner, &head), func() {
		if id != save.ID {
			if save.ID != 0 {
				visit(owner, &save)
			}
			owner, save = nextOwner, port.EntitySave{ID: id, Save: append([]byte(nil), head...)}
		}
		save.Parts = part.AppendTo(save.Parts)
	}, `SELECT id, `+name+`, heads.save, parts.name, parts.save
		FROM `+table+` LEFT JOIN `+parts+` ON parts.world = $1 AND owner = id WHERE `+condition+` ORDER BY id`, world)
	if r.tx.Err == nil && save.ID != 0 {
		visit(owner, &save)
	}
	return r.tx.Err
}

// Letters visits each waiting letter, in order of id.
func (r *Reader) Letters(visit func(*port.Letter)) error { return r.letters(visit, `true`) }

func (r *Reader) letters(visit func(*port.Letter), condition string) error {
	table := `letters`
	if r.Format == 2 {
		table = `(SELECT *, 0 AS outside, '' AS set_aside, '' AS goods, '' AS types,
			0 AS sender, '' AS sender_world, 0 AS expires, '' AS returned FROM letters) AS letters`
	}
	if r.Format > 1 {
		sqlstore.EachLetter(r.tx, visit, table+` WHERE `+condition+` ORDER BY id`)
	}
	return r.tx.Err
}
