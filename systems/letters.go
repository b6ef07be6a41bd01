package systems

import "github.com/tickworld/tickworld/internal/core/sim"

// lettersInATick bounds the time that a flood of letters takes from everything else.
const lettersInATick = 256

// deliverLetters offers the game the letters that the store has sent, and asks it for more.
func deliverLetters(w *sim.World) {
	letters := w.Letters
	if w.Stopping() {
		letters.DeclineAmendments(shutdownMessage)
		return
	}
	if w.In.Fetched != nil {
		letters.Arrive(w.In.Fetched)
	}
	for range lettersInATick {
		letter := letters.Next()
		if letter == nil {
			break
		}
		w.Mail.Deliver(letter)
	}
	letters.Wake(w.In.Heard.Letters)
	w.Mail.Fetch()
}
