package session

import (
	"net/netip"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

const maxGuesses = 5

// Login is a login, a resume or an attach in progress.
type Login struct {
	conn      *Conn
	check     port.Check
	result    *port.AuthResult
	askedTick uint64 // in which its credentials went to the shell
	queued    bool   // it waits for a seat
	resumed   bool   // it was bound to a session that had been in the world
}

// Offer takes the credentials of a login, a resume or an attach, or refuses them if it is too late.
func (c *Conn) Offer(m *port.Message) {
	if c.login != nil || c.session == nil || c.session.State() != ecs.Authenticating {
		c.Refuse(m, protocol.InvalidState, "this connection has already offered credentials")
		return
	}
	c.login, c.ignorePongs = &Login{conn: c, check: c.checkOf(m)}, m.Credentials.IgnorePongs
	c.login.Enqueue()
}

func (c *Conn) checkOf(m *port.Message) port.Check {
	from, _ := netip.ParseAddr(c.addr)
	return port.Check{Conn: c.id, Type: m.Type, From: from, Credentials: *m.Credentials}
}

// Login returns the connection's login, or nil unless it has offered credentials and been neither welcomed nor refused.
func (c *Conn) Login() *Login { return c.login }

// LoggingIn reports whether the connection has a [Login].
func (c *Conn) LoggingIn() bool { return c.login != nil }

// LoginIsLate reports whether the connection has missed the login deadline, which starts again after a wait for a seat.
func (c *Conn) LoginIsLate() bool {
	p, state := c.table.port, c.session.State()
	return (state == ecs.Authenticating || state == ecs.Loading) && (c.login == nil || !c.login.queued) &&
		p.Tick-c.loginFrom >= p.Settings.Ticks(p.Settings.LoginTimeout)
}

// Enqueue puts the login on the list that [Table.TakeLogins] returns next.
func (l *Login) Enqueue() { l.conn.table.logins = append(l.conn.table.logins, l) }

// TakeLogins returns the logins that wait for the core, in order, and empties that list.
func (t *Table) TakeLogins() []*Login {
	logins := t.logins
	t.logins = nil
	return logins
}

// Pending reports whether the login has yet to be given a session, refused or cut off.
func (l *Login) Pending() bool {
	return l.conn.login == l && l.conn.session.State() == ecs.Authenticating
}

// Conn returns the connection that is logging in.
func (l *Login) Conn() *Conn { return l.conn }

// Check returns what the client offered.
func (l *Login) Check() *port.Check { return &l.check }

// Result returns the authentication result, or nil until it has come.
func (l *Login) Result() *port.AuthResult { return l.result }

// SetResult gives the login its authentication result.
func (l *Login) SetResult(result port.AuthResult) { l.result = &result }

// RequestCheck sends the credentials to the shell, and keeps no password.
func (l *Login) RequestCheck() {
	p, check := l.conn.table.port, &l.check
	l.conn.table.output.Checks = append(l.conn.table.output.Checks, *check)
	check.Password, check.JWT, check.Secret, l.askedTick = "", "", "", p.Tick
}

// Refuse leaves the connection in Authenticating to try again, unless it has guessed too often.
func (l *Login) Refuse(refusal protocol.Error) {
	c := l.conn
	if c.login = nil; l.result != nil {
		refusal.Secret = string(l.result.Secret)
	}
	c.table.port.Log.Info("login refused", "conn", c.id, "reason", string(refusal.Code))
	c.table.port.Count(port.Logins, string(refusal.Code))
	c.Send(protocol.TypeError, refusal)
	switch refusal.Code {
	case protocol.InvalidToken:
		c.ChargeLogin()
	case protocol.Moved, protocol.WorldDown:
		l.chargeResume()
	case protocol.Rejected, protocol.Internal, protocol.Maintenance, protocol.WorldFull:
		if l.result != nil && l.result.Code == "" {
			l.chargeResume()
		}
	}
	c.countGuess(refusal.Code)
}

func (c *Conn) countGuess(code protocol.Code) {
	if code == protocol.InvalidToken || code == protocol.BadCredentials || code == protocol.UnknownGuest {
		if c.guesses++; c.guesses >= maxGuesses {
			c.Dismiss(protocol.Bye{Code: protocol.ByeRateLimited, Message: "too many wrong passwords or tokens"})
		}
	}
}

// Begin makes the connection's session that of the authenticated player, and asks for the save.
func (l *Login) Begin() {
	s := l.conn.session
	s.identify(ecs.Identity{Player: l.result.Player, Name: l.result.Name}, string(l.check.Type))
	s.generation, s.profile, s.unverified = l.result.Generation, l.result.Profile, l.check.TokenHash
	s.renewToken(l.result.TokenHash, l.result.RejoinHash)
	s.RequestLoad(port.Load{Ask: true, Takeover: !s.table.port.Settings.RejectDuplicates, TokenHash: s.unverified})
}

// Bind hands the connection to the player's existing session, which has no other.
func (l *Login) Bind(s *Session) {
	c := l.conn
	activity := c.Activity()
	c.session.conn = nil
	c.session.transition(ecs.Removed, "bound to the player's session")
	c.join(s, activity)
	s.renewToken(l.result.TokenHash, l.result.RejoinHash)
	if s.State() != ecs.Loading {
		l.resumed = true
		c.table.arriving = append(c.table.arriving, c)
	} else if l.check.TokenHash == "" {
		s.unverified = "" // other credentials have now proved who this is
	}
}

// TakeArrivals returns the connections that were bound to loaded sessions, and empties that list.
func (t *Table) TakeArrivals() []*Conn {
	arriving := t.arriving
	t.arriving = nil
	return arriving
}

// AbortLoad ends a session that has not been welcomed, and lets its connection try again under the same deadline.
func (s *Session) AbortLoad(refusal protocol.Error) { s.giveUpLogin().Refuse(refusal) }

// giveUpLogin ends a session that has not been welcomed, and moves its connection to a new one in Authenticating.
func (s *Session) giveUpLogin() *Login {
	c := s.conn
	c.startOver()
	s.End(Disconnected, "", "")
	return c.login
}

// startOver parts a connection from a session that is Loading, and gives it a new one.
func (c *Conn) startOver() {
	activity := c.Activity()
	c.session.conn = nil
	c.join(c.table.newSession(), activity)
}

// Welcome ends the login of a connection whose player is in the world.
func (c *Conn) Welcome(created bool) {
	s, l, p := c.session, c.login, c.table.port
	who := s.Identity()
	at, _ := c.table.space.Position(s.slot)
	c.login = nil
	l.chargeResume()
	c.Send(protocol.TypeWelcome, protocol.Welcome{
		ID: who.Player, Name: who.Name, Position: at, Token: string(l.result.Token), RejoinToken: string(l.result.RejoinToken),
		Guest: s.profile.Guest, Secret: string(l.result.Secret),
		Created: created, Resumed: l.resumed, LastSeq: s.lastSeq, Tick: p.Tick, Run: p.Run, Release: p.Release, Rules: clientRules(&p.Settings),
	})
	c.tellRoles()
	c.tellRestart()
	p.Log.Info("login", "conn", c.id, "player", who.Name, "id", who.Player, "reason", string(l.check.Type), "resumed", l.resumed)
	p.Count(port.Logins, string(l.check.Type))
}

func clientRules(s *port.Settings) protocol.Rules {
	return protocol.Rules{
		TickRate: s.TickRate, Speed: s.Speed, ViewRadius: s.ViewRadius, Flying: s.Flying,
		HeartbeatTimeout: s.HeartbeatTimeout.Milliseconds(), StaleAfter: s.StaleAfter.Milliseconds(),
	}
}
