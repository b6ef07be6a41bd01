package schema

import (
	"fmt"
	"reflect"
)

// Migration turns one version of a stored type into the next.
type Migration struct {
	from, to reflect.Type
	run      func(old any) any // takes and returns a pointer
}

// NewMigration returns the migration that calls upgrade.
func NewMigration[Old, New any](upgrade func(Old) New) Migration {
	return Migration{reflect.TypeFor[Old](), reflect.TypeFor[New](), func(old any) any { return new(upgrade(*old.(*Old))) }}
}

// Stored is a value as the store has it.
type Stored struct {
	Version int
	Types   map[string]int // the versions of the nested types, where they are past 1
	Data    []byte
}

// Upgraded is a stored value in today's version.
type Upgraded struct {
	Value   any   // a pointer
	Changed bool  // the store has it in another form
	Newer   Newer // the fields that only a later release knows
}

// readVersions lists the type of each version, and sees that each migration leads to the next.
func (c *Component) readVersions() error {
	for _, m := range c.Migrations {
		c.registry.checkType(c.kind, c.Name, m.from, forMigrating)
		c.versions = append(c.versions, shapeOf(m.from))
	}
	c.versions = append(c.versions, c.shape)
	for i, m := range c.Migrations {
		if next := c.versions[i+1].t; m.to != next {
			return fmt.Errorf("migration %d makes a %v, but version %d is a %v", i+1, m.to, i+2, next)
		}
	}
	return nil
}

// Version returns the version that this game stores.
func (c *Component) Version() int { return len(c.Migrations) + 1 }

// Types returns the versions of the nested types that this game stores, where they are past 1. Nobody may change the map.
func (c *Component) Types() map[string]int { return c.types }

// typeNamed returns a nested type, or nil.
func (r *Registry) typeNamed(name string) *Component {
	for _, t := range r.nested {
		if t.Name == name {
			return t
		}
	}
	return nil
}

func (r *Registry) typeVersion(name string) int {
	if t := r.typeNamed(name); t != nil {
		return t.Version()
	}
	return 1
}

// findTypes notes the versions of the types that are nested in a shape.
func (c *Component) findTypes(s *shape, seen map[*shape]bool) {
	if seen[s] {
		return
	}
	seen[s] = true
	if t := c.registry.nested[s]; t != nil && t.Version() > 1 {
		if c.types == nil {
			c.types = map[string]int{}
		}
		c.types[t.Name] = t.Version()
	}
	if !s.hasOwnJSON() {
		for _, part := range s.parts() {
			c.findTypes(part, seen)
		}
		if s.key != nil {
			c.findTypes(s.key, seen)
		}
	}
}

// hasOwnJSON reports whether a type's JSON does not follow from its fields or its elements.
func (s *shape) hasOwnJSON() bool {
	return s.kind != reflect.Pointer && (s.marshals || s.unmarshals || s.form != byKind)
}

// Decode reads what this game has written itself, and returns a pointer. It refuses to drop any of the data.
func (c *Component) Decode(data []byte) (value any, err error) {
	defer catch(&err)
	if value, err = decodeWhole(c.shape, data); err != nil {
		return nil, err
	}
	return value, c.validate(value)
}

// DecodePosted is [Component.Decode] for JSON from outside the game, which is taken to be of today's version.
func (c *Component) DecodePosted(body []byte) (pointer any, err error) {
	return c.Decode(c.shape.preferExact(body))
}

// Upgrade reads a value that any release of the game has stored, and refuses to drop any of the data.
// If game code that it calls panics, the error is a [Panic].
func (c *Component) Upgrade(stored Stored) (result Upgraded, err error) {
	defer catch(&err)
	if stored.Version < 1 || stored.Version > c.Version() {
		return result, fmt.Errorf("it is saved as version %d, and this game knows 1 to %d", stored.Version, c.Version())
	}
	u := upgrade{root: c, types: stored.Types}
	if result.Value, result.Newer, err = u.read(stored.Version, stored.Data); err == nil {
		result.Value, err = c.migrate(stored.Version, result.Value)
	}
	if err != nil {
		return Upgraded{}, err
	}
	result.Changed = u.changed || stored.Version != c.Version()
	return result, c.validate(result.Value)
}

// migrate turns a pointer to any version into one to today's.
func (c *Component) migrate(version int, value any) (any, error) {
	if version == c.Version() {
		return value, nil
	}
	for _, m := range c.Migrations[version-1:] {
		value = m.run(value)
	}
	if _, err := c.Check(value, false); err != nil { // else a migration could make a save that does not load
		return nil, fmt.Errorf("its migration made a value that cannot be stored: %w", err)
	}
	return value, nil
}
