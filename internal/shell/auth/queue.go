package auth

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/net/protocol"
)

const (
	assumedHashTime = 50 * time.Millisecond // until one has been measured
	maxRetry        = 30 * time.Second
)

// queue runs a few hashes at a time. It turns away at once any that would wait too long,
// since a long queue spends all its time on logins whose deadline has passed.
type queue struct {
	running chan struct{}
	maxWait time.Duration

	mu        sync.Mutex
	admitted  int           // running or waiting
	hashTime  time.Duration // a moving average; 0 before the first
	lastRetry time.Time     // when the last of those turned away is due back
}

func newQueue(workers int, maxWait time.Duration) *queue {
	return &queue{running: make(chan struct{}, workers), maxWait: maxWait}
}

// do runs one hash, unless the queue is full or ctx ends first.
func (q *queue) do(ctx context.Context, work func()) error {
	if !q.admit() {
		return q.turnAway()
	}
	defer q.leave()
	select {
	case q.running <- struct{}{}:
		defer func() { <-q.running }()
	case <-time.After(q.maxWait): // hashes have become slower than they were
		return q.turnAway()
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	began := time.Now()
	work()
	q.measured(time.Since(began))
	return nil
}

// spacing is the time between one hash and the next when all workers are busy. The caller holds mu.
func (q *queue) spacing() time.Duration {
	hashTime := q.hashTime
	if hashTime == 0 {
		hashTime = assumedHashTime
	}
	return hashTime / time.Duration(cap(q.running))
}

func (q *queue) admit() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.admitted >= cap(q.running) && time.Duration(q.admitted+1)*q.spacing() > q.maxWait {
		return false
	}
	q.admitted++
	return true
}

func (q *queue) leave() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.admitted--
}

func (q *queue) measured(took time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.hashTime == 0 {
		q.hashTime = took
	}
	q.hashTime += (took - q.hashTime) / 8
}

// turnAway tells each login to retry one hash later than the last, so that a crowd returns at the pace
// at which it can be served. Once that would pass maxRetry, the rest get a random wait of over half that.
func (q *queue) turnAway() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	now := time.Now()
	wait := max(q.lastRetry.Sub(now), min(q.maxWait, maxRetry)/2) + q.spacing()
	if wait <= maxRetry {
		q.lastRetry = now.Add(wait)
		wait = between(wait*9/10, wait)
	} else {
		wait = between(maxRetry/2, maxRetry)
	}
	return &account.Refusal{Code: protocol.RateLimited, Message: "the server is busy with other logins", RetryAfter: wait}
}

func between(least, most time.Duration) time.Duration { return least + rand.N(most-least+1) }
