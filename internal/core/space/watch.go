package space

import (
	"maps"
	"slices"

	"github.com/tickworld/tickworld/internal/core/entity"
)

// Watches is who sees what from any distance.
type Watches struct {
	m         *Map
	ends      *entity.BySlot[*watches] // nil for most
	count     int
	justEnded map[watch]uint64 // in this tick, with when each began: one that is renewed in time was never broken
}

// watches are one entity's ends of the watch relation.
type watches struct {
	watched  map[entity.Slot]watchState // by it, if it is a viewer
	watchers []entity.Slot              // in no order
}

type watch struct{ viewer, target entity.Slot }

type watchState struct {
	reasons []string // never written in place, so that a rollback can put the old list back
	began   uint64   // the tick
	index   int      // of the viewer among the target's watchers
}

// Set gives a viewer a reason to watch an entity, or takes that reason away. Both must be in the world.
func (ws *Watches) Set(viewer, target entity.Slot, reason string, watching bool) {
	reasons := ws.of(viewer).watched[target].reasons
	switch i := slices.Index(reasons, reason); {
	case viewer == target || watching == (i >= 0):
	case watching:
		ws.setReasons(viewer, target, append(slices.Clip(reasons), reason))
	default:
		ws.setReasons(viewer, target, slices.Concat(reasons[:i], reasons[i+1:]))
	}
}

// Has reports whether a viewer watches an entity: because the game said so, or as the space that it is in.
func (ws *Watches) Has(viewer, target entity.Slot) bool {
	return ws.asked(viewer, target) || ws.m.entities.IsSpace(target) && ws.ownSpace(viewer) == target
}

// AppendWatched appends up to a number of the entities that a viewer watches, and reports whether that is all.
// Its space has the first place, and then those with the lowest ids.
func (ws *Watches) AppendWatched(list []entity.Slot, viewer entity.Slot, most int) (_ []entity.Slot, all bool) {
	start := len(list)
	own := ws.ownSpace(viewer)
	if own != entity.World {
		list = append(list, own)
	}
	rest := len(list)
	for s := range ws.of(viewer).watched {
		if s != own {
			list = append(list, s)
		}
	}
	if len(list)-start <= most {
		slices.Sort(list[rest:]) // any repeatable order will do
		return list, true
	}
	ws.m.entities.SortByID(list[rest:])
	return list[:start+most], false
}

// ownSpace returns the space that a viewer is in, or the World for the main one.
func (ws *Watches) ownSpace(viewer entity.Slot) entity.Slot {
	if a := ws.m.anchors.Read(viewer); a.viewer && ws.m.spaceOf(&a.at) != 0 {
		if space, found := ws.m.entities.Lookup(a.at.Space()); found {
			return space
		}
	}
	return entity.World
}

func (ws *Watches) asked(viewer, target entity.Slot) bool {
	if ws.count == 0 {
		return false
	}
	_, watching := ws.began(viewer, target)
	return watching
}

func (ws *Watches) began(viewer, target entity.Slot) (tick uint64, watching bool) {
	state, watching := ws.of(viewer).watched[target]
	return state.began, watching
}

// endAll ends all the watches of an entity that is leaving the world, and those of it, whatever their reasons.
func (ws *Watches) endAll(s entity.Slot) {
	w := *ws.ends.At(s)
	if w == nil {
		return
	}
	for _, target := range slices.Sorted(maps.Keys(w.watched)) {
		ws.setReasons(s, target, nil)
	}
	for _, viewer := range slices.Sorted(slices.Values(w.watchers)) {
		ws.setReasons(viewer, s, nil)
	}
}

func (ws *Watches) of(s entity.Slot) watches {
	if w := ws.ends.Get(s); w != nil {
		return *w
	}
	return watches{}
}

// setReasons makes a change that can be rolled back. A watch lasts while it has any reason.
func (ws *Watches) setReasons(viewer, target entity.Slot, reasons []string) {
	former := ws.link(viewer, target, reasons)
	if ws.m.entities.Tx.Open() {
		ws.m.entities.Tx.OnRollback(func() { ws.link(viewer, target, former) })
	}
	if len(former) == 0 || len(reasons) == 0 {
		ws.m.entities.SetDirty(viewer, Rewatched)
		ws.m.port.Digest.Add("watches", uint64(ws.m.entities.ID(viewer)), uint64(ws.m.entities.ID(target)))
	}
}

// link replaces the reasons for a watch, and returns the former ones. Its cost does not follow the number of watches.
func (ws *Watches) link(viewer, target entity.Slot, reasons []string) (former []string) {
	for _, s := range [...]entity.Slot{viewer, target} {
		if *ws.ends.At(s) == nil {
			*ws.ends.At(s) = &watches{}
		}
	}
	from, to := *ws.ends.At(viewer), *ws.ends.At(target)
	state, exists := from.watched[target]
	if former = state.reasons; len(reasons) == 0 {
		ws.unlink(viewer, target, state)
		return former
	}
	if !exists {
		began, unbroken := ws.justEnded[watch{viewer, target}]
		if !unbroken {
			began = ws.m.port.Tick
		}
		if from.watched == nil {
			from.watched = map[entity.Slot]watchState{}
		}
		state.began, state.index, to.watchers = began, len(to.watchers), append(to.watchers, viewer)
		ws.count++
	}
	state.reasons = reasons
	from.watched[target] = state
	return former
}

func (ws *Watches) unlink(viewer, target entity.Slot, state watchState) {
	from, to := *ws.ends.At(viewer), *ws.ends.At(target)
	last := to.watchers[len(to.watchers)-1] // it takes the viewer's place
	ofLast := ws.of(last).watched
	moved := ofLast[target]
	moved.index = state.index
	ofLast[target], to.watchers[state.index] = moved, last
	to.watchers = to.watchers[:len(to.watchers)-1]
	if delete(from.watched, target); len(from.watched) == 0 {
		from.watched = nil // a map never shrinks
	}
	ws.justEnded[watch{viewer, target}] = state.began
	ws.count--
}
