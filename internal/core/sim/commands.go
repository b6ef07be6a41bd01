package sim

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/net/protocol"
)

// Command is something that a player or an operator can ask for.
type Command struct {
	Name, Label string
	Cooldown    time.Duration
	Requires    [][]string // the sender needs one role from each list
	Args, Reply schema.Key // their types; the reply's is any, unless the game declared one
	// Run decodes the arguments, failing with a BadArgs, and calls the game.
	Run func(t *Tick, from ecs.Entity, args []byte) error
	// Query stands in place of Run in a command that only reads. It runs off the tick.
	Query func(ctx context.Context, from ecs.Entity, args []byte) (any, error)
}

// Lacking returns some roles of which the command requires one, if a player has none of them.
func (c *Command) Lacking(held port.Roles) []string {
	for _, anyOf := range c.Requires {
		if !slices.ContainsFunc(anyOf, held.Has) {
			return anyOf
		}
	}
	return nil
}

// CheckRoles reports the mistake of requiring what no player can have.
func (r *Rules) CheckRoles(c *Command) {
	for _, role := range slices.Concat(c.Requires...) {
		if err := account.CheckRole(role); err != nil {
			r.Mistake("command %q requires %q: %w", c.Name, role, err)
		}
	}
}

// RunCommand runs a command and returns its reply, less the seq. For an operator's command, from is 0.
func (w *World) RunCommand(command *Command, from ecs.Entity, args []byte) protocol.Reply {
	var result any
	var encoded []byte
	w.result, w.caller = &result, from
	if meter := w.options.Meter; meter != nil && from != 0 {
		meter.Start()
		defer meter.Stop(from, command.Name)
	}
	err := w.Transact(Call{&command.Label, from, true}, func(t *Tick) (err error) {
		if err = command.Run(t, from, args); err != nil || result == nil {
			return err
		}
		if encoded, err = w.Rules.Encode(result); err != nil {
			err = fmt.Errorf("its reply cannot be encoded: %w", err)
			w.faults.report(fmt.Errorf("%s: %w", command.Label, err))
		}
		return err
	})
	w.result, w.caller = nil, 0
	if reply, known := replyFor(encoded, err); known {
		return reply
	}
	return protocol.Reply{Code: protocol.Internal, Message: "the command failed; the server's log says why"}
}

// replyFor returns the reply to a command or a query, unless it failed with an error that its sender may not see.
func replyFor(result []byte, err error) (_ protocol.Reply, known bool) {
	if err == nil {
		return protocol.Reply{OK: true, Result: result}, true
	}
	if rejection, is := errors.AsType[Rejection](err); is {
		return protocol.Reply{Code: protocol.Rejected, Message: string(rejection)}, true
	}
	if bad, is := errors.AsType[BadArgs](err); is {
		return protocol.Reply{Code: protocol.BadArgs, Message: string(bad)}, true
	}
	return protocol.Reply{}, false
}

// SetResult sets the result of the command that is running.
func (w *World) SetResult(result any) {
	if w.result == nil {
		panic("Reply is for the handler of a command")
	}
	*w.result = result
}

// Rejection is the error with which a game refuses a command. Its sender sees the text.
type Rejection string

func (r Rejection) Error() string { return string(r) }
