package systems

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/persist"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/net/protocol"
)

// activate lets players into the world. No session gets there but through its save.
func activate(w *sim.World) {
	for i := range w.In.Loads {
		loaded := &w.In.Loads[i]
		switch s := w.Sessions.Awaiting(loaded.ID); {
		case s == nil: // it ended while it waited
		case s.Repairing():
			w.Saves.FinishRepair(s, loaded)
		default:
			admit(w, s, loaded)
		}
	}
	for _, c := range w.Sessions.TakeArrivals() {
		if c.Open() && c.Session().State() != ecs.Disconnecting {
			w.Resume(c.Session())
		}
	}
}

func admit(w *sim.World, s *session.Session, loaded *port.Loaded) {
	switch {
	case loaded.Result == port.Failed:
		s.AbortLoad(protocol.Error{Code: protocol.SaveUnavailable, Message: "the server cannot reach its saves", RetryAfter: 1000})
	case loaded.Result == port.Moved:
		w.Sessions.Seats.Offer(s.Identity().Player) // which gives up a reserved seat
		s.AbortLoad(loaded.Route.Refusal())
	case loaded.Result == port.Elsewhere:
		s.AbortLoad(protocol.Error{Code: protocol.AlreadyOnline, Message: "this player is in another world", RetryAfter: loaded.RetryAfter})
	case !s.VerifyToken(loaded):
		s.AbortLoad(invalidToken)
	case loaded.Result == port.Missing || loaded.Generation > s.Generation():
		s.End(session.Kicked, protocol.ByeKicked, revokedMessage)
	default:
		hasSeat := w.Sessions.Seats.Offer(s.Identity().Player) // first, so that a player who does not enter gives up a reserved seat
		save, err := persist.ReadPlayer(w.Rules.Registry, loaded.Save, loaded.Parts)
		if err != nil {
			w.RefuseSave(s, err)
			return
		}
		save.Follow(loaded.Route)
		w.Revise(s.Identity().Player, loaded.Profile)
		w.Admission.Admit(s, save, hasSeat)
	}
}
