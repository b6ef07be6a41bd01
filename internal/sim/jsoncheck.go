package sim

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
)

// CheckJSON notes a mistake if JSON would drop or refuse part of a type. With readBack, a value
// must also come back as it was written.
func (r *Rules) CheckJSON(kind, name string, t reflect.Type, readBack bool) {
	check := jsonCheck{readBack, map[reflect.Type]bool{}}
	if err := check.value(t, t.String()); err != nil {
		r.Mistake("%s %q: %w", kind, name, err)
	}
}

type jsonCheck struct {
	readBack bool
	seen     map[reflect.Type]bool
}

func implements[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}

func (c jsonCheck) value(t reflect.Type, path string) error {
	if c.seen[t] {
		return nil
	}
	c.seen[t] = true
	if implements[json.Marshaler](t) || implements[encoding.TextMarshaler](t) {
		if c.readBack && !implements[json.Unmarshaler](t) && !implements[encoding.TextUnmarshaler](t) {
			return fmt.Errorf("%s has a method to marshal it but none to unmarshal it", path)
		}
		return c.embeddedMarshaler(t, path)
	}
	switch t.Kind() {
	case reflect.Chan, reflect.Func, reflect.Complex64, reflect.Complex128, reflect.UnsafePointer:
		return fmt.Errorf("%s is a %v, which JSON cannot hold", path, t.Kind())
	case reflect.Interface:
		if c.readBack {
			return fmt.Errorf("%s is an interface, whose type JSON cannot bring back", path)
		}
	case reflect.Map:
		key := reflect.Zero(t.Key())
		if key.Kind() != reflect.String && !key.CanInt() && !key.CanUint() && !implements[encoding.TextMarshaler](t.Key()) {
			return fmt.Errorf("%s has keys of type %v, and JSON takes only strings and integers", path, t.Key())
		}
		return c.value(t.Elem(), path)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return c.value(t.Elem(), path)
	case reflect.Struct:
		return c.fields(t, path, map[string]bool{})
	}
	return nil
}

// embeddedMarshaler catches a struct that embeds, say, a Position: it inherits the method that
// marshals only that field. One that marshals itself keeps its zero value apart from the field's.
func (c jsonCheck) embeddedMarshaler(t reflect.Type, path string) error {
	if t.Kind() != reflect.Struct || t.NumField() < 2 {
		return nil
	}
	for field := range t.Fields() {
		if field.Anonymous && field.Type.Kind() != reflect.Pointer {
			whole, _ := marshal(reflect.New(t).Interface())
			part, err := marshal(reflect.New(field.Type).Interface())
			if err == nil && string(whole) == string(part) {
				return fmt.Errorf("%s embeds %v, so JSON would drop its other fields: give that field a name", path, field.Type)
			}
		}
	}
	return nil
}

func (c jsonCheck) fields(t reflect.Type, path string, taken map[string]bool) error {
	for field := range t.Fields() {
		tag, at := field.Tag.Get("json"), path+"."+field.Name
		name, _, _ := strings.Cut(tag, ",")
		var err error
		switch {
		case tag == "-":
		case field.Anonymous && name == "" && field.Type.Kind() == reflect.Struct:
			err = c.fields(field.Type, at, taken)
		case !field.IsExported():
			err = fmt.Errorf("%s is not exported, so JSON would drop it: export it, or tag it `json:\"-\"`", at)
		default:
			if name == "" {
				name = field.Name
			}
			if taken[name] {
				return fmt.Errorf("%s shares the JSON name %q with another field, so one would be dropped", at, name)
			}
			taken[name] = true
			err = c.value(field.Type, at)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
