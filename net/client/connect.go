package client

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/net/protocol"
)

// Two clients with one token would take turns for ever if neither heard that it was replaced.
const mostEvictions = 2

// connector gets a client in and keeps it there, on the client's one lasting goroutine.
type connector struct {
	client      *Client
	route       route
	established bool  // a server has taken the client, or has had it wait or go elsewhere, so its address is right
	tries       int   // that have failed in a row; those below 0 are quick ones
	generation  int64 // of the account, as the last attach found it
	evictions   int   // resumes in a row that took the player from another client with its token
}

// run gets in, listens until the link is lost, and gets in again.
func (k *connector) run() {
	l, err := k.enter()
	for {
		if err == nil {
			err = k.listen(l)
			l.close()
			if leaving := k.lose(err); leaving {
				break
			}
		}
		if err = k.awaitRetry(err); err != nil {
			break
		}
		l, err = k.enter()
	}
	k.client.end(err)
}

// awaitRetry returns nil when it is time to try again after a failure, or else what the client is to end with.
func (k *connector) awaitRetry(cause error) error {
	c := k.client
	if to, moved := destination(cause); moved {
		k.established = true
		if err := k.route.follow(to); err != nil || !k.route.circling() {
			return cmp.Or(err, c.ctx.Err())
		}
	}
	refused, _ := errors.AsType[*Error](cause)
	if refused != nil && refused.isWait() {
		k.established, k.tries = true, 0
	}
	if bye, ok := errors.AsType[*ByeError](cause); ok && bye.Code == protocol.ByeShutdown {
		k.tries = -quickTries
	} else if ok && (bye.Code == protocol.ByeLoginTimeout || bye.Code == protocol.ByeMaintenance) {
		k.established = true
	}
	switch backoff := c.options.Reconnect; {
	case final(cause) || backoff.Off || c.ctx.Err() != nil:
		return cause
	case !k.established && refused == nil: // a wrong address or a stopped server is reported at once
		return cause
	case k.evictions >= mostEvictions:
		return ErrContested
	case k.tries == backoff.Tries:
		return fmt.Errorf("%w after %d tries: %w", ErrGaveUp, k.tries, cause)
	}
	wait := max(c.options.Reconnect.delay(k.tries), retryAfter(cause))
	k.tries++
	if onRetry := c.options.OnRetry; onRetry != nil {
		c.later(func() { onRetry(c, cause, wait) })
	}
	select {
	case <-time.After(wait):
		return nil
	case <-c.ctx.Done():
		return cause
	}
}

// errNobodyPlaying tells the role Auto to log in.
var errNobodyPlaying = errors.New("the player is not active")

// enter makes one try to get in.
func (k *connector) enter() (*link, error) {
	o, s := &k.client.options, k.client.Session()
	request := protocol.Request{Type: protocol.TypeAttach, Name: o.Name, Password: o.Password, JWT: o.JWT, Secret: o.Secret, Mode: protocol.Control}
	if o.Name != "" && s.Name != "" { // it may have been renamed
		request.Name = s.Name
	}
	switch {
	case s.Token != "":
		l, err := k.open(protocol.Request{Type: protocol.TypeResume, Token: s.Token})
		if refused, ok := errors.AsType[*Error](err); ok && refused.Code == protocol.InvalidToken {
			return k.recoverChange(refused)
		}
		return l, err
	case s.Role == Control || s.Role == Observe:
		request.Mode, request.Generation = protocol.Mode(s.Role), k.generation
		return k.open(request)
	case s.Role == Auto && (!o.Guest || o.Secret != ""):
		l, err := k.open(request)
		refused, _ := errors.AsType[*Error](err)
		mayBeNew := refused != nil && refused.Code == protocol.BadCredentials // an attach creates no account
		if err != errNobodyPlaying && !mayBeNew {
			return l, err
		}
	}
	request.Type, request.Mode, request.Guest = protocol.TypeLogin, "", o.Guest
	if o.NoCreate {
		request.Create = new(false)
	}
	return k.open(request)
}

