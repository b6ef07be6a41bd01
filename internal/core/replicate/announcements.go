package replicate

import (
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/delta"
)

// announcements are one tick's events for everybody. When thousands come or go at once there are
// thousands of them, so no view lists them one by one: each gets a span, whose bytes are held once.
type announcements struct {
	events  []*event
	handled int // how many of the sessions that changed in this tick have been handled
	formats [port.Formats]struct {
		data   []byte // all the events, once the tick has made its last
		starts []int  // of each, and then the end
	}
}

// span is some announcements in a row.
type span struct {
	of       *announcements
	from, to int
}

// SendAll sends an event to every player in the world, but for those who leave it in this tick.
// When thousands leave at once, that spares each the events about all the others.
func (vs *Views) SendAll(name string, data []byte) {
	changed := vs.sessions.PresenceChanges()
	players := vs.sessions.All()
	if vs.announced == nil {
		vs.announced = &announcements{}
	} else {
		players = changed[vs.announced.handled:]
	}
	for _, player := range players {
		if stays := player.Stays(); stays || *vs.views.At(player.Slot()) != nil {
			vs.listen(vs.viewOf(player.Slot()), stays)
		}
	}
	vs.announced.events, vs.announced.handled = append(vs.announced.events, vs.newEvent(name, data)), len(changed)
}

// listen gives a view the announcements that were made while it listened, and says whether it goes on.
func (vs *Views) listen(v *view, listening bool) {
	if heard := vs.takeAnnouncements(v, listening); heard != nil {
		vs.events.add(v.player, heard)
	}
}

// takeAnnouncements is listen for a caller that passes them on itself. It returns nil for none.
func (vs *Views) takeAnnouncements(v *view, listening bool) (heard *event) {
	if a := vs.announced; a != nil {
		if v.listening && v.heard < len(a.events) {
			heard = &event{span: &span{a, v.heard, len(a.events)}}
		}
		v.listening, v.heard = listening, len(a.events)
	}
	return heard
}

func (a *announcements) encode(format port.Format, codec delta.Codec) {
	all := &a.formats[format]
	all.starts = make([]int, 1, len(a.events)+1)
	var p delta.Piece
	for _, e := range a.events {
		if p.Clear(); !e.withdrawn {
			codec.AddEvent(&p, e.name, e.data)
		}
		all.data = (&port.Frame{Data: p.Data, Shared: p.Shared}).AppendTo(all.data)
		all.starts = append(all.starts, len(all.data))
	}
}

func (s *span) encoded(format port.Format) []byte {
	all := &s.of.formats[format]
	return all.data[all.starts[s.from]:all.starts[s.to]]
}
