package game

import (
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/sim"
)

// Migration is an option of components, resources, letters, nested types and durable jobs. See [Migrate].
type Migration interface {
	Option
	JobOption
}

type migration struct{ schema.Migration }

func (m migration) apply(d *schema.Declaration) { d.Migrations = append(d.Migrations, m.Migration) }

func (m migration) applyToJob(j *sim.Job) { j.Migrations = append(j.Migrations, m.Migration) }

// Migrate adds a version. With no migration a type is version 1; the first turns that into
// version 2, and so on, so list them oldest first and never remove one.
//
// The store remembers the shape of each type that it has served. A build that retypes a field or drops one,
// with no migration, does not start. Adding a field needs none.
func Migrate[Old, New any](upgrade func(Old) New) Migration {
	return migration{schema.NewMigration(upgrade)}
}

// Type names a type that is nested in stored values, such as an item, so that its [Migrate] options are written
// once. They apply wherever it is found: in components, resources, letters and the inputs of durable jobs.
func Type[T any](g *Game, name string, options ...Option) {
	schema.AddType[T](g.rules().Registry, declare(schema.Declaration{Name: name}, options))
}
