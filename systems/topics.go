package systems

import "github.com/tickworld/tickworld/internal/core/sim"

// exchangeEvents ends the subscriptions of those who have left, and trades published events with the other worlds.
func exchangeEvents(w *sim.World) {
	for _, s := range w.Sessions.PresenceChanges() {
		if !s.InWorld() {
			w.Topics.EndAll(s.Identity().Player)
		}
	}
	w.Topics.Exchange()
}
