package replicate

import (
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/internal/delta"
)

// builder refreshes views and makes their frames, on one core while other builders do so on theirs. It writes only
// to itself, to the caches, and to the view and the streams of the player at hand. All else, in every package, it may only read.
type builder struct {
	*Views
	broadcast uint64 // that it is ready for
	writers   [port.Formats]writer
	frames    [2]arena // in turns, as one tick's frames are still being sent during the next
	outgoing  []outgoing

	// Scratch space for one view.
	diff        diff
	ownFlags    []flags  // a copy, in which it can flag what is offered
	stamps      []uint32 // by slot
	stamp       uint32
	offered     []entity.Slot
	candidates  []entity.Slot
	nextWatched []entity.Slot
	ranks       []rank
	indexes     []int32
	recipients  []*stream
}

// outgoing is a connection's update, or word that too much waits for it.
type outgoing struct {
	conn    *session.Conn
	frame   port.Frame
	tooSlow bool
}

// builder returns a worker's builder, ready for this tick.
func (vs *Views) builder(worker int) *builder {
	b := vs.builders[worker]
	if b == nil {
		b = &builder{Views: vs}
		b.writers[port.JSON] = writer{Views: vs, codec: delta.JSON{}, cache: &vs.caches[port.JSON], kind: port.Text, steps: stepped}
		b.writers[port.Binary2] = writer{Views: vs, codec: new(delta.Binary), cache: &vs.caches[port.Binary2], kind: port.Binary}
		vs.builders[worker] = b
	}
	if b.broadcast != vs.broadcasts {
		b.beginTick()
	}
	return b
}

func (b *builder) beginTick() {
	b.broadcast, b.outgoing = b.broadcasts, port.Emptied(b.outgoing)
	b.frames[b.broadcast%2].reset()
	b.ownFlags, b.stamps = append(b.ownFlags[:0], b.flags...), grown(b.stamps, b.entities)
	if b.stamp >= 1<<31 { // well before it wraps round
		b.stamp = 0
		clear(b.stamps)
	}
}

func (b *builder) endTick() {
	for i := range b.writers {
		b.writers[i].forgetEntries()
	}
}

// build brings a player's view up to date, and returns what its connections are to be sent.
func (b *builder) build(player *session.Session) []outgoing {
	if !b.getsUpdates(player) {
		return nil
	}
	slot, stays, first := player.Slot(), player.InWorld(), len(b.outgoing)
	v := b.views.Get(slot)
	b.recipients = b.recipients[:0]
	if c := player.Conn(); c != nil && !c.LoggingIn() {
		b.addRecipient(c, v)
	}
	for _, c := range b.sessions.AttachedTo(b.entities.ID(slot)) {
		b.addRecipient(c, v)
	}
	d := b.refresh(v)
	d.events = b.eventsFor(v, d.events)
	for _, st := range b.recipients {
		b.send(st, v, d, stays && !st.conn.Detaching())
	}
	if clear(d.events); !stays {
		*b.views.At(slot) = nil
	}
	clear(b.recipients)
	return b.outgoing[first:]
}

// addRecipient comes before the view is refreshed, while that is still as the client holds it.
func (b *builder) addRecipient(c *session.Conn, v *view) {
	st := b.streams[c.ID()]
	if b.recipients = append(b.recipients, st); st.behind && st.snapshot == nil && !st.reset {
		st.snapshot = b.takeSnapshot(v)
	}
}
