package port

import (
	"log/slog"

	"github.com/tickworld/tickworld/net/protocol"
)

// Port is the core's end of its exchange with the shell. All parts of one core share it, and learn
// nothing of the outside in any other way.
type Port struct {
	Settings Settings
	Run      protocol.Run
	Release  protocol.Release
	Tick     uint64
	Now      int64  // Unix milliseconds
	In       *Inbox // of the tick that is running
	Log      *slog.Logger
	Parallel Parallel
	Digest   Digest // nil unless the run is recorded or replayed

	counts  []Count
	answers []Answer
}

// Count notes an occurrence for the metrics.
func (p *Port) Count(counter Counter, label string) {
	p.counts = append(p.counts, Count{Counter: counter, Label: label})
}

// Answer ends an operator's request.
func (p *Port) Answer(answer Answer) { p.answers = append(p.answers, answer) }

// TakeReports returns the counts and answers of this tick, which any package may make, as it may log.
func (p *Port) TakeReports() (counts []Count, answers []Answer) {
	counts, answers, p.counts, p.answers = p.counts, p.answers, nil, nil
	return counts, answers
}

// Digest has a hash for each part of the state that changed in a tick. Two runs from one start
// are in the same state for as long as their digests agree.
type Digest map[string]uint64

// Add notes a change. Changes are summed, so the order in which they were made does not matter.
func (d Digest) Add(part string, values ...uint64) {
	if d == nil {
		return
	}
	var hash uint64
	for _, n := range values {
		hash = (hash ^ n + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9
		hash ^= hash >> 29
	}
	d[part] += hash
}

// Emptied truncates a slice for reuse, and clears it so that the garbage collector can free what it held.
func Emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}
