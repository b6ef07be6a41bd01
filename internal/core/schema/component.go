package schema

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/tickworld/tickworld/ecs"
)

const maxComponents = 220 // which keeps the table that finds them sparse

// Declaration is what a game says of a component or a resource.
type Declaration struct {
	Name                               string
	Resource, Saved, Public, OwnerOnly bool
	Watchers, Hides, Space, Frozen     bool
	FormerNames                        []string
	Migrations                         []Migration // the first turns version 1 into version 2
	Default                            any         // nil for none
	Ranked, RankedIn                   *Scoring    // of its main board and of its named boards; nil for none
	Holds                              *Holds      // nil unless it holds goods
	Returned                           any         // a letter's handler for its return, which package sim takes; nil for none
	Indexes                            []Index
	Validate                           func(pointer any) error // refuses a value as it is written or loaded; nil allows all
}

func (d *Declaration) names() []string { return append([]string{d.Name}, d.FormerNames...) }

// Index is an ordered index of a component's values, which package entity keeps.
type Index interface {
	// Of returns the type that its key function takes.
	Of() Key
	// TryKey calls the key function on a value, and panics if that does.
	TryKey(pointer any)
}

// Component is a registered component or resource. Letters, the inputs of jobs and nested types, which are stored and migrated alike, have one too.
type Component struct {
	Declaration
	*Plan
	Names []string // its name, and then its former names
	Index int      // its place in [Registry.Components]

	kind        string
	registry    *Registry
	versions    []*shape // from version 1 to today's
	types       map[string]int
	remembered  map[string][]*storedShape // each field as served builds have had it, by its path in lower case
	defaultJSON []byte
}

// AddComponent registers T.
func AddComponent[T any](r *Registry, d Declaration) *Component {
	c := &Component{Declaration: d, Names: d.names(), Index: len(r.components), kind: "component", registry: r}
	c.Plan = newPlan(reflect.TypeFor[T](), c.Encoded(), c.Saved)
	if c.Resource {
		c.kind, c.check.mostDepth = "resource", MostResourceDepth
	}
	for _, name := range c.Names {
		r.Reserve(c.Kind(), name)
	}
	if c.Saved || c.Default != nil {
		r.checkType(c.Kind(), c.Name, c.t, forSaving)
	} else if c.Encoded() {
		r.checkType(c.Kind(), c.Name, c.t, forSending)
	}
	err := c.readVersions()
	if err == nil {
		err = c.prepare(r)
	}
	if err != nil {
		r.Mistake("%s %q: %w", c.Kind(), c.Name, err)
	}
	if c.Index <= maxComponents {
		r.byKey.put(Key{c.t}, c)
	}
	if r.components = append(r.components, c); c.Saved {
		r.stored = append(r.stored, c)
	}
	return c
}

// Components returns the components and resources, in the order of their registration.
func (r *Registry) Components() []*Component { return r.components }

// Component returns the component or resource of a type. It panics if the type is not that.
func (r *Registry) Component(k Key, resource bool) *Component {
	c := r.byKey.get(k)
	if c == nil || c.Resource != resource {
		panic(misuse(k.t, c, resource))
	}
	return c
}

// CheckComponent notes a mistake if a type that something names is not a component.
func (r *Registry) CheckComponent(kind, name string, k Key) {
	if c := r.byKey.get(k); c == nil || c.Resource {
		r.Mistake("%s %q: %s", kind, name, misuse(k.t, c, false))
	}
}

func misuse(t reflect.Type, c *Component, resource bool) string {
	switch {
	case c != nil:
		return fmt.Sprintf("type %v is a %s, and cannot be used this way", t, c.Kind())
	case t == reflect.TypeFor[ecs.Position]():
		return "a position is not a component: use Tick.Position and Tick.Place"
	case t != nil && t.Kind() == reflect.Pointer:
		return fmt.Sprintf("type %v is a pointer: components and resources pass as values", t)
	case resource:
		return fmt.Sprintf("type %v is not registered: call game.Resource in Install", t)
	}
	return fmt.Sprintf("type %v is not registered: call game.Component in Install", t)
}

