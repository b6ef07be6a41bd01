package persist

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/internal/core/space"
)

type scroll struct{ Text string }

// restored returns the saves of a world that has one stored thing, in a game of one component.
func restored(t *testing.T, head string) (*Saves, entity.Slot) {
	p, registry := &port.Port{Settings: port.DefaultSettings(), Log: slog.New(slog.DiscardHandler)}, schema.NewRegistry()
	schema.AddComponent[scroll](registry, schema.Declaration{Name: "scroll", Saved: true, FormerNames: []string{"note"}})
	entities := entity.NewTable(p, registry, port.IDBlock{})
	m := space.NewMap(p, entities)
	s := NewSaves(p, registry, entities, m, session.NewTable(p, entities, m))
	if err := s.Restore(port.Stored{Entities: []port.EntitySave{{ID: port.FirstNonPlayerID, Save: []byte(head)}}}); err != nil {
		t.Fatal(err)
	}
	return s, entities.MustFind(port.FirstNonPlayerID)
}

// endTick ends a tick with a checkpoint, and returns the things in it.
func (s *Saves) endTick(t *testing.T) []port.EntitySave {
	s.entities.Tx.Commit()
	s.entities.Encode(func(f entity.Invalid) { t.Error(f) })
	s.space.Settle()
	s.NoteChanges()
	c := &port.Checkpoint{Number: s.LastTaken() + 1}
	s.Take(c, false)
	s.entities.EndTick()
	return c.Entities
}

func TestAStepRewritesTheHeadAndNoPart(t *testing.T) {
	s, thing := restored(t, `{"position":["0","0","0"],"components":{}}`)
	if saves := s.endTick(t); len(saves) != 0 {
		t.Fatalf("with no change, it saves %+v", saves)
	}
	entity.Component[scroll](s.entities).Set(thing, scroll{strings.Repeat("a", maxComponentInHead)})
	if saves := s.endTick(t); len(saves) != 1 || len(saves[0].Parts) != 1 || strings.Contains(string(saves[0].Save), "aaa") {
		t.Fatalf("a large component is saved as %+v", saves)
	}
	s.space.Place(thing, ecs.At(7, 0, 0))
	if saves := s.endTick(t); len(saves) != 1 || len(saves[0].Parts) != 0 || !strings.Contains(string(saves[0].Save), `["7","0","0"]`) {
		t.Fatalf("a step is saved as %+v", saves)
	}
}

func TestARenamedComponentLeavesATombstoneAndWhatIsUnknownIsKept(t *testing.T) {
	s, _ := restored(t, `{"components":{"note":{"version":1,"data":{"Text":"hi"}},"pet":{"version":3,"data":[1e999]}},"aura":{"hue":7}}`)
	const want = `{"components":{"scroll":{"version":1,"data":{"Text":"hi"}},"note":{"renamed":"scroll"},"pet":{"version":3,"data":[1e999]}},"aura":{"hue":7}}`
	if got := string(s.endTick(t)[0].Save); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestADestroyedThingIsDeletedOnce(t *testing.T) {
	s, thing := restored(t, `{"components":{}}`)
	s.space.Leave(thing)
	s.entities.Destroy(thing)
	if first, second := s.endTick(t), s.endTick(t); len(first) != 1 || first[0].Save != nil || len(second) != 0 {
		t.Errorf("the checkpoints hold %+v and %+v", first, second)
	}
}
