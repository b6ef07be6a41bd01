package sim

import (
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/topics"
)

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
