package replicate

import (
	"bytes"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/space"
	"github.com/tickworld/tickworld/internal/delta"
	"github.com/tickworld/tickworld/internal/motion"
	"github.com/tickworld/tickworld/net/protocol"
)

// snapshot is what a client held when its updates stopped. Once it has read all that was on its way, it gets the
// delta from this to the present, however many ticks that spans. The values share their bytes with the world.
type snapshot struct {
	resources []delta.Value
	entities  []remembered
	index     map[ecs.Entity]int
}

// remembered is one entity of a snapshot.
type remembered struct {
	slot   entity.Slot
	id     ecs.Entity
	pose   motion.Pose
	values []delta.Value // each has only its Old

	renamed, jumped bool                   // since the snapshot
	left            protocol.DespawnReason // why it last left the view
	inView          bool                   // as the delta finds it
}

func (snap *snapshot) find(id ecs.Entity) *remembered {
	if i, found := snap.index[id]; found {
		return &snap.entities[i]
	}
	return nil
}

// takeSnapshot returns a view that has not yet been refreshed, as it was at the end of the last tick.
func (vs *Views) takeSnapshot(v *view) *snapshot {
	size := 1 + len(v.watched) + len(v.seen)
	snap := &snapshot{
		resources: vs.appendValues(nil, entity.World, audience{onlooker, stranger}),
		entities:  make([]remembered, 0, size), index: make(map[ecs.Entity]int, size),
	}
	for s, had := range v.contents {
		r := remembered{slot: s, id: vs.entities.ID(s), values: vs.appendValues(nil, s, audience{had, stranger})}
		if vs.space.ReadPose(s, &r.pose); vs.entities.IsDirty(s, space.Posed) {
			r.pose = *vs.space.FormerPose(s)
		}
		snap.index[r.id], snap.entities = len(snap.entities), append(snap.entities, r)
	}
	return snap
}

// noteMissed keeps what happens in this tick that a comparison with the snapshot would not show.
func (vs *Views) noteMissed(snap *snapshot, v *view, d *diff) {
	for s, reason := range vs.despawns(d) {
		if r := snap.find(vs.entities.ID(s)); r != nil {
			r.left, r.jumped, r.renamed = reason, true, r.id < port.FirstNonPlayerID // it may come back from anywhere, by any name
		}
	}
	for s := range v.contents {
		if jumped, renamed := vs.entities.IsDirty(s, space.Jumped), vs.flags[s]&renamed != 0; jumped || renamed {
			if r := snap.find(vs.entities.ID(s)); r != nil {
				r.jumped, r.renamed = r.jumped || jumped, r.renamed || renamed
			}
		}
	}
}

// canCatchUp reports whether a delta can lead from a snapshot to a view. It cannot if a player who is in both has
// logged in again and has another handle, since an update mentions an id only once.
func (w *writer) canCatchUp(v *view, snap *snapshot) bool {
	for s := range v.contents {
		if r := snap.find(w.entities.ID(s)); r != nil && r.slot != s {
			return false
		}
	}
	return true
}

// addChangesSince fills the update for a client that holds a snapshot.
func (w *writer) addChangesSince(v *view, snap *snapshot) {
	u, e := &w.update, &w.entity
	w.codec.AddResources(&u.Resources, w.valuesSince(snap.resources, entity.World, onlooker))
	var renames []protocol.Rename
	for s, has := range v.contents {
		r := snap.find(w.entities.ID(s))
		if r == nil {
			w.add(&u.Spawns, audience{stranger, has}, s)
			continue
		}
		if r.inView = true; r.renamed {
			renames = append(renames, protocol.Rename{ID: r.id, Name: w.sessions.At(s).Identity().Name})
		}
		w.space.ReadPose(s, &w.pose)
		*e = delta.Entity{Handle: delta.Handle(s), ID: r.id, Before: &r.pose, After: &w.pose, Teleport: r.jumped, Components: w.valuesSince(r.values, s, has)}
		w.codec.AddChange(&u.Changes, e)
	}
	for i := range snap.entities {
		if r := &snap.entities[i]; !r.inView {
			w.codec.AddDespawn(&u.Despawns, delta.Handle(r.slot), r.id, r.left)
		}
	}
	u.Renames = encodeRenames(renames)
}

// valuesSince returns the values of an entity that differ from those that a client holds. The list is good until the next entry is encoded.
func (w *writer) valuesSince(held []delta.Value, s entity.Slot, has access) []delta.Value {
	values := w.appendValues(w.entity.Components[:0], s, audience{stranger, has})
	for _, old := range held {
		if i := slices.IndexFunc(values, func(v delta.Value) bool { return v.Name == old.Name }); i >= 0 {
			values[i].Old = old.Old
		} else {
			values = append(values, old)
		}
	}
	return slices.DeleteFunc(values, func(v delta.Value) bool { return bytes.Equal(v.Old, v.New) })
}
