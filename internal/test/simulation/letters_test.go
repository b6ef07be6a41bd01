package simulation

import (
	"context"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
)

type (
	// parcel carries coins. Its serial is its own, and stays when it is re-addressed.
	parcel struct{ Coins, Serial int64 }
	// purchase makes coins. It comes from outside, perhaps many times under one key.
	purchase parcel
	// transfer is a durable job that holds coins, and then posts them to its world.
	transfer parcel
)

var lettersMustHappen = []string{
	"parcel posted", "parcel taken by a player", "parcel taken by a world", "parcel refused", "purchase taken", "purchase repeated",
	"transfer done", "transfer run again", "transfer undone", "fetch failed", "account deleted",
	"letter deleted", "letter amended in the store", "letter amended by its world", "letter held elsewhere",
	"letter kept from a later account", "purchase undone by a restore",
	"booked: repeat", "booked: deleted", "booked: operator", "booked: outside",
}

// mailBooks is what the checks know of letters, over all worlds.
type mailBooks struct {
	taken      map[int64]bool       // serials whose effects are durable
	bought     map[int64]bool       // those of purchases that have been stored
	amended    map[int64]bool       // those that an operator has tried to move
	strays     map[int64]ecs.Entity // to whom each was posted that had no account then
	postmarks  map[int64]postmark
	restores   int
	jobIDs     map[int64]string
	contents   map[port.LetterID]parcel
	lastLetter port.LetterID
}

func newMailBooks() mailBooks {
	return mailBooks{
		taken: map[int64]bool{}, bought: map[int64]bool{}, amended: map[int64]bool{}, strays: map[int64]ecs.Entity{},
		jobIDs: map[int64]string{}, contents: map[port.LetterID]parcel{}, postmarks: map[int64]postmark{},
	}
}

// mailFlow is what a process's game has done with letters since it started.
type mailFlow struct {
	sent  int64   // coins posted, less coins taken
	taken []int64 // serials
}

func (p *play) installLetters(g *game.Game) {
	game.Command(g, "mail", func(t *game.Tick, from ecs.Entity, a number) error {
		p.mail(t, from, withdraw(t, from, a.N))
		return nil
	})
	game.Command(g, "greet", func(t *game.Tick, from ecs.Entity, _ number) error {
		p.mail(t, from, 0)
		return nil
	})
	game.Command(g, "transfer", func(t *game.Tick, from ecs.Entity, a number) error {
		held := transfer(p.pack(withdraw(t, from, a.N)))
		t.Start(held)
		t.Burn(coin, held.Coins, "transfer") // a job holds no goods
		return nil
	})
	game.Letter(g, "parcel", p.openParcel, game.Returned(p.takeBack), holdsCoins(func(sent parcel) int64 { return sent.Coins }))
	game.Letter(g, "purchase", func(t *game.Tick, to ecs.Entity, bought purchase) error {
		p.count("purchase taken")
		return p.receive(t, to, parcel(bought))
	}, holdsCoins(func(bought purchase) int64 { return bought.Coins }))
	game.Job(g, "transfer",
		func(ctx context.Context, _ transfer) (string, error) { return game.JobID(ctx), nil },
		func(t *game.Tick, held transfer, _ string, _ error) {
			t.Mint(coin, held.Coins, "transfer")
			if t.PostWorld(t.World(), parcel(held)); t.Rand().IntN(8) == 0 {
				p.count("transfer undone")
				panic(deliberatePanic)
			}
			p.count("transfer done")
		}, game.Durable())
}

func (p *play) pack(coins int64) parcel {
	p.flow.sent += coins
	return parcel{coins, p.newPage()}
}

// mail writes to players and worlds that may not exist.
func (p *play) mail(t *game.Tick, from ecs.Entity, coins int64) {
	sent := p.pack(coins)
	terms := p.terms(t, from, sent)
	if roll := t.Rand().IntN(14); roll < 3 {
		t.PostWorld([]string{"ash", "birch", "cedar"}[roll], sent, terms...)
	} else {
		to := ecs.Entity(roll - 2)
		if t.Post(to, sent, terms...); p.shared != nil && p.shared.Accounts[to] == nil {
			p.shared.mail.strays[sent.Serial] = to
		}
	}
	p.count("parcel posted")
}

