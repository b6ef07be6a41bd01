// Package parallel runs independent pieces of work side by side. The shell lends it to the core,
// which starts no goroutine of its own. It is not for games.
package parallel

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/tickworld/tickworld/internal/core/port"
)

const (
	// piecesPerWorker is about the least work that repays waking another core, if a piece is a view or a frame.
	piecesPerWorker = 64
	// piecesPerTurn is how many a worker takes at once. Workers go on taking more, so a core that is busy holds nobody up.
	piecesPerTurn = 16
)

// Workers returns how many cores [OnAllCores] would use.
func Workers(pieces int) int {
	return max(1, min(runtime.GOMAXPROCS(0), port.MaxWorkers, pieces/piecesPerWorker))
}

// OnAllCores is the [port.Parallel] of a live server. The caller is the first worker, and with one core the only one.
// A piece's panic becomes the caller's, whose deferred calls must run: one ends the recording that shows the fault.
func OnAllCores(pieces int, do func(worker, piece int)) {
	var taken atomic.Int64
	var unfinished sync.WaitGroup // counts pieces, so that nobody waits for a worker that never got a core
	var failure atomic.Value
	unfinished.Add(pieces)
	work := func(worker int) {
		var from, to int
		if worker > 0 {
			defer func() {
				if cause := recover(); cause != nil {
					failure.Store(fmt.Sprintf("%v\n\n%s", cause, debug.Stack()))
					unfinished.Add(from - to)
				}
			}()
		}
		for {
			from = int(taken.Add(piecesPerTurn)) - piecesPerTurn
			if to = min(from+piecesPerTurn, pieces); from >= to {
				return
			}
			for piece := from; piece < to; piece++ {
				do(worker, piece)
			}
			unfinished.Add(from - to)
		}
	}
	for worker := range Workers(pieces) - 1 {
		go work(worker + 1)
	}
	work(0)
	if unfinished.Wait(); failure.Load() != nil {
		panic(failure.Load())
	}
}

// Shuffled returns a [port.Parallel] for tests. It does the pieces one at a time, in a random order and as random
// workers, so that a dependence on either shows in a way that the seed repeats.
func Shuffled(seed uint64) port.Parallel {
	const workers = 3
	random := rand.New(rand.NewPCG(seed, 0))
	return func(pieces int, do func(worker, piece int)) {
		for _, piece := range random.Perm(pieces) {
			do(random.IntN(workers), piece)
		}
	}
}
