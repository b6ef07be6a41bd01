package session

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

// Snapshot describes every player, reusing the memory of an earlier snapshot.
func (t *Table) Snapshot(into *port.Snapshot) {
	*into = port.Snapshot{Tick: t.port.Tick, Now: t.port.Now, Spaces: t.entities.HasSpaces(), Restart: t.restart, Players: into.Players[:0]}
	for _, s := range t.all {
		into.Sessions[s.State()]++
		if who := s.Identity(); who.Name != "" {
			into.Players = append(into.Players, t.describeSession(who, s))
		}
	}
	for _, c := range t.controllers {
		if who := c.attachment.who; t.players[who.Player] == nil && t.attached[who.Player][0] == c {
			into.Players = append(into.Players, t.describe(who))
		}
	}
}

// liveness says whether anybody is behind the connection of a session, which may be nil.
func (t *Table) liveness(s *Session) protocol.Liveness {
	switch {
	case s == nil || s.conn == nil:
		return protocol.Dead
	case t.port.Now-s.conn.Activity().MessageAt > t.port.Settings.StaleAfter.Milliseconds():
		return protocol.Stale
	}
	return protocol.Active
}

func (t *Table) describe(who ecs.Identity) port.PlayerSnapshot {
	return t.describeSession(who, t.players[who.Player])
}

func (t *Table) describeSession(who ecs.Identity, s *Session) port.PlayerSnapshot {
	p := port.PlayerSnapshot{Identity: who, Liveness: t.liveness(s)}
	for _, c := range t.attached[who.Player] {
		p.Attached = append(p.Attached, port.Attachment{Conn: c.id, Mode: c.attachment.mode})
	}
	if s == nil {
		return p
	}
	p.State = s.State()
	if s.conn != nil {
		p.Activity, p.Addr = s.conn.Activity(), s.conn.addr
	}
	if s.InWorld() {
		p.Position, p.InGame = t.space.Position(s.slot)
	}
	return p
}
