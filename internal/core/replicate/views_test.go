package replicate

import (
	"encoding/json"
	"log/slog"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/internal/core/space"
	"github.com/tickworld/tickworld/net/protocol"
)

// watching returns views with one player at the origin, who has had the first update.
func watching(t *testing.T) (*Views, *session.Conn) {
	p := &port.Port{Settings: port.DefaultSettings(), Log: slog.New(slog.DiscardHandler)}
	entities := entity.NewTable(p, schema.NewRegistry(), port.IDBlock{First: port.FirstNonPlayerID, End: 2 * port.FirstNonPlayerID})
	m := space.NewMap(p, entities)
	vs := NewViews(p, entities, m, session.NewTable(p, entities, m))

	c := vs.sessions.Accept(1, "192.0.2.1")
	vs.Open(c, port.JSON)
	c.Offer(&port.Message{Type: protocol.TypeLogin, Credentials: &port.Credentials{}})
	c.Login().SetResult(port.AuthResult{Player: 1, Name: "Alice"})
	c.Login().Begin()
	m.Load(c.Session().Slot(), ecs.Position{})
	c.Session().Play()
	c.Session().Enter(session.LoggedIn)
	c.Welcome(true)
	if first := vs.tick(t); !first.Reset || len(first.Spawn) != 1 {
		t.Fatalf("the first update is %+v", first)
	}
	return vs, c
}

// tick ends a tick, and returns its update, or zero if it has none.
func (vs *Views) tick(t *testing.T) (update protocol.Update) {
	vs.sessions.TakeOutput()
	vs.port.Tick++
	vs.space.Settle()
	vs.Broadcast()
	vs.space.EndTick()
	vs.entities.EndTick()
	for _, frame := range vs.sessions.TakeOutput().Frames {
		if err := json.Unmarshal(frame.Joined(), &update); err != nil {
			t.Fatal(err)
		}
	}
	return update
}

func TestAnEntityIsSpawnedAsItComesIntoViewAndDespawnedAsItGoes(t *testing.T) {
	vs, _ := watching(t)
	tree := vs.entities.Spawn()
	vs.space.Enter(tree, false)
	for _, c := range []struct{ x, spawns, changes, despawns int }{{1e9, 0, 0, 0}, {1000, 1, 0, 0}, {2000, 0, 1, 0}, {2000, 0, 0, 0}, {1e9, 0, 0, 1}} {
		vs.space.Place(tree, ecs.At(int64(c.x), 0, 0))
		if u := vs.tick(t); len(u.Spawn) != c.spawns || len(u.Change) != c.changes || len(u.Despawn) != c.despawns {
			t.Errorf("at %d, the update is %+v", c.x, u)
		}
	}
}

func TestAnEventThatWasRolledBackIsNotSent(t *testing.T) {
	vs, _ := watching(t)
	vs.entities.Tx.Begin()
	vs.SendAll("undone", []byte("1"))
	vs.entities.Tx.Rollback()
	vs.SendAll("kept", []byte("2"))
	if events := vs.tick(t).Events; len(events) != 1 || events[0].Name != "kept" {
		t.Errorf("the events are %+v", events)
	}
}

func TestAClientThatWasBehindCatchesUpAndMissesNoEvent(t *testing.T) {
	vs, c := watching(t)
	vs.SetBehind(c, true)
	vs.SendAll("chime", []byte("1"))
	if u := vs.tick(t); u.Tick != 0 {
		t.Fatalf("while behind, it is sent %+v", u)
	}
	vs.SetBehind(c, false)
	if u := vs.tick(t); u.Reset || len(u.Events) != 1 {
		t.Errorf("once drained, it is sent %+v", u)
	}
}
