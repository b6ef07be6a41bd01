package client

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/motion"
	"github.com/tickworld/tickworld/net/protocol"
)

const (
	longestReturn = 3    // seconds of walking, past which a reset is a jump and no error
	pingEvery     = 3000 // so that the clock stays right while the player stands
)

// Predicted returns where to draw the player now. Without [Options.Predict], or for an observer,
// that is where the last update left it.
func (c *Client) Predicted() ecs.Position {
	c.mu.Lock()
	defer c.mu.Unlock()
	if at := c.prediction.drawn(); at != nil {
		return *at
	}
	return c.mirror.Entities[c.session.ID].Position
}

// prediction takes the player's steps ahead of the server, and tells the server when. The page
// docs/guide/prediction.md explains it. Its methods need the client's lock, and do nothing while it is not live.
type prediction struct {
	client *Client
	rule   StepRule
	epoch  time.Time

	live       bool // a link is open on which the client may move
	trajectory trajectory
	clock      predictionClock
	avatar     avatar
	parked     *ecs.Position // where the avatar waits for the next link

	firstPong struct{ time, tick float64 } // the answer to the ping that opened the link
	pingedAt  float64
	calls     []*Call // that the next move to be sent will answer for
	timer     *time.Timer
}

func (p *prediction) start(c *Client) {
	p.client, p.epoch, p.rule = c, time.Now(), c.options.LimitStep
	if p.rule == nil {
		p.rule = Walls()
	}
}

func (p *prediction) now() float64 { return time.Since(p.epoch).Seconds() * 1000 }

// greet comes first on a new link, so that its delay is known by the time it is let in. It needs no lock.
func (p *prediction) greet(l *link) {
	if p.client.options.Predict {
		p.ping(l)
	}
}

// ping measures the link's delay. Its t is negative, to tell its pong from one for [Client.probeDisconnects].
func (p *prediction) ping(l *link) {
	p.pingedAt = p.now()
	l.send(fmt.Appendf(nil, `{"type":"ping","t":%.1f}`, -1-p.pingedAt))
}

func (p *prediction) ponged(pong protocol.Pong) {
	t, _ := pong.T.Float64()
	switch now := p.now(); {
	case t >= 0:
	case p.live:
		p.smoothly(now, func() { p.clock.learn(-1-t, float64(pong.Tick), now) })
	default:
		p.firstPong.time, p.firstPong.tick = -1-t, float64(pong.Tick)
	}
}

func (p *prediction) open(s Session) {
	if p.live = p.client.options.Predict && s.Role != Observe; p.live {
		p.trajectory = trajectory{tickRate: s.TickRate, limit: p.limit, motion: motion.State{Speed: float64(s.Speed)}}
		p.clock = predictionClock{tickLength: 1000 / float64(s.TickRate)}
		p.clock.restart(p.firstPong.time, p.firstPong.tick)
	}
}

func (p *prediction) suspend() {
	p.parked = p.drawn()
	p.live = false
	p.sendMoves(0) // which stops the timer
	for _, call := range p.calls {
		call.finish(notSent(errNoLink).err)
	}
	p.calls = nil
}

func (p *prediction) limit(from ecs.Position, step ecs.Offset) ecs.Offset {
	m := &p.client.mirror
	step = p.rule(View{Tick: m.Tick, Me: m.Entities[p.client.session.ID], Entities: m.Entities, Resources: m.Resources, Connected: true}, from, step)
	if math.IsNaN(step.Length()) || math.IsInf(step.Length(), 0) {
		return ecs.Offset{}
	}
	return step
}

func (p *prediction) drawn() *ecs.Position {
	if !p.live || !p.trajectory.begun() {
		return p.parked
	}
	now := p.now()
	return new(p.avatar.drawn(&p.trajectory, p.clock.tickAt(now), now))
}

// turn turns the player. The call ends when the server answers the first move that is sent for the turn.
func (p *prediction) turn(dir ecs.Offset) *Call {
	p.sendMoves(0)
	call := &Call{kind: protocol.TypeMove, done: make(chan struct{})}
	p.calls = append(p.calls, call)
	now := p.now()
	p.avatar.turn(&p.trajectory, p.clock.tickAt(now), now, dir)
	p.sendMoves(0)
	return call
}

