package session

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

// Profile returns the newest that is known of the session's account, or zero if the session is nil.
func (s *Session) Profile() port.Profile {
	if s == nil {
		return port.Profile{}
	}
	return s.profile
}

// Revise gives a copy of an account's profile to its session and to the connections attached to it, where it
// is newer than theirs, and tells their clients. It reports whether a player in the world changed its name.
// A player with no session needs none of it: a session loads its save, and the profile with it, after it is made.
func (t *Table) Revise(player ecs.Entity, profile port.Profile) (renamed bool) {
	for _, c := range t.attached[player] {
		if a := c.attachment; profile.Revision > a.profile.Revision {
			a.profile, a.who.Name = profile, profile.Name
			c.Send(protocol.TypeAccount, c.account())
		}
	}
	s := t.players[player]
	if s == nil || profile.Revision <= s.profile.Revision {
		return false
	}
	t.port.Digest.Add("profiles", uint64(player), uint64(profile.Revision))
	s.profile = profile
	renamed = s.InWorld() && s.Identity().Name != profile.Name
	t.unindexName(s)
	t.identities.At(s.slot).Name = profile.Name
	if s.InWorld() {
		t.indexName(s)
	}
	if c := s.conn; c != nil && !c.LoggingIn() {
		c.Send(protocol.TypeAccount, c.account())
	}
	return renamed
}

func (c *Conn) profile() port.Profile {
	if c.attachment != nil {
		return c.attachment.profile
	}
	return c.session.Profile()
}

func (c *Conn) account() protocol.Account {
	return protocol.Account{Name: c.Who().Name, Guest: c.profile().Guest, Roles: c.profile().Roles.List()}
}

// tellRoles sends a player's roles after a welcome or an attached message, neither of which has a field for them.
func (c *Conn) tellRoles() {
	if c.profile().Roles != "" {
		c.Send(protocol.TypeAccount, c.account())
	}
}
