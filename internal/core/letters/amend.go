package letters

import (
	"slices"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/net/protocol"
)

// amendment is an operator's change to a letter, or a return that a sweep asks for. An acknowledgement of a letter that is not there fences
// the world, so the letter is first looked up, and its addressee must be held from before that.
type amendment struct {
	port.Amendment
	request uint64
	entry   port.Entry
	holder  *session.Session // nil if the world holds the addressee for all of its run
	asked   bool

	isReturn bool // nobody waits for an answer
}

var (
	notHeld = port.Answer{Code: protocol.Held, Message: "the letter's addressee is entering or leaving a world: try again"}
	gone    = port.Answer{Code: protocol.Rejected, Message: "no such letter is waiting"}
)

// Amend deletes or re-addresses a letter, and answers once that is durable.
func (l *Letters) Amend(request uint64, entry port.Entry, change port.Amendment) {
	l.queue(amendment{Amendment: change, request: request, entry: entry})
}

func (l *Letters) queue(a amendment) {
	if !a.Sole && a.From.World == "" {
		if a.holder = l.sessions.Of(a.From.Player); a.holder == nil || !a.holder.HasPlayed() {
			l.decline(a, notHeld)
			return
		}
	}
	l.amendments = append(l.amendments, a)
}

func (l *Letters) lookUps() (ids []port.LetterID) {
	for i := range l.amendments {
		l.amendments[i].asked, ids = true, append(ids, l.amendments[i].Letter)
	}
	return ids
}

func (l *Letters) amendAll(lookedUp []port.Letter) {
	for len(l.amendments) > 0 && l.amendments[0].asked {
		a := l.amendments[0]
		l.amendments = l.amendments[1:]
		switch i := slices.IndexFunc(lookedUp, func(letter port.Letter) bool { return letter.ID == a.Letter }); {
		case i < 0 || l.taken[a.Letter] != 0 && !l.Reserved(a.Letter):
			l.decline(a, gone)
		case a.holder != nil && a.holder.SavedBy(l.saves.LastTaken()): // this world no longer owns the player
			l.decline(a, notHeld)
		case a.isReturn:
			if why := Undeliverable(&lookedUp[i], l.port.Now); why != "" {
				l.Return(&lookedUp[i], why)
			}
		default:
			if letter := &lookedUp[i]; a.To != nil {
				l.replace(letter, Readdressed(*letter, *a.To, l.port.Now))
			} else {
				l.Acknowledge(a.Letter)
				l.saves.Ledger.Adjust(letter.To.Holder(), letter.Goods, nil, port.ReasonOperator)
			}
			l.saves.Audit(a.entry)
			l.saves.AnswerWhenDurable(port.Answer{ID: a.request})
		}
	}
}

// DeclineAmendments answers those that are under way, as the world stops.
func (l *Letters) DeclineAmendments(why string) {
	for _, a := range l.amendments {
		l.decline(a, port.Answer{Code: protocol.InvalidState, Message: why})
	}
	l.amendments = nil
}

func (l *Letters) decline(a amendment, why port.Answer) {
	if !a.isReturn {
		why.ID = a.request
		l.port.Answer(why)
	}
}
