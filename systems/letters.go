package systems

import (
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
)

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
	if w.In.Swept != nil {
		letters.Swept(w.In.Swept)
		releaseAbsent(w, w.In.Swept.ForCore)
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

// releaseAbsent gives up the addressees whom this world owns with no session, as after a load that outlived
// its login. Until then neither the core nor the store may return their letters.
func releaseAbsent(w *sim.World, returns []port.Amendment) {
	for _, r := range returns {
		if !r.Sole && r.From.World == "" && w.Sessions.Of(r.From.Player) == nil {
			release(w, port.Notice{Player: r.From.Player, Release: true})
		}
	}
}
