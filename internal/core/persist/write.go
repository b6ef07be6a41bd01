package persist

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/internal/core/wire"
)

// A head is rewritten at every step, so it takes only small components, and only so many.
const (
	largestInHead = 256
	roomInHead    = 1024
)

// writer writes the saves of one checkpoint, in the form that [document] reads.
type writer struct {
	*Saves
	room    []byte // the heads, end to end
	members wire.List
	value   []byte
}

// makeRoom starts another block of heads before this one would have to grow, and copy them all.
func (w *writer) makeRoom(headsLeft int) {
	const longestUsualHead, mostInBlock = 2 * roomInHead, 256
	if cap(w.room)-len(w.room) < longestUsualHead {
		w.room = make([]byte, 0, longestUsualHead+min(headsLeft, mostInBlock)*largestInHead)
	}
}

// write returns an entity's head, and those of its parts that the store does not have.
func (w *writer) write(slot entity.Slot, player *session.Session) (head []byte, parts []port.Part) {
	start, r := len(w.room), w.forms.At(slot)
	w.room = append(w.room, '{')
	at, placed := w.space.Position(slot)
	bound, departing := w.bindings.Get(slot), w.Departing(slot)
	if departing {
		at = *bound.at
	}
	if placed {
		w.room = append(at.AppendJSON(append(w.room, `"position":`...)), ',')
	}
	parts = w.gatherComponents(slot, r, player != nil)
	w.room = append(append(append(w.room, `"components":{`...), w.members...), '}')
	if player != nil {
		if home, known := w.space.Home(slot); known && !departing {
			w.room = home.AppendJSON(append(w.room, `,"home":`...))
		}
		if w.gatherCooldowns(player, r); len(w.members) > 0 {
			w.room = append(append(append(w.room, `,"cooldowns":{`...), w.members...), '}')
		}
		if bound != nil {
			w.room = append(append(w.room, ','), bound.member...)
		}
		if departing {
			w.room = strconv.AppendInt(append(w.room, `,"arriving":true,"sentAt":`...), w.port.Now, 10)
			w.room = strconv.AppendBool(append(w.room, `,"seated":`...), player.HasPlayed())
		}
		if r.wasNew && !player.HasPlayed() { // it was sent on before OnCreate could run
			w.room = append(w.room, `,"new":true`...)
		}
	}
	if r.unknown != nil && len(r.unknown.members) > 0 {
		w.room = append(append(w.room, ','), r.unknown.members...)
	}
	w.room = append(w.room, '}')
	return slices.Clip(w.room[start:]), parts
}

// gatherComponents lists the components that go in the head, and returns the changes to the parts.
func (w *writer) gatherComponents(slot entity.Slot, r *storedForm, player bool) (changed []port.Part) {
	w.members = w.members[:0]
	var apart []string
	all := w.entities.Parts(slot)
	for i := range all {
		p, c := &all[i], all[i].Component()
		if p.JSON() == nil {
			r.unknown.forgetFields(c)
		}
		// A removed component is noted if it has a default, which the next load would otherwise give back.
		if !c.Saved || p.JSON() == nil && (c.Default == nil || !player) {
			continue
		}
		r.unknown.supersede(c.Name)
		if size := len(p.JSON()) + len(p.Goods()); size <= largestInHead && len(w.members)+size <= roomInHead || size == 0 {
			w.value = appendComponent(w.value[:0], p, r.unknown)
			w.members.AddField(c.Name, w.value)
		} else if apart = append(apart, c.Name); p.ChangedIn() > w.takenRound || !slices.Contains(r.apart, c.Name) {
			changed = append(changed, port.Part{Name: c.Name, Save: appendComponent(nil, p, r.unknown)})
		}
		for _, former := range c.FormerNames {
			if !r.unknown.has(former) {
				w.members.AddField(former, tombstone(c.Name))
			}
		}
	}
	r.unknown.addComponents(&w.members)
	for _, name := range r.apart {
		if !slices.Contains(apart, name) {
			changed = append(changed, port.Part{Name: name})
		}
	}
	r.apart = apart
	return changed
}

// gatherCooldowns lists when each ends by the wall clock, so that logging in again does not end it.
func (w *writer) gatherCooldowns(player *session.Session, r *storedForm) {
	w.members = w.members[:0]
	for command, left := range player.Cooldowns() {
		w.value = strconv.AppendInt(w.value[:0], w.port.Now+left.Milliseconds(), 10)
		w.members.AddField(command, w.value)
	}
	if r.unknown != nil {
		w.members.Add(r.unknown.cooldowns)
	}
}

func (s *Saves) resourceSaves() (saves []port.Part) {
	all := s.entities.Parts(entity.World)
	for i := range all {
		if p, c := &all[i], all[i].Component(); c.Saved && p.ChangedIn() > s.takenRound {
			saves = append(saves, port.Part{Name: c.Name, Save: appendComponent(nil, p, s.forms.At(entity.World).unknown)})
			for _, former := range c.FormerNames {
				if !s.forms.At(entity.World).unknown.has(former) {
					saves = append(saves, port.Part{Name: former, Save: tombstone(c.Name)})
				}
			}
		}
	}
	return saves
}

// appendComponent writes the form that [storedComponent] reads.
func appendComponent(b []byte, p *entity.Part, u *unknown) []byte {
	b = slices.Grow(b, len(p.JSON())+len(p.Goods())+len(`{"version":100,"data":,"goods":}`))
	b = strconv.AppendInt(append(b, `{"version":`...), int64(p.Component().Version()), 10)
	if p.JSON() != nil {
		data, types := u.complete(p.Component(), p.JSON())
		if len(types) > 0 {
			text, _ := json.Marshal(types)
			b = append(append(b, `,"types":`...), text...)
		}
		b = append(append(b, `,"data":`...), data...)
	}
	if p.Goods() != nil {
		b = append(append(b, `,"goods":`...), p.Goods()...)
	}
	return append(b, '}')
}

// tombstone stands under a component's former name. Without it, the release of the game that knows
// only that name would find the component missing, and hand out its default again.
func tombstone(name string) []byte { return []byte(`{"renamed":"` + name + `"}`) }
