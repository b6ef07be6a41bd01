package client

import (
	"context"
	"errors"
	"fmt"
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
// For a player who is dead already, the server refuses.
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

// The methods below need the client's lock.

// probeDisconnects is for when the player has turned dead. It may have gone by itself, and a refusal
// of our request may then be on its way. That would come before the answer to this ping.
func (c *Client) probeDisconnects() {
	if slices.ContainsFunc(c.pending, disconnects) {
		c.link.send(fmt.Appendf(nil, `{"type":"ping","t":%d}`, c.seq))
	}
}

func (c *Client) confirmDisconnects(pong protocol.Pong) {
	probed, _ := pong.T.Int64()
	c.settle(func(call *Call) bool { return disconnects(call) && call.seq <= probed }, nil)
}

func disconnects(call *Call) bool { return call.kind == protocol.TypeSaveAndDisconnect }

// settleLeaving finishes a request to leave when the link ends, and reports whether there was one.
func (c *Client) settleLeaving(cause error) bool {
	playing := c.session.Role == Play
	leaves := func(call *Call) bool {
		return call.kind == protocol.TypeLogout || playing && disconnects(call)
	}
	asked := slices.ContainsFunc(c.pending, leaves)
	if bye, ok := errors.AsType[*ByeError](cause); ok && (bye.Saved || !playing) {
		c.settle(leaves, nil)
	} else if ok {
		c.settle(leaves, ErrNotSaved)
	}
	return asked
}
