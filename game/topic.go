package game

import "github.com/tickworld/tickworld/ecs"

// Subscribe has a player sent the events that any world publishes to a topic. To subscribe again changes nothing.
// A topic is any text of 1 to 200 bytes, and needs no registration.
//
// A subscription ends when its player leaves the world, as at a lost connection, and is not saved:
// renew it in [Game.OnJoin].
func (t *Tick) Subscribe(player ecs.Entity, topic string) {
	sessionOf(t, player) // which panics unless it is a player in the world
	t.world().Topics.Set(player, topic, true)
}

// Unsubscribe ends a subscription, if there is one.
func (t *Tick) Unsubscribe(player ecs.Entity, topic string) {
	t.world().Topics.Set(player, topic, false)
}

// Publish sends an [Event] to the subscribers of a topic in every world. It is for chat and notices: an event
// is not stored, and arrives at most once, in order among those of its world. For what must arrive, post a [Letter].
//
// It panics if the event's JSON is over 4 KiB. A world may publish 2,000 events a second, and 10,000 in a burst, where
// an event counts once for each 512 bytes. Any more are dropped, and the log says so.
func (t *Tick) Publish(topic string, event any) { t.world().Topics.PublishEvent(topic, event) }
