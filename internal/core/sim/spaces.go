package sim

import (
	"errors"
	"fmt"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/schema"
)

// Place makes an entity jump to a position.
func (w *World) Place(s entity.Slot, at ecs.Position) {
	if w.Entities.IsSpace(s) {
		panic(fmt.Sprintf("entity %d is a space, which has no position", w.Entities.ID(s)))
	}
	if err := w.checkPlace(at, w.Sessions.At(s) == nil && w.Saves.Keeps(s)); err != nil {
		panic(fmt.Sprintf("entity %d cannot be placed: %v", w.Entities.ID(s), err))
	}
	w.Space.Place(s, at)
}

// checkPlace says why an entity may not be at a position. A persistent entity needs a persistent space.
func (w *World) checkPlace(at ecs.Position, persistent bool) error {
	switch space, exists := w.Space.SpaceAt(at); {
	case !exists:
		return fmt.Errorf("%v lies in space %d, which does not exist", at, at.Space())
	case persistent && !w.Saves.Keeps(space):
		return fmt.Errorf("it is persistent, and space %d is not", at.Space())
	}
	return nil
}

// checkSpawn says why these values cannot make an entity. It panics at one that is not a component.
func (w *World) checkSpawn(persistent bool, values []any) error {
	var placed, isSpace bool
	for _, value := range values {
		if at, isPosition := value.(ecs.Position); isPosition {
			if err := w.checkPlace(at, persistent); err != nil {
				return err
			}
			placed = true
		} else if c := w.Rules.Component(schema.KeyOf(value), false); c.Space {
			if isSpace = true; persistent && !c.Saved {
				return fmt.Errorf("a persistent space needs %q to be Saved", c.Name)
			}
		}
	}
	if placed && isSpace {
		return errors.New("a space has no position")
	}
	return nil
}

// emptySpace despawns the other entities in a space, and sends its players home. Those who are away go as they next enter.
func (w *World) emptySpace(space entity.Slot) {
	contents := w.Space.Contents(w.Entities.ID(space))
	for _, s := range contents {
		if w.Sessions.At(s) != nil {
			w.sendHome(s)
		} else {
			w.Despawn(s)
		}
	}
	w.Entities.ReturnList(contents)
}

// sendHomeIfStranded sends home a player who is entering the world, if its space is gone or is another world's.
func (w *World) sendHomeIfStranded(player entity.Slot) {
	if at, _ := w.Space.Position(player); w.checkPlace(at, false) != nil {
		w.sendHome(player)
	}
}

func (w *World) sendHome(player entity.Slot) {
	home, known := w.Space.Home(player)
	if !known || home.Space() != 0 {
		home = w.Settings.Spawn
	}
	if at, _ := w.Space.Position(player); w.checkPlace(home, false) != nil || home.Space() == at.Space() {
		home = home.In(0) // --spawn lay in a space that has gone, or is going
	}
	w.Space.Place(player, home)
}

// checkStoredPlaces refuses a stored world that does not fit the game's spaces.
func (w *World) checkStoredPlaces() error {
	if !w.Entities.HasSpaces() {
		return nil
	}
	for _, s := range w.Entities.Select(entity.Filter{}) {
		at, placed := w.Space.Position(s)
		if !placed {
			continue
		}
		err := w.checkPlace(at, true)
		if w.Entities.IsSpace(s) {
			err = errors.New("it is a space, and has a position")
		}
		if err != nil {
			return fmt.Errorf("the saved world cannot be loaded: entity %d: %w", w.Entities.ID(s), err)
		}
	}
	return nil
}

func (w *World) checkSpawnPoint() error {
	if err := w.checkPlace(w.Settings.Spawn, false); err != nil {
		return fmt.Errorf("--spawn: %w", err)
	}
	return nil
}
