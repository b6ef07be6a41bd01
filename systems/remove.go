package systems

import (
	"time"

	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/net/protocol"
)

// byePatience is how long a leaving player waits to hear that the save is durable.
const byePatience = 5 * time.Second

// remove says goodbye to the sessions that have ended, and removes those whose last save is durable.
// It writes nothing.
func remove(w *sim.World) {
	for _, c := range w.Sessions.Attached() {
		if c.Detaching() {
			c.Close(protocol.Bye{Code: protocol.ByeLogout, Message: "detached"})
		}
	}
	w.Transfers.RedirectClients()
	for _, s := range w.Sessions.Ending() {
		durable, player := s.SavedBy(w.Saves.Durable()), s.Identity().Player
		if s.Conn() != nil && (durable || !s.HasPlayed() || s.TicksInState() >= w.Settings.Ticks(byePatience)) {
			s.SayBye(durable && s.HasPlayed())
		}
		if durable || player == 0 {
			if s.Remove(); s.Repairing() {
				w.Saves.AnswerRepair(player)
			}
		}
	}
	if w.Saves.Finished() {
		for _, c := range w.Sessions.Attached() {
			c.Close(protocol.Bye{Code: protocol.ByeShutdown, Message: shutdownMessage, Saved: true})
		}
	}
	w.Sessions.TellStatusChanges()
}
