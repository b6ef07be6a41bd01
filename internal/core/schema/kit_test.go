package schema_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

func register[T any](t testing.TB, d schema.Declaration) *schema.Component {
	t.Helper()
	r := schema.NewRegistry()
	d.Name = "x"
	c := schema.AddComponent[T](r, d)
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}
	return c
}

func saved[T any](t testing.TB) *schema.Component {
	t.Helper()
	return register[T](t, schema.Declaration{Saved: true})
}

func public[T any](t testing.TB) *schema.Component {
	t.Helper()
	return register[T](t, schema.Declaration{Public: true})
}

func inMemory[T any](t testing.TB) *schema.Component { return register[T](t, schema.Declaration{}) }

func copyOf[T any](c *schema.Component, from *T) *T {
	clone, _ := c.Clone(from)
	return clone.(*T)
}

func same[T any](t testing.TB, got, want T) { t.Helper(); testkit.Equal(t, got, want) }

// says checks that an error has a text in it, or that there is none if the text is empty.
func says(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

type (
	item struct {
		Kind         string
		Count, Level int
		Wear         float64
	}
	bag    struct{ Items []item }
	nested struct {
		Bags []nested                 `json:",omitempty"`
		Lid  *struct{ Hinges [1]int } `json:",omitempty"`
		Seal *struct{}                `json:",omitempty"`
	}
)

// moody marshals as it is told to.
type moody struct{ mood *string }

func (m moody) MarshalJSON() ([]byte, error) {
	switch {
	case m.mood == nil:
		return []byte("null"), nil
	case *m.mood == "panic":
		panic("sulking")
	case *m.mood == "fail":
		return nil, errors.New("not today")
	}
	return []byte(*m.mood), nil
}

func (m *moody) UnmarshalJSON(data []byte) error {
	if string(data) != "null" {
		m.mood = new(string(data))
	}
	return json.Unmarshal(data, new([]any))
}
