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

const longestStep = 23 // an id of 8 bytes and three numbers of 5

// News is the little that a viewer reads of a body on most ticks. It fits in one cache line.
type News struct {
	Flags    Flags
	stepSize uint8
	step     [longestStep]byte
	stamp    uint64 // which refresh last found it in a view
}

// AppendStep appends the binary step of a body that is Stepped, to a list that has room for the longest.
// Copying a fixed size is much quicker than copying the exact one.
func (n *News) AppendStep(steps []byte) []byte {
	end := len(steps)
	*(*[longestStep]byte)(steps[end : end+longestStep]) = n.step
	return steps[:end+int(n.stepSize)]
}

// View is what one player sees, for all of the player's connections.
type View struct {
	Seen   []*Body  // all but the player
	Events [][]byte // of this tick

	offered []*Body // came within sight in this tick, or may have
	crowded bool    // something in sight was left out
}

// Difference is how a view changed in this tick.
type Difference struct {
	Spawned, Kept, Gone []*Body
	Changed             []*Body // those of Kept that are Changed
	Steps               []byte  // those of Kept that are Stepped, in binary and in order
}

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

// Viewers yields the players in the world, cell by cell. Neighbours see much the same bodies, so
// in this order those stay in the processor's cache.
func (w *World) Viewers(yield func(*Body) bool) {
	for _, c := range w.space.viewers.all {
		for _, e := range c.entries {
			if !yield(e.body) {
				return
			}
		}
	}
}

// Refresh brings a player's view up to date. The result is good until the next call.
func (w *World) Refresh(viewer *Body) *Difference {
	v, d := viewer.View, &w.Frames.difference
	d.Changed, d.Gone = d.Changed[:0], d.Gone[:0]

	// A crowded view chooses again twice a second, and each on a tick of its own.
	period := uint64(w.Settings.TickRate/2 + 1)
	offered := v.offered
	if viewer.Flags&Reanchored != 0 || v.crowded && (w.Tick+uint64(viewer.ID))%period == 0 {
		offered = w.lookAround(viewer, d)
	}
	seen := w.followSeen(viewer, d)
	kept := len(v.Seen)
	for _, b := range offered {
		if b.stamp == seen || b == viewer {
			continue
		}
		if most := w.Settings.MaxVisible; most > 0 && len(v.Seen) >= most-1 {
			v.crowded = true
			break
		}
		v.Seen = append(v.Seen, b)
	}
	d.Kept, d.Spawned, v.offered = v.Seen[:kept], v.Seen[kept:], Emptied(v.offered)
	return d
}

// followSeen notes what became of each body in a view. It returns the stamp of those that stay.
// This loop is most of the core's work.
func (w *World) followSeen(viewer *Body, d *Difference) (stamp uint64) {
	stamp = w.Frames.newStamp()
	seen := viewer.View.Seen
	steps := slices.Grow(d.Steps[:0], (len(seen)+1)*longestStep)
	for i := 0; i < len(seen); {
		b := seen[i]
		if b.Flags&(Hidden|Reanchored) != 0 && (b.Flags&Hidden != 0 || !within(&viewer.anchor, &b.anchor, w.space.sight)) {
			d.Gone = append(d.Gone, b)
			seen = without(seen, i)
			continue
		}
		if b.Flags&Stepped != 0 {
			steps = b.AppendStep(steps)
		} else if b.Flags&Changed != 0 {
			d.Changed = append(d.Changed, b)
		}
		b.stamp = stamp
		i++
	}
	viewer.View.Seen, d.Steps = seen, steps
	return stamp
}

// without removes one body from a list by putting the last in its place.
func without(bodies []*Body, i int) []*Body {
	last := len(bodies) - 1
	bodies[i], bodies[last] = bodies[last], nil
	return bodies[:last]
}

// lookAround returns all that a viewer should see, and drops the rest from its view.
func (w *World) lookAround(viewer *Body, d *Difference) []*Body {
	v, most := viewer.View, w.Settings.MaxVisible
	found := w.space.bodies.around(w.space.found[:0], viewer.anchor, w.space.sight)
	if v.crowded = most > 0 && len(found) > most; v.crowded {
		found = w.nearest(viewer, found, most)
	}
	stamp := w.Frames.newStamp()
	for _, b := range found {
		b.stamp = stamp
	}
	for i := len(v.Seen) - 1; i >= 0; i-- {
		if b := v.Seen[i]; b.stamp != stamp {
			d.Gone, v.Seen = append(d.Gone, b), without(v.Seen, i)
		}
	}
	w.space.found = found
	return found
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
