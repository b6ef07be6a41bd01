package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// upgrade rewrites the JSON that another release stored, so that this one can decode it: it migrates
// nested types, fills in added fields from the default, and sets aside the fields of a later release.
type upgrade struct {
	root    *Component
	types   map[string]int // as stored
	changed bool
}

type object = map[string]json.RawMessage

// location is where a value lies within the stored JSON.
type location struct {
	path     string
	keeps    bool            // fields can be set aside here, as only structs lead to it
	defaults json.RawMessage // what the default has here, if anything
}

// read decodes JSON as the type of its version.
func (u *upgrade) read(version int, data []byte) (value any, newer Newer, err error) {
	c, s := u.root, u.root.versions[version-1]
	for _, name := range slices.Sorted(maps.Keys(u.types)) {
		if known := c.registry.typeVersion(name); u.types[name] > known {
			return nil, nil, fmt.Errorf("it holds version %d of the type %q, and this game knows 1 to %d", u.types[name], name, known)
		}
	}
	if version == c.Version() && maps.Equal(u.types, c.types) { // nearly always, and then the JSON need not be taken apart
		if value, err := decodeWhole(s, data); err == nil && (c.Default == nil || writtenAs(value, data)) {
			return value, nil, nil
		}
	}
	top := location{keeps: version == c.Version() && c.Saved, defaults: sharedDefaults(s, c.shape, c.defaultJSON)}
	if data, newer, err = u.value(s, data, top); err != nil {
		return nil, nil, err
	}
	value, err = decodeWhole(s, data)
	return value, newer, err
}

func writtenAs(value any, data []byte) bool {
	again, err := marshal(value)
	return err == nil && bytes.Equal(again, data)
}

// sharedDefaults returns those parts of today's default whose names and types an earlier version has too.
func sharedDefaults(then, now *shape, defaults json.RawMessage) json.RawMessage {
	if then == now {
		return defaults
	}
	var fields object
	then, now = then.pointee(), now.pointee()
	if then.kind != reflect.Struct || then.hasOwnJSON() || now.hasOwnJSON() || json.Unmarshal(defaults, &fields) != nil {
		return nil
	}
	shared := object{}
	for name, value := range fields {
		if old, current := then.memberNamed(name), now.memberNamed(name); old != nil && current != nil {
			if value = sharedDefaults(old.shape, current.shape, value); value != nil {
				shared[old.name] = value
			}
		}
	}
	if len(shared) == 0 {
		return nil
	}
	text, _ := json.Marshal(shared)
	return text
}

// memberNamed finds the field that a key fills, as package json does.
func (s *shape) memberNamed(key string) *member {
	i := slices.IndexFunc(s.members, func(m *member) bool { return m.name == key })
	if i < 0 {
		i = slices.IndexFunc(s.members, func(m *member) bool { return strings.EqualFold(m.name, key) })
	}
	if i < 0 {
		return nil
	}
	return s.members[i]
}

// outdated returns a nested type and the version that is stored, or nil if the shape needs no migration.
func (u *upgrade) outdated(s *shape) (*Component, int) {
	if t := u.root.registry.nested[s]; t != nil && max(1, u.types[t.Name]) < t.Version() {
		return t, max(1, u.types[t.Name])
	}
	return nil, 0
}

func (u *upgrade) value(s *shape, data json.RawMessage, at location) (json.RawMessage, Newer, error) {
	t, version := u.outdated(s)
	if t == nil {
		return u.inside(s, data, at)
	}
	old := t.versions[version-1]
	data, _, err := u.inside(old, data, location{path: at.path, defaults: sharedDefaults(old, s, at.defaults)})
	var value any
	if err == nil {
		value, err = decodeWhole(old, data)
	}
	if err == nil {
		value, err = t.migrate(version, value)
	}
	if err == nil {
		data, err = marshal(value)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("version %d of the type %q: %w", version, t.Name, err)
	}
	u.changed = true
	return data, nil, nil
}

