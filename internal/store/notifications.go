package store

import (
	"sync"

	"github.com/tickworld/tickworld/internal/core/port"
)

// maxQueued bounds a [Queue], in units of [port.Publication.Weight]: about 20 MB. That is several worlds' bursts.
const maxQueued = 40000

// Queue holds notifications until they are taken. Once it is full, as while its world is paused
// or its database is down, it drops the rest. It is safe for concurrent use.
type Queue struct {
	mu     sync.Mutex
	queued port.Notifications
	weight int
}

// Add queues all of some notifications, or none.
func (q *Queue) Add(n port.Notifications) {
	weight := len(n.Letters)
	for i := range n.Events {
		weight += n.Events[i].Weight()
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.weight+weight > maxQueued {
		n, weight = port.Notifications{Missed: true}, 0
	}
	q.queued.Events, q.queued.Letters = append(q.queued.Events, n.Events...), append(q.queued.Letters, n.Letters...)
	q.queued.Missed, q.weight = q.queued.Missed || n.Missed, q.weight+weight
}

// Take empties the queue.
func (q *Queue) Take() (n port.Notifications) {
	q.mu.Lock()
	defer q.mu.Unlock()
	n, q.queued, q.weight = q.queued, port.Notifications{}, 0
	return n
}

// DueAddressees returns those for whom some new letters are due at once, each once. Other worlds are told of them,
// so that they need not wait for their next poll.
func DueAddressees(letters []port.Letter) (due []port.Address) {
	seen := map[port.Address]bool{}
	for i := range letters {
		if l := &letters[i]; l.Due == 0 && !seen[l.To] {
			seen[l.To], due = true, append(due, l.To)
		}
	}
	return due
}
