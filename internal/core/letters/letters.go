// Package letters owns a world's side of the mail: what it has posted and handled since the last
// checkpoint, and the fetching of letters for the addressees that it holds.
package letters

import (
	"math"

	"github.com/tickworld/tickworld/internal/core/persist"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/session"
)

// Letters holds a world's letters in transit. A letter is written by the checkpoint that holds the
// sender's side of the deal, and deleted, by an acknowledgement, in the one that holds its handler's effects.
// So what it carries is always in exactly one place.
type Letters struct {
	port     *port.Port
	saves    *persist.Saves
	sessions *session.Table

	posted     []port.Letter   // since the last checkpoint
	acked      []port.LetterID // likewise
	addressees []port.Address  // of the letters in the checkpoint that is not yet durable

	// taken has the letters that a fetch may still bring, and that must not be offered again.
	// With each is the checkpoint that acknowledges it.
	taken map[port.LetterID]uint64

	fetcher
	sweeper
	amendments []amendment
}

// inProgress stands for the checkpoint of a letter that is still being worked on.
const inProgress = math.MaxUint64

// New returns the letters of a world that has posted none.
func New(p *port.Port, saves *persist.Saves, sessions *session.Table) *Letters {
	return &Letters{port: p, saves: saves, sessions: sessions, taken: map[port.LetterID]uint64{}, fetcher: fetcher{boxes: map[port.Address]*box{}}}
}

// Post puts a letter in the next checkpoint, and asks for that.
func (l *Letters) Post(letter port.Letter) {
	l.posted = append(l.posted, letter)
	l.saves.Want()
}

// Reserve keeps a letter from being offered again while work on it goes on. It stays in the store.
func (l *Letters) Reserve(id port.LetterID) { l.taken[id] = inProgress }

// Reserved reports whether a letter is reserved, and has not been acknowledged since.
func (l *Letters) Reserved(id port.LetterID) bool { return l.taken[id] == inProgress }

// Acknowledge has the next checkpoint delete a letter.
func (l *Letters) Acknowledge(id port.LetterID) {
	l.acked, l.taken[id] = append(l.acked, id), l.saves.LastTaken()+1
	l.port.Digest.Add("letters", uint64(id))
}

// Take returns what the checkpoint that is being taken must write and delete.
func (l *Letters) Take() (posted []port.Letter, acked []port.LetterID) {
	posted, acked, l.posted, l.acked = l.posted, l.acked, nil, nil
	for i := range posted {
		if to := posted[i].To; l.boxes[to] != nil {
			l.addressees = append(l.addressees, to)
		}
	}
	return posted, acked
}

// Committed takes the news that the last checkpoint is durable. Those in this world to whom it holds letters need not wait for the next poll.
func (l *Letters) Committed() {
	l.Wake(l.addressees)
	l.addressees = nil
}

// Census counts what waits, so that a test can see that nothing is left over.
func (l *Letters) Census(counts map[string]int) {
	counts["letters"] = len(l.posted) + len(l.taken) + len(l.arrived) + len(l.amendments)
	counts["players' boxes"] = 0
	for to := range l.boxes {
		if to.World == "" {
			counts["players' boxes"]++
		}
	}
}
