package systems

import (
	"cmp"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/net/protocol"
)

const (
	shutdownMessage = "the server is shutting down"
	replacedMessage = "this player has logged in somewhere else"
	revokedMessage  = account.UnexplainedKick
)

var revokedBye = protocol.Bye{Message: revokedMessage}

// evict ends sessions for reasons that come from outside the world.
func evict(w *sim.World) {
	for _, notice := range w.In.Notices {
		heed(w, notice)
	}
	for _, request := range w.In.Requests {
		if request.Notice != nil {
			heed(w, *request.Notice)
			answerWhenGone(w, request.ID, request.Notice.Player)
		}
	}
	w.Admission.EnforceMaintenance()
	if w.Stopping() {
		for _, s := range w.Sessions.Where(func(state *ecs.SessionState, _ *ecs.Activity) bool { return *state != ecs.Removed }) {
			s.End(session.ShutDown, protocol.ByeShutdown, shutdownMessage)
		}
	}
}

func heed(w *sim.World, notice port.Notice) {
	if notice.Release {
		release(w, notice)
		return
	}
	w.Revise(notice.Player, notice.Profile)
	w.Sessions.Revoke(notice.Player, notice.Generation, protocol.Bye{Message: cmp.Or(notice.Reason, revokedMessage), Ban: notice.Ban})
}

func answerWhenGone(w *sim.World, request uint64, player ecs.Entity) {
	if s := w.Sessions.Of(player); s != nil && s.State() == ecs.Disconnecting {
		s.AnswerWhenRemoved(request)
	} else {
		w.Answer(port.Answer{ID: request})
	}
}

// release gives a player up to another world, if the login there would have won here.
func release(w *sim.World, notice port.Notice) {
	s := w.Sessions.Of(notice.Player)
	switch {
	case s == nil && w.Stopping():
		return // stopping gives up every player
	case s == nil: // this world owns the player with no session, so one is made to give it up
		s = w.Sessions.Reserve(ecs.Identity{Player: notice.Player}, false, "another world wants the player")
	case s.Repairing():
		return
	case notice.TokenHash != "" && !s.Admits(notice.TokenHash):
		return
	case !notice.Takeover && s.Connected() && notice.TokenHash != s.Token().Hash: // a session's own resume token is no duplicate
		return
	}
	s.End(session.MovedAway, protocol.ByeReplaced, replacedMessage)
}
