package schema

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
)

// Digest returns eight characters that stand for a text.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:6])
}

// Signature spells out the JSON of a type, as the server reads it or as it writes it. It leaves out
// what a client cannot tell: the names that Go gives to types and fields, and the order of fields.
func (k Key) Signature(read bool) string {
	keys := map[bool][]Key{read: {k}}
	types, _ := Describe(keys[false], keys[true]) // a type whose JSONShape fails is Unknown, and generate says why
	var o signatureWriter
	o.write(types[k], nil)
	return o.String()
}

type signatureWriter struct {
	strings.Builder
	structs []*Type // those written so far
}

// write refers back by number to a struct that it has met, and to any type that contains itself.
func (o *signatureWriter) write(t *Type, within []*Type) {
	if t == nil {
		return
	}
	if met, depth := slices.Index(o.structs, t), slices.Index(within, t); met >= 0 || depth >= 0 {
		fmt.Fprintf(o, "^%d,%d", met, depth)
		return
	}
	if within = append(within, t); t.Kind == Struct {
		o.structs = append(o.structs, t)
	}
	fmt.Fprintf(o, "(%d %d %t %t %d", t.Kind, t.Bits, t.Unsigned, t.Wide, t.Length)
	o.write(t.Key, within)
	o.write(t.Elem, within)
	for _, f := range slices.SortedFunc(slices.Values(t.Fields), func(a, b Field) int { return strings.Compare(a.Name, b.Name) }) {
		fmt.Fprintf(o, "%q%d", f.Name, f.Presence)
		o.write(f.Type, within)
	}
	o.WriteString(")")
}
