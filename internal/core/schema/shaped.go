package schema

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
)

// Shaped is a type with its own marshaller, which names another type that has the same JSON: its stand-in.
type Shaped interface{ JSONShape() any }

// method is what decides a type's JSON.
type method uint8

const (
	byItsKind method = iota
	byText
	byJSON // or by one method on the way out and another on the way in
)

func methodOf(s *shape, w direction) method {
	out, in := methodAmong[json.Marshaler, encoding.TextMarshaler](s.t), methodAmong[json.Unmarshaler, encoding.TextUnmarshaler](s.t)
	switch {
	case w == isRead:
		return in
	case w == isWritten || in == out:
		return out
	}
	return byJSON
}

func methodAmong[JSON, Text any](t reflect.Type) method {
	switch {
	case implements[JSON](t):
		return byJSON
	case implements[Text](t):
		return byText
	}
	return byItsKind
}

// standIn returns the shape whose JSON a type with a marshaller has, or nil if nothing tells.
func (d *describer) standIn(s *shape) *shape {
	generic := strings.Contains(s.t.Name(), "[") // whose own methods look inherited
	if s.kind == reflect.Struct && !declares(s.t, "JSONShape") {
		if from, inherited := inherits[json.Marshaler, encoding.TextMarshaler](s.t); inherited && !generic && !declaresUnmarshaller(s.t) {
			return shapeOf(from.Type).pointee()
		}
		for field := range s.t.Fields() {
			if field.Anonymous && implements[Shaped](withoutPointer(field.Type)) {
				return nil // the method speaks of that field, and not of the whole
			}
		}
	}
	if !implements[Shaped](s.t) {
		return nil
	}
	like, err := askShape(s.t)
	if err != nil {
		d.err = cmp.Or(d.err, fmt.Errorf("the JSONShape method of %v: %w", s.t, err))
	}
	if like == nil {
		return nil
	}
	return shapeOf(reflect.TypeOf(like))
}

func declaresUnmarshaller(t reflect.Type) bool {
	return declares(t, "UnmarshalJSON") || declares(t, "UnmarshalText")
}

func askShape(t reflect.Type) (like any, err error) {
	defer catch(&err)
	return reflect.New(t).Interface().(Shaped).JSONShape(), nil
}
