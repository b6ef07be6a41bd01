package game

import (
	"fmt"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/sim"
)

// CommandOption changes when a command may be used.
type CommandOption struct{ apply func(*sim.Command) }

// Cooldown makes a player wait after each success. Logging in again does not end the wait.
// A command that comes too soon fails, unless by so little that --cooldown-wait holds it until its time.
func Cooldown(wait time.Duration) CommandOption {
	return CommandOption{func(c *sim.Command) { c.Cooldown = wait }}
}

// Command registers something that players can ask for. Its arguments are decoded from JSON into
// an A. One that A lacks is refused; the rest are whatever the client chose to send, so check them.
//
// To refuse, return [Reject]. Any other error is logged, and the player learns only that the command
// failed. Either rolls back all that it did. To charge for a failure, return nil and reply with the outcome.
func Command[A any](g *Game, name string, handle func(t *Tick, from ecs.Entity, args A) error, options ...CommandOption) {
	command := newCommand(g, "command", name, handle)
	for _, option := range options {
		option.apply(command)
	}
	g.rules().CheckDuration("command", name, command.Cooldown)
	g.rules().CheckRoles(command)
	g.rules().Commands[name] = command
}

// OperatorCommand registers something that operators can ask for, with POST /commands/{name}.
// They get their answer once its effects are durable.
func OperatorCommand[A any](g *Game, name string, handle func(t *Tick, args A) error) {
	g.rules().OperatorCommands[name] = newCommand(g, "operator", name, func(t *Tick, _ ecs.Entity, args A) error {
		return handle(t, args)
	})
}

func newCommand[A any](g *Game, kind, name string, handle func(*Tick, ecs.Entity, A) error) *sim.Command {
	g.rules().Reserve(kind, name)
	argsType := schema.PlanFor[A](g.rules().Registry, kind, name, false).Key()
	return &sim.Command{Name: name, Label: kind + "/" + name, Args: argsType, Reply: schema.KeyFor[any](), Run: func(t *sim.Tick, from ecs.Entity, text []byte) error {
		args, err := sim.DecodeArgs[A](text)
		if err != nil {
			return err
		}
		return handle((*Tick)(t), from, args)
	}}
}

// Reject returns the error that refuses a command. The sender is shown the text, which is formatted as by [fmt.Sprintf].
func Reject(format string, args ...any) error { return sim.Rejection(fmt.Sprintf(format, args...)) }

// Reply sets the result that the running command's sender gets, as JSON, if the command succeeds.
// To give the result a type in the game's bindings, use [CommandWithReply].
func (t *Tick) Reply(result any) { t.world().SetResult(result) }

// CommandWithReply is [Command] for a handler that returns its sender's result, in place of calling
// [Tick.Reply]. The result's type is then part of the game's schema and of its generated bindings.
func CommandWithReply[A, R any](g *Game, name string, handle func(t *Tick, from ecs.Entity, args A) (R, error), options ...CommandOption) {
	Command(g, name, func(t *Tick, from ecs.Entity, args A) error {
		result, err := handle(t, from, args)
		if err == nil {
			t.Reply(result)
		}
		return err
	}, options...)
	declareReply[R](g, "command", name)
}

func declareReply[R any](g *Game, kind, name string) {
	schema.CheckResult[R](g.rules().Registry, kind, name)
	g.rules().Commands[name].Reply = schema.KeyFor[R]()
}

// Shaped is for a type with its own MarshalJSON or UnmarshalJSON method. Unless it says its shape,
// the game's schema and generated bindings have it as unknown.
type Shaped interface {
	// JSONShape returns any value of a type that has the same JSON, such as "" or [2]int{}.
	// It is called on the zero value.
	JSONShape() any
}

var _ schema.Shaped = Shaped(nil)
