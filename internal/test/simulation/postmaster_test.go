package simulation

import (
	"fmt"
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
)

// operateOnLetters does what a shop or an operator might, through any world.
func (r *run) operateOnLetters() {
	if len(r.processes) == 0 || !r.every(0.7) {
		return
	}
	p, account := oneOf(r, r.processes...), r.db.Account(oneOf(r, r.players...).name)
	if account == nil || p.now < p.frozenUntil || p.cutOff() {
		return
	}
	switch roll := r.rand.IntN(40); {
	case roll == 0:
		p.deleteAccount(account.ID)
	case roll < 10:
		p.sell(account.ID, r.rand.Int64N(orders))
	case len(r.db.Letters) > 0:
		newest := r.db.Letters[max(0, len(r.db.Letters)-6):] // which a world is likeliest to be handling
		if toReturn := r.toReturn(); len(toReturn) > 0 && r.chance(0.5) {
			newest = toReturn
			r.count("letter amended as it was to be returned")
		}
		letter, to := oneOf(r, newest...), &port.Address{Player: account.ID}
		if letter.Type == port.DeletionLetter {
			return
		}
		if r.contents(letter).Coins == 0 {
			to = nil
		} else if letter.Type == "job/transfer" || roll < 15 {
			to = &port.Address{World: oneOf(r, r.worlds...)}
		}
		p.amend(letter.ID, to)
	}
}

func (p *process) sell(player ecs.Entity, order int64) {
	serial, restores := purchaseSerial(player, order), p.db.mail.restores
	if p.db.mail.bought[serial] {
		p.count("purchase repeated")
	}
	body := fmt.Appendf(nil, `{"Coins":9,"Serial":%d}`, serial)
	p.ask(port.Request{Post: &port.Post{To: port.Address{Player: player}, Type: "purchase", Body: body, Key: fmt.Append(nil, order)}}, func(answer port.Answer) {
		p.check(answer.Code != "" || p.db.mail.bought[serial] || p.db.mail.restores > restores, "operators are answered", "a purchase is confirmed before it is durable")
	})
}

func (p *process) amend(id port.LetterID, to *port.Address) {
	done := func(where string) {
		p.check(!slices.ContainsFunc(p.db.Letters, func(l port.Letter) bool { return l.ID == id }),
			"operators are answered", "letter %d is still there", id)
		if p.count("letter amended " + where); to == nil {
			p.count("letter deleted")
		}
	}
	letter := p.db.Letters[slices.IndexFunc(p.db.Letters, func(l port.Letter) bool { return l.ID == id })]
	forCore, err := p.Writer.Amend(id, to)
	if err == nil {
		p.db.mail.amended[p.contents(letter).Serial] = true
	}
	if letter.SetAside != "" && p.db.Accounts[letter.To.Player] != nil {
		p.count("letter kept from a later account")
	}
	switch {
	case err != nil:
		p.count("letter held elsewhere")
	case forCore == nil:
		done("in the store")
		p.checkCoinsInStore()
	default:
		p.later(p.delay(), func() {
			p.ask(port.Request{Amendment: forCore}, func(answer port.Answer) {
				if answer.Code == "" {
					done("by its world")
				}
			})
		})
	}
}

// rescueStrays gives the first world the letters of players and worlds that do not exist, or did not in time.
func (r *run) rescueStrays() {
	r.await(time.Minute, func() string {
		i := slices.IndexFunc(r.db.Letters, func(l port.Letter) bool {
			return l.SetAside != "" || r.db.Accounts[l.To.Player] == nil && r.db.Worlds[l.To.World] == nil
		})
		if i >= 0 {
			oneOf(r, r.processes...).amend(r.db.Letters[i].ID, &port.Address{World: r.worlds[0]})
		}
		return unless(i < 0, "a stray letter cannot be re-addressed")
	})
}

func (r *run) hasLetters(who *player) bool {
	account := r.db.Account(who.name)
	return slices.ContainsFunc(r.db.Letters, func(l port.Letter) bool { return l.To.Player == account.ID && l.SetAside == "" })
}
