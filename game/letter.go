package game

import (
	"fmt"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/sim"
)

// Letter registers T as something that can be posted to a player who may be offline or in another
// world, or to a world. Each letter takes effect exactly once, whatever crashes. Its options are
// [Migrate], [Formerly], [Holds] and [Returned].
//
// The handler runs while the player is in the world, after [Game.OnJoin]; for a letter to a world,
// to is 0. If it returns an error or panics, it is rolled back, and the letter is offered again at the
// next join and every ten seconds. Put it off with [Reject], or refuse it for good with [SendBack]; any other error is also logged.
func Letter[T any](g *Game, name string, handle func(t *Tick, to ecs.Entity, letter T) error, options ...Option) {
	d := declare(schema.Declaration{Name: name}, options)
	sim.AddLetter(g.rules(), d, func(t *sim.Tick, to ecs.Entity, letter T) error { return handle((*Tick)(t), to, letter) })
}

// Returned gives a [Letter] a handler for those that cannot be delivered: their player never existed or was deleted,
// they have expired, their handler sent them back, or they repeat a [Key] and hold goods that were not minted for them.
//
// Each comes back exactly once, as a letter to its sender: the player whose command posted it, or else 0 in the world that did.
// A letter waits for an operator if its type has no such handler, if it came from outside the game, or if it has come back already.
func Returned[T any](handle func(t *Tick, sender ecs.Entity, letter T) error) Option {
	return optionFunc(func(d *schema.Declaration) {
		d.Returned = sim.LetterHandler[T](func(t *sim.Tick, sender ecs.Entity, letter T) error { return handle((*Tick)(t), sender, letter) })
	})
}

// SendBack returns the error with which a letter's handler is rolled back and the letter is [Returned].
// The text, formatted as by [fmt.Sprintf], is shown to operators. Anywhere else it is the same as [Reject].
func SendBack(format string, args ...any) error {
	return sim.SendBack{Rejection: sim.Rejection(fmt.Sprintf(format, args...))}
}

// PostOption changes when, or whether, a letter is delivered.
type PostOption struct{ apply func(*sim.Envelope) }

// NotBefore keeps a letter until a time by [Tick.Now]. Posted to the game's own world, it is a timer that outlasts a restart.
func NotBefore(when time.Time) PostOption {
	return PostOption{func(e *sim.Envelope) { e.NotBefore = when }}
}

// Expires has a letter [Returned] unless it has been handled before a time by [Tick.Now]. The zero time is never.
func Expires(when time.Time) PostOption {
	return PostOption{func(e *sim.Envelope) { e.Expires = when }}
}

// Key drops a letter if one of the same type and key was posted to the same addressee within 30 days.
// A repeat that [Holds] goods which its transaction did not mint is [Returned] instead, so that nobody loses them.
// An empty key is none.
func Key(key string) PostOption { return PostOption{func(e *sim.Envelope) { e.Key = key }} }

// Post sends a [Letter] to a player. It is stored in one transaction with the rest of this tick, so
// take from the sender now what it carries. If there is no such player, it is [Returned].
//
// A letter is at most 64 KiB of JSON. It panics for a larger one.
func (t *Tick) Post(player ecs.Entity, letter any, options ...PostOption) {
	post(t, port.Address{Player: player}, letter, options)
}

// PostWorld is [Tick.Post] to a world, by its name. The letter waits until that world runs.
func (t *Tick) PostWorld(world string, letter any, options ...PostOption) {
	post(t, port.Address{World: world}, letter, options)
}

func post(t *Tick, to port.Address, letter any, options []PostOption) {
	envelope := sim.Envelope{To: to}
	for _, option := range options {
		option.apply(&envelope)
	}
	t.world().Mail.Post(letter, envelope)
}

// World returns this world's name, which the server's --world sets.
func (t *Tick) World() string { return t.world().Name }
