package simulation

import (
	"slices"
	"strings"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store/memstore"
)

// books is what the database holds, as the checks read it.
type books struct {
	records  map[ecs.Entity]record            // of players
	things   map[string]map[ecs.Entity]record // of each world; 0 is its weather
	minted   int64                            // by new players and by repairs
	repairs  map[int64]bool                   // by their page: whether each was written
	damaged  map[ecs.Entity]bool
	tokens   map[string]*tokenFacts // by hash
	mail     mailBooks
	accounts accountBooks
	writers  map[ecs.Entity]*memstore.Writer // who has written each player since claiming it

	ferries bool            // whether the game transfers players
	retired map[string]bool // the worlds that have ever been rebound

	bulletins map[int64]bulletin // all the news that was committed

	entries int // made for the audit trail
}

// record is all that is saved of an entity.
type record struct {
	at                 ecs.Position
	coins, page, badge int64
	pouch              int64 // how many of the coins are in it
	uncreated          bool  // Admit sent it on before it got its first coins
}

type tokenFacts struct {
	generation int64 // 0 until a client has it
	offered    bool
	void       bool // the store had it, and then another
}

// written is what a process last committed for a player.
type written struct {
	page  int64
	token port.Token
}

func newBooks() books {
	return books{
		retired: map[string]bool{},
		records: map[ecs.Entity]record{}, things: map[string]map[ecs.Entity]record{},
		repairs: map[int64]bool{}, damaged: map[ecs.Entity]bool{}, tokens: map[string]*tokenFacts{}, mail: newMailBooks(),
		writers: map[ecs.Entity]*memstore.Writer{}, accounts: accountBooks{owners: map[ecs.Entity]*player{}},
		bulletins: map[int64]bulletin{},
	}
}

func (b *books) token(text string) *tokenFacts {
	_, hash := port.ReadToken(port.Secret(text))
	return b.tokenByHash(hash)
}

func (b *books) tokenByHash(hash string) *tokenFacts {
	if b.tokens[hash] == nil {
		b.tokens[hash] = &tokenFacts{}
	}
	return b.tokens[hash]
}

type storedNumber struct{ Data number }

func (j *judge) readRecord(head []byte, parts []port.Part) record {
	var stored struct {
		Position   ecs.Position
		New        bool
		Components struct {
			Wallet, Chest, Diary, Badge storedNumber
			Pouch, Satchel              struct{ Data pouch }
		}
	}
	j.decode(port.JoinSave(head, parts), &stored)
	c := stored.Components
	if slices.ContainsFunc(parts, isPouch) {
		j.count("pouch stored as a part")
	}
	pouched := c.Pouch.Data.coins() + c.Satchel.Data.coins()
	return record{stored.Position, c.Wallet.Data.N + c.Chest.Data.N + pouched, c.Diary.Data.N, c.Badge.Data.N, pouched, stored.New}
}

// cut is a checkpoint, and the world as it was at the end of that tick.
type cut struct {
	*port.Checkpoint
	world []*body
	flow  mailFlow
	final bool
}

func (p *process) newCut(truth *truth) *cut {
	return &cut{p.Checkpoint, truth.saved, p.play.flow, p.World.Stopping()}
}