// open sends a login, a resume or an attach on a new link, and waits for the answer.
func (k *connector) open(request protocol.Request) (*link, error) {
	c := k.client
	message, err := encode(request)
	if err != nil {
		return nil, err
	}
	l, err := dial(c.ctx, k.route.url, &c.options, c.checkDoubt)
	if err != nil {
		k.route.failed()
		return nil, err
	}
	l.keepAlive(c.Session().Rules)
	c.prediction.greet(l)
	l.send(message)
	if err := k.awaitAnswer(l, request.Type); err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

func (k *connector) awaitAnswer(l *link, asked protocol.Type) error {
	for {
		f, err := l.read()
		if err != nil {
			return err
		}
		switch f.kind {
		case protocol.TypeError:
			var e protocol.Error
			if err := f.decode(&e); err != nil {
				return err
			}
			k.keepNewGuest(e.Secret)
			return refusal(e)
		case protocol.TypeQueued:
			var q protocol.Queued
			if err := f.decode(&q); err != nil {
				return err
			}
			k.queued(l, q)
		case protocol.TypePong:
			if err := k.handle(f); err != nil {
				return err
			}
		case protocol.TypeWelcome:
			return k.welcomed(l, f, asked)
		case protocol.TypeAttached:
			return k.attached(l, f)
		}
	}
}

// arrived notes that a world has let the client in, or into its queue.
func (k *connector) arrived() {
	k.route.arrived()
	k.established, k.tries = true, 0
}

func (k *connector) queued(l *link, q protocol.Queued) {
	c := k.client
	k.arrived()
	k.keepNewGuest(q.Secret)
	l.keepAlive(protocol.Rules{HeartbeatTimeout: q.HeartbeatTimeout})
	if onQueue := c.options.OnQueue; onQueue != nil {
		c.later(func() { onQueue(c, q.Place, q.Waiting) })
	}
}

// keepNewGuest takes the secret, if any, of a guest whom a login has made but not let in. The same login would make another.
func (k *connector) keepNewGuest(secret string) {
	if c := k.client; secret != "" {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.options.Secret, c.session.Secret = secret, secret
	}
}

func (k *connector) welcomed(l *link, f frame, asked protocol.Type) error {
	c := k.client
	var w protocol.Welcome
	if err := f.decode(&w); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.settleLostChange(w, asked); err != nil {
		return err
	}
	c.settleLostCalls(w)
	if foreign := w.LastSeq != 0 && (w.LastSeq <= c.seqBase || w.LastSeq > c.seq); foreign && c.session.ID != 0 {
		k.evictions++
	} else {
		k.evictions = 0
	}
	c.status, c.options.Password, c.options.JWT = protocol.Active, "", ""
	s := Session{ID: w.ID, Name: w.Name, World: w.Run.World, Role: Play, Token: w.Token, Created: w.Created, Resumed: w.Resumed, Guest: w.Guest, Release: w.Release, Rules: w.Rules}
	if w.Guest {
		s.Secret = cmp.Or(w.Secret, c.session.Secret)
	}
	k.adopt(l, s)
	c.noteRun(w.Run)
	return nil
}

func (k *connector) attached(l *link, f frame) error {
	c := k.client
	var a protocol.Attached
	if err := f.decode(&a); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.session.Role == Auto && a.Status != protocol.Active {
		return errNobodyPlaying
	}
	k.adopt(l, Session{ID: a.ID, Name: a.Name, World: a.Run.World, Role: Role(a.Mode), Guest: c.options.Secret != "", OtherControllers: a.OtherControllers, Release: a.Release, Rules: a.Rules})
	k.generation = a.Generation
	c.noteRun(a.Run)
	c.setStatus(a.PlayerStatus)
	return nil
}

// adopt makes l the client's link. The caller holds the lock.
func (k *connector) adopt(l *link, s Session) {
	c := k.client
	k.arrived()
	c.release.enter(c, s.Release)
	if s.World != c.session.World {
		c.prediction.parked = nil // there is no way to ease along from another world
	}
	c.link, c.session, c.linkBase, c.roles = l, s, c.seq, nil
	l.keepAlive(s.Rules)
	c.prediction.open(s)
	// A walk ends with its link. A player says even "stand still", so that the next lastSeq is one of its own.
	if c.heading != (ecs.Offset{}) || s.Role == Play {
		c.sendHeading()
	}
	c.durable.ask()
	if onConnect := c.options.OnConnect; onConnect != nil {
		c.later(func() { onConnect(c, s) })
	}
}

// listen handles messages until the link ends. It skips kinds that a later server may add.
func (k *connector) listen(l *link) error {
	for {
		f, err := l.read()
		if err == nil {
			err = k.handle(f)
		}
		if err != nil {
			return err
		}
	}
}

func (k *connector) handle(f frame) (err error) {
	c := k.client
	c.mu.Lock()
	defer c.mu.Unlock()
	switch f.kind {
	case protocol.TypeUpdate:
		if err = c.update(f); err == nil {
			c.seenInRun = c.mirror.Tick
		}
	case protocol.TypeAccount:
		var a protocol.Account
		if err = f.decode(&a); err == nil {
			c.setAccount(a)
		}
	case protocol.TypePlayerStatus:
		var s protocol.PlayerStatus
		if err = f.decode(&s); err == nil {
			c.setStatus(s)
		}
	case protocol.TypePong:
		var pong protocol.Pong
		if err = f.decode(&pong); err == nil {
			c.confirmDisconnects(pong)
			c.prediction.ponged(pong)
		}
	case protocol.TypeStopped:
		if c.heading != (ecs.Offset{}) {
			c.sendHeading()
		}
	case protocol.TypeRestart:
		var restart protocol.Restart
		if err = f.decode(&restart); err == nil {
			c.release.announce(c, restart)
		}
	case protocol.TypeDurable:
		var durable protocol.Durable
		if err = f.decode(&durable); err == nil {
			c.durable.confirm(durable.Tick)
		}
	case protocol.TypeError:
		var e protocol.Error
		if err = f.decode(&e); err == nil && e.Seq != nil {
			c.settle(func(call *Call) bool { return call.seq == *e.Seq }, refusal(e))
			c.prediction.course.drop(*e.Seq)
		}
	}
	return err
}

// lose notes that the link has ended, and reports whether the client had asked to leave.
func (k *connector) lose(cause error) (leaving bool) {
	c := k.client
	c.mu.Lock()
	defer c.mu.Unlock()
	c.link, c.current = nil, false
	c.setDoubtful(false)
	c.prediction.suspend()
	c.wake()
	c.durable.confirmByBye(cause)
	c.suspendChanges(cause)
	leaving = c.settleLeaving(cause)
	if to, moved := destination(cause); moved { // its last replies came before its bye
		c.settle(func(call *Call) bool { return call.kind == protocol.TypeCommand || call.kind == protocol.TypeMove }, fmt.Errorf("%w: the player moved to %s first", ErrNotHandled, to.World))
	}
	if c.session.Role != Play { // only a player is told what became of its input
		c.abandonCalls(cause)
	}
	return leaving
}
