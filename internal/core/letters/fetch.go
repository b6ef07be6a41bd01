package letters

import (
	"maps"
	"slices"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
)

const (
	// RetryAfter is how long a refused letter waits.
	RetryAfter = 10 * time.Second

	// maxPollInterval is the most time between two fetches for a box. It bounds the wait for a letter
	// that falls due, and for one from another world whose notification was lost.
	maxPollInterval = time.Second

	// maxRefused is how many refused letters a box remembers. It passes any more with its cursor.
	maxRefused = 1000
)

// fetcher brings in the letters of the world and of the players who are in it. It has one fetch
// out at a time, and asks for the next once all that the last brought has been offered.
type fetcher struct {
	boxes    map[port.Address]*box
	open     []*box // in order of opening; closed ones are dropped at the next poll
	awake    []*box // for the next fetch, in turn
	paging   []*box // whose Next the last fetch asked for
	polledAt int64  // when every box was last woken

	fetches  uint64 // how many have been asked for
	inFlight bool   // a fetch has yet to be answered
	arrived  []port.Letter
}

// box is a mailbox: the state of one addressee's fetches. It is awake while it wants one.
// A player's lasts from a join to the next leave.
type box struct {
	port.Cursor
	fetch    uint64 // the last that asked for it
	awake    bool
	more     bool            // it is part of the way through its due letters
	queue    []port.LetterID // of due letters, from the start of Next
	refused  []refusal
	rewindAt uint64 // the tick from which its cursor may go back to zero
}

// refusal is a refused letter, and the tick from which it is offered again.
type refusal struct {
	letter port.LetterID
	until  uint64
}

// Open starts to fetch the letters of an addressee that this world holds.
func (l *Letters) Open(to port.Address) {
	b := &box{Cursor: port.Cursor{To: to}}
	l.boxes[to], l.open = b, append(l.open, b)
	l.wake(b)
}

// Close stops that. Letters that are on their way to the box are left in the store.
func (l *Letters) Close(to port.Address) { delete(l.boxes, to) }

func (l *Letters) closed(b *box) bool { return l.boxes[b.To] != b }

func (l *Letters) wake(b *box) {
	if b != nil && !b.awake {
		b.awake, l.awake = true, append(l.awake, b)
	}
}

// Wake has the next fetch ask for those of some addressees that are here, since another world has posted to them.
func (l *Letters) Wake(addressees []port.Address) {
	for _, to := range addressees {
		l.wake(l.boxes[to])
	}
}

// NextFetch returns the request for the letters of the boxes that are awake, or nil if there are none or the last is not done with.
func (l *Letters) NextFetch() *port.Fetch {
	if l.inFlight || len(l.arrived) > 0 {
		return nil
	}
	// Any fetch from here on is asked for after these acknowledgements were durable, so cannot bring their letters.
	maps.DeleteFunc(l.taken, func(_ port.LetterID, checkpoint uint64) bool { return checkpoint <= l.saves.Durable() })
	l.pollIfDue()
	if len(l.awake)+len(l.amendments) == 0 {
		return nil
	}
	p := l.port
	l.fetches, l.inFlight = l.fetches+1, true
	fetch := &port.Fetch{Now: p.Now, Skip: slices.Sorted(maps.Keys(l.taken)), LookUp: l.lookUps()}
	fetch.Boxes = make([]port.Cursor, 0, len(l.awake))
	for _, b := range slices.DeleteFunc(l.awake, l.closed) {
		if !b.more {
			b.startAgain(p.Tick)
		}
		b.fetch, b.awake, b.more = l.fetches, false, false
		if b.Next = b.queue[:min(len(b.queue), port.PageLetters)]; len(b.Next) > 0 {
			l.paging = append(l.paging, b)
		}
		fetch.Boxes = append(fetch.Boxes, b.Cursor)
		for _, r := range b.refused {
			fetch.Skip = append(fetch.Skip, r.letter)
		}
	}
	l.awake = port.Emptied(l.awake)
	return fetch
}

// pollIfDue wakes every box, unless that was done lately.
func (l *Letters) pollIfDue() {
	p := l.port
	if since := p.Now - l.polledAt; since >= 0 && since < min(p.Settings.SaveEvery, maxPollInterval).Milliseconds() {
		return
	}
	l.polledAt, l.open = p.Now, slices.DeleteFunc(l.open, l.closed)
	for _, b := range l.open {
		l.wake(b)
	}
}

// startAgain forgets the refusals whose wait is over. It comes only after the last page, so that refused letters
// cannot starve later ones. No cursor lasts, since letters commit and fall due out of the order of their ids.
func (b *box) startAgain(tick uint64) {
	b.refused = slices.DeleteFunc(b.refused, func(r refusal) bool { return r.until <= tick })
	if b.rewindAt <= tick {
		b.After = 0
	}
}

// Arrive takes the answer to the fetch.
func (l *Letters) Arrive(fetched *port.Fetched) {
	l.inFlight, l.arrived = false, fetched.Letters
	for _, to := range fetched.More {
		if b := l.fetchedBox(to); b != nil {
			b.more = true
			l.wake(b)
		}
	}
	for _, b := range l.paging {
		if !b.more { // its turn came
			b.queue, b.more = b.queue[len(b.Next):], true
			l.wake(b)
		}
		if len(b.queue) == 0 {
			b.queue = nil // which frees it
		}
	}
	l.paging = port.Emptied(l.paging)
	for _, queue := range fetched.Queues {
		if b := l.fetchedBox(queue.To); b != nil {
			b.queue = queue.Letters
		}
	}
	l.amendAll(fetched.LookedUp)
}

// fetchedBox returns an addressee's box if the last fetch was for it. What was fetched for an
// earlier box may have been handled in another world since.
func (l *Letters) fetchedBox(to port.Address) *box {
	if b := l.boxes[to]; b != nil && b.fetch == l.fetches {
		return b
	}
	return nil
}

// Next returns a letter to offer to the game, or nil. Follow it with Acknowledge, Reserve, Refuse, Return or SetAside.
func (l *Letters) Next() *port.Letter {
	for len(l.arrived) > 0 {
		letter := &l.arrived[0]
		if l.arrived = l.arrived[1:]; l.fetchedBox(letter.To) != nil && l.taken[letter.ID] == 0 {
			return letter
		}
	}
	l.arrived = nil
	return nil
}

// Refuse leaves a letter in the store, to be offered again after a while.
func (l *Letters) Refuse(letter *port.Letter, wait time.Duration) {
	b, p := l.boxes[letter.To], l.port
	until := p.Tick + p.Settings.Ticks(wait)
	if len(b.refused) < maxRefused {
		b.refused = append(b.refused, refusal{letter.ID, until})
		return
	}
	if b.After == 0 {
		b.rewindAt = until
	}
	b.After = letter.ID
}
