package sim

import (
	"cmp"
	"slices"
)

// Flags say what happened to a body in this tick.
type Flags uint8

// What can happen to a body.
const (
	Stepped    Flags = 1 << iota // to others, it only walked
	Changed                      // to others, it did more than walk
	Confided                     // a component that only its owner sees has changed
	Reanchored                   // who sees it may have changed
	Hidden                       // nobody can see it; this one outlasts the tick
)

// News is the little that a viewer reads of a body on most ticks. It fits in one cache line.
type News struct {
	Flags    Flags
	stepSize uint8
	step     [23]byte // the longest step: an id of 8 bytes and three numbers of 5
	stamp    uint64   // which refresh last found it in a view
}

// View is what one player sees, for all of the player's connections.
type View struct {
	Seen   []*Body  // all but the player
	Events [][]byte // of this tick

	offered []*Body // came within sight in this tick, or may have
	crowded bool    // something in sight was left out
}

// Difference is how a view changed in this tick.
type Difference struct{ Stepped, Changed, Spawned, Gone []*Body }

// OfferNewcomers tells each view of the bodies whose anchors landed within its sight.
func (w *World) OfferNewcomers() {
	for _, b := range w.Touched {
		if b.Flags&(Reanchored|Hidden) == Reanchored {
			for _, viewer := range w.ViewersOf(b) {
				if viewer.Flags&Reanchored == 0 { // one that moved looks for itself
					viewer.View.offered = append(viewer.View.offered, b)
				}
			}
		}
	}
}

// Refresh brings a player's view up to date. The result is good until the next call.
func (w *World) Refresh(viewer *Body) *Difference {
	v, d := viewer.View, &w.Frames.difference
	d.Stepped, d.Changed, d.Spawned, d.Gone = d.Stepped[:0], d.Changed[:0], d.Spawned[:0], d.Gone[:0]
	w.Frames.stamp++
	stamp := w.Frames.stamp

	// A crowded view chooses again twice a second, and each on a tick of its own.
	period := uint64(w.Settings.TickRate/2 + 1)
	lookAround := viewer.Flags&Reanchored != 0 || v.crowded && (w.Tick+uint64(viewer.ID))%period == 0
	if lookAround {
		w.lookAround(viewer, stamp)
	}

	kept := v.Seen[:0]
	for _, b := range v.Seen {
		if lookAround && b.stamp != stamp ||
			b.Flags&(Hidden|Reanchored) != 0 && (b.Flags&Hidden != 0 || !within(&viewer.anchor, &b.anchor, w.space.sight)) {
			d.Gone = append(d.Gone, b)
			continue
		}
		b.stamp = stamp + 1
		kept = append(kept, b)
		if b.Flags&Stepped != 0 {
			d.Stepped = append(d.Stepped, b)
		} else if b.Flags&Changed != 0 {
			d.Changed = append(d.Changed, b)
		}
	}
	clear(v.Seen[len(kept):])
	w.Frames.stamp++

	offered := v.offered
	if lookAround {
		offered = w.space.found
	}
	for _, b := range offered {
		if b.stamp == stamp+1 || b == viewer {
			continue
		}
		if len(kept) >= w.Settings.MaxVisible-1 && w.Settings.MaxVisible > 0 {
			v.crowded = true
			break
		}
		kept, d.Spawned = append(kept, b), append(d.Spawned, b)
	}
	v.Seen, v.offered = kept, Emptied(v.offered)
	return d
}

// lookAround leaves in w.space.found all that a viewer should see, and stamps it.
func (w *World) lookAround(viewer *Body, stamp uint64) {
	found := w.space.bodies.around(w.space.found[:0], viewer.anchor, w.space.sight)
	most := w.Settings.MaxVisible
	if viewer.View.crowded = most > 0 && len(found) > most; viewer.View.crowded {
		found = w.nearest(viewer, found, most)
	}
	for _, b := range found {
		b.stamp = stamp
	}
	w.space.found = found
}

type ranked struct {
	body    *Body
	squared float64
}

// nearest cuts a list to the viewer and those nearest to it.
func (w *World) nearest(viewer *Body, bodies []*Body, most int) []*Body {
	ranks := w.Frames.ranks[:0]
	for _, b := range bodies {
		squared := -1.0
		if b != viewer {
			squared = squaredDistance(&viewer.position, &b.position)
		}
		ranks = append(ranks, ranked{b, squared})
	}
	slices.SortFunc(ranks, func(a, b ranked) int {
		if a.squared != b.squared {
			return cmp.Compare(a.squared, b.squared)
		}
		return cmp.Compare(a.body.ID, b.body.ID)
	})
	for i, r := range ranks[:most] {
		bodies[i] = r.body
	}
	w.Frames.ranks = ranks
	return bodies[:most]
}

// Clear forgets all that a player saw.
func (v *View) Clear() { *v = View{} }
