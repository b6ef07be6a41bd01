package replicate

import (
	"sync/atomic"

	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/delta"
)

// cache holds what this tick has encoded in one format, as a linked list for each entity.
// An entry's bytes are the same whichever core encodes it, so it does not matter which comes first.
type cache struct {
	latest []atomic.Pointer[entry] // by slot
	used   bool                    // some connection has taken the format
}

// entry is an entity's spawn or change, or the world's resources, encoded for one audience.
type entry struct {
	viewed
	previous *entry
	delta.Piece
}

// find returns an entry, which it encodes if this tick has not. If two cores do that at once, both use the
// first that is done, so that a large value is still held once.
func (w *writer) find(s entity.Slot, a audience) *entry {
	latest := &w.cache.latest[s]
	for own := (*entry)(nil); ; {
		first := latest.Load()
		for e := first; e != nil; e = e.previous {
			if e.audience == a {
				return e
			}
		}
		if own == nil {
			w.entries = append(w.entries, entry{viewed: viewed{s, a}, Piece: w.encode(s, a)})
			own = &w.entries[len(w.entries)-1]
		}
		if own.previous = first; latest.CompareAndSwap(first, own) {
			return own
		}
	}
}

// forgetEntries comes once all cores have done.
func (w *writer) forgetEntries() {
	for i := range w.entries {
		w.cache.latest[w.entries[i].slot] = atomic.Pointer[entry]{}
	}
	w.entries = port.Emptied(w.entries)
	w.arena.reset()
}
