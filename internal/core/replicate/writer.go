package replicate

import (
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/space"
	"github.com/tickworld/tickworld/internal/delta"
	"github.com/tickworld/tickworld/internal/motion"
)

// writer makes the updates of the connections that take one format. It changes nothing outside itself and its cache.
// An entity's handle is its slot.
type writer struct {
	*Views
	codec delta.Codec
	kind  port.FrameKind
	// steps is [stepped] in a format that spells out every step, and zero where clients take the steps themselves.
	steps flags

	cache   *cache  // which the writers on all cores share
	entries []entry // those that this one has added to it
	arena   arena   // holds their bytes

	update  delta.Update
	entity  delta.Entity
	pose    motion.Pose
	scratch delta.Piece
}

// addWholeView fills the update for a client that starts afresh.
func (w *writer) addWholeView(v *view) {
	u := &w.update
	w.add(&u.Resources, newOnlookers, entity.World)
	w.add(&u.Spawns, audience{stranger, owner}, v.player)
	w.add(&u.Spawns, audience{stranger, watcher}, v.watched...)
	w.add(&u.Spawns, newOnlookers, v.seen...)
}

// addChanges fills the update for a client that holds the view as it was before this tick.
func (w *writer) addChanges(v *view, d *diff) {
	u := &w.update
	u.Renames = w.renames(v, d)
	if w.entities.IsDirty(entity.World, entity.PublicChanged) {
		w.add(&u.Resources, onlookers, entity.World)
	}
	w.add(&u.Spawns, newOnlookers, d.spawned...)
	if w.steps != 0 {
		w.addWhere(&u.Changes, onlookers, d.kept, stepped, stepped)
	}
	if w.entities.IsDirty(v.player, entity.PrivateChanged) {
		w.add(&u.Changes, audience{owner, owner}, v.player)
	} else if w.flags[v.player]&(changed|w.steps) != 0 {
		w.add(&u.Changes, onlookers, v.player)
	}
	w.addWhere(&u.Changes, onlookers, d.changed, w.steps, 0)
	for _, e := range d.watched {
		if e.before == stranger {
			w.add(&u.Spawns, e.audience, e.slot)
		} else if e.before != e.after || w.flags[e.slot]&(changed|w.steps) != 0 || w.entities.IsDirty(e.slot, entity.PrivateChanged) {
			w.add(&u.Changes, e.audience, e.slot)
		}
	}
	for s, reason := range w.despawns(d) {
		w.codec.AddDespawn(&u.Despawns, delta.Handle(s), w.entities.ID(s), reason)
	}
}

// add appends the entries of some entities to a list of the update.
func (w *writer) add(list *delta.Piece, a audience, slots ...entity.Slot) {
	if len(slots) > 0 {
		w.addWhere(list, a, slots, 0, 0)
	}
}

// addWhere is add for the entities whose flags under a mask are the wanted ones.
func (w *writer) addWhere(list *delta.Piece, a audience, slots []entity.Slot, mask, wanted flags) {
	latest := w.cache.latest
	for _, s := range slots {
		if w.flags[s]&mask != wanted {
			continue
		}
		e := latest[s].Load()
		if e == nil || e.audience != a {
			e = w.find(s, a)
		}
		list.Add(e.Piece)
	}
}

func (w *writer) encode(s entity.Slot, a audience) delta.Piece {
	e := &w.entity
	if e.Components = w.appendValues(e.Components[:0], s, a); s == entity.World {
		w.codec.AddResources(&w.scratch, e.Components)
		return w.arena.take(&w.scratch)
	}
	w.space.ReadPose(s, &w.pose)
	e.Handle, e.ID, e.Before, e.After = delta.Handle(s), w.entities.ID(s), &w.pose, &w.pose
	if a.before == stranger {
		e.Name = w.sessions.At(s).Identity().Name
		w.codec.AddSpawn(&w.scratch, e)
	} else {
		if e.Teleport = w.entities.IsDirty(s, space.Jumped); w.entities.IsDirty(s, space.Posed) {
			e.Before = w.space.FormerPose(s)
		}
		w.codec.AddChange(&w.scratch, e)
	}
	return w.arena.take(&w.scratch)
}

// frame encodes the update into an arena.
func (w *writer) frame(conn port.ConnID, into *arena) port.Frame {
	w.codec.AddUpdate(&w.scratch, &w.update)
	p := into.take(&w.scratch)
	return port.Frame{Conn: conn, Kind: w.kind, Data: p.Data, Shared: p.Shared}
}
