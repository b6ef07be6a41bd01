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

// The head of a save holds the position, and so is rewritten whenever its entity moves. It therefore takes only
// small components, up to a total size. The others are stored apart, as parts.
const (
	maxComponentInHead = 256
	maxHeadBytes       = 1024
)

// writer writes the saves of one checkpoint, in the form that [document] reads.
type writer struct {
	*Saves
	heads   []byte // end to end
	members wire.List
	value   []byte
}

// reserve starts another block of heads before this one would have to grow, and copy them all.
func (w *writer) reserve(headsLeft int) {
	const usualHeadLimit, headsPerBlock = 2 * maxHeadBytes, 256
	if cap(w.heads)-len(w.heads) < usualHeadLimit {
		w.heads = make([]byte, 0, usualHeadLimit+min(headsLeft, headsPerBlock)*maxComponentInHead)
	}
}

// write returns an entity's head, and those of its parts that the store does not have.
func (w *writer) write(slot entity.Slot, player *session.Session) (head []byte, parts []port.Part) {
	start, r := len(w.heads), w.states.At(slot)
	w.heads = append(w.heads, '{')
	at, placed := w.space.Position(slot)
	bound, departing := w.bindings.Get(slot), w.Departing(slot)
	if departing {
		at = *bound.at
	}
	if placed {
		w.heads = append(at.AppendJSON(append(w.heads, `"position":`...)), ',')
	}
	parts = w.gatherComponents(slot, r, player != nil)
	w.heads = append(append(append(w.heads, `"components":{`...), w.members...), '}')
	if player != nil {
		if home, known := w.space.Home(slot); known && !departing {
			w.heads = home.AppendJSON(append(w.heads, `,"home":`...))
		}
		if w.gatherCooldowns(player, r); len(w.members) > 0 {
			w.heads = append(append(append(w.heads, `,"cooldowns":{`...), w.members...), '}')
		}
		if bound != nil {
			w.heads = append(append(w.heads, ','), bound.member...)
		}
		if departing {
			w.heads = strconv.AppendInt(append(w.heads, `,"arriving":true,"sentAt":`...), w.port.Now, 10)
			w.heads = strconv.AppendBool(append(w.heads, `,"seated":`...), player.HasPlayed())
		}
		if r.wasNew && !player.HasPlayed() { // it was sent on before OnCreate could run
			w.heads = append(w.heads, `,"new":true`...)
		}
	}
	if r.unknown != nil && len(r.unknown.members) > 0 {
		w.heads = append(append(w.heads, ','), r.unknown.members...)
	}
	w.heads = append(w.heads, '}')
	return slices.Clip(w.heads[start:]), parts
}

// gatherComponents lists the components that go in the head, and returns the changes to the parts.
func (w *writer) gatherComponents(slot entity.Slot, r *saveState, player bool) (changed []port.Part) {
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
		if size := len(p.JSON()) + len(p.Goods()); size <= maxComponentInHead && len(w.members)+size <= maxHeadBytes || size == 0 {
			w.value = appendComponent(w.value[:0], p, r.unknown)
			w.members.AddField(c.Name, w.value)
		} else if apart = append(apart, c.Name); p.ChangedIn() > w.takenRound || !slices.Contains(r.partNames, c.Name) {
			changed = append(changed, port.Part{Name: c.Name, Save: appendComponent(nil, p, r.unknown)})
		}
		for _, former := range c.FormerNames {
			if !r.unknown.has(former) {
				w.members.AddField(former, tombstone(c.Name))
			}
		}
	}
	r.unknown.addComponents(&w.members)
	for _, name := range r.partNames {
		if !slices.Contains(apart, name) {
			changed = append(changed, port.Part{Name: name})
		}
	}
	r.partNames = apart
	return changed
}

// gatherCooldowns lists when each ends by the wall clock, so that logging in again does not end it.
func (w *writer) gatherCooldowns(player *session.Session, r *saveState) {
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
			saves = append(saves, port.Part{Name: c.Name, Save: appendComponent(nil, p, s.states.At(entity.World).unknown)})
			for _, former := range c.FormerNames {
				if !s.states.At(entity.World).unknown.has(former) {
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
