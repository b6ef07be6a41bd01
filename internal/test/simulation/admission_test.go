package simulation

import (
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/net/protocol"
)

var admissionMustHappen = []string{
	"queued", "called from the queue", "back in an old place", "error: world_full", "error: rejected", "Admit failed halfway",
	"maintenance set", "bye: maintenance", "error: maintenance", "entry by role",
}

// queueModel is what the clients of one process have seen of its queue.
type queueModel struct {
	waiting []*waiter
	claims  map[ecs.Entity]uint64 // the last tick in which each player had a seat or a place
	callBy  uint64                // the tick by which a waiting client must get a seat that is free
}

type waiter struct {
	*client
	player ecs.Entity
	ahead  []*waiter // who waited already when it joined the end of the queue
}

// noteRefusal takes a client that was called and then refused from among those who came first. If it tries again, it is last.
func (q *queueModel) noteRefusal(c *client, code protocol.Code) {
	if code == protocol.BadMessage || code == protocol.InvalidState { // these end no login
		return
	}
	for _, w := range q.waiting {
		w.ahead = slices.DeleteFunc(slices.Clone(w.ahead), func(other *waiter) bool { return other.client == c && !slices.Contains(q.waiting, other) })
	}
}

func (p *play) installAdmission(g *game.Game) {
	g.Admit(func(t *game.Tick, player ecs.Entity) error {
		if (*sim.Tick)(t).World().Settings.MaxPlayers == 0 || p.calm {
			return nil
		}
		p.trip(t, player, "Admit", 15)
		if t.Rand().IntN(10) > 0 {
			return nil
		}
		if game.Has[wallet](t, player) {
			p.halfATrade(t, player, t.Rand().Int64N(1000))
		}
		return game.Reject("not today")
	})
	arrivals := map[*session.Session]bool{}
	g.OnJoin(func(t *game.Tick, player ecs.Entity) { p.checkEntry(t, player, arrivals) })
}

// checkEntry sees that a login passes neither the limit nor maintenance. Arrivals by transfer may pass the limit.
func (p *play) checkEntry(t *game.Tick, player ecs.Entity, arrivals map[*session.Session]bool) {
	w := (*sim.Tick)(t).World()
	if t.JoinReason(player) == game.Reconnected || w.Settings.MaxPlayers == 0 {
		return
	}
	arrivals[w.Sessions.Of(player)] = t.JoinReason(player) == game.Arrived
	seated := 0
	for _, s := range w.Sessions.All() {
		if hasSeat(s) && !arrivals[s] {
			seated++
		}
	}
	p.check(seated <= w.Settings.MaxPlayers, "seats", "the login of player %d makes %d players", player, seated)
	if m := w.Admission.Maintenance(); m.Closed() {
		p.check(t.HasRole(player, m.Role), "maintenance", "player %d enters without the role", player)
		p.count("entry by role")
	}
}

func hasSeat(s *session.Session) bool { return s.InWorld() || s.State() == ecs.Suspended }

// checkQueue sees that the queue keeps its order, and that nobody waits beside a free seat.
func (p *process) checkQueue() {
	w, q := p.World, &p.queue
	if w.Settings.MaxPlayers == 0 {
		return
	}
	if q.claims == nil {
		q.claims = map[ecs.Entity]uint64{}
	}
	waits := func(c *waiter) bool {
		conn := w.Sessions.Seats.Waiting(c.player)
		return conn != nil && conn.ID() == c.Conn
	}
	before := q.waiting
	q.waiting = slices.DeleteFunc(slices.Clone(before), func(c *waiter) bool { return !waits(c) })
	for _, c := range before {
		if !waits(c) && !c.Closed {
			p.check(!slices.ContainsFunc(c.ahead, waits), "queue", "%s is called before one who came first", c.who.name)
			p.count("called from the queue")
		}
	}
	for _, c := range q.waiting {
		last := len(c.Queued) - 1
		p.check(last == 0 || c.Queued[last].Place < c.Queued[0].Place, "queue", "%s is told the places %+v", c.who.name, c.Queued)
		c.Queued = c.Queued[last:]
	}

	// After a start, the seats are reserved for players whom this process has not seen.
	patience := w.Settings.Ticks(max(w.Settings.Grace, w.Settings.LoginTimeout) + 2*time.Second)
	for _, s := range w.Sessions.All() {
		if player := s.Identity().Player; hasSeat(s) {
			claimed := w.Tick <= max(q.claims[player], w.Run.From)+2*patience
			p.check(claimed || s.JoinReason == session.Arrived || len(q.waiting) == 0, "queue", "player %d enters past the queue", player)
			q.claims[player] = w.Tick
		}
	}
	earlier := slices.Clone(q.waiting)
	for _, c := range p.clients {
		if len(c.Queued) == 0 || slices.ContainsFunc(earlier, func(other *waiter) bool { return other.client == c }) {
			continue
		}
		conn, told := w.Sessions.Conn(c.Conn), c.Queued[len(c.Queued)-1]
		if conn == nil || !conn.LoggingIn() || conn.Login().Result() == nil {
			continue
		}
		joined := &waiter{client: c, player: conn.Login().Result().Player}
		if !waits(joined) {
			continue
		}
		if told.Place == told.Waiting {
			joined.ahead = earlier
			p.count("queued")
		} else {
			p.count("back in an old place")
		}
		q.waiting, c.Queued = append(q.waiting, joined), c.Queued[len(c.Queued)-1:]
	}
	for _, c := range q.waiting {
		q.claims[c.player] = w.Tick
	}

	seats := w.Sessions.Seats.Count()
	if len(earlier) == 0 || len(earlier) < len(before) || seats.Taken >= seats.Max {
		q.callBy = w.Tick + uint64(seats.Waiting) + 1 // each place ahead may be offered the seat, and be refused in that tick
	}
	p.check(w.Tick < q.callBy, "queue", "nobody is called to a free seat: %+v", seats)
	p.check(len(q.waiting) <= seats.Waiting, "queue", "%d clients wait in %d places", len(q.waiting), seats.Waiting)
}

// operateOnMaintenance closes a world now and then, and opens it again soon.
func (r *run) operateOnMaintenance() {
	for _, p := range r.processes {
		switch closed := p.World.Admission.Maintenance().Closed(); {
		case r.settings.MaxPlayers == 0 || p.now < p.frozenUntil:
		case closed && r.every(6):
			p.setMaintenance(port.Maintenance{})
		case !closed && r.every(25):
			p.setMaintenance(port.Maintenance{Message: "closed", Role: "moderator", Drain: r.chance(0.3)})
		}
	}
}

func (p *process) setMaintenance(m port.Maintenance) {
	entry := p.newEntry("maintenance")
	p.ask(port.Request{Entry: entry, Maintenance: &m}, func(answer port.Answer) {
		p.checkTrail(entry, answer.Code == "")
		p.count("maintenance set")
	})
}

// endMaintenance opens every world, once the faults have stopped.
func (r *run) endMaintenance() {
	for _, p := range r.processes {
		if p.World.Admission.Maintenance().Closed() {
			p.setMaintenance(port.Maintenance{})
			r.await(5*time.Second, func() string { return unless(len(p.requests) == 0, p.world+" does not open") })
		}
	}
}
