package simulation

import (
	"fmt"
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/letters"
	"github.com/tickworld/tickworld/internal/core/port"
)

var returnsMustHappen = []string{
	"parcel sent back", "parcel back with its sender", "letter returned in the store", "letter left to its world to return",
	"letter amended as it was to be returned", "returned: no account", "returned: expired", "returned: repeat", "returned: sent back: unwanted",
}

// postmark is who mailed a parcel, and when it expires, if ever.
type postmark struct {
	sender  ecs.Entity
	expires time.Time
}

// terms has some parcels expire, and gives some a key that others have too.
func (p *play) terms(t *game.Tick, from ecs.Entity, sent parcel) []game.PostOption {
	mark, key := postmark{sender: from}, ""
	if t.Rand().IntN(3) == 0 {
		mark.expires = t.Now().Add(time.Duration(t.Rand().IntN(8)) * time.Second)
	}
	if t.Rand().IntN(4) == 0 {
		key = "gift"
	}
	if p.shared != nil {
		p.shared.mail.postmarks[sent.Serial] = mark
	}
	return []game.PostOption{game.NotBefore(t.Now().Add(time.Duration(t.Rand().IntN(12)-7) * time.Second)), game.Expires(mark.expires), game.Key(key)}
}

// postmarkOf has none for a parcel that an operator may have moved.
func (p *play) postmarkOf(sent parcel) (mark postmark, known bool) {
	if p.shared != nil && !p.shared.mail.amended[sent.Serial] {
		mark, known = p.shared.mail.postmarks[sent.Serial]
	}
	return mark, known
}

func (p *play) openParcel(t *game.Tick, to ecs.Entity, sent parcel) error {
	mark, _ := p.postmarkOf(sent)
	p.check(mark.expires.IsZero() || t.Now().Before(mark.expires), "letters", "parcel %d is delivered after it has expired", sent.Serial)
	if !p.calm && t.Rand().IntN(6) == 0 {
		p.count("parcel sent back")
		t.Mint(coin, 1, "half a trade") // which must be rolled back
		return game.SendBack("unwanted")
	}
	return p.receive(t, to, sent)
}

func (p *play) takeBack(t *game.Tick, sender ecs.Entity, sent parcel) error {
	mark, known := p.postmarkOf(sent)
	p.check(!known || mark.sender == sender, "letters", "parcel %d of player %d comes back to %d", sent.Serial, mark.sender, sender)
	p.count("parcel back with its sender")
	return p.receive(t, sender, sent)
}

func (p *process) sweep(sweep *port.Sweep) port.Swept {
	before := len(p.toReturn())
	swept := p.Writer.Sweep(sweep)
	if len(p.toReturn()) < before {
		p.count("letter returned in the store")
		p.checkCoinsInStore()
	}
	if len(swept.ForCore) > 0 {
		p.count("letter left to its world to return")
	}
	return swept
}

// toReturn lists the letters that some world is about to return.
func (r *run) toReturn() []port.Letter {
	return slices.DeleteFunc(slices.Clone(r.db.Letters), func(l port.Letter) bool {
		return l.Sender == (port.Address{}) || letters.Undeliverable(&l, r.clock().UnixMilli()) == ""
	})
}

// awaitReturns sees that no letter which has a sender is stranded, by the checks' own reckoning.
func (r *run) awaitReturns() {
	r.await(time.Minute, func() string {
		for _, l := range r.db.Letters {
			noAccount := l.To.World == "" && r.db.Accounts[l.To.Player] == nil
			if l.Type == "parcel" && l.Returned == "" && l.SetAside != port.Restored && (l.Expires != 0 || l.SetAside != "" || noAccount) {
				return fmt.Sprintf("a letter is not returned: %+v", l)
			}
		}
		return ""
	})
}
