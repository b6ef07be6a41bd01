package gametest

import (
	"slices"

	"github.com/tickworld/tickworld/internal/core/port"
)

func (w *World) isForUnknownWorld(letter port.Letter) bool {
	return letter.To.World != "" && w.config.Store.Worlds[letter.To.World] == nil
}

// noteStrayLetters has the test end with a warning if a letter still waits for a world that it never started.
// A server cannot tell a misspelt name from that of a world which has yet to start.
func (w *World) noteStrayLetters() {
	if c := w.server.Out.Checkpoint; w.realm.hasStrays || c == nil || !slices.ContainsFunc(c.Letters, w.isForUnknownWorld) {
		return
	}
	w.realm.hasStrays = true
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
