package game

import (
	"context"
	"fmt"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/names"
	"github.com/tickworld/tickworld/internal/core/persist"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/sim"
)

// Query registers a command that only reads records, with [FindPlayer], [Read], [Top] and [RankOf].
// Clients send it like any other, and its result is their reply, which may come after those of later commands.
//
// It runs on a goroutine of its own, for at most ten seconds, and must not touch the world.
// To refuse, return [Reject] or [ErrNotFound]. A [Cooldown] starts when the query does.
func Query[A, R any](g *Game, name string, answer func(ctx context.Context, from ecs.Entity, args A) (R, error), options ...CommandOption) {
	Command[A](g, name, nil, options...)
	declareReply[R](g, "query", name)
	command := g.rules().Commands[name]
	command.Label, command.Run = "query/"+name, nil
	command.Query = func(ctx context.Context, from ecs.Entity, text []byte) (any, error) {
		args, err := sim.DecodeArgs[A](text)
		if err != nil {
			return nil, err
		}
		return answer(context.WithValue(ctx, senderKey{}, from), from, args)
	}
}

// senderKey is the key, in a query's context, of the player who will be sent its result.
type senderKey struct{}

// ErrNotFound means that there is no such player, or that its save has no such component.
var ErrNotFound = port.ErrNotFound

// FindPlayer returns the player who goes by any spelling of a name, online or not, or [ErrNotFound].
// Like the other reads of records, it needs the context of a [Query] or of a [Job]'s work.
func FindPlayer(ctx context.Context, name string) (ecs.Entity, error) {
	records, err := sim.ReaderOf(ctx)
	if err != nil {
		return 0, err
	}
	if _, err := names.Clean(name); err != nil {
		return 0, ErrNotFound
	}
	return records.Store.FindPlayer(ctx, name)
}

// Read returns a [Saved] component of any player, as of its last checkpoint in any world, or [ErrNotFound].
// Migrations and the [Default] apply, as at a login.
//
// A [Query]'s result goes to its sender, so there it fails unless the component is [Public], or is the sender's own
// and is sent to it. For any other, call [ReadPrivate].
func Read[T any](ctx context.Context, player ecs.Entity) (value T, err error) {
	_, c, err := savedComponent[T](ctx)
	if sender, inQuery := ctx.Value(senderKey{}).(ecs.Entity); err == nil && inQuery && !c.Public && !(c.Sent() && sender == player) {
		return value, fmt.Errorf("component %q of player %d is not sent to player %d, who asks: call game.ReadPrivate, and return only what it may see", c.Name, player, sender)
	}
	return ReadPrivate[T](ctx, player)
}

// ReadPrivate is [Read] for a component that the sender of a query may not see.
func ReadPrivate[T any](ctx context.Context, player ecs.Entity) (value T, err error) {
	records, c, err := savedComponent[T](ctx)
	if err != nil {
		return value, err
	}
	head, parts, err := records.Store.ReadSave(ctx, player)
	if err != nil {
		return value, err
	}
	pointer, err := persist.ReadComponent(records.Rules.Registry, c, head, parts)
	if err != nil {
		return value, fmt.Errorf("component %q of player %d cannot be read: %w", c.Name, player, err)
	}
	if pointer == nil {
		return value, ErrNotFound
	}
	return *pointer.(*T), nil
}

// savedComponent returns a context's reader and the component T, or an error if players' saves cannot hold a T.
func savedComponent[T any](ctx context.Context) (*sim.Reader, *schema.Component, error) {
	records, err := sim.ReaderOf(ctx)
	if err != nil {
		return nil, nil, err
	}
	c, err := records.Rules.Saved(schema.KeyFor[T]())
	return records, c, err
}

// Where returns the name of the world that each of some players is in, and leaves out those who are offline.
// It needs the context of a [Query] or of a [Job]'s work.
//
// A player is online from [Game.OnJoin] to [Game.OnLeave]. This world's players are as of its last tick, and another's
// as of its last checkpoint. Those of a world that has crashed are offline as soon as its database connection has closed.
func Where(ctx context.Context, players ...ecs.Entity) (map[ecs.Entity]string, error) {
	records, err := sim.ReaderOf(ctx)
	if err != nil {
		return nil, err
	}
	return records.Where(ctx, players)
}
