package game

import (
	"reflect"

	"github.com/tickworld/tickworld/ecs"
)

// Event registers T as something that the game can tell players. An event is encoded and addressed
// when it is sent, arrives in order with that tick's changes, and is not saved.
func Event[T any](g *Game, name string) { g.rules().AddEvent(name, reflect.TypeFor[T]()) }

// Send sends an event to one player. If that is not a player in the world, nobody gets it.
func (t *Tick) Send(player ecs.Entity, event any) { t.world().SendTo(player, event) }

// SendNear sends an event to every player who sees an entity, and to the entity if it is a player.
// To announce a despawn, send first.
func (t *Tick) SendNear(source ecs.Entity, event any) { t.world().SendNear(source, event) }

// SendAll sends an event to every player in the world.
func (t *Tick) SendAll(event any) { t.world().SendAll(event) }
