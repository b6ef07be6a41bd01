package replicate

import (
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/space"
	"github.com/tickworld/tickworld/internal/motion"
)

// flags sum up an entity's dirty flags in one byte, which every view that holds the entity reads in every tick.
type flags uint8

const (
	recheck flags = 1 << iota // those who see it may no longer do so
	offered                   // as recheck, but only for the view that is being refreshed
	changed                   // it did more than keep its course
	stepped                   // it moved without a jump, and its public components are the same
	walking                   // clients of the binary form move it on each frame, so they need one
	renamed
)

// gatherFlags sets the flags of the entities that changed in this tick, and offers views what may have come into them.
func (vs *Views) gatherFlags() {
	vs.flags = grown(vs.flags, vs.entities)
	for _, s := range vs.entities.Dirty() {
		if vs.entities.IsDirty(s, space.Sight) {
			vs.flags[s] = recheck
			if player := vs.sessions.At(s); player != nil && vs.getsUpdates(player) {
				vs.viewOf(s) // builders only read the table of views
			}
			vs.candidates = vs.space.AppendMaybeSeeing(vs.candidates[:0], s)
			for _, viewer := range vs.candidates {
				vs.offer(viewer, s)
			}
		}
		if vs.entities.IsDirty(s, space.Posed|entity.PublicChanged) && (vs.entities.Present(s) || vs.sessions.At(s) != nil) {
			vs.flags[s] |= vs.changeFlags(s)
		}
	}
	for _, c := range vs.space.Crossings() {
		vs.offer(c.Viewer, c.Target)
	}
	for _, s := range vs.renamed {
		vs.flags[s] |= renamed
	}
}

func (vs *Views) changeFlags(s entity.Slot) flags {
	f := changed
	if vs.entities.IsDirty(s, space.Moved) && !vs.entities.IsDirty(s, entity.PublicChanged|space.Jumped) {
		if vs.entities.IsDirty(s, space.Steady) {
			return stepped | walking
		}
		f |= stepped
	}
	var pose motion.Pose
	if vs.space.ReadPose(s, &pose); pose.Walks() {
		f |= walking
	}
	return f
}

func (vs *Views) clearFlags() {
	for _, s := range vs.entities.Dirty() {
		vs.flags[s] = 0
	}
	for _, s := range vs.renamed {
		vs.flags[s] = 0
	}
	vs.renamed = vs.renamed[:0]
}

// grown gives a list a place for each slot. Unlike an [entity.BySlot], it is contiguous in memory.
func grown[T any](bySlot []T, entities *entity.Table) []T {
	return append(bySlot, make([]T, entities.Slots()-len(bySlot))...)
}
