package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/net/protocol"
)

const maxPending = 4096

var errNoLink = errors.New("not connected")

// Call is a move or a command on its way. It is sent at most once, in the order it was made,
// whether or not anyone waits for it.
type Call struct {
	kind   protocol.Type
	seq    int64
	done   chan struct{}
	result json.RawMessage
	err    error

	change  *protocol.Request // if it is one to the account
	oldName string            // of the account, when that was sent

	durable bool   // it succeeds only once its tick is
	tick    uint64 // of its reply
}

// Wait returns nil once the call has succeeded and the view shows its effects. Otherwise it returns
// an [*Error] if the server or the game refused, or else one of [ErrReplyLost], [ErrNotHandled] and
// [ErrUnknown]. If the context ends first, the error matches both the context's and ErrUnknown,
// and Wait may be called again.
func (call *Call) Wait(ctx context.Context) error {
	select {
	case <-call.done:
	case <-ctx.Done():
	}
	select {
	case <-call.done:
		return call.err
	default:
		return fmt.Errorf("%w: %w", ErrUnknown, ctx.Err())
	}
}

// Result is [Call.Wait], and then decodes the command's result, if it has one, as [json.Unmarshal] does.
func (call *Call) Result(ctx context.Context, into any) error {
	if err := call.Wait(ctx); err != nil || call.result == nil {
		return err
	}
	return json.Unmarshal(call.result, into)
}

func (call *Call) finish(err error) *Call {
	call.err = err
	close(call.done)
	return call
}

func notSent(why error) *Call {
	return (&Call{done: make(chan struct{})}).finish(fmt.Errorf("%w: %w", ErrNotHandled, why))
}

// Command sends a command of the game, with arguments that [json.Marshal] accepts, or nil.
// It does not block. Between links the call fails at once with [ErrNotHandled].
// It tells the server that the sender saw the latest update.
func (c *Client) Command(name string, args any) *Call { return c.command(name, args, nil, false) }

// CommandSeen is [Client.Command] for a program that acts on an earlier moment: the [View.Tick] that it
// decided on, or the fractional tick that it drew. The game may judge the command by how things stood then.
func (c *Client) CommandSeen(name string, args any, seen float64) *Call {
	return c.command(name, args, &seen, false)
}

func (c *Client) command(name string, args any, seen *float64, durable bool) *Call {
	request := protocol.Request{Type: protocol.TypeCommand, Name: name, Seen: seen}
	if args != nil {
		var err error
		if request.Args, err = json.Marshal(args); err != nil {
			return notSent(err)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if seen == nil {
		request.Seen = new(float64(c.mirror.Tick))
	}
	if c.release.outdated { // or else there is nothing to check
		request.Shape = c.options.Bindings.Commands[name]
	}
	call := c.send(request)
	call.durable = durable
	return call
}

// Move keeps the player walking in a direction, at full speed if its length is 1 or more.
// The zero offset stops, and Z counts only in a world with [protocol.Rules.Flying]. Move does not block, and the latest direction is taken up again on a new link.
func (c *Client) Move(direction ecs.Offset) *Call {
	request := moveRequest(direction)
	if _, err := encode(request); err != nil {
		return notSent(err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.heading = direction
	return c.sendHeading()
}

func moveRequest(d ecs.Offset) protocol.Request {
	return protocol.Request{Type: protocol.TypeMove, Dir: []float64{d.X, d.Y, d.Z}}
}

// encode refuses a message for which the server would close the link.
func encode(request protocol.Request) ([]byte, error) {
	message, err := json.Marshal(request)
	if len(message) > protocol.MaxMessageSize {
		return nil, fmt.Errorf("the %s is %d bytes, and the limit is %d", request.Type, len(message), protocol.MaxMessageSize)
	}
	return message, err
}

// The methods below need the client's lock.

// direction is the heading as this server takes it, so that the prediction agrees.
func (c *Client) direction() ecs.Offset {
	if c.session.Flying {
		return c.heading
	}
	return ecs.Offset{X: c.heading.X, Y: c.heading.Y}
}

func (c *Client) sendHeading() *Call {
	if c.prediction.live {
		return c.prediction.turn(c.direction())
	}
	return c.send(moveRequest(c.direction()))
}

func (c *Client) send(request protocol.Request) *Call {
	if request.Type != protocol.TypeMove {
		c.prediction.flush()
	}
	request.Seq = new(c.seq + 1)
	message, err := encode(request)
	switch {
	case err != nil:
		return notSent(err)
	case c.err != nil:
		return notSent(c.err)
	case c.link == nil:
		return notSent(errNoLink)
	case len(c.pending) >= maxPending:
		return notSent(fmt.Errorf("%d calls are already waiting for an answer", maxPending))
	}
	c.seq++
	call := &Call{kind: request.Type, seq: c.seq, done: make(chan struct{})}
	c.pending = append(c.pending, call)
	c.link.send(message)
	return call
}

// settle finishes the pending calls that match.
func (c *Client) settle(matches func(*Call) bool, err error) {
	c.pending = slices.DeleteFunc(c.pending, func(call *Call) bool {
		if !matches(call) {
			return false
		}
		call.finish(err)
		return true
	})
}

// settleAnswered finishes the commands that an update replies to, and the moves that it acknowledges.
func (c *Client) settleAnswered(u protocol.Update) {
	for _, reply := range u.Replies {
		var err error
		if !reply.OK {
			err = &Error{Code: reply.Code, Message: reply.Message}
		}
		if i := slices.IndexFunc(c.pending, func(call *Call) bool { return call.seq == reply.Seq }); i >= 0 {
			call := c.pending[i]
			call.result, c.pending = reply.Result, slices.Delete(c.pending, i, i+1)
			if call.durable && reply.OK {
				c.durable.await(call, u.Tick)
			} else {
				call.finish(err)
			}
		}
	}
	c.settle(func(call *Call) bool { return call.kind == protocol.TypeMove && call.seq <= u.Ack }, nil)
}

// settleLostCalls finishes the calls of the last link by what a welcome says of it.
func (c *Client) settleLostCalls(w protocol.Welcome) {
	switch {
	case !w.Resumed:
		c.abandonCalls(errors.New("the session ended while the client was away"))
	case w.LastSeq <= c.linkBase || w.LastSeq > c.seq:
		// It may speak of another client's link, or of a try of ours whose welcome was lost.
		c.abandonCalls(errors.New("the server no longer knows what the lost link sent"))
	default:
		c.settle(func(call *Call) bool { return call.seq > w.LastSeq }, fmt.Errorf("%w: the link was lost first", ErrNotHandled))
		c.settle(func(call *Call) bool { return call.kind == protocol.TypeMove }, nil)
		c.settle(func(*Call) bool { return true }, ErrReplyLost)
	}
}

// abandonCalls finishes every pending call as unknown. The cause is not wrapped, so that the
// refusal of a resume cannot be taken for the refusal of a command.
func (c *Client) abandonCalls(cause error) {
	c.durable.abandon()
	c.settle(func(*Call) bool { return true }, fmt.Errorf("%w: %v", ErrUnknown, cause))
}
