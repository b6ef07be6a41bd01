package session

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

// change is a player's request to change its own account, which the shell has yet to answer.
type change struct{ seq *int64 }

// Changing reports whether the connection waits for the authentication result for a change. A nil one does not.
func (c *Conn) Changing() bool { return c != nil && c.change != nil }

// RequestChange sends a change and its credentials to the shell, and keeps none of them.
func (c *Conn) RequestChange(m *port.Message) {
	c.change = &change{seq: seqOf(m)}
	c.table.changing[c.Who().Player]++
	check := c.checkOf(m)
	check.Player, check.Generation = c.Who().Player, c.session.generation
	c.table.output.Checks = append(c.table.output.Checks, check)
}

// Changing reports whether the shell has yet to answer a change to a player's account, even if its sender has gone.
func (t *Table) Changing(player ecs.Entity) bool { return t.changing[player] > 0 }

// ChangeAnswered notes that the shell has answered one.
func (t *Table) ChangeAnswered(player ecs.Entity) {
	if t.changing[player]--; t.changing[player] <= 0 {
		delete(t.changing, player)
	}
}

// RefuseChange answers a change that was not made. A wrong credential counts as a guess, as in a login.
func (c *Conn) RefuseChange(refusal protocol.Error) {
	refusal.Seq, c.change = c.change.seq, nil
	c.table.port.Log.Info("account change refused", "conn", c.id, "player", c.Who().Name, "reason", string(refusal.Code))
	c.Send(protocol.TypeError, refusal)
	c.countGuess(refusal.Code)
}

// ConfirmChange answers a change that was made. A session that still plays moves to the account's
// new generation, so that it alone outlasts the change.
func (c *Conn) ConfirmChange(result *port.AuthResult) {
	s, answer := c.session, c.account()
	answer.Seq, c.change = c.change.seq, nil
	if s.State() == ecs.Playing {
		s.generation = result.Generation
		if result.TokenHash != "" {
			s.renewToken(result.TokenHash, result.RejoinHash)
			answer.Token, answer.RejoinToken = string(result.Token), string(result.RejoinToken)
		}
	}
	c.table.port.Log.Info("account change", "conn", c.id, "player", answer.Name, "id", result.Player, "reason", string(result.Change))
	c.Send(protocol.TypeAccount, answer)
}
