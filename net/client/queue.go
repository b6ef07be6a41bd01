package client

import "sync"

const maxQueued = 10_000

// A queue runs jobs in order. It has a goroutine only while it has jobs, which keeps idle clients cheap.
type queue struct {
	mu   sync.Mutex
	jobs []func() // the first one is running
}

// add reports false, and drops the job, if the queue is full.
func (q *queue) add(job func()) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.jobs) >= maxQueued {
		return false
	}
	if q.jobs = append(q.jobs, job); len(q.jobs) == 1 {
		go func() {
			for next := job; next != nil; next = q.advance() {
				next()
			}
		}()
	}
	return true
}

func (q *queue) advance() func() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.jobs[0] = nil
	if q.jobs = q.jobs[1:]; len(q.jobs) == 0 {
		return nil
	}
	return q.jobs[0]
}