// auditCommit has the store apply a checkpoint, and enters it in the books.
func (p *process) auditCommit(c *cut) {
	db := p.db
	for _, save := range c.Players {
		p.check(db.Owners[save.Player] == p.Writer, "claims", "%s writes player %d without the claim", p.world, save.Player)
		if account := db.Accounts[save.Player]; account != nil && (account.Token.Hash != save.Token.Hash || save.Token.Expires == 0) {
			db.tokenByHash(account.Token.Hash).void = true
			for hash := range strings.FieldsSeq(account.Token.Rejoin) {
				db.tokenByHash(hash).void = save.Token.Expires == 0
			}
		}
	}
	defer p.watchHistory(c)()
	defer p.watchBans(c.Bans)()
	applied := db.Worlds[p.world].Checkpoint
	p.check(p.Writer.Commit(c.Checkpoint) == nil, "nothing torn", "checkpoint %d is refused after %d", c.Number, applied)

	var named []ecs.Entity
	for _, save := range c.Players {
		p.auditPlayer(save)
		p.auditBinding(save.Player)
		named = append(named, save.Player)
	}
	for _, save := range c.Entities {
		named = append(named, save.ID)
		if stored, found := db.Worlds[p.world].Entities[save.ID]; found {
			db.things[p.world][save.ID] = p.readRecord(stored.Save, stored.Parts)
		} else {
			delete(db.things[p.world], save.ID)
		}
	}
	for _, save := range c.Resources {
		if save.Name == "weather" {
			var stored storedNumber
			p.decode(save.Save, &stored)
			db.things[p.world][0] = record{page: stored.Data.N}
		}
	}
	slices.Sort(named)
	p.check(len(slices.Compact(named)) == len(named), "nothing torn", "a checkpoint names an entity twice")
	p.auditLetters(c.flow)
	for _, save := range c.Players {
		if save.Restore != nil {
			p.auditRestore(save.Player)
		}
	}
	p.checkCoinsInStore()
	p.checkStoreHolds(c.world)
	p.count("checkpoint")
}

func (p *process) auditPlayer(save port.PlayerSave) {
	db, id := p.db, save.Player
	var now record
	if account := db.Accounts[id]; account != nil {
		now = p.readRecord(account.Save, account.Parts)
	} else {
		now = p.readDeleted(save) // the books keep a deleted player's coins, though the store does not
	}
	before, existed := db.records[id]
	if _, isRepair := db.repairs[now.page]; isRepair {
		db.repairs[now.page] = true
		db.minted += now.coins - before.coins
		delete(db.damaged, id)
	} else if (!existed || before.uncreated) && !now.uncreated {
		db.minted += firstCoins
	}
	p.check(!db.damaged[id], "a damaged save is kept", "player %d is overwritten", id)
	db.records[id], p.written[id] = now, written{now.page, save.Token}
	if account := db.Accounts[id]; account != nil {
		p.check((account.Ranking != 0) == p.play.ranks, "ranks", "player %d is saved under the wrong ranking", id)
		p.checkRank(id)
	}
}

func (p *process) checkCoinsInStore() {
	total := sumOfCoins(p.db.records) + p.coinsInLetters()
	for _, things := range p.db.things {
		total += sumOfCoins(things)
	}
	p.check(total == p.db.minted, "coins in the store", "%d were minted and %d are stored", p.db.minted, total)
	p.checkLedger()
}

func sumOfCoins(records map[ecs.Entity]record) (sum int64) {
	for _, r := range records {
		sum += r.coins
	}
	return sum
}

// checkStoreHolds sees that the store has exactly this world.
func (p *process) checkStoreHolds(world []*body) {
	things, count := p.db.things[p.world], 0
	for _, b := range world {
		stored, found := p.db.records[b.id]
		if !b.player() {
			stored, found = things[b.id]
		}
		if stored != b.record || !found && b.id != 0 {
			p.fail("nothing torn", "entity %d was %+v at the end of the tick, and is stored as %+v", b.id, b.record, stored)
		}
		if found && !b.player() {
			count++
		}
	}
	p.check(count == len(things), "nothing torn", "the store keeps a thing that was despawned")
}

// checkCoinsInMemory sees that a world has as many coins as the store has for the same players and world.
// As the store's total is right, so is the total of all worlds and absent players.
func (p *process) checkCoinsInMemory(truth *truth) {
	if !p.Writer.Current() {
		return
	}
	inMemory, stored := p.play.flow.sent-p.durableFlow.sent, sumOfCoins(p.db.things[p.world])
	for _, b := range truth.saved {
		inMemory += b.coins
		if record, found := p.db.records[b.id]; found && !record.uncreated {
			stored += record.coins
		} else if b.player() {
			stored += firstCoins
		}
	}
	if inMemory != stored {
		p.fail("coins in memory", "%s has %d, and should have %d", p.world, inMemory, stored)
	}
}
