package session

import (
	"iter"
	"slices"
	"time"

	"github.com/tickworld/tickworld/net/protocol"
)

type cooldown struct {
	command  string
	until    uint64        // a tick
	overshot time.Duration // by how much that is later than its exact end
	leeway   uint64        // the ticks by which a command may come early, and wait
	refused  uint64        // the last tick in which one was refused, or 0
}

// StartCooldown makes the player wait before using a command again.
func (s *Session) StartCooldown(command string, wait time.Duration) {
	if wait <= 0 {
		return
	}
	p := s.table.port
	// No more than half, so that a command sent twice at once is still refused.
	next := cooldown{command: command, leeway: p.Settings.Ticks(min(p.Settings.CooldownWait, wait/2))}
	if last := s.cooldown(command); last != nil && last.until == p.Tick {
		wait = max(wait-last.overshot, 1) // or the rounding to ticks would add up, and a punctual client be ever earlier
	}
	next.until = p.Tick + p.Settings.Ticks(wait)
	if part := wait % time.Second; next.leeway > 0 {
		next.overshot = time.Duration(p.Settings.Ticks(part))*time.Second/time.Duration(p.Settings.TickRate) - part
		next.leeway += p.Settings.Ticks(next.overshot)
	}
	s.cooldowns = append(slices.DeleteFunc(s.cooldowns, func(c cooldown) bool { return c.until < p.Tick || c.command == command }), next)
	s.table.entities.SetDirty(s.slot, Changed)
}

func (s *Session) cooldown(command string) *cooldown {
	if i := slices.IndexFunc(s.cooldowns, func(c cooldown) bool { return c.command == command }); i >= 0 {
		return &s.cooldowns[i]
	}
	return nil
}

// awaitsCooldown reports whether an input is a command that came only a little early, as jitter makes
// one of a punctual client. A client that has just been refused is hammering, and will try again:
// to hold its command would only hold up its moves.
func (in *input) awaitsCooldown(tick uint64) bool {
	if in.message.Type != protocol.TypeCommand {
		return false
	}
	c := in.conn.ActsFor().cooldown(in.message.Text)
	meantFor := max(in.arrivedIn, in.conn.timing.heldUntil) // a client that predicts sends ahead of time
	return c != nil && tick < c.until && c.until <= meantFor+c.leeway && (c.refused == 0 || c.refused+c.leeway < meantFor)
}

// Cooldowns yields each command that the player must wait for, and for how long.
func (s *Session) Cooldowns() iter.Seq2[string, time.Duration] {
	return func(yield func(string, time.Duration) bool) {
		p := s.table.port
		for _, c := range s.cooldowns {
			if c.until > p.Tick && !yield(c.command, time.Duration(c.until-p.Tick)*p.Settings.TickLength()) {
				return
			}
		}
	}
}

// TryCooldown returns how long the player must still wait to use a command, or 0. If it must wait, this counts as a refusal.
func (s *Session) TryCooldown(command string) time.Duration {
	p, c := s.table.port, s.cooldown(command)
	if c == nil || c.until <= p.Tick {
		return 0
	}
	c.refused = p.Tick
	return time.Duration(c.until-p.Tick) * p.Settings.TickLength()
}

// ShortenCooldowns is for time that passes with no tick. Cooldowns are saved by the wall clock, but count ticks in a session.
func (t *Table) ShortenCooldowns(by time.Duration) {
	for _, s := range t.all {
		for i := range s.cooldowns {
			s.cooldowns[i].until -= min(s.cooldowns[i].until, t.port.Settings.Ticks(by))
		}
	}
}
