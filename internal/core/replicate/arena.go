package replicate

import (
	"slices"

	"github.com/tickworld/tickworld/internal/delta"
)

const pageSize = 64 << 10

// arena holds what one tick encodes, end to end in pages. A later tick reuses them, so a steady tick makes no garbage.
type arena struct {
	pages []*[pageSize]byte
	used  int    // how many pages
	free  []byte // the rest of the last of those
}

// reset starts another tick, and frees the pages that a burst took.
func (a *arena) reset() {
	a.pages = slices.Delete(a.pages, min(a.used+2, len(a.pages)), len(a.pages))
	a.used, a.free = 0, nil
}

// take moves a piece's contents into the arena, and leaves the piece empty.
func (a *arena) take(p *delta.Piece) (taken delta.Piece) {
	switch size := len(p.Data); {
	case size > pageSize:
		taken.Data, p.Data = p.Data, nil
	case size > len(a.free):
		if a.used == len(a.pages) {
			a.pages = append(a.pages, new([pageSize]byte))
		}
		a.free = a.pages[a.used][:]
		a.used++
		fallthrough
	default:
		copy(a.free, p.Data)
		taken.Data, a.free = a.free[:size:size], a.free[size:]
	}
	taken.Shared, p.Data, p.Shared = p.Shared, p.Data[:0], nil
	return taken
}
