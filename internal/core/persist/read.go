package persist

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/wire"
)

// document is the save of a player or a persistent entity.
type document struct {
	Position   *ecs.Position              `json:"position"`
	Home       *ecs.Position              `json:"home"` // of a player who is not in the main space
	Components map[string]json.RawMessage `json:"components"`
	Cooldowns  map[string]int64           `json:"cooldowns"` // when each ends, in Unix milliseconds

	World    string `json:"world"`    // to which a player is bound
	Arriving bool   `json:"arriving"` // it has not entered that world since its transfer
	SentAt   int64  `json:"sentAt"`   // the time of that transfer, in Unix milliseconds
	Seated   bool   `json:"seated"`   // it gave up a seat to go
	New      bool   `json:"new"`      // no world has admitted it yet
}

// storedComponent is the save of a component or a resource. With no data it was removed, or renamed.
type storedComponent struct {
	Version int             `json:"version"`
	Types   map[string]int  `json:"types,omitempty"` // the versions of nested types
	Data    json.RawMessage `json:"data"`
	Renamed string          `json:"renamed,omitempty"`
	Goods   []port.Amount   `json:"goods,omitempty"` // that the ledger has booked to it
}

// Save is a save that has been read in full, so that restoring it cannot fail halfway.
type Save struct {
	document  document
	loaded    []entity.Loaded
	bookings  []booking
	partNames []string
	unknown   unknown
}

// reset empties the save, and keeps for the next entity the buffers that the world has not taken over.
func (s *Save) reset() {
	clear(s.document.Components)
	*s = Save{document: document{Components: s.document.Components}, loaded: s.loaded[:0]}
}

// New reports whether this is the save of a player who has never been in the world.
func (s *Save) New() bool { return s.document.New }

// ReadPlayer decodes a player's save, and fails if that would drop anything.
func ReadPlayer(types *schema.Registry, head []byte, parts []port.Part) (*Save, error) {
	save := &Save{document: document{New: len(head) == 0}}
	if len(head) > 0 {
		if err := save.readPlayerHead(head); err != nil {
			return nil, err
		}
	}
	if err := save.readComponents(types, parts, ofPlayer); err != nil {
		return nil, err
	}
	save.addTombstones(types)
	return save, nil
}

func (s *Save) readPlayerHead(head []byte) error {
	err := s.readHead(head)
	if err == nil && s.document.Position == nil {
		return errors.New("it has no position")
	}
	return err
}

// addTombstones adds one for every former name, also of a component that the player lacks or comes to lose,
// since an earlier release may have a default for it.
func (s *Save) addTombstones(types *schema.Registry) {
	for _, c := range types.Components() {
		for _, former := range c.FormerNames {
			if !c.Resource && !s.unknown.has(former) {
				s.unknown.components = append(s.unknown.components, unknownComponent{former, member(former, tombstone(c.Name))})
			}
		}
	}
}

func (s *Save) readHead(head []byte) error {
	if wire.DecodeStrictly(head, &s.document) == nil {
		return nil
	}
	s.document = document{}
	var members map[string]json.RawMessage
	if err := json.Unmarshal(head, &s.document); err != nil {
		return err
	}
	if err := json.Unmarshal(head, &members); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if wire.DecodeStrictly(slices.Concat([]byte("{"), member(name, []byte("null")), []byte("}")), &document{}) != nil {
			s.unknown.members.Add(member(name, members[name]))
		}
	}
	return nil
}

// owner is whose save it is, which decides what it holds and whether defaults fill its gaps.
type owner uint8

const (
	ofEntity owner = iota
	ofPlayer
	ofWorld
)

// readComponents decodes the stored components that the game saves, and keeps the others as they are.
func (s *Save) readComponents(types *schema.Registry, parts []port.Part, of owner) error {
	left := s.addParts(parts)
	for _, c := range types.Components() {
		if c.Resource == (of == ofWorld) {
			if err := s.readComponent(types, c, of); err != nil {
				return fmt.Errorf("%s %q: %w", c.Kind(), c.Name, err)
			}
		}
	}
	if len(left) == 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(left)) {
		kept := unknownComponent{name: name}
		if i := slices.Index(s.partNames, name); i >= 0 {
			s.partNames = slices.Delete(s.partNames, i, i+1)
		} else {
			kept.member = member(name, left[name])
		}
		s.unknown.components = append(s.unknown.components, kept)
	}
	return nil
}

