package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tickworld/tickworld/internal/core/port"
)

// The store remembers the shape of each stored type in every build that it has served. A build that
// could not read what those may have written is refused, whether or not they have written it yet.

// storedShape is a shape in the form that is stored.
type storedShape struct {
	Version    int                     `json:"version,omitempty"` // of a nested type, if it is past 1
	Kind       string                  `json:"kind"`
	Fields     map[string]*storedShape `json:"fields,omitempty"`
	Embeds     map[string]int          `json:"embeds,omitempty"` // the versions of embedded types, where they are past 1
	Key        string                  `json:"key,omitempty"`
	KeyVersion int                     `json:"keyVersion,omitempty"` // if it is past 1
	Elem       *storedShape            `json:"elem,omitempty"`
}

type servedType struct {
	Version int          `json:"version"`
	Shape   *storedShape `json:"shape"`
}

const recursion = "recursive"

// Shapes returns the shape of each type that this game stores.
func (r *Registry) Shapes() (all []port.Shape) {
	for _, c := range r.stored {
		all = append(all, port.Shape{Name: c.kind + " " + c.Name, JSON: c.describeStored()})
	}
	slices.SortFunc(all, func(a, b port.Shape) int { return strings.Compare(a.Name, b.Name) })
	return all
}

func (c *Component) describeStored() string {
	text, _ := json.Marshal(servedType{c.Version(), c.registry.storedShape(c.shape, nil)})
	return string(text)
}

func (r *Registry) storedShape(s *shape, within []*shape) *storedShape {
	if slices.Contains(within, s) {
		return &storedShape{Kind: recursion}
	}
	within = append(slices.Clip(within), s)
	if s.kind == reflect.Pointer {
		return r.storedShape(s.elem, within)
	}
	o := &storedShape{Kind: s.storedKind(), Version: r.versionPastOne(s)}
	switch {
	case s.hasOwnJSON():
	case s.elem != nil:
		if o.Elem = r.storedShape(s.elem, within); s.key != nil {
			o.Key, o.KeyVersion = s.key.storedKind(), r.versionPastOne(s.key)
		}
	case s.kind == reflect.Struct:
		o.Fields, o.Embeds = map[string]*storedShape{}, r.embeddedIn(s)
		for _, m := range s.members {
			if o.Fields[m.name] = r.storedShape(m.shape, within); m.quoted {
				o.Fields[m.name].Kind = "quoted " + o.Fields[m.name].Kind
			}
		}
	}
	return o
}

func (r *Registry) versionPastOne(s *shape) int {
	if t := r.nested[s]; t != nil && t.Version() > 1 {
		return t.Version()
	}
	return 0
}

// embeddedIn returns the versions of the migrated types whose fields JSON mixes with a struct's own.
func (r *Registry) embeddedIn(s *shape) map[string]int {
	versions := map[string]int{}
	for _, m := range s.members {
		names, outer := strings.Split(m.path, "."), s.t
		for _, name := range names[1 : len(names)-1] {
			field, _ := outer.FieldByName(name)
			outer = withoutPointer(field.Type)
			if t := r.nested[shapeOf(outer)]; t != nil && t.Version() > 1 {
				versions[t.Name] = t.Version()
			}
		}
	}
	return versions
}

// asOf returns the shape that a type had at a version, or nil if only a later build knows that.
func (r *Registry) asOf(s *shape, version int) *shape {
	t := r.nested[s]
	switch version = max(1, version); {
	case t != nil && version <= t.Version():
		return t.versions[version-1].pointee()
	case version == 1:
		return s
	}
	return nil
}

// storedKind names what a type is in the store. Its name in Go plays no part.
func (s *shape) storedKind() string {
	switch {
	case s.form != byKind:
		return [...]string{asTime: "time", asNumber: "number", asPosition: "position", asInt128: "int128", asBase64: "bytes"}[s.form]
	case s.hasOwnJSON() && methodOf(s, isWritten) == byText:
		return "string"
	case s.hasOwnJSON():
		return "its own JSON"
	case s.kind == reflect.Int || s.kind == reflect.Uint:
		return s.kind.String() + "64"
	case s.kind == reflect.Array:
		return fmt.Sprint("array of ", s.t.Len())
	}
	return s.kind.String()
}

