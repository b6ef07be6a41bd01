package client

import (
	"context"
	"errors"
	"slices"

	"github.com/tickworld/tickworld/net/protocol"
)

// Logout ends the player's session, and returns nil once its save is durable. An attached client
// only detaches. Calls made before it are handled first.
//
// If the server refuses with an [*Error], as it does while the game holds the player, the client
// goes on. Otherwise the client has ended, and an error is [ErrNotSaved], or as for [Call.Wait].
func (c *Client) Logout(ctx context.Context) error {
	return c.leave(ctx, protocol.Request{Type: protocol.TypeLogout})
}

// SaveAndDisconnect saves the player and ends its session. The player's own client is given the
// reason, and stays away. From that client it is otherwise like [Client.Logout].
// A controller stays attached, and returns once it is told that the player is dead.
func (c *Client) SaveAndDisconnect(ctx context.Context, reason string) error {
	request := protocol.Request{Type: protocol.TypeSaveAndDisconnect, Reason: reason}
	if c.Session().Role == Play {
		return c.leave(ctx, request)
	}
	c.mu.Lock()
	call := c.send(request)
	c.mu.Unlock()
	return call.Wait(ctx)
}

func (c *Client) leave(ctx context.Context, request protocol.Request) error {
	c.mu.Lock()
	call := c.send(request)
	c.mu.Unlock()
	err := call.Wait(ctx)
	switch _, refused := err.(*Error); {
	case refused:
	case errors.Is(err, ErrNotHandled) || ctx.Err() != nil:
		c.Close()
	default:
		<-c.done // without Close, so that the callbacks for the last updates still run
	}
	return err
}

// settleLeaving finishes a request to leave when the link ends, and reports whether there was one.
// The caller holds the lock.
func (c *Client) settleLeaving(cause error) bool {
	playing := c.session.Role == Play
	leaves := func(call *Call) bool {
		return call.kind == protocol.TypeLogout || playing && call.kind == protocol.TypeSaveAndDisconnect
	}
	asked := slices.ContainsFunc(c.pending, leaves)
	if bye, ok := errors.AsType[*ByeError](cause); ok && (bye.Saved || !playing) {
		c.settle(leaves, nil)
	} else if ok {
		c.settle(leaves, ErrNotSaved)
	}
	return asked
}
