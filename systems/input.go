package systems

import (
	"fmt"
	"strings"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/core/space"
	"github.com/tickworld/tickworld/net/protocol"
)

// handleInput runs queued input in order of arrival. What passes a player's allowance waits for the next tick.
func handleInput(w *sim.World) {
	allowance := max(16, 2*w.Settings.MessageRate/w.Settings.TickRate)
	w.Sessions.HandleInput(allowance, w.TimeShare.Spent, func(c *session.Conn, m *port.Message) { act(w, c, m) })
}

func act(w *sim.World, c *session.Conn, m *port.Message) {
	switch s := c.ActsFor(); {
	case m.Type == protocol.TypeMove:
		if !w.Settings.Flying {
			m.Dir.Z = 0
		}
		w.Space.Walks.Walk(s.Slot(), m.Dir, c.ID())
	case m.Type == protocol.TypeCommand:
		if reply, replied := runCommand(w, c, m); replied {
			reply.Seq = m.Seq
			w.Views.Reply(c, reply)
		}
	case m.Type == protocol.TypeLogout && c.Session() == nil:
		c.AskToDetach()
		w.Queries.Abandon(c)
	case s.Held():
		c.RefuseHeld(m)
	case m.Type == protocol.TypeLogout:
		s.End(session.LoggedOut, protocol.ByeLogout, "logged out")
	default:
		s.End(session.LoggedOut, protocol.ByeSaveAndDisconnect, m.Text)
	}
}

func runCommand(w *sim.World, c *session.Conn, m *port.Message) (reply protocol.Reply, replied bool) {
	s, command := c.ActsFor(), w.Rules.Commands[m.Text]
	if command == nil {
		return protocol.Reply{Code: protocol.UnknownCommand, Message: fmt.Sprintf("the game has no command %.64q", m.Text)}, true
	}
	if m.Shape != "" && m.Shape != w.Rules.Bindings().Commands[command.Name] {
		return protocol.Reply{Code: protocol.Outdated, Message: command.Name + " has changed: this client and the server are of different releases"}, true
	}
	if roles := command.Lacking(s.Profile().Roles); roles != nil {
		return protocol.Reply{Code: protocol.Forbidden, Message: fmt.Sprintf("%s needs the role %s", command.Name, strings.Join(roles, " or "))}, true
	}
	if left := s.TryCooldown(command.Name); left > 0 {
		return protocol.Reply{Code: protocol.Cooldown, Message: fmt.Sprintf("%s is ready again in %v", command.Name, left)}, true
	}
	if command.Query != nil {
		return startQuery(w, c, command, m)
	}
	w.Space.History.Screen = space.Screen{Viewer: s.Slot(), Moment: m.Seen}
	w.TimeShare.Expect(s.Identity().Player, command.Name)
	reply = w.RunCommand(command, s.Identity().Player, []byte(m.Args))
	w.Space.History.Screen = space.Screen{}
	if reply.OK {
		s.StartCooldown(command.Name, command.Cooldown)
	}
	return reply, true
}
