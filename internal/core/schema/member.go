package schema

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// member is a field of a struct, or of one that it embeds, as package json sees it.
type member struct {
	name       string // in JSON; empty for a field that JSON cannot see
	path       string // in Go, such as ".Stats.Level"
	field      reflect.StructField
	shape      *shape
	via        []uintptr // the offset of each embedded pointer on the way to it
	offset     uintptr   // from the last of those
	shadowedBy *member   // for a dropped field, the one that takes its name, if any does

	level                       int // how deeply it is embedded
	tagged                      bool
	omitEmpty, omitZero, quoted bool
	asksIsZero                  bool // omitZero calls a method of the game's
	behindPrivate               bool // behind an embedded pointer that JSON can follow but not set
}

type zeroer interface{ IsZero() bool }

// membersOf applies package json's rules for fields. Those tagged "-" are in neither list.
func membersOf(t reflect.Type) (kept, dropped []*member) {
	all := fieldsOf(t, member{}, []reflect.Type{t})
	for _, m := range all {
		if winner := winnerOf(m.name, all); winner == m {
			kept = append(kept, m)
		} else {
			m.shadowedBy, dropped = winner, append(dropped, m)
		}
	}
	return kept, dropped
}

// winnerOf returns the field that gets a name: the least embedded, or else the only one that is tagged.
func winnerOf(name string, all []*member) *member {
	rank := func(m *member) int {
		if m.tagged {
			return 2 * m.level
		}
		return 2*m.level + 1
	}
	candidates := slices.DeleteFunc(slices.Clone(all), func(m *member) bool { return m.name != name })
	slices.SortFunc(candidates, func(a, b *member) int { return rank(a) - rank(b) })
	if name == "" || len(candidates) > 1 && rank(candidates[0]) == rank(candidates[1]) {
		return nil
	}
	return candidates[0]
}

func fieldsOf(t reflect.Type, outer member, within []reflect.Type) (all []*member) {
	for field := range t.Fields() {
		tag := field.Tag.Get("json")
		if tag == "-" {
			continue
		}
		options := strings.Split(tag, ",")
		name, options := validTag(options[0]), options[1:]
		m := &member{
			path: outer.path + "." + field.Name, field: field, via: outer.via, offset: outer.offset + field.Offset,
			level: outer.level + 1, tagged: name != "", behindPrivate: outer.behindPrivate,
			omitEmpty: slices.Contains(options, "omitempty"), omitZero: slices.Contains(options, "omitzero"),
		}
		held := withoutPointer(field.Type)
		m.quoted = slices.Contains(options, "string") && (held.Kind() <= reflect.Float64 || held.Kind() == reflect.String)
		m.asksIsZero = m.omitZero && forms[held] != asTime && (implements[zeroer](field.Type) || field.Type.Implements(reflect.TypeFor[zeroer]()))
		m.behindPrivate = m.behindPrivate || !field.IsExported() && held != field.Type
		switch {
		case embedsStruct(field) && name == "" && !slices.Contains(within, held):
			if held != field.Type {
				m.via, m.offset = append(slices.Clone(m.via), m.offset), 0
			}
			all = append(all, fieldsOf(held, *m, append(slices.Clone(within), held))...)
			continue
		case embedsStruct(field):
			m.name = name // none, if the struct embeds itself
		case field.IsExported():
			m.name = cmp.Or(name, field.Name)
		}
		all = append(all, m)
	}
	return all
}

// validTag returns the name in a tag, or nothing if package json would ignore it.
func validTag(name string) string {
	for _, c := range name {
		if !unicode.IsLetter(c) && !unicode.IsDigit(c) && (c < ' ' || c > '~' || strings.ContainsRune("\"'`\\", c)) {
			return ""
		}
	}
	return name
}

func withoutPointer(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

func embedsStruct(field reflect.StructField) bool {
	return field.Anonymous && withoutPointer(field.Type).Kind() == reflect.Struct
}

// in returns where the member is in a struct, or nil if it is behind a nil pointer.
func (m *member) in(a address) address {
	for _, offset := range m.via {
		if a = *as[address](a.plus(offset)); a.isNil() {
			return a
		}
	}
	return a.plus(m.offset)
}

// omitted reports whether JSON leaves out the member with this value.
func (m *member) omitted(a address) (omitted bool, err error) {
	defer catch(&err)
	v := a.value(m.shape.t)
	if m.omitEmpty {
		switch m.shape.kind {
		case reflect.Array, reflect.Map, reflect.Slice, reflect.String:
			omitted = v.Len() == 0
		default:
			omitted = m.shape.kind != reflect.Struct && v.IsZero()
		}
	}
	if omitted || !m.omitZero {
		return omitted, nil
	}
	if !m.asksIsZero && m.shape.pointee().form != asTime {
		return v.IsZero(), nil
	}
	if m.shape.kind == reflect.Interface {
		v = v.Elem()
	} else if m.shape.kind != reflect.Pointer {
		v = v.Addr()
	}
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() || v.Interface().(zeroer).IsZero(), nil
}
