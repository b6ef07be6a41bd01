package client

import (
	"cmp"
	"errors"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/net/protocol"
)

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
		switch {
		case err != nil:
		case f.kind == protocol.TypeWelcome:
			return k.welcomed(l, f, asked)
		case f.kind == protocol.TypeAttached:
			return k.attached(l, f)
		case f.kind == protocol.TypeError:
			return k.refused(f)
		case f.kind == protocol.TypeQueued:
			err = dispatch(f, func(q protocol.Queued) { k.queued(l, q) })
		case f.kind == protocol.TypePong:
			err = k.handle(f)
		}
		if err != nil {
			return err
		}
	}
}

func (k *connector) refused(f frame) error {
	var e protocol.Error
	if err := f.decode(&e); err != nil {
		return err
	}
	k.keepNewGuest(e.Secret)
	return refusal(e)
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
