package systems

import (
	"github.com/tickworld/tickworld/internal/core/sim"
)

// encode works out what really changed in this tick. It costs nothing for an entity that is not
// dirty. No game code runs after it.
func encode(w *sim.World) {
	if checkpointIsDue(w) {
		w.Admission.StoreSeats()
	}
	w.Encode()
	w.Space.Settle()
	w.Saves.NoteChanges()
}
