package schema

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
)

// use is what a type is for, which decides how much JSON may lose of it.
type use uint8

const (
	forSaving    use = iota // written and read back: saves, defaults and jobs
	forMigrating            // only read, from old saves
	forArguments            // only read, from clients
	forSending              // only written
	forReply                // only written, and not registered, so only what cannot be meant is refused
)

func (u use) readsBack() bool { return u == forSaving || u == forMigrating }

// checkType returns an error if JSON would drop or refuse part of a type.
func checkType(s *shape, u use) error {
	return typeCheck{u, map[*shape]bool{}}.value(s, s.t.String())
}

func (r *Registry) checkType(kind, name string, t reflect.Type, u use) {
	if err := checkType(shapeOf(t), u); err != nil {
		r.Mistake("%s %q: %w", kind, name, err)
	}
}

type typeCheck struct {
	use  use
	seen map[*shape]bool
}

func (c typeCheck) value(s *shape, path string) error {
	if c.seen[s] {
		return nil
	}
	c.seen[s] = true
	if s.marshals && !s.unmarshals && c.use.readsBack() {
		return fmt.Errorf("%s has a method to marshal it but none to unmarshal it", path)
	}
	if err := checkInherited(s.t, path, c.use); err != nil || s.marshals {
		return err
	}
	switch s.kind {
	case reflect.Chan, reflect.Func, reflect.Complex64, reflect.Complex128, reflect.UnsafePointer:
		if c.use != forReply { // which fails aloud, if it comes to that
			return fmt.Errorf("%s is a %v, which JSON cannot hold", path, s.kind)
		}
	case reflect.Interface:
		if c.use.readsBack() {
			return fmt.Errorf("%s is an interface, whose type JSON cannot bring back", path)
		}
	case reflect.Map:
		return c.entries(s, path)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return c.value(s.elem, path)
	case reflect.Struct:
		return c.fields(s, path)
	}
	return nil
}

func (c typeCheck) entries(s *shape, path string) error {
	switch {
	case s.key.kind == reflect.String || c.use == forReply:
	case !s.key.canBeKey():
		return fmt.Errorf("%s has keys of type %v, and JSON takes only strings and integers", path, s.key.t)
	case s.key.t.Implements(textMarshaler) && c.use.readsBack() && !implements[encoding.TextUnmarshaler](s.key.t):
		return fmt.Errorf("%s has keys with a method to marshal them but none to unmarshal them", path)
	}
	if inner := needsAddress(s.elem, c.use); inner != nil {
		return fmt.Errorf("%s holds a %v, whose marshalling method JSON cannot call inside a map: hold a pointer", path, inner)
	}
	return c.value(s.elem, path)
}

// needsAddress finds a type, held by value, that only a pointer can marshal, such as big.Int.
// A reply may do without the method if its fields say it all.
func needsAddress(s *shape, u use) reflect.Type {
	switch {
	case s.marshalsInPlace && (u != forReply || len(s.dropped) > 0):
		return s.t
	case s.marshals && !s.marshalsInPlace:
	case s.kind == reflect.Array:
		return needsAddress(s.elem, u)
	case s.kind == reflect.Struct:
		for _, m := range s.members {
			if m.via == nil {
				if inner := needsAddress(m.shape, u); inner != nil {
					return inner
				}
			}
		}
	}
	return nil
}

func (c typeCheck) fields(s *shape, path string) error {
	for _, m := range s.dropped {
		switch at := path + m.path; {
		case c.mayDrop(m):
		case m.name != "":
			return fmt.Errorf("%s shares the JSON name %q with another field, so one would be dropped", at, m.name)
		case embedsStruct(m.field):
			return fmt.Errorf("%s embeds its own type, so JSON would drop it: give that field a name", at)
		default:
			return fmt.Errorf("%s is not exported, so JSON would drop it: export it, or tag it `json:\"-\"`", at)
		}
	}
	private := slices.IndexFunc(s.members, func(m *member) bool { return m.behindPrivate })
	if private >= 0 && c.use != forSending && c.use != forReply {
		return fmt.Errorf("%s%s is behind an embedded pointer that is not exported, so JSON cannot set it", path, s.members[private].path)
	}
	for _, m := range s.members {
		if err := c.value(m.shape, path+m.path); err != nil {
			return err
		}
	}
	return nil
}

// mayDrop reports whether a field that JSON leaves out is no loss, or a loss that was meant.
func (c typeCheck) mayDrop(m *member) bool {
	switch c.use {
	case forMigrating: // the way out of a refused type is a migration from it
		return m.via != nil || embedsStruct(m.field)
	case forArguments: // all that was sent arrives, in the field that shadows it
		return m.via != nil && m.shadowedBy != nil
	case forReply: // an outer field that is left out, or of another type, is how Go hides or restyles one
		hidden := m.shadowedBy != nil && m.shadowedBy.level < m.level && (m.shadowedBy.omitEmpty && !m.omitEmpty || m.shadowedBy.field.Type != m.field.Type)
		return hidden || m.name == "" && !embedsStruct(m.field)
	}
	return false
}
