package session

import (
	"maps"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

const (
	// placeUpdatesPerSecond is how many waiting clients a second may be told their place, so that a long queue cannot slow the tick.
	placeUpdatesPerSecond = 1000

	fullRetryAfter = 30_000 // milliseconds
)

// Seats enforces the limit on players, and queues the logins that find no seat.
//
// A session has a seat from its first entry until it is removed, so also through the grace period and a hold.
// A queued login waits in Authenticating, with no lease and no save in memory. When its turn comes,
// a seat is reserved for its player and it loads the save again.
type Seats struct {
	table    *Table
	taken    int
	reserved map[ecs.Entity]uint64 // the tick at which each reservation ends
	queue    []*place
	places   map[ecs.Entity]*place
	nextTold int // the index in the queue that this round of telling has reached
}

// A place in the queue belongs to a player, and so outlasts a connection.
type place struct {
	player  ecs.Entity
	login   *Login // the latest, or nil
	told    int    // the number that its client last heard
	expires uint64 // the tick at which it is lost, unless a client is waiting
}

func (p *place) connected() bool { return p != nil && p.login != nil && p.login.Pending() }

func (q *Seats) free() int { return q.table.port.Settings.MaxPlayers - q.taken - len(q.reserved) }

// deadline is the tick until which a seat or a place is kept for a player who goes away now.
func (q *Seats) deadline() uint64 {
	p := q.table.port
	return p.Tick + p.Settings.Ticks(max(p.Settings.Grace, p.Settings.LoginTimeout))
}

// Offer reports whether there is a seat for a player whose save has been loaded. If so, the player must [Seats.Take]
// it at once or lose it.
func (q *Seats) Offer(player ecs.Entity) bool {
	if q.table.port.Settings.MaxPlayers == 0 {
		return true
	}
	q.callNext() // so that a newcomer gets only a seat that nobody is waiting for
	_, reserved := q.reserved[player]
	delete(q.reserved, player)
	return reserved || q.free() > 0
}

// Take gives a session a seat, even past the limit.
func (q *Seats) Take(s *Session) {
	q.taken, s.seated = q.taken+1, true
	q.leaveQueue(s.Identity().Player)
}

// Wait ends a session that found no seat and queues its login, in the player's old place if it has one.
func (q *Seats) Wait(s *Session) {
	player, settings := s.Identity().Player, &q.table.port.Settings
	p := q.places[player]
	if p == nil && len(q.queue) >= settings.MaxQueue {
		s.AbortLoad(protocol.Error{Code: protocol.WorldFull, Message: "this world is full, and so is its queue", RetryAfter: fullRetryAfter})
		return
	} else if p == nil {
		p = q.join(player)
	}
	p.login, p.expires = s.giveUpLogin(), q.deadline()
	p.login.queued = true
	p.login.chargeResume()
	q.sendPlace(slices.Index(q.queue, p))
	q.table.port.Log.Info("login queued", "conn", p.login.conn.id, "player", p.login.result.Name, "place", p.told)
	q.table.port.Count(port.Logins, string(protocol.TypeQueued))
}

func (q *Seats) join(player ecs.Entity) *place {
	p := &place{player: player, expires: q.deadline()}
	q.queue, q.places[player] = append(q.queue, p), p
	return p
}

func (q *Seats) leaveQueue(player ecs.Entity) {
	if p := q.places[player]; p != nil {
		delete(q.places, player)
		q.queue = slices.DeleteFunc(q.queue, func(other *place) bool { return other == p })
	}
}

// Waiting returns the connection on which a player waits in the queue, or nil.
func (q *Seats) Waiting(player ecs.Entity) *Conn {
	if p := q.places[player]; p.connected() {
		return p.login.conn
	}
	return nil
}

// kick sends a waiting player away, if its credentials were checked under a generation older than the one given.
func (q *Seats) kick(player ecs.Entity, generation int64, bye protocol.Bye) {
	if c := q.Waiting(player); c != nil && c.login.result.Generation < generation {
		c.Dismiss(bye)
		q.leaveQueue(player)
	}
}

// Clear cancels the reservations and empties the queue, but for the waiting players who may stay.
// A player who has been called and is loading keeps its seat, or the next in the queue would pass it.
func (q *Seats) Clear(bye protocol.Bye, mayStay func(port.Roles) bool) {
	maps.DeleteFunc(q.reserved, func(player ecs.Entity, _ uint64) bool { return !q.isLoading(player) })
	q.remove(func(p *place) bool {
		if p.connected() && !mayStay(p.login.result.Profile.Roles) {
			p.login.conn.Dismiss(bye)
		}
		return !p.connected()
	})
}

// remove calls its test once for each place, in order.
func (q *Seats) remove(goes func(*place) bool) {
	q.queue = slices.DeleteFunc(q.queue, func(p *place) bool {
		gone := goes(p)
		if gone {
			delete(q.places, p.player)
		}
		return gone
	})
}

// Advance moves the queue on. It runs once in each tick.
func (q *Seats) Advance() {
	if len(q.queue)+len(q.reserved) == 0 {
		return
	}
	tick, rate := q.table.port.Tick, q.table.port.Settings.TickRate
	if tick%uint64(rate) == 0 {
		q.expire(tick)
		if q.nextTold >= len(q.queue) {
			q.nextTold = 0
		}
	}
	q.callNext()
	for end := min(q.nextTold+max(1, placeUpdatesPerSecond/rate), len(q.queue)); q.nextTold < end; q.nextTold++ {
		if p := q.queue[q.nextTold]; p.told != q.nextTold+1 && p.connected() {
			q.sendPlace(q.nextTold)
		}
	}
}

func (q *Seats) expire(tick uint64) {
	maps.DeleteFunc(q.reserved, func(_ ecs.Entity, until uint64) bool { return tick >= until })
	deadline := q.deadline() + uint64(q.table.port.Settings.TickRate) // its link may drop just before the next look
	q.remove(func(p *place) bool {
		if p.connected() {
			p.expires = deadline
		}
		return tick >= p.expires
	})
}

// callNext reserves the free seats for the first in the queue. It passes over those who are away, who keep their places.
func (q *Seats) callNext() {
	if q.free() <= 0 {
		return
	}
	q.remove(func(p *place) bool {
		if q.free() <= 0 {
			return false
		}
		if p.connected() {
			p.login.queued, p.login.conn.loginFrom = false, q.table.port.Tick
			p.login.Enqueue()
		} else if !q.isLoading(p.player) {
			return false
		}
		q.reserved[p.player] = q.deadline()
		return true
	})
}

func (q *Seats) isLoading(player ecs.Entity) bool {
	s := q.table.players[player]
	return s != nil && s.State() == ecs.Loading && s.conn != nil
}

func (q *Seats) sendPlace(index int) {
	p := q.queue[index]
	p.told = index + 1
	p.login.conn.Send(protocol.TypeQueued, protocol.Queued{
		Place: p.told, Waiting: len(q.queue), Secret: string(p.login.result.Secret),
		HeartbeatTimeout: q.table.port.Settings.HeartbeatTimeout.Milliseconds(),
	})
}

// Order lists the players who have a claim to a seat after a restart, the best claim first.
func (q *Seats) Order() (players []ecs.Entity) {
	if q.table.port.Settings.MaxPlayers == 0 {
		return nil
	}
	for _, s := range q.table.all {
		if s.seated && (s.State() != ecs.Disconnecting || s.reason == ShutDown) {
			players = append(players, s.Identity().Player)
		}
	}
	players = append(players, slices.Sorted(maps.Keys(q.reserved))...)
	for _, p := range q.queue {
		players = append(players, p.player)
	}
	return players
}

// Restore reserves the seats of a new run for the first players of an [Seats.Order], and queues the rest.
func (q *Seats) Restore(players []ecs.Entity) {
	for _, player := range players {
		if q.free() > 0 {
			q.reserved[player] = q.deadline()
		} else if q.table.port.Settings.MaxPlayers > 0 {
			q.join(player)
		}
	}
}

// Count says how full the world is.
func (q *Seats) Count() port.Seats {
	return port.Seats{Max: q.table.port.Settings.MaxPlayers, Taken: q.taken + len(q.reserved), Waiting: len(q.queue)}
}