// inside leaves JSON of the wrong kind as it is, for the decoder to name.
func (u *upgrade) inside(s *shape, data json.RawMessage, at location) (_ json.RawMessage, newer Newer, err error) {
	var items []json.RawMessage
	var entries object
	switch {
	case s.hasOwnJSON() || string(data) == "null":
		return data, nil, nil
	case s.kind == reflect.Pointer:
		return u.value(s.elem, data, at)
	case s.kind == reflect.Struct && json.Unmarshal(data, &entries) == nil:
		newer, err = u.fields(s, entries, at)
	case s.kind == reflect.Map && json.Unmarshal(data, &entries) == nil:
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if entries[key], _, err = u.value(s.elem, entries[key], location{path: at.path + "[]"}); err != nil {
				break
			}
		}
		if t, version := u.outdated(s.key); t != nil && err == nil {
			data, err = t.migrateKeys(version, rewritten(data, entries, true))
			u.changed = true
			return data, nil, err
		}
	case s.elem != nil && json.Unmarshal(data, &items) == nil:
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], _, err = u.value(s.elem, items[i], location{path: at.path + "[]"})
		}
		return rewritten(data, items, err == nil), nil, err
	default:
		return data, nil, nil
	}
	return rewritten(data, entries, err == nil), newer, err
}

// migrateKeys migrates the keys of a map, which are of this type. It refuses to merge two entries.
func (c *Component) migrateKeys(version int, data []byte) ([]byte, error) {
	raw := reflect.TypeFor[json.RawMessage]()
	before, after := reflect.New(reflect.MapOf(c.versions[version-1].t, raw)), reflect.MakeMap(reflect.MapOf(c.t, raw))
	if err := json.Unmarshal(data, before.Interface()); err != nil {
		return nil, fmt.Errorf("version %d of the type %q, as a key: %w", version, c.Name, err)
	}
	keys := before.Elem().MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	for _, key := range keys {
		old := reflect.New(key.Type())
		old.Elem().Set(key)
		migrated, err := c.migrate(version, old.Interface())
		if err != nil {
			return nil, fmt.Errorf("version %d of the type %q, as a key: %w", version, c.Name, err)
		}
		after.SetMapIndex(reflect.ValueOf(migrated).Elem(), before.Elem().MapIndex(key))
	}
	if after.Len() < len(keys) {
		return nil, fmt.Errorf("the migration of the type %q turns two keys of a map into one", c.Name)
	}
	return json.Marshal(after.Interface())
}

// migrateAbsent migrates a field that the save lacks, if the build that had that version would have read it as zero.
func (u *upgrade) migrateAbsent(m *member, stored object, path string) error {
	t, version := u.outdated(m.shape)
	if t == nil || m.quoted || m.via != nil || !slices.ContainsFunc(u.served(path), func(was *storedShape) bool { return max(1, was.Version) == version }) {
		return nil
	}
	value, err := t.migrate(version, reflect.New(t.versions[version-1].t).Interface())
	if err == nil {
		stored[m.name], err = marshal(value)
	}
	u.changed = true
	return err
}

// served returns a field as each served build has had it.
func (u *upgrade) served(path string) []*storedShape { return u.root.remembered[strings.ToLower(path)] }

func (u *upgrade) fields(s *shape, stored object, at location) (newer Newer, err error) {
	var defaults object
	json.Unmarshal(at.defaults, &defaults) // there may be none
	var unknown []string
	found := map[*member]bool{}
	for _, key := range slices.Sorted(maps.Keys(stored)) {
		m := s.memberNamed(key)
		if m == nil {
			unknown = append(unknown, key)
			continue
		}
		var inner Newer
		if stored[key], inner, err = u.value(m.shape, stored[key], location{at.path + "." + key, at.keeps, defaults[m.name]}); err != nil {
			return nil, err
		}
		if found[m] = true; inner != nil {
			newer = append(newer, newerField{name: m.name, inside: inner})
		}
	}
	lacks := false
	for _, m := range s.members {
		if !found[m] && !m.omitEmpty && !m.omitZero && m.via == nil { // else its absence may only mean zero
			if lacks = true; defaults[m.name] != nil {
				stored[m.name], u.changed = defaults[m.name], true
				continue
			}
		}
		if !found[m] {
			if err = u.migrateAbsent(m, stored, at.path+"."+m.name); err != nil {
				return nil, err
			}
		}
	}
	for _, key := range unknown {
		// One field gone and another come looks like a rename, unless a build that had the first is known to have been served.
		switch path := at.path + "." + key; {
		case at.keeps && (!lacks || u.served(path) != nil):
			newer = append(newer, newerField{name: key, value: stored[key]})
		case at.keeps || !isZero(stored[key], u.served(path)):
			return nil, fmt.Errorf("unknown field %q", strings.TrimPrefix(path, "."))
		}
		delete(stored, key)
	}
	return newer, nil
}
