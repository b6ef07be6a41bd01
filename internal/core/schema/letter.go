package schema

import (
	"reflect"
	"slices"
)

// Letter is a registered type of letter. It is stored and migrated as a component is.
type Letter struct {
	*Component
	Names []string // its name, and its former names
}

// NewLetter reads T as a letter. Of the declaration, only names, migrations, Holds and Returned may be set.
func NewLetter[T any](r *Registry, d Declaration) *Letter {
	l := &Letter{newStored[T](r, "letter", d), slices.Concat([]string{d.Name}, d.FormerNames)}
	r.stored = append(r.stored, l.Component)
	for _, name := range l.Names {
		r.Reserve("letter", name)
	}
	if l.t.Kind() == reflect.Pointer || l.t.Kind() == reflect.Interface {
		r.Mistake("letter %q: type %v must be a plain value, such as a struct", d.Name, l.t)
	}
	if d.Name, d.FormerNames, d.Migrations, d.Holds, d.Returned = "", nil, nil, nil, nil; !reflect.ValueOf(d).IsZero() {
		r.Mistake("letter %q: its only options are Migrate, Formerly, Holds and Returned", l.Name)
	}
	return l
}

// DecodePosted decodes a body that comes from outside the game, in this game's version.
func (l *Letter) DecodePosted(body []byte) (pointer any, err error) {
	return l.Decode(l.shape.preferExact(body))
}
