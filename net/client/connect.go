package client

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/tickworld/tickworld/net/protocol"
)

// Two clients with one token would take turns for ever if neither heard that it was replaced.
const maxEvictions = 2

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
	case k.evictions >= maxEvictions:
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
