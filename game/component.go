package game

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/schema"
)

// Option says how a component or a resource is saved and who is sent it.
// With none, it stays in the server's memory.
type Option interface{ apply(*schema.Declaration) }

type flag uint8

const (
	// Saved stores it with its player or persistent entity, as JSON under its name.
	Saved flag = iota + 1
	// Public sends it to all who see its entity; a resource, to everyone.
	Public
	// OwnerOnly sends a player's component to that player alone.
	OwnerOnly
	// Watchers sends it only to those who watch its entity, and to its own player. See [Tick.Watch].
	Watchers
	// Hides makes an entity that has it unseen by all but its watchers. Queries still find it.
	Hides
	// Space makes an entity that is spawned with it a space: a map of its own, such as a dungeon.
	// [ecs.Position.In] gives a place there. Despawning it despawns what is in it, and sends its
	// players back to where they last were in the main space.
	Space
	// Frozen is for a resource that is large and often read, such as a table of items. It is never copied, so
	// nothing may write through it: [SetResource] replaces it whole, and [EditResource] panics.
	Frozen
)

func (f flag) apply(c *schema.Declaration) {
	c.Saved, c.Public, c.OwnerOnly = c.Saved || f == Saved, c.Public || f == Public, c.OwnerOnly || f == OwnerOnly
	c.Watchers, c.Hides, c.Space = c.Watchers || f == Watchers, c.Hides || f == Hides, c.Space || f == Space
	c.Frozen = c.Frozen || f == Frozen
}

type optionFunc func(*schema.Declaration)

func (f optionFunc) apply(c *schema.Declaration) { f(c) }

// Default gives a copy of the value to every player whose save lacks the component: to new players,
// and to those saved before it existed. For a resource it is the first value.
// A field that a save lacks gets its value from it too, unless that is omitempty or omitzero.
// The copy is made through JSON, so a field tagged `json:"-"` starts as zero.
func Default(value any) Option { return optionFunc(func(c *schema.Declaration) { c.Default = value }) }

// Formerly reads saves that hold it under an earlier name.
func Formerly(name string) Option {
	return optionFunc(func(c *schema.Declaration) { c.FormerNames = append(c.FormerNames, name) })
}

// Component registers T as something that entities can have. Any ordinary struct will do.
// If it is saved or sent, it must survive package encoding/json.
func Component[T any](g *Game, name string, options ...Option) {
	schema.AddComponent[T](g.rules().Registry, declare(schema.Declaration{Name: name}, options))
}

// Resource registers T as one world-wide value, such as a clock or a leaderboard.
// It always exists, and starts as its [Default] or as zero.
func Resource[T any](g *Game, name string, options ...Option) {
	schema.AddComponent[T](g.rules().Registry, declare(schema.Declaration{Name: name, Resource: true}, options))
}

// declare applies some options to a declaration.
func declare(d schema.Declaration, options []Option) schema.Declaration {
	for _, option := range options {
		option.apply(&d)
	}
	return d
}

// Get returns a deep copy of an entity's component, and whether it has one. A change to the copy
// changes nothing until it is given to [Set].
//
// A copy follows structs, arrays, slices, maps and exported pointers, and a saved type with its own marshaller
// is copied whole. An unexported pointer, an interface, a function and a channel are assigned, so nothing may
// write to what they lead to.
func Get[T any](t *Tick, e ecs.Entity) (value T, has bool) {
	access := entity.Component[T](t.entities())
	if s, found := t.entities().Find(e); found {
		return access.Get(s)
	}
	return value, false
}

// Has reports whether an entity is in the world and has a component.
func Has[T any](t *Tick, e ecs.Entity) bool {
	access := entity.Component[T](t.entities())
	s, found := t.entities().Find(e)
	return found && access.Has(s)
}

// Set gives an entity a copy of a value as its component.
func Set[T any](t *Tick, e ecs.Entity, value T) {
	entity.Component[T](t.entities()).Set(t.entities().MustFind(e), value)
}

// Edit returns the transaction's working copy of an entity's component, and panics if it has none.
// A second Edit returns the same pointer, [Get] sees what was written through it, and [Set] overwrites it.
// The commit copies it into the world, so a pointer that is kept after that reaches nothing.
func Edit[T any](t *Tick, e ecs.Entity) *T {
	return entity.Component[T](t.entities()).Edit(t.entities().MustFind(e))
}

// Remove takes a component from an entity, if it has one.
func Remove[T any](t *Tick, e ecs.Entity) {
	entity.Component[T](t.entities()).Remove(t.entities().MustFind(e))
}

// GetResource returns a copy of a resource, as [Get] does of a component. A [Frozen] one is not copied.
func GetResource[T any](t *Tick) T {
	value, _ := entity.Resource[T](t.entities()).Get(entity.World)
	return value
}

// SetResource replaces a resource, as [Set] does a component.
func SetResource[T any](t *Tick, value T) { entity.Resource[T](t.entities()).Set(entity.World, value) }

// EditResource returns the working copy of a resource, as [Edit] does of a component.
func EditResource[T any](t *Tick) *T {
	return entity.Resource[T](t.entities()).Edit(entity.World)
}
