package session

import (
	"maps"
	"math"
	"net/netip"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
)

// LoginWait returns the milliseconds until the connection's address may log in, or 0.
func (c *Conn) LoginWait() int64 { return c.table.loginRate.wait(c.addressPrefix()) }

// ChargeLogin counts a login against the connection's address.
func (c *Conn) ChargeLogin() { c.table.loginRate.charge(c.addressPrefix()) }

// GuestWait returns the milliseconds until the login's address may have the new guest that it asks for, or 0.
func (l *Login) GuestWait() int64 {
	if !l.check.Guest {
		return 0
	}
	return l.conn.table.guestRate.wait(l.conn.addressPrefix())
}

// ChargeGuest counts a new guest against the login's address.
func (l *Login) ChargeGuest() { l.conn.table.guestRate.charge(l.conn.addressPrefix()) }

// ResumeWait returns the milliseconds until a login by token may go ahead, or 0.
// Only a good token counts, so a false token cannot lock its player out.
func (l *Login) ResumeWait() int64 {
	if l.check.TokenHash == "" {
		return 0
	}
	return l.conn.table.resumeRate.wait(l.check.Player)
}

// chargeResume counts a login whose token was good, whether or not it got in. Or that token could ask the store without end.
func (l *Login) chargeResume() {
	if l.check.TokenHash != "" {
		l.conn.table.resumeRate.charge(l.result.Player)
	}
}

func (c *Conn) addressPrefix() netip.Prefix {
	addr, _ := netip.ParseAddr(c.addr)
	return port.AddressPrefix(addr)
}

// rateLimiter allows each key so many uses in a period, in a burst if it likes (GCRA). Each use moves
// the key's idle time forward by one share of the period, and that time may be at most a period away.
type rateLimiter[K comparable] struct {
	port   *port.Port
	uses   int           // 0 is no limit
	period float64       // in ticks
	idleAt map[K]float64 // the tick from which each key has its whole burst again
}

func newRateLimiter[K comparable](p *port.Port, uses int, period time.Duration) rateLimiter[K] {
	return rateLimiter[K]{p, uses, float64(p.Settings.Ticks(period)), map[K]float64{}}
}

// wait returns the milliseconds until the next use is allowed, or 0.
func (r rateLimiter[K]) wait(key K) int64 {
	if r.uses == 0 {
		return 0
	}
	const rounding = 1e-3
	excess := r.afterUse(key) - float64(r.port.Tick) - r.period
	if excess < rounding {
		return 0
	}
	return int64(math.Ceil(math.Ceil(excess) * 1000 / float64(r.port.Settings.TickRate)))
}

func (r rateLimiter[K]) charge(key K) {
	if r.uses > 0 {
		r.idleAt[key] = r.afterUse(key)
	}
}

func (r rateLimiter[K]) afterUse(key K) float64 {
	return max(r.idleAt[key], float64(r.port.Tick)) + r.period/float64(r.uses)
}

func (r rateLimiter[K]) forgetIdle() {
	if r.port.Tick%r.port.Settings.Ticks(time.Minute) == 0 {
		maps.DeleteFunc(r.idleAt, func(_ K, idleAt float64) bool { return idleAt <= float64(r.port.Tick) })
	}
}
