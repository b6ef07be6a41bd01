package replicate

import (
	"math"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/schema"
)

// incumbency is the share of its distance that counts for an entity which a full view shows already.
// Without it, those at the edge would come and go all the time.
const incumbency = 0.8

// quota is how many entities a view may hold beside its player and what that watches, and how many of them may be players.
type quota struct{ all, players int }

// quotaOf returns the quota of a view that watches so many entities.
func (vs *Views) quotaOf(watched int) quota {
	settings := &vs.port.Settings
	if settings.MaxVisible == 0 {
		return quota{math.MaxInt, math.MaxInt}
	}
	q := quota{all: settings.MaxVisible - 1 - watched}
	if q.players = q.all; settings.MaxVisiblePlayers > 0 {
		q.players = min(q.all, settings.MaxVisiblePlayers-1)
	}
	return q
}

// players returns 1 for a player, and 0 for any other entity.
func (vs *Views) players(s entity.Slot) int {
	if vs.sessions.At(s) != nil {
		return 1
	}
	return 0
}

// admit returns the newcomers that a view is to show. If one does not fit and could outrank something that is
// shown, the view chooses again at once. One that has only walked into range is too far away for that.
func (b *builder) admit(v *view, d *diff, newcomers []entity.Slot) []entity.Slot {
	if len(newcomers) == 0 {
		return nil
	}
	q, used, contested := b.quotaOf(len(v.watched)), quota{len(v.seen), v.players}, false
	admitted := b.candidates[:0]
	for _, s := range newcomers {
		if next := (quota{used.all + 1, used.players + b.players(s)}); next.all <= q.all && next.players <= q.players {
			admitted, used = append(admitted, s), next
		} else {
			outranksByKind := next.players > used.players && next.players <= q.players
			v.crowded, contested = true, contested || q.all > 0 && (outranksByKind || b.isNear(v, s))
		}
	}
	if b.candidates = admitted; !contested {
		return admitted
	}
	b.candidates = append(append(admitted[:0], v.seen...), newcomers...)
	missing := b.replaceSeen(v, d, b.choose(v, b.candidates, q))
	gone := b.stampAll(d.gone)
	d.changed = slices.DeleteFunc(d.changed, func(s entity.Slot) bool { return b.stamps[s] == gone })
	return missing
}

// isNear reports whether an entity could outrank the farthest that a view can hold, which is at 9/8 of the radius.
func (vs *Views) isNear(v *view, s entity.Slot) bool {
	reach := incumbency * 9 / 8 * float64(vs.port.Settings.ViewRadius)
	return reach == 0 || vs.space.SquaredDistance(v.player, s) < reach*reach
}

// choose cuts a list down to a quota: the nearest players, and then the nearest of the other entities.
func (b *builder) choose(v *view, list []entity.Slot, q quota) []entity.Slot {
	if len(list) <= q.players {
		return list
	}
	players := 0
	for i, s := range list {
		if b.players(s) > 0 {
			list[i], list[players] = list[players], s
			players++
		}
	}
	chosen := b.keepNearest(v, list[:players], q.players)
	return append(chosen, b.keepNearest(v, list[players:], q.all-len(chosen))...)
}

// rank decides which entities a full view shows. The least wins.
type rank struct {
	squared float64
	id      ecs.Entity
	slot    entity.Slot
}

func (r rank) less(other rank) bool {
	return r.squared < other.squared || r.squared == other.squared && r.id < other.id
}

// keepNearest cuts a list down to a number of entities, and notes if that leaves any out.
func (b *builder) keepNearest(v *view, list []entity.Slot, most int) []entity.Slot {
	if len(list) <= most {
		return list
	}
	v.crowded = true
	shown := b.stampAll(v.seen)
	b.ranks = b.ranks[:0]
	for _, s := range list {
		r := rank{b.space.SquaredDistance(v.player, s), b.entities.ID(s), s}
		if b.stamps[s] == shown {
			r.squared *= incumbency * incumbency
		}
		b.ranks = append(b.ranks, r)
	}
	bringForward(b.ranks, most, b.port.Tick)
	for i, r := range b.ranks[:most] {
		list[i] = r.slot
	}
	return list[:most]
}

// bringForward moves the least n to the front, in no order. It is quickselect: a sort makes a large crowd's tick over a third longer.
func bringForward(list []rank, n int, seed uint64) {
	for n > 0 && n < len(list) {
		last := len(list) - 1
		pivot := int(schema.Mix(seed, uint64(last)) % uint64(len(list)))
		list[pivot], list[last] = list[last], list[pivot]
		less := 0
		for i := range last {
			if list[i].less(list[last]) {
				list[i], list[less] = list[less], list[i]
				less++
			}
		}
		list[less], list[last] = list[last], list[less]
		if n <= less {
			list = list[:less]
		} else {
			list, n = list[less+1:], n-less-1
		}
	}
}
