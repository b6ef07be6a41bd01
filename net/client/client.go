// Package client plays, controls or observes a player of a Tickworld server.
//
// A [Client] keeps a live copy of what the player sees, pings, and reconnects by itself.
// The page docs/guide/clients.md describes the behaviour that it shares with the JavaScript SDK.
package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/delta"
	"github.com/tickworld/tickworld/net/protocol"
)

// Client is a connection to one player that outlasts the links it runs over.
// Its methods are safe to call from any goroutine, and from its callbacks.
type Client struct {
	options   Options
	ctx       context.Context
	stop      context.CancelCauseFunc
	done      chan struct{}
	callbacks queue

	mu         sync.Mutex
	link       *link // nil between links
	session    Session
	roles      []string
	status     protocol.Liveness
	mirror     delta.Mirror
	doubtful   bool
	current    bool          // the mirror is as the present link would have it
	changed    chan struct{} // closed at the next change of the view; nil if nobody waits
	pending    []*Call       // in order of seq, all sent on the latest link
	lostChange *Call         // a change to the account whose link ended before its answer
	heading    ecs.Offset    // of the last move
	err        error

	prediction     prediction
	announcedSpace ecs.Entity
	worldRun       protocol.Run // that the latest link led to
	seenInRun      uint64       // the tick of the latest update from it
	durable        durableCalls
	release        release

	seq      int64 // of the last request; it goes on across links
	seqBase  int64 // where it began: at random, to tell it from that of a client with the same token
	linkBase int64 // where it stood when the latest link began
}

// Session is what the server said when it last let the client in, and has said of the account since.
type Session struct {
	ID    ecs.Entity
	Name  string // as the server spells it
	World string // the name of the one that the player is in
	Role  Role   // never Auto

	Token   string // resumes the player from another process; keep it as secret as a password
	Created bool   // the player had never been in the world
	Resumed bool   // the player's session was already there

	Guest  bool   // the account has yet to be claimed
	Secret string // of a guest; keep it for [Options.Secret], even if a server does not know it, as nothing else gets in again

	OtherControllers int // how many were attached before this client attached

	protocol.Release
	protocol.Rules
}

// Connect gets in to the server at an address such as "localhost:7780", "https://example.com" or
// "ws://localhost:7780/ws". It returns once the view has arrived, or at once if it attached to a
// player who is out of the world. The context limits only this call.
//
// Connect follows the player to its world. It waits in a queue, for a world that is closed or down, and
// whenever the server names a time to try again. Any other failure is returned:
// an [*Error], an [*HTTPError], a [*ByeError], or that of the network.
func Connect(ctx context.Context, address string, o Options) (*Client, error) {
	o.Role, o.Reconnect = cmp.Or(o.Role, Play), o.Reconnect.withDefaults()
	url, err := socketURL(address)
	if err = cmp.Or(err, o.check()); err != nil {
		return nil, err
	}
	c := &Client{options: o, done: make(chan struct{}), session: Session{Role: o.Role, Token: o.Token, Secret: o.Secret}}
	c.seqBase = rand.Int64N(1 << 26)
	c.seq = c.seqBase
	c.ctx, c.stop = context.WithCancelCause(context.WithoutCancel(ctx))
	c.durable.client = c
	c.prediction.start(c)
	go (&connector{client: c, route: route{url: url, home: url, away: url}}).run()
	if _, err := c.Wait(ctx, func(v View) bool { return v.Connected }); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Session returns who the client is, and the rules of its world.
func (c *Client) Session() Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.session
}

// Done is closed when the client has ended and will not reconnect.
func (c *Client) Done() <-chan struct{} { return c.done }

// Err returns nil until [Client.Done] is closed, and then why the client ended.
// After a logout that is a [*ByeError].
func (c *Client) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}

// Close drops the link, as a lost connection would: the player is saved, and its token stays good.
// Callbacks that have not begun are dropped. Close always returns nil, and may be called again.
func (c *Client) Close() error {
	c.stop(ErrClosed)
	<-c.done
	return nil
}

// end records why the client ended, and settles what was waiting.
func (c *Client) end(cause error) {
	cause = cmp.Or(context.Cause(c.ctx), cause)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.abandonCalls(cause)
	c.finishLostChange(fmt.Errorf("%w: %v", ErrUnknown, cause))
	c.err = cause
	close(c.done)
	c.wake()
}

// later queues callbacks.
func (c *Client) later(calls ...func()) {
	if len(calls) == 0 {
		return
	}
	queued := c.callbacks.add(func() {
		for _, call := range calls {
			if !errors.Is(context.Cause(c.ctx), ErrClosed) {
				call()
			}
		}
	})
	if !queued {
		c.stop(ErrSlowCallbacks)
	}
}
