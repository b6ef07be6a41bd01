package systems

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/net/protocol"
)

// sweepTimeouts counts in ticks, so a server that stalls times nobody out.
// It acts only on the few sessions that a query over their state and activity picks.
func sweepTimeouts(w *sim.World) {
	login, grace := w.Settings.Ticks(w.Settings.LoginTimeout), w.Settings.Ticks(w.Settings.Grace)
	heartbeat, second := w.Settings.Ticks(w.Settings.HeartbeatTimeout), uint64(w.Settings.TickRate)
	for _, s := range w.Sessions.Where(func(state *ecs.SessionState, a *ecs.Activity) bool {
		return *state == ecs.Suspended || *state != ecs.Playing && w.Tick-a.OpenedTick >= login || w.Tick-a.HeardTick >= min(heartbeat/3, second)
	}) {
		switch c := s.Conn(); {
		case c == nil && s.State() == ecs.Suspended && s.TicksInState() >= grace:
			w.Log.Info("timeout", "player", s.Identity().Name, "reason", "grace")
			s.End(session.Disconnected, "", "")
		case c == nil:
		case c.LoginIsLate():
			timeOut(w, c, protocol.ByeLoginTimeout, "the login took too long")
		default:
			checkHeartbeat(w, c, heartbeat)
		}
	}
	for _, c := range w.Sessions.Attached() {
		checkHeartbeat(w, c, heartbeat)
	}
	if w.Tick%second == 0 {
		for _, s := range w.Sessions.Where(func(state *ecs.SessionState, _ *ecs.Activity) bool { return *state == ecs.Playing }) {
			s.KeepTokenAlive()
		}
	}
}

// checkHeartbeat pings a silent connection, and in the end drops it. One whose player is walking is pinged
// after one second and stopped after two, or a dead link would march that player on until the timeout.
func checkHeartbeat(w *sim.World, c *session.Conn, timeout uint64) {
	a, second := c.Activity(), uint64(w.Settings.TickRate)
	silence, pinged := w.Tick-a.HeardTick, a.PingedTick > a.HeardTick
	if pinged && silence >= 2*second && c.Walking() {
		c.StopWalking()
	}
	switch {
	case silence > timeout:
		timeOut(w, c, protocol.ByeTimeout, "the server heard nothing for too long")
	case w.Tick-max(a.HeardTick, a.PingedTick) >= max(1, timeout/3), !pinged && silence >= second && c.Walking():
		c.Ping()
	}
}

func timeOut(w *sim.World, c *session.Conn, code protocol.ByeCode, message string) {
	w.Log.Info("timeout", "conn", c.ID(), "player", c.Who().Name, "reason", string(code))
	c.Dismiss(protocol.Bye{Code: code, Message: message})
}
