package schema_test

import (
	"strings"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

func TestAComponentIsFoundByItsType(t *testing.T) {
	type (
		coins struct{ N int }
		clock struct{ Hour int }
	)
	r := schema.NewRegistry()
	first := schema.AddComponent[coins](r, schema.Declaration{Name: "coins"})
	second := schema.AddComponent[clock](r, schema.Declaration{Name: "clock", Resource: true})
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}
	if r.Component(schema.KeyOf(coins{}), false) != first || r.Component(schema.KeyFor[clock](), true) != second || second.Index != 1 {
		t.Error("found the wrong component")
	}
	for want, value := range map[string]any{
		"is a resource": clock{}, "is a pointer": &coins{}, "a position is not": ecs.Position{},
		"type int is not registered": 1, "type <nil> is not registered": nil,
	} {
		if got := testkit.PanicOf(func() { r.Component(schema.KeyOf(value), false) }); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := testkit.PanicOf(func() { r.Reserve("command", "late") }); !strings.Contains(got, "the game has started") {
		t.Errorf("a late claim gave %q", got)
	}
}
