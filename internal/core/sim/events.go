package sim

import (
	"fmt"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/topics"
)

// EncodeEvent returns an event's name and JSON. It reports false, and why, if there can be none.
func (w *World) EncodeEvent(event any) (name string, data []byte, ok bool) {
	name, registered := w.Rules.Events()[schema.KeyOf(event)]
	if !registered {
		panic(fmt.Sprintf("type %T is not registered: call game.Event in Install", event))
	}
	data, err := w.Rules.Encode(event)
	if err != nil {
		w.faults.unencodable("a value was discarded", w.Running(), name, fmt.Errorf("event %q cannot be encoded: %w", name, err))
		return "", nil, false
	}
	if w.Digest != nil {
		var hash uint64
		for _, b := range data {
			hash = schema.Mix(hash, uint64(b))
		}
		w.Digest.Add("event "+name, hash)
	}
	return name, data, true
}

// Topics joins the game's events to the world's subscriptions.
type Topics struct {
	*topics.Topics
	world *World
}

// PublishEvent publishes one of the game's events. Going past the rate limit rolls nothing back,
// or one flood of chat would undo every rule that announces what it did.
func (t Topics) PublishEvent(topic string, event any) {
	w := t.world
	name, data, ok := w.EncodeEvent(event)
	if ok && !t.Publish(port.Publication{Topic: topic, Event: name, Shape: w.Rules.eventShapes[name], Data: data}) {
		w.faults.log("a published event was dropped, as the world is over its rate limit", w.Running(), name, "event", name, "perSecond", topics.PerSecond)
		w.Count(port.TopicLosses, "rate_limit")
	}
}

// Exchange delivers what other worlds have published, and puts this tick's events in the outbox.
// It drops an event that this release lacks or has in another shape, since its clients would misread that.
func (t Topics) Exchange() {
	w := t.world
	for _, p := range w.In.Heard.Events {
		if shape, known := w.Rules.eventShapes[p.Event]; known && shape == p.Shape {
			t.Deliver(p)
		} else {
			w.faults.warnOnce("event/"+p.Event, "another world publishes an event that this release lacks or has in another shape, so it is dropped")
			w.Count(port.TopicLosses, "other_release")
		}
	}
	if w.In.Heard.Missed {
		w.Count(port.TopicLosses, "missed")
	}
	w.out.Published = t.Take()
}
