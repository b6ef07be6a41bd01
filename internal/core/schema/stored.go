package schema

import (
	"cmp"
	"reflect"
)

// Letters, the inputs of jobs and nested types are stored and migrated as components are, so each has a [Component].

// AddLetter registers T as a letter. Of the declaration, only names, migrations, Holds and Returned may be set.
func AddLetter[T any](r *Registry, d Declaration) *Component {
	l := newStored[T](r, "letter", d)
	r.stored = append(r.stored, l)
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

// AddType registers T as a type whose migrations apply wherever it is nested in a stored value.
func AddType[T any](r *Registry, d Declaration) {
	c := newStored[T](r, "type", d)
	if other := r.nested[c.shape]; other != nil {
		r.Mistake("type %q: %v is already the type %q", d.Name, c.t, other.Name)
	}
	if d.Name, d.Migrations = "", nil; !reflect.ValueOf(d).IsZero() {
		r.Mistake("type %q: its only option is Migrate", c.Name)
	} else if c.t.Kind() == reflect.Pointer || c.t.Name() == "" || c.t.PkgPath() == "" {
		r.Mistake("type %q: %v must be a named type of the game's own", c.Name, c.t)
	}
	r.Reserve("type", c.Name)
	r.nested[c.shape] = c
}

// AddJobInput reads T as the input of a job. That of a durable job is stored, and migrated, as a letter is.
func AddJobInput[T any](r *Registry, name string, durable bool, migrations []Migration) *Component {
	c := newStored[T](r, "job", Declaration{Name: name, Migrations: migrations})
	if durable {
		r.stored = append(r.stored, c)
	} else if len(migrations) > 0 {
		r.Mistake("job %q: it has a migration, but is not Durable", name)
	}
	return c
}

// newStored reads a type that is stored, but is not a component.
func newStored[T any](r *Registry, kind string, d Declaration) *Component {
	c := &Component{Declaration: d, Names: d.names(), Plan: PlanFor[T](r, kind, d.Name, true), kind: kind, registry: r}
	if err := cmp.Or(c.readVersions(), c.checkHolds(r)); err != nil {
		r.Mistake("%s %q: %w", kind, d.Name, err)
	}
	return c
}
