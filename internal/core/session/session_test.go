package session

import (
	"log/slog"
	"slices"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/space"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

func newTable() *Table {
	p := &port.Port{Settings: port.DefaultSettings(), Log: slog.New(slog.DiscardHandler)}
	entities := entity.NewTable(p, schema.NewRegistry(), port.IDBlock{})
	return NewTable(p, entities, space.NewMap(p, entities))
}

func panics(f func()) bool { return testkit.PanicOf(f) != "" }

func TestEveryTransitionOutsideTheTableIsRefused(t *testing.T) {
	const a, l, p, s, d, r = ecs.Authenticating, ecs.Loading, ecs.Playing, ecs.Suspended, ecs.Disconnecting, ecs.Removed
	for from, c := range map[ecs.SessionState]struct{ way, next []ecs.SessionState }{
		a: {nil, []ecs.SessionState{l, d, r}},
		l: {[]ecs.SessionState{l}, []ecs.SessionState{p, d}},
		p: {[]ecs.SessionState{l, p}, []ecs.SessionState{s, d}},
		s: {[]ecs.SessionState{l, p, s}, []ecs.SessionState{p, d}},
		d: {[]ecs.SessionState{d}, []ecs.SessionState{r}},
		r: {[]ecs.SessionState{r}, nil},
	} {
		for to := a; to <= r; to++ {
			session := newTable().newSession()
			for _, state := range c.way {
				session.transition(state, "test")
			}
			refused := panics(func() { session.transition(to, "test") })
			if allowed := slices.Contains(c.next, to); allowed == refused || !allowed && session.State() != from {
				t.Errorf("from %v to %v: now %v, refused %v", from, to, session.State(), refused)
			}
		}
	}
}

func TestASessionHasOnePlayerAndAPlayerOneSession(t *testing.T) {
	table, alice := newTable(), ecs.Identity{Player: 1, Name: "Alice"}
	first := table.Reserve(alice, false, "test")
	if !panics(func() { first.identify(ecs.Identity{Player: 9, Name: "Bob"}, "test") }) {
		t.Error("a session took a second player")
	}
	if !panics(func() { table.Reserve(alice, false, "test") }) {
		t.Error("a player got a second session")
	}
	if table.Of(1) != first || first.Identity() != alice {
		t.Errorf("the index has %v for Alice", table.Of(1).Identity())
	}
}
