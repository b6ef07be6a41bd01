// Package topics owns a world's subscriptions, and carries published events to them and to the outbox.
package topics

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/replicate"
)

// The rate limit of one world, in units of [port.Publication.Weight]. The burst lets every player
// of a full world be announced at once, as after a restart.
const (
	PerSecond = 2000
	Burst     = 10000
)

// Topics is who subscribes to what. Game code changes it, so every change can be rolled back.
type Topics struct {
	port     *port.Port
	entities *entity.Table
	views    *replicate.Views

	subscribers map[string][]ecs.Entity // sorted
	topicsOf    map[ecs.Entity][]string // likewise
	published   []port.Publication      // in this tick
	idleAt      uint64                  // when the whole burst is allowed again (GCRA), in ticks times PerSecond
}

// New returns topics that have no subscribers.
func New(p *port.Port, entities *entity.Table, views *replicate.Views) *Topics {
	return &Topics{port: p, entities: entities, views: views, subscribers: map[string][]ecs.Entity{}, topicsOf: map[ecs.Entity][]string{}}
}

// Set begins or ends a subscription. It panics if one would begin to a topic that cannot exist.
func (t *Topics) Set(player ecs.Entity, topic string, subscribed bool) {
	if subscribed {
		checkName(topic)
	}
	if t.set(player, topic, subscribed) {
		t.entities.Tx.OnRollback(func() { t.set(player, topic, !subscribed) })
	}
}

func checkName(topic string) {
	if topic == "" || len(topic) > port.MaxTopicBytes || !utf8.ValidString(topic) {
		panic(fmt.Sprintf("a topic is 1 to %d bytes of UTF-8, and %.40q (%d bytes) is not", port.MaxTopicBytes, topic, len(topic)))
	}
}

func (t *Topics) set(player ecs.Entity, topic string, subscribed bool) (changed bool) {
	setMember(t.topicsOf, player, topic, subscribed)
	return setMember(t.subscribers, topic, player, subscribed)
}

// setMember puts a value in a key's sorted list or takes it out. It keeps no empty list.
func setMember[K comparable, V cmp.Ordered](lists map[K][]V, key K, value V, member bool) (changed bool) {
	list := lists[key]
	switch i, found := slices.BinarySearch(list, value); {
	case found == member:
		return false
	case member:
		lists[key] = slices.Insert(list, i, value)
	case len(list) == 1:
		delete(lists, key)
	default:
		lists[key] = slices.Delete(list, i, i+1)
	}
	return true
}

// EndAll ends the subscriptions of a player who has left the world.
func (t *Topics) EndAll(player ecs.Entity) {
	for _, topic := range t.topicsOf[player] {
		setMember(t.subscribers, topic, player, false)
	}
	delete(t.topicsOf, player)
}

// Publish sends an event to this world's subscribers, and keeps it for the other worlds. Past the rate
// limit it does neither, and reports false. It panics if the event is too large, or its topic cannot exist.
func (t *Topics) Publish(p port.Publication) (allowed bool) {
	if checkName(p.Topic); len(p.Data) > port.MaxEventBytes {
		panic(fmt.Sprintf("event %q has %d bytes, and a published event is at most 4 KiB", p.Event, len(p.Data)))
	}
	now, each := t.port.Tick*PerSecond, uint64(t.port.Settings.TickRate)
	idleAt := max(t.idleAt, now) + uint64(p.Weight())*each
	if idleAt-now > Burst*each {
		return false
	}
	formerIdleAt, count := t.idleAt, len(t.published)
	t.entities.Tx.OnRollback(func() { t.idleAt, t.published = formerIdleAt, t.published[:count] })
	t.idleAt, t.published = idleAt, append(t.published, p)
	t.Deliver(p)
	return true
}

// Deliver sends an event to this world's subscribers.
func (t *Topics) Deliver(p port.Publication) {
	t.port.Digest.Add("topics", uint64(len(t.subscribers[p.Topic])), uint64(len(p.Data)))
	t.views.SendEach(t.subscribers[p.Topic], p.Event, p.Data)
}

// Take returns what has been published since it was last called.
func (t *Topics) Take() (published []port.Publication) {
	published, t.published = t.published, nil
	return published
}

// Census counts what is kept, so that a test can see that nothing is left over.
func (t *Topics) Census(counts map[string]int) {
	counts["topics"], counts["subscribers"] = len(t.subscribers), len(t.topicsOf)
}