func (c *Component) prepare(r *Registry) (err error) {
	switch other := r.byKey.get(Key{c.t}); {
	case other != nil:
		return fmt.Errorf("type %v is already the %s %q", c.t, other.Kind(), other.Name)
	case c.t.Kind() == reflect.Pointer || c.t.Kind() == reflect.Interface:
		return fmt.Errorf("type %v must be a plain value, such as a struct", c.t)
	case c.t.PkgPath() == reflect.TypeFor[ecs.Position]().PkgPath():
		return fmt.Errorf("type %v belongs to the engine: put it in a field of a struct of your own", c.t)
	case c.Index > maxComponents:
		return fmt.Errorf("a game has at most %d components and resources", maxComponents)
	case c.OwnerOnly && (c.Public || c.Resource):
		return errors.New("OwnerOnly cannot go with Public, or with a resource")
	case c.Watchers && (c.Public || c.OwnerOnly):
		return errors.New("only one of Public, Watchers and OwnerOnly can say who is sent it")
	case c.Resource && (c.Watchers || c.Hides || c.Space):
		return errors.New("a resource cannot have Watchers, Hides or Space")
	case c.Returned != nil:
		return errors.New("only a letter can be Returned")
	case c.Frozen && !c.Resource:
		return errors.New("only a resource can be Frozen")
	case c.Resource && len(c.Indexes) > 0:
		return errors.New("only a component can have an index")
	case slices.ContainsFunc(c.Indexes, func(i Index) bool { return i.Of() != Key{c.t} }):
		return fmt.Errorf("the key function of each of its indexes must take a %v", c.t)
	case c.Space && c.Default != nil:
		return errors.New("a Space cannot have a Default, which is given to players")
	case !c.Saved && len(c.FormerNames)+len(c.Migrations) > 0:
		return errors.New("it has a migration or a former name, but is not Saved")
	case c.Default != nil && reflect.TypeOf(c.Default) != c.t:
		return fmt.Errorf("its default is a %T, not a %v", c.Default, c.t)
	}
	if c.Default != nil {
		value := reflect.New(c.t)
		value.Elem().Set(reflect.ValueOf(c.Default))
		if c.defaultJSON, err = marshal(value.Interface()); err != nil {
			return fmt.Errorf("its default: %w", err)
		}
		if _, err = c.Decode(c.defaultJSON); err != nil {
			return fmt.Errorf("its default cannot be read back: %w", err)
		}
		keys := valueCheck{wanted: refusable, mostDepth: c.check.mostDepth}
		if err = keys.run(c.shape, addressIn(value)); err != nil {
			return fmt.Errorf("its default: %w", err)
		}
	}
	return cmp.Or(c.checkScoring(c.Ranked, "Ranked"), c.checkScoring(c.RankedIn, "RankedIn"), c.checkHolds(r))
}

// Kind returns "component", "resource", "letter", "job" or "type".
func (c *Component) Kind() string { return c.kind }

// Encoded reports whether it is ever saved or sent.
func (c *Component) Encoded() bool { return c.Saved || c.Sent() }

// Sent reports whether any client may be sent it.
func (c *Component) Sent() bool { return c.Public || c.Watchers || c.OwnerOnly }

// validate asks game code about a value that has been read, so that a failure refuses its save before any of it is loaded.
func (c *Component) validate(value any) error {
	for _, index := range c.Indexes {
		clone, _ := c.Clone(value)
		index.TryKey(clone)
	}
	if c.Validate != nil {
		return c.Validate(value)
	}
	return nil
}

// NewDefault returns a pointer to a fresh copy of the default, or to zero if there is none.
func (c *Component) NewDefault() (pointer any, err error) {
	if c.Default == nil {
		return reflect.New(c.t).Interface(), nil
	}
	return c.Decode(c.defaultJSON)
}