// flush comes before a command, which must wait behind a move if it is to find a walker where the screen shows it.
func (p *prediction) flush() {
	if wanted := p.client.direction(); p.live && wanted != (ecs.Offset{}) && p.trajectory.heading() == motion.Heading(wanted) {
		p.turn(wanted)
	}
	p.sendMoves(1)
}

// updated comes after the mirror has applied an update.
func (p *prediction) updated(u protocol.Update) {
	c := p.client
	me, inView := c.mirror.Entities[c.session.ID]
	if !p.live || !inView {
		return
	}
	now, drawn, synced := p.now(), p.drawn(), p.trajectory.synced
	follow := func() {
		if handled := p.trajectory.follow(u, me.Position); handled.seq != 0 && u.Walk.Early != nil {
			p.clock.learn(handled.dueAt, float64(int64(handled.tick)-*u.Walk.Early), now)
		}
		if p.clock.tickAt(now) < float64(u.Tick) { // our clock has stood still
			p.clock.restart(now, float64(u.Tick))
		}
	}
	if u.Reset || slices.ContainsFunc(u.Change, func(change protocol.Change) bool { return change.ID == me.ID && change.Teleport }) {
		follow()
		p.avatar, p.parked = avatar{}, nil
		if at := p.avatar.onTrajectory(&p.trajectory, p.clock.tickAt(now)); u.Reset && drawn != nil && at.To(*drawn).Length() < longestReturn*p.trajectory.motion.Speed {
			p.avatar.ease(at.To(*drawn), now)
		}
	} else if by := p.smoothly(now, follow); by != (ecs.Offset{}) && synced && c.options.OnCorrection != nil {
		c.later(func() { c.options.OnCorrection(c, by) })
	}
	if now > p.pingedAt+pingEvery {
		p.ping(c.link)
	}
}

// smoothly makes a change that may shift the trajectory. It eases that out, and returns the shift.
func (p *prediction) smoothly(now float64, change func()) ecs.Offset {
	if !p.trajectory.begun() {
		change()
		return ecs.Offset{}
	}
	before := p.avatar.onTrajectory(&p.trajectory, p.clock.tickAt(now))
	change()
	after := p.avatar.onTrajectory(&p.trajectory, p.clock.tickAt(now))
	if after != before {
		p.avatar.ease(after.To(before), now)
	}
	return before.To(after)
}

// sendMoves sends the moves of the ticks that are over, whose mean heading is now known, and of the next more ticks.
func (p *prediction) sendMoves(more float64) {
	if p.timer != nil {
		p.timer.Stop()
	}
	c, now := p.client, p.now()
	for p.live {
		i := slices.IndexFunc(p.trajectory.moves, func(m plannedMove) bool { return m.seq == 0 })
		if i < 0 {
			return
		}
		m := &p.trajectory.moves[i]
		wait := (float64(m.tick) - p.clock.tickAt(now)) * p.clock.tickLength
		if wait > more*p.clock.tickLength {
			p.timer = time.AfterFunc(time.Duration(math.Ceil(wait))*time.Millisecond, func() {
				c.mu.Lock()
				defer c.mu.Unlock()
				p.sendMoves(0)
			})
			return
		}
		request := moveRequest(m.dir)
		request.Tick = new(m.tick)
		sent := c.send(request)
		if m.seq, m.dueAt = sent.seq, now+min(wait, 0); sent.seq == 0 {
			p.trajectory.moves = slices.Delete(p.trajectory.moves, i, i+1)
		}
		p.share(sent)
	}
}

// share has the waiting calls end as the call of a sent move does.
func (p *prediction) share(sent *Call) {
	for _, call := range p.calls {
		if call.seq = sent.seq; sent.err != nil {
			call.finish(sent.err)
		} else {
			p.client.pending = append(p.client.pending, call)
		}
	}
	p.calls = nil
}
