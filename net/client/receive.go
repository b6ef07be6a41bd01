package client

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/net/protocol"
)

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

func (k *connector) handle(f frame) error {
	c := k.client
	c.mu.Lock()
	defer c.mu.Unlock()
	switch f.kind {
	case protocol.TypeUpdate:
		return c.update(f)
	case protocol.TypeAccount:
		return dispatch(f, c.setAccount)
	case protocol.TypePlayerStatus:
		return dispatch(f, c.setStatus)
	case protocol.TypePong:
		return dispatch(f, func(pong protocol.Pong) {
			c.confirmDisconnects(pong)
			c.prediction.ponged(pong)
		})
	case protocol.TypeRestart:
		return dispatch(f, func(r protocol.Restart) { c.release.announce(c, r) })
	case protocol.TypeDurable:
		return dispatch(f, func(d protocol.Durable) { c.durable.confirm(d.Tick) })
	case protocol.TypeError:
		return dispatch(f, func(e protocol.Error) {
			if e.Seq != nil {
				c.settle(func(call *Call) bool { return call.seq == *e.Seq }, refusal(e))
				c.prediction.trajectory.drop(*e.Seq)
			}
		})
	case protocol.TypeStopped:
		if c.heading != (ecs.Offset{}) {
			c.sendHeading()
		}
	}
	return nil
}

// dispatch decodes a message and passes it to its handler.
func dispatch[T any](f frame, handle func(T)) error {
	var message T
	err := f.decode(&message)
	if err == nil {
		handle(message)
	}
	return err
}
