package replicate

import (
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
)

// event is one event, which all its recipients share, or else a span of announcements.
type event struct {
	name      string
	data      []byte
	withdrawn bool // the transaction that sent it was rolled back
	span      *span
}

// size is that of its JSON.
func (e *event) size() int {
	if e.span != nil {
		return len(e.span.encoded(port.JSON))
	}
	return len(e.name) + len(e.data) + len(`,{"name":"","data":}`)
}

func (w *writer) addEvents(format port.Format, events []*event) {
	for _, e := range events {
		if e.span != nil {
			w.update.Events.Share(e.span.encoded(format))
		} else {
			w.codec.AddEvent(&w.update.Events, e.name, e.data)
		}
	}
}

func (vs *Views) newEvent(name string, data []byte) *event {
	e := &event{name: name, data: data}
	if vs.entities.Tx.Open() {
		vs.entities.Tx.OnRollback(func() { e.withdrawn = true })
	}
	return e
}

// SendTo sends an event to an entity that is in the world, if that is a player.
func (vs *Views) SendTo(s entity.Slot, name string, data []byte) {
	if vs.sessions.At(s) != nil {
		vs.queue(s, vs.newEvent(name, data))
	}
}

// SendEach sends an event to those of some players who are in the world.
func (vs *Views) SendEach(players []ecs.Entity, name string, data []byte) {
	e := vs.newEvent(name, data)
	for _, player := range players {
		if s, found := vs.entities.Find(player); found {
			vs.queue(s, e)
		}
	}
}

// SendNear sends an event to the players who see an entity.
func (vs *Views) SendNear(source entity.Slot, name string, data []byte) {
	e := vs.newEvent(name, data)
	vs.candidates = vs.space.AppendMaybeSeeing(vs.candidates[:0], source)
	for _, viewer := range vs.candidates {
		if vs.space.Sees(viewer, source) {
			vs.queue(viewer, e)
		}
	}
}

func (vs *Views) queue(player entity.Slot, e *event) {
	if vs.announced != nil { // those that came before this go before it
		v := vs.viewOf(player)
		vs.listen(v, v.listening)
	}
	vs.events.add(player, e)
}

// eventsFor returns a view's events of this tick, in the memory of another list.
func (vs *Views) eventsFor(v *view, room []*event) []*event {
	events := slices.DeleteFunc(vs.events.read(v.player, room), func(e *event) bool { return e.withdrawn })
	if rest := vs.takeAnnouncements(v, false); rest != nil {
		events = append(events, rest)
	}
	return events
}
