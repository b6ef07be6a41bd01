package replicate

import (
	"iter"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/net/protocol"
)

// followWatched is followSeen for what a view watches, in a tick in which that is the same.
func (b *builder) followWatched(v *view, d *diff, known uint32) {
	v.watched = slices.DeleteFunc(v.watched, func(s entity.Slot) bool {
		if b.stamps[s] = known; b.flags[s]&recheck != 0 && !b.space.Sees(v.player, s) {
			d.lost = append(d.lost, s)
			return true
		}
		d.watched = append(d.watched, viewed{s, audience{watcher, watcher}})
		return false
	})
}

// rewatch works out afresh what a view watches, up to a number of entities. Those that it saw
// anyway leave its seen ones. It returns those that it no longer watches.
func (b *builder) rewatch(v *view, d *diff, most int) (dropped []entity.Slot) {
	next, all := b.space.Watches.AppendWatched(b.nextWatched[:0], v.player, most)
	if b.nextWatched, v.crowded = next, !all; len(next)+len(v.watched) == 0 {
		return nil
	}
	seen, watched, kept := b.stampAll(v.seen), b.stampAll(v.watched), b.newStamp()
	for _, s := range next {
		before := stranger
		switch b.stamps[s] {
		case seen:
			before, v.players = onlooker, v.players-b.players(s)
		case watched:
			before = watcher
		}
		b.stamps[s], d.watched = kept, append(d.watched, viewed{s, audience{before, watcher}})
	}
	isKept := func(s entity.Slot) bool { return b.stamps[s] == kept }
	v.seen, dropped = slices.DeleteFunc(v.seen, isKept), slices.DeleteFunc(v.watched, isKept)
	v.watched, b.nextWatched = next, dropped
	return dropped
}

// demote sorts what a view no longer watches into what it goes on seeing, and what it loses.
// It takes the former from the entities that the view is missing, and returns the rest of those.
func (b *builder) demote(dropped, missing []entity.Slot, d *diff) []entity.Slot {
	if len(dropped) == 0 {
		return missing
	}
	inRange, demoted := b.stampAll(missing), b.newStamp()
	for _, s := range dropped {
		if b.stamps[s] == inRange {
			b.stamps[s], d.watched = demoted, append(d.watched, viewed{s, audience{watcher, onlooker}})
		} else {
			d.lost = append(d.lost, s)
		}
	}
	return slices.DeleteFunc(missing, func(s entity.Slot) bool { return b.stamps[s] == demoted })
}

// despawns yields what has left a view, and why. One who hides seems only to have gone out of view.
func (vs *Views) despawns(d *diff) iter.Seq2[entity.Slot, protocol.DespawnReason] {
	return func(yield func(entity.Slot, protocol.DespawnReason) bool) {
		for _, s := range d.gone {
			if !yield(s, vs.despawnReason(s, vs.space.OnMap(s) || vs.entities.Hidden(s))) {
				return
			}
		}
		for _, s := range d.lost {
			if !yield(s, vs.despawnReason(s, vs.entities.Present(s))) {
				return
			}
		}
	}
}

func (vs *Views) despawnReason(s entity.Slot, stillThere bool) protocol.DespawnReason {
	switch player := vs.sessions.At(s); {
	case stillThere:
		return protocol.DespawnOutOfView
	case player == nil:
		return protocol.DespawnRemoved
	case player.State() == ecs.Suspended:
		return protocol.DespawnDisconnected
	}
	return protocol.DespawnLogout
}
