package schema

import (
	"encoding/json"
	"math/big"
	"reflect"
	"strings"
	"time"

	"github.com/tickworld/tickworld/ecs"
)

// Describe returns the type of each key, of those that the server writes and those that it reads.
// One Go type has one description, so it is [Unknown] if it goes both ways in two different forms.
func Describe(written, read []Key) (map[Key]*Type, error) {
	d := &describer{directions: map[*shape]direction{}, types: map[*shape]*Type{}}
	for _, k := range written {
		d.note(shapeOf(k.t), isWritten)
	}
	for _, k := range read {
		d.note(shapeOf(k.t), isRead)
	}
	types := map[Key]*Type{}
	for _, keys := range [][]Key{written, read} {
		for _, k := range keys {
			types[k] = d.describe(shapeOf(k.t))
		}
	}
	return types, d.err
}

// direction says whether the server writes a type, reads it, or both.
type direction uint8

const (
	isWritten direction = 1 << iota
	isRead
)

type describer struct {
	directions map[*shape]direction
	types      map[*shape]*Type
	err        error
}

func (d *describer) note(s *shape, w direction) {
	if d.directions[s]&w != 0 {
		return
	}
	d.directions[s] |= w
	parts := s.parts()
	if methodOf(s, w) != byItsKind {
		parts = []*shape{d.standIn(s)}
	}
	for _, part := range parts {
		if part != nil {
			d.note(part, w)
		}
	}
}

// describe follows pointers and stand-ins to the shape that has the JSON, and describes that once.
func (d *describer) describe(s *shape) *Type {
	named, nullable, passed := s, false, map[*shape]bool{}
	for next := s; next != nil; {
		if s = next; passed[s] {
			return &Type{}
		}
		passed[s], next = true, nil
		if _, known := knownTypes[s.t]; known {
			break
		} else if methodOf(s, d.directions[s]) != byItsKind {
			next = d.standIn(s)
		} else if s.kind == reflect.Pointer {
			named, next, nullable = s.elem, s.elem, true
		}
	}
	if s.t.Name() != "" && s.t.Name()[0] >= 'A' && s.t.Name()[0] <= 'Z' {
		named = s // an exported stand-in is a type in its own right
	}
	t := d.types[named]
	if t == nil {
		t = new(Type)
		d.types[named] = t
		if t.Name = named.t.Name(); t.Name != "" {
			t.Package, _, _ = strings.Cut(named.t.String(), ".") // not its path, which for main differs under go test
		}
		d.fill(t, s)
	}
	if nullable && t.Kind != Unknown {
		return &Type{Kind: Nullable, Elem: t}
	}
	return t
}

var knownTypes = map[reflect.Type]Type{
	reflect.TypeFor[ecs.Position](): {Kind: Position},
	reflect.TypeFor[ecs.Entity]():   {Kind: Integer, Bits: 64},
	reflect.TypeFor[ecs.Int128]():   {Kind: Quoted, Elem: &Type{Kind: Integer, Wide: true}},
	reflect.TypeFor[big.Int]():      {Kind: Integer, Wide: true},
	reflect.TypeFor[time.Time]():    {Kind: Time},
	reflect.TypeFor[json.Number]():  {Kind: Unknown},
}

// fill sets the kind before it goes on to the parts, which may lead back here.
func (d *describer) fill(t *Type, s *shape) {
	known, isKnown := knownTypes[s.t]
	switch method := methodOf(s, d.directions[s]); {
	case isKnown:
		*t = known
	case method == byText:
		t.Kind = String
	case method != byItsKind:
	case s.kind == reflect.Bool:
		t.Kind = Bool
	case s.kind == reflect.String:
		t.Kind = String
	case s.kind == reflect.Int || s.kind == reflect.Uint || s.kind == reflect.Uintptr:
		t.Kind, t.Bits, t.Unsigned = Integer, 64, s.kind != reflect.Int
	case s.isInteger():
		t.Kind, t.Bits, t.Unsigned, t.Wide = Integer, s.t.Bits(), s.kind >= reflect.Uint, s.t.Bits() == 64
	case s.kind == reflect.Float32 || s.kind == reflect.Float64:
		t.Kind, t.Bits = Float, s.t.Bits()
	case s.kind == reflect.Slice && s.elem.kind == reflect.Uint8 && !s.elem.marshals:
		t.Kind = Bytes
	case s.kind == reflect.Slice:
		t.Kind = List
		t.Elem = d.describe(s.elem)
	case s.kind == reflect.Array:
		t.Kind, t.Length = Array, s.t.Len()
		t.Elem = d.describe(s.elem)
	case s.kind == reflect.Map && s.key.canBeKey():
		t.Kind, t.Key, t.Elem = Map, &Type{Kind: String}, &Type{}
		if s.key.isInteger() && !s.key.marshals && !s.key.unmarshals {
			t.Key = d.describe(s.key)
		}
		if needsAddress(s.elem, forSending) == nil { // or else JSON passes over a marshaller here
			t.Elem = d.describe(s.elem)
		}
	case s.kind == reflect.Struct:
		t.Kind = Struct
		for _, m := range s.members {
			t.Fields = append(t.Fields, d.field(m))
		}
	}
}

func (d *describer) field(m *member) Field {
	f, held := Field{Name: m.name, GoName: m.field.Name, Type: d.describe(m.shape)}, m.shape.pointee()
	if m.quoted && (held == m.shape || m.shape.t.Name() == "") { // JSON does not look behind a pointer type with a name
		switch {
		case held.marshals || held.unmarshals || f.Kind == Unknown: // JSON would quote it one way and not the other
			f.Type = &Type{}
		case f.Kind == Nullable:
			f.Type = &Type{Kind: Nullable, Elem: &Type{Kind: Quoted, Elem: f.Elem}}
		default:
			f.Type = &Type{Kind: Quoted, Elem: f.Type}
		}
	}
	composite := m.shape.kind == reflect.Struct || m.shape.kind == reflect.Array
	omitted := m.omitZero || m.omitEmpty && (!composite || m.shape.kind == reflect.Array && m.shape.t.Len() == 0)
	switch {
	case m.via != nil:
		f.Presence = Sometimes
	case !omitted:
	case composite || m.asksIsZero || f.Kind == Unknown || methodOf(m.shape, d.directions[m.shape]) != byItsKind:
		f.Presence = Sometimes
	default:
		f.Presence = UnlessZero
	}
	return f
}

// Key returns the key of the plan's type.
func (p *Plan) Key() Key { return Key{p.t} }
