package sim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
)

// stepsDone names the steps that have run in this world's life.
type stepsDone []string

// checkShapes refuses a build that could not read what earlier ones may have stored. A trial goes by the data alone, and is not remembered.
func (w *World) checkShapes(start *port.Start) error {
	if w.Rules.Remember(start.Stored.Shapes); start.Trial {
		return nil
	}
	if err := w.Rules.CheckShapes(start.Stored.Shapes); err != nil {
		return fmt.Errorf("this build has changed a stored type with no migration: %s", strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	w.shapes = w.Rules.Shapes()
	return nil
}

// runStartHooks fails on a panic, since a step that half ran must be neither saved nor skipped.
func (w *World) runStartHooks() error {
	if err := w.Clock.changeRate(); err != nil {
		return err
	}
	steps := entity.Resource[stepsDone](w.Entities)
	for i := range w.Rules.Steps {
		step := &w.Rules.Steps[i]
		if done, _ := steps.Get(entity.World); !slices.Contains(done, step.Label) {
			steps.Set(entity.World, append(done, step.Label))
			if err := w.setUp(&step.Label, step.Run); err != nil {
				return err
			}
			w.Saves.Want()
		}
	}
	for i := range w.Rules.OnStart {
		if err := w.setUp(&w.Rules.OnStart[i].Label, w.Rules.OnStart[i].Run); err != nil {
			return err
		}
	}
	w.flushStart()
	return nil
}

// flushStart encodes what the start changed and clears its dirty flags, which no client needs.
// In a large world that takes seconds, and would otherwise fall in the first tick.
func (w *World) flushStart() {
	w.Encode()
	w.Space.Settle()
	w.Saves.NoteChanges()
	w.Space.EndTick()
	w.Entities.EndTick()
}
