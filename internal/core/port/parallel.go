package port

// MaxWorkers bounds the workers of a [Parallel].
const MaxWorkers = 32

// Parallel calls do once for each piece of some work, in any order and perhaps side by side, and returns when all
// are done. Calls with the same worker never overlap, so each worker can have scratch space of its own.
// What a piece does must depend neither on its worker nor on the other pieces.
type Parallel func(pieces int, do func(worker, piece int))

// Run calls the function. A nil one does the pieces in order.
func (p Parallel) Run(pieces int, do func(worker, piece int)) {
	if p != nil {
		p(pieces, do)
		return
	}
	for piece := range pieces {
		do(0, piece)
	}
}
