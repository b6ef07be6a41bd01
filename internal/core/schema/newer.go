package schema

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Newer is the fields of a stored value that only a later release of the game knows. They are
// kept, so that going back a release and forward again loses nothing, and hands out no default twice.
type Newer []newerField

type newerField struct {
	name   string
	value  json.RawMessage
	inside Newer // in place of a value, if the field is a struct that this game knows
}

// AddTo returns a value's JSON with the fields put back.
func (n Newer) AddTo(data []byte) []byte {
	var fields object
	if len(n) == 0 || json.Unmarshal(data, &fields) != nil || fields == nil {
		return data
	}
	for _, f := range n {
		if f.inside == nil {
			fields[f.name] = f.value
		} else if fields[f.name] != nil {
			fields[f.name] = f.inside.AddTo(fields[f.name])
		}
	}
	return rewritten(data, fields, true)
}

// isZero reports whether JSON is a field's zero value. Only the shapes that it has been served with
// tell a struct of zeros from a set, or an array of zeros from a slice.
func isZero(data json.RawMessage, served []*storedShape) bool {
	var compact bytes.Buffer
	json.Compact(&compact, data)
	if slices.Contains([]string{`null`, `0`, `false`, `""`, `[]`, `{}`, `["0","0","0"]`, `"0001-01-01T00:00:00Z"`}, compact.String()) {
		return true
	}
	return served != nil && !slices.ContainsFunc(served, func(was *storedShape) bool { return !was.isZero(data) })
}

func (o *storedShape) isZero(data json.RawMessage) bool {
	var fields object
	var items []json.RawMessage
	switch {
	case o == nil:
		return false
	case o.Kind == "struct" && json.Unmarshal(data, &fields) == nil:
		return !slices.ContainsFunc(slices.Collect(maps.Keys(fields)), func(name string) bool { return !isZero(fields[name], []*storedShape{o.Fields[name]}) })
	case strings.HasPrefix(o.Kind, "array") && json.Unmarshal(data, &items) == nil:
		return !slices.ContainsFunc(items, func(item json.RawMessage) bool { return !isZero(item, []*storedShape{o.Elem}) })
	}
	return string(data) == `"0"` && (o.Kind == "int128" || strings.HasPrefix(o.Kind, "quoted "))
}
