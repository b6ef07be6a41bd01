package persist

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
)

// Outcome is what loading would do with a stored value, other than take it as it is.
type Outcome uint8

// The outcomes, worst first.
const (
	Refused  Outcome = iota // it cannot be loaded
	Migrated                // it has a former name or version
	Unknown                 // the game has no use for it, and keeps it
)

// Finding is the outcome for one component, resource or letter, or with no name of a whole save.
type Finding struct {
	Outcome Outcome
	Name    string
	Detail  string
}

// Inspection is what loading would make of a save. Unlike a load, it goes on past the first refusal.
type Inspection struct {
	Findings  []Finding
	Resources []any // a pointer to each that loads
	Position  *ecs.Position
	IsSpace   bool
	Goods     []port.Amount // that its stored values hold, by this game's count
}

// InspectPlayer reads a player's save as a login would.
func InspectPlayer(types *schema.Registry, head []byte, parts []port.Part) Inspection {
	save := &Save{}
	if len(head) > 0 {
		if err := save.readPlayerHead(head); err != nil {
			return refuseWhole(err)
		}
	}
	return save.inspect(types, parts, ofPlayer)
}

// InspectEntity reads the save of a persistent entity as a start would.
func InspectEntity(types *schema.Registry, head []byte, parts []port.Part) Inspection {
	save := &Save{}
	if err := save.readHead(head); err != nil {
		return refuseWhole(err)
	}
	return save.inspect(types, parts, ofEntity)
}

// InspectResources reads a world's resources as a start would.
func InspectResources(types *schema.Registry, resources []port.Part) Inspection {
	return new(Save).inspect(types, resources, ofWorld)
}

func refuseWhole(err error) Inspection {
	return Inspection{Findings: []Finding{{Refused, "", err.Error()}}}
}

func (s *Save) inspect(types *schema.Registry, parts []port.Part, of owner) Inspection {
	found := Inspection{Position: s.document.Position}
	left := s.addParts(parts)
	stored := maps.Clone(left)
	for _, c := range types.Components() {
		if c.Resource != (of == ofWorld) {
			continue
		}
		s.loaded = s.loaded[:0]
		err := s.readComponent(types, c, of)
		has := len(s.loaded) > 0 && s.loaded[0].Value != nil
		if has && slices.ContainsFunc(c.Names, func(name string) bool { return stored[name] != nil && left[name] == nil }) {
			found.Goods = append(found.Goods, s.loaded[0].Goods...)
		}
		if has && c.Resource {
			found.Resources = append(found.Resources, s.loaded[0].Value)
		}
		found.IsSpace = found.IsSpace || c.Space && (has || err != nil)
		if err != nil {
			found.Findings = append(found.Findings, Finding{Refused, c.Name, err.Error()})
			for _, name := range c.Names {
				delete(left, name)
			}
		} else if from := origin(c, stored); from != "" {
			found.Findings = append(found.Findings, Finding{Migrated, c.Name, from})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(left)) {
		if note, err := readStored(left[name]); err != nil || note.Data != nil { // else it only tells of a removal or a rename
			found.Findings = append(found.Findings, Finding{Outcome: Unknown, Name: name})
		}
	}
	return found
}

// origin says what a component is stored as, if that is a former name or version.
func origin(c *schema.Component, stored map[string]json.RawMessage) string {
	for _, name := range c.Names {
		if was, err := readStored(stored[name]); err == nil && was.Data != nil {
			return Origin(c, name, was.Version, was.Types)
		}
	}
	return ""
}

// Origin says what a value would be migrated from, given the name and the versions that it is stored with, or "" if it is up to date.
func Origin(c *schema.Component, name string, version int, types map[string]int) string {
	if name != c.Name {
		return fmt.Sprintf("from %q, version %d", name, version)
	}
	if version != c.Version() {
		return fmt.Sprintf("from version %d", version)
	}
	for _, nested := range slices.Sorted(maps.Keys(c.Types())) {
		if version := max(1, types[nested]); version < c.Types()[nested] {
			return fmt.Sprintf("from version %d of the type %q", version, nested)
		}
	}
	return ""
}