func (p *play) receive(t *game.Tick, to ecs.Entity, sent parcel) error {
	p.check(to == 0 || p.present[to], "letters", "player %d gets a letter before its join hook", to)
	if to != 0 {
		p.check(p.shared == nil || p.shared.mail.strays[sent.Serial] != to || p.shared.mail.amended[sent.Serial],
			"letters", "player %d gets a letter that is older than its account", to)
		game.Edit[wallet](t, to).N += sent.Coins
	}
	if t.Rand().IntN(6) == 0 {
		p.count("parcel refused")
		return game.Reject("not now")
	}
	if to != 0 {
		p.count("parcel taken by a player")
	} else if e := nth(having[chest](t), sent.Coins); e != 0 {
		game.Edit[chest](t, e).N += sent.Coins
		p.count("parcel taken by a world")
	} else if !p.spawned(func() ecs.Entity { return t.SpawnPersistent(p.home, chest{sent.Coins}) }) {
		return game.Reject("no room")
	}
	p.flow.sent, p.flow.taken = p.flow.sent-sent.Coins, append(p.flow.taken, sent.Serial)
	return nil
}

// contents reads a stored letter, or the job that it stands for.
func (j *judge) contents(letter port.Letter) parcel {
	var body struct {
		parcel
		Input parcel
	}
	if letter.Type != port.DeletionLetter {
		j.decode(letter.Body, &body)
	}
	return parcel{body.Coins + body.Input.Coins, body.Serial + body.Input.Serial}
}

// auditLetters enters in the books what a checkpoint has done with letters.
func (p *process) auditLetters(flow mailFlow) {
	db := p.db
	for _, serial := range flow.taken[len(p.durableFlow.taken):] {
		p.check(!db.mail.taken[serial], "exactly once", "parcel %d takes effect again", serial)
		db.mail.taken[serial] = true
	}
	p.durableFlow = flow
	for _, letter := range db.Letters {
		if letter.ID > db.mail.lastLetter && letter.Type == "purchase" {
			if bought := p.contents(letter); !db.mail.bought[bought.Serial] { // a second copy breaks the sum
				db.mail.bought[bought.Serial], db.minted = true, db.minted+bought.Coins
			}
		}
		if letter.Returned != "" {
			p.count("returned: " + letter.Returned)
		}
		db.mail.lastLetter = max(db.mail.lastLetter, letter.ID)
	}
}

const orders = 3 // that each player may buy

func purchaseSerial(player ecs.Entity, order int64) int64 { return -orders*int64(player) - order }

// auditRestore notes that a player's save has gone back to before all its purchases, so each can be bought once more.
func (p *process) auditRestore(player ecs.Entity) {
	mail := &p.db.mail
	for order := range int64(orders) {
		if serial := purchaseSerial(player, order); mail.taken[serial] && !mail.amended[serial] {
			mail.taken[serial], mail.bought[serial] = false, false
			mail.restores++
			p.count("purchase undone by a restore")
		}
	}
}

func (r *run) coinsInLetters() (coins int64) {
	for _, letter := range r.db.Letters {
		if _, read := r.db.mail.contents[letter.ID]; !read {
			r.db.mail.contents[letter.ID] = r.contents(letter)
		}
		coins += r.db.mail.contents[letter.ID].Coins
	}
	return coins
}

// checkJob sees that a durable job starts only once it is stored, and always under one id of its own.
func (p *process) checkJob(job port.Job) {
	if job.Name != "transfer" {
		return
	}
	var held transfer
	p.decode(job.Input, &held)
	stored := slices.ContainsFunc(p.db.Letters, func(l port.Letter) bool { return p.db.mail.contents[l.ID] == parcel(held) })
	p.check(stored || !p.Writer.Current(), "durable jobs", "transfer %d starts, and is not stored", held.Serial)
	if id, ran := p.db.mail.jobIDs[held.Serial]; ran {
		p.check(id == job.Key, "durable jobs", "transfer %d has had two ids", held.Serial)
		p.count("transfer run again")
		return
	}
	for _, id := range p.db.mail.jobIDs {
		p.check(id != job.Key, "durable jobs", "two jobs have the id %s", id)
	}
	p.db.mail.jobIDs[held.Serial] = job.Key
}
