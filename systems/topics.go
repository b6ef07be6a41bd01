package systems

import "github.com/tickworld/tickworld/internal/core/sim"

// exchangeEvents notes who is online, ends the subscriptions of those who have left, and trades published events with the other worlds.
func exchangeEvents(w *sim.World) {
	for _, s := range w.Sessions.PresenceChanges() {
		player := s.Identity().Player
		if w.OnlinePlayers.Set(player, s.InWorld()); !s.InWorld() {
			w.Topics.EndAll(player)
		}
	}
	w.Topics.Exchange()
}
