package gametest

import (
	"fmt"
	"slices"

	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
)

// Invariant fails the test if check returns an error after any tick. Whatever check writes is rolled back.
// Like all game code, it cannot see players who are offline. Give the option once for each invariant.
func Invariant(check func(t *game.Tick) error) Option {
	return Option{func(w *World) { w.invariants = append(w.invariants, invariant{check: check}) }}
}

type invariant struct {
	check  func(*game.Tick) error
	broken bool // it has failed the test, and would again at every tick
}

func (w *World) checkInvariants() {
	for i := range w.invariants {
		inv, label := &w.invariants[i], fmt.Sprint("invariant ", i+1)
		if inv.broken {
			continue
		}
		inv.broken = true // which stays if it panics
		w.server.World.Transact(sim.Call{Label: &label}, func(t *sim.Tick) error {
			err := inv.check((*game.Tick)(t))
			if inv.broken = err != nil; inv.broken {
				w.t.Errorf("%s is broken: %v", label, err)
			}
			return sim.Rejection("it only reads")
		})
	}
}

// checkLoadedGoods fails the test if a value was loaded with other goods than this same game saved it with.
// A server cannot tell that from a new release, so it books the difference as a migration.
func (w *World) checkLoadedGoods() {
	if w.server.Out.Checkpoint == nil || w.cluster.foreignSaves {
		return
	}
	for _, m := range w.server.Out.Checkpoint.Movements {
		if m.Rule != "" || m.Reason != port.ReasonMigration {
			continue
		}
		holder, verb := m.From, "lost"
		if holder.Place == port.Nowhere {
			holder, verb = m.To, "gained"
		}
		w.t.Errorf("goods change by being saved and loaded: %s %s %d %q: Holds must count only what JSON stores, "+
			`and so no unexported field, no field tagged "-", and nothing outside the value`, describeHolder(holder), verb, m.Count, m.Kind)
	}
}

func describeHolder(h port.Holder) string {
	switch {
	case h.Place == port.InLetter:
		return "a letter"
	case h.Entity == 0:
		return "a resource"
	}
	return fmt.Sprint("entity ", h.Entity)
}

func (w *World) isForUnknownWorld(letter port.Letter) bool {
	return letter.To.World != "" && w.config.Store.Worlds[letter.To.World] == nil
}

// checkLetterAddresses has the test end with a warning if a letter still waits for a world that it never started.
// A server cannot tell a misspelt name from that of a world which has yet to start.
func (w *World) checkLetterAddresses() {
	if c := w.server.Out.Checkpoint; w.cluster.warnsOfLetters || c == nil || !slices.ContainsFunc(c.Letters, w.isForUnknownWorld) {
		return
	}
	w.cluster.warnsOfLetters = true
	w.t.Cleanup(func() {
		warned := map[[2]string]bool{}
		for _, letter := range w.config.Store.Letters {
			if key := [2]string{letter.Type, letter.To.World}; w.isForUnknownWorld(letter) && !warned[key] {
				warned[key] = true
				w.config.Log.Warn("a letter still waits for an unknown world: check the name, or start that world with Beside", "type", letter.Type, "world", letter.To.World)
			}
		}
	})
}
