package replicate

import (
	"slices"

	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/space"
)

// view is what one player sees, for all of the player's connections.
type view struct {
	player  entity.Slot
	seen    []entity.Slot // all but the player, and what it watches
	players int           // how many of those are
	watched []entity.Slot
	crowded bool // something in sight was left out

	listening bool // to this tick's announcements
	heard     int  // how many of those lie behind it
}

// contents yields all that a view holds, with how much its clients may know of each.
func (v *view) contents(yield func(entity.Slot, access) bool) {
	more := yield(v.player, owner)
	for _, s := range v.watched {
		more = more && yield(s, watcher)
	}
	for _, s := range v.seen {
		more = more && yield(s, onlooker)
	}
}

// diff is how a view changed in this tick.
type diff struct {
	spawned, kept, gone []entity.Slot
	changed             []entity.Slot // those of kept that have that flag
	flags               flags         // of all that were seen before, or are watched

	watched []viewed      // and those that it has just stopped watching, but still sees
	lost    []entity.Slot // were watched, and are gone

	events []*event
}

// offer tells a view to look at an entity.
func (vs *Views) offer(viewer, s entity.Slot) {
	if !vs.entities.IsDirty(viewer, space.Sight|space.Rewatched) { // else it looks at everything anyway
		vs.offers.add(viewer, s)
	}
}

// refresh brings a view up to date. The result is good until the next call.
func (b *builder) refresh(v *view) *diff {
	d := &b.diff
	d.changed, d.gone, d.watched, d.lost = d.changed[:0], d.gone[:0], d.watched[:0], d.lost[:0]

	// A crowded view chooses again each second, and each on a tick of its own.
	due := v.crowded && (b.port.Tick+uint64(b.entities.ID(v.player)))%uint64(b.port.Settings.TickRate) == 0
	var newcomers []entity.Slot
	if due || b.entities.IsDirty(v.player, space.Sight|space.Rewatched) {
		dropped := b.rewatch(v, d, b.quotaOf(0).all)
		newcomers = b.demote(dropped, b.lookAround(v, d), d)
		b.followSeen(v, d)
	} else {
		newcomers = b.admit(v, d, b.lookAtOffered(v, d))
	}
	kept := len(v.seen)
	for _, s := range newcomers {
		b.show(v, s)
	}
	d.kept, d.spawned = v.seen[:kept], v.seen[kept:]
	for _, w := range d.watched {
		if d.flags |= b.flags[w.slot]; w.after == onlooker {
			b.show(v, w.slot)
		}
	}
	return d
}

// lookAtOffered is all that most views need in a tick. It drops what has left sight, and returns what has come.
func (b *builder) lookAtOffered(v *view, d *diff) []entity.Slot {
	b.offered = slices.DeleteFunc(b.offers.read(v.player, b.offered), func(s entity.Slot) (again bool) {
		again = b.ownFlags[s]&offered != 0
		b.ownFlags[s] |= offered
		return again
	})
	known := b.followSeen(v, d)
	b.followWatched(v, d, known)
	return slices.DeleteFunc(b.offered, func(s entity.Slot) bool {
		b.ownFlags[s] &^= offered
		return b.stamps[s] == known || !b.space.Sees(v.player, s)
	})
}

// followSeen notes what became of each entity in a view.
// Those that may have been offered again, and are still seen, get the stamp that it returns.
func (b *builder) followSeen(v *view, d *diff) (known uint32) {
	known = b.newStamp()
	b.indexes, d.flags = pick(b.indexes, v.seen, b.ownFlags, recheck|offered|changed)
	for _, i := range slices.Backward(b.indexes) { // so that dropping one moves none that is yet to come
		s := v.seen[i]
		if b.ownFlags[s]&(recheck|offered) != 0 {
			if b.stamps[s] = known; !b.space.Sees(v.player, s) {
				b.drop(v, d, int(i))
				continue
			}
		}
		if b.ownFlags[s]&changed != 0 {
			d.changed = append(d.changed, s)
		}
	}
	return known
}

// pick returns the indexes in a list of the entities that have any wanted flag, and the flags of all together.
func pick(room []int32, list []entity.Slot, bySlot []flags, wanted flags) (_ []int32, all flags) {
	indexes, n := slices.Grow(room[:0], len(list))[:len(list)], 0
	for i, s := range list {
		f := bySlot[s]
		indexes[n] = int32(i) // written before it is judged, which leaves no branch for the processor to guess
		if all |= f; f&wanted != 0 {
			n++
		}
	}
	return indexes[:n], all
}

// lookAround works out afresh what a view sees unwatched. It drops what should not be there, and returns what is missing.
func (b *builder) lookAround(v *view, d *diff) []entity.Slot {
	b.candidates = b.space.AppendInRange(b.candidates[:0], v.player)
	watched := b.stampAll(v.watched)
	found := slices.DeleteFunc(b.candidates, func(s entity.Slot) bool {
		return s == v.player || b.stamps[s] == watched || !b.space.Sees(v.player, s)
	})
	return b.replaceSeen(v, d, b.choose(v, found, b.quotaOf(len(v.watched))))
}

// replaceSeen drops from a view what is not in a list, and cuts the list down to what is not in the view.
func (b *builder) replaceSeen(v *view, d *diff, list []entity.Slot) (missing []entity.Slot) {
	wanted, known := b.stampAll(list), b.newStamp()
	for i, s := range slices.Backward(v.seen) {
		if b.stamps[s] == wanted {
			b.stamps[s] = known
		} else {
			b.drop(v, d, i)
		}
	}
	return slices.DeleteFunc(list, func(s entity.Slot) bool { return b.stamps[s] == known })
}

func (vs *Views) show(v *view, s entity.Slot) {
	v.seen, v.players = append(v.seen, s), v.players+vs.players(s)
}

// drop removes an entity from those that a view sees, by putting the last in its place.
func (vs *Views) drop(v *view, d *diff, i int) {
	s, last := v.seen[i], len(v.seen)-1
	d.gone, v.players = append(d.gone, s), v.players-vs.players(s)
	v.seen[i] = v.seen[last]
	v.seen = v.seen[:last]
}

// newStamp returns a number that no entity bears. Stamps compare two lists without a map.
func (b *builder) newStamp() uint32 {
	b.stamp++
	return b.stamp
}

func (b *builder) stampAll(list []entity.Slot) uint32 {
	stamp := b.newStamp()
	for _, s := range list {
		b.stamps[s] = stamp
	}
	return stamp
}
