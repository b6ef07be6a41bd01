package systems

import (
	"github.com/tickworld/tickworld/internal/core/persist"
	"github.com/tickworld/tickworld/internal/core/sim"
)

// checkpoint takes the next checkpoint if one is due or asked for, and the one before is durable.
// The world writes saves in no other way, which is why nothing can be torn or duplicated.
func checkpoint(w *sim.World) {
	if checkpointIsDue(w) {
		w.TakeCheckpoint()
	}
}

func checkpointIsDue(w *sim.World) bool {
	return w.Saves.MayTake() && (w.Stopping() || w.Saves.Age() >= checkpointDistance(w))
}

// checkpointDistance is the ticks from the last checkpoint to the next. Asking shortens it only so
// far, so the number of checkpoints does not follow the number of those who ask.
func checkpointDistance(w *sim.World) uint64 {
	const unawaitedGaps = 5
	s := &w.Settings
	switch w.Saves.Need() {
	case persist.Awaited:
		return min(s.Ticks(s.SaveEvery), s.WholeTicks(s.SaveGap))
	case persist.Unawaited:
		return min(s.Ticks(s.SaveEvery), s.WholeTicks(unawaitedGaps*s.SaveGap))
	}
	return s.Ticks(s.SaveEvery)
}