// addParts puts the parts among the head's components, and returns them all.
func (s *Save) addParts(parts []port.Part) map[string]json.RawMessage {
	if s.document.Components == nil {
		s.document.Components = map[string]json.RawMessage{}
	}
	for _, part := range parts {
		s.document.Components[part.Name], s.partNames = part.Save, append(s.partNames, part.Name)
	}
	return s.document.Components
}

func (s *Save) readComponent(types *schema.Registry, c *schema.Component, of owner) error {
	stored, name, err := s.take(types, c)
	loaded := entity.Loaded{Component: c, Outdated: name != "" && (name != c.Name || stored.Version != c.Version())}
	switch {
	case err != nil:
	case stored.Data != nil && c.Space && of == ofPlayer:
		err = errors.New("it makes a space, which a player cannot be")
	case stored.Data != nil:
		var upgraded schema.Upgraded
		upgraded, err = c.Upgrade(schema.Stored{Version: stored.Version, Types: stored.Types, Data: stored.Data})
		loaded.Value, loaded.Outdated = upgraded.Value, loaded.Outdated || upgraded.Changed
		if upgraded.Newer != nil {
			s.unknown.fields, stored.Data = append(s.unknown.fields, unknownFields{c, upgraded.Newer, stored.Types}), nil
		}
	case name != "" && of == ofWorld:
		err = errors.New("it has no data")
	case name != "" && (c.Default == nil || of == ofEntity): // removed, which only another release needs to know
		s.document.Components[c.Name] = fmt.Appendf(nil, `{"version":%d}`, stored.Version)
		return nil
	case name != "":
	case of == ofWorld || of == ofPlayer && c.Default != nil:
		loaded.Value, err = c.NewDefault()
	default:
		return nil
	}
	if err == nil && loaded.Value != nil && c.Encoded() {
		if stored.Data == nil || loaded.Outdated || c.Sent() {
			loaded.JSON, err = c.Encode(loaded.Value) // clients must get the fields that were added since
		} else {
			loaded.JSON = slices.Clone(stored.Data) // or it would keep all that was read with it
		}
	}
	if err == nil && c.Saved {
		loaded.Goods, err = c.Goods(loaded.Value)
	}
	if !slices.Equal(stored.Goods, loaded.Goods) {
		s.bookings, loaded.Outdated = append(s.bookings, booking{name, stored.Goods, loaded.Goods}), true
	}
	s.loaded = append(s.loaded, loaded)
	return err
}

// take removes a component from the document, and returns it with the name that it was under, or "".
func (s *Save) take(types *schema.Registry, c *schema.Component) (found storedComponent, foundAs string, err error) {
	for _, name := range c.Names {
		text := s.document.Components[name]
		if text == nil || !c.Saved {
			continue
		}
		stored, err := readStored(text)
		switch {
		case err == nil && stored.Renamed != "":
			if !goesBy(types, stored.Renamed) {
				return found, "", fmt.Errorf("a later release of the game has renamed it to %q, and only such a release can load it", stored.Renamed)
			}
		case foundAs != "":
			continue // two releases have each written their own, and the older is kept aside
		case err != nil:
			return found, "", err
		default:
			found, foundAs = stored, name
		}
		delete(s.document.Components, name)
	}
	return found, foundAs, nil
}

func readStored(text []byte) (stored storedComponent, err error) {
	err = wire.DecodeStrictly(text, &stored)
	return stored, err
}

// goesBy reports whether the game saves anything under this name, or used to.
func goesBy(types *schema.Registry, name string) bool {
	return slices.ContainsFunc(types.Components(), func(c *schema.Component) bool {
		return c.Saved && slices.Contains(c.Names, name)
	})
}