// served returns the shapes that a type has been served with, under any of its names, oldest first.
func (c *Component) served(all []port.Shape) (found []servedType, asItIs bool) {
	now := c.describeStored()
	for _, shape := range all {
		var was servedType
		name, sameKind := strings.CutPrefix(shape.Name, c.kind+" ")
		if sameKind && slices.Contains(c.Names, name) && json.Unmarshal([]byte(shape.JSON), &was) == nil && was.Shape != nil {
			found, asItIs = append(found, was), asItIs || name == c.Name && shape.JSON == now
		}
	}
	return found, asItIs
}

// CheckShapes returns an error for each stored type that this game has changed with no migration.
// The shapes are those that the store has served, with the most recently served last.
func (r *Registry) CheckShapes(served []port.Shape) error {
	var problems []error
	for _, c := range r.stored {
		history, servedBefore := c.served(served)
		for i, was := range history {
			if servedBefore || was.Version < 1 || was.Version > c.Version() { // going back over a migration refuses the saves that are newer
				continue
			}
			last := !slices.ContainsFunc(history[i+1:], func(later servedType) bool { return later.Version == was.Version })
			if err := r.compare(was.Shape, c.versions[was.Version-1], "", last, false); err != nil {
				problems = append(problems, fmt.Errorf("%s %q, version %d: %w. Keep the old struct and add game.Migrate, "+
					"or for a type that is nested in several, game.Type", c.kind, c.Name, was.Version, err))
				break
			}
		}
	}
	return errors.Join(problems...)
}

// compare returns an error if a shape has retyped a field of one that was served, or with needsAll if it lacks one.
func (r *Registry) compare(was *storedShape, s *shape, path string, needsAll, quoted bool) error {
	for depth := 0; s.kind == reflect.Pointer && depth < 8; depth++ { // a pointer type may lead to itself
		s = s.elem
	}
	if s = r.asOf(s, was.Version); s == nil || was.Kind == recursion {
		return nil
	}
	kind, what := s.storedKind(), "it"
	if quoted {
		kind = "quoted " + kind
	}
	if path != "" {
		what = fmt.Sprintf("the field %q", strings.TrimPrefix(path, "."))
	}
	if kind != was.Kind {
		return fmt.Errorf("%s has been stored as %s, and is now %s", what, was.Kind, kind)
	}
	if was.Key != "" {
		if key := r.asOf(s.key, was.KeyVersion); key != nil && key.storedKind() != was.Key {
			return fmt.Errorf("the keys of %s have been stored as %s, and are now %s", what, was.Key, key.storedKind())
		}
	}
	if was.Elem != nil {
		return r.compare(was.Elem, s.elem, path+"[]", needsAll, false)
	}
	embedded := r.embeddedIn(s)
	for _, name := range slices.Sorted(maps.Keys(embedded)) {
		if embedded[name] > was.Embeds[name] && was.hasFieldOf(r.typeNamed(name)) {
			return fmt.Errorf("%s embeds the type %q, whose migrations do not apply where it is embedded", what, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(was.Fields)) {
		if m := s.memberNamed(name); m != nil {
			if err := r.compare(was.Fields[name], m.shape, path+"."+name, needsAll, m.quoted); err != nil {
				return err
			}
		} else if needsAll {
			return fmt.Errorf("the last build that was served has the field %q, and this one lacks it", strings.TrimPrefix(path+"."+name, "."))
		}
	}
	return nil
}

// hasFieldOf tells a struct that has embedded a type from one that is about to.
func (o *storedShape) hasFieldOf(t *Component) bool {
	return slices.ContainsFunc(t.shape.members, func(m *member) bool { return o.Fields[m.name] != nil })
}

// Remember tells the registry which fields earlier and later builds have had. Call it before any save is read.
func (r *Registry) Remember(served []port.Shape) {
	for _, c := range r.stored {
		history, _ := c.served(served)
		c.remembered = map[string][]*storedShape{}
		for _, was := range history {
			was.Shape.addPaths(c.remembered, "")
		}
	}
}

func (o *storedShape) addPaths(to map[string][]*storedShape, path string) {
	if o.Elem != nil {
		o.Elem.addPaths(to, path+"[]")
	}
	for name, field := range o.Fields {
		inner := strings.ToLower(path + "." + name)
		to[inner] = append(to[inner], field)
		field.addPaths(to, inner)
	}
}
