// Package goods does double-entry bookkeeping on what a game declares as goods. It refuses a transaction
// whose books do not balance, and turns one whose books do into movements for the ledger.
package goods

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/persist"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
)

// Books holds what the running transaction has done with goods.
type Books struct {
	entities *entity.Table
	saves    *persist.Saves
	columns  []*entity.Column // that hold goods

	lines     []line
	flows     []flow // once they balance
	keyed     []keyedLetter
	badLetter error

	origins *entity.BySlot[origins]
}

// party is who gains or loses goods. The zero party is outside the game.
type party struct {
	port.Holder
	slot   entity.Slot
	stored bool // a crash keeps what it holds
}

// line is a change in one good. A mint is a loss by the zero party, and a burn its gain, so balanced lines add up to zero.
type line struct {
	port.Good
	party
	change ecs.Int128
	label  string     // the reason of a mint or a burn; else the name of the component, resource or letter
	mayEnd ecs.Int128 // what a despawned entity held at the end, which may be destroyed with it
}

// New returns the books of a world, or nil if its game declares no goods.
func New(types *schema.Registry, entities *entity.Table, saves *persist.Saves) *Books {
	if !types.HasGoods() {
		return nil
	}
	b := &Books{entities: entities, saves: saves, origins: entity.NewBySlot[origins](entities)}
	for _, c := range types.Components() {
		if c.Holds != nil {
			b.columns = append(b.columns, entities.Column(c))
		}
	}
	return b
}

// Mint notes that goods enter the game, or with a negative count that they leave it.
func (b *Books) Mint(good port.Good, count int64, reason string) {
	b.lines = append(b.lines, line{Good: good, change: ecs.Int(-count), label: reason})
}

// Letter notes a letter that is handled, with the goods that it had, or one that is posted, with those that it has.
func (b *Books) Letter(name string, to port.Address, had, has schema.Tally) {
	b.badLetter = cmp.Or(b.badLetter, b.note(party{Holder: to.Holder(), stored: true}, name, had, has))
}

// keyedLetter is a posted letter that may prove to be a repeat.
type keyedLetter struct {
	*port.Letter
	has schema.Tally
}

// Keyed notes a posted letter that has a key, for [Books.Balance] to say whether it is Paid.
func (b *Books) Keyed(letter *port.Letter, has schema.Tally) {
	b.keyed = append(b.keyed, keyedLetter{letter, has})
}

// markPaid shares out what the transaction has minted among its keyed letters.
// One that this does not cover holds what somebody had, which to drop it would destroy.
func (b *Books) markPaid() {
	if len(b.keyed) == 0 {
		return
	}
	minted := map[port.Good]ecs.Int128{}
	for _, l := range b.lines {
		if l.Place == port.Nowhere && isNegative(l.change) {
			minted[l.Good] = minted[l.Good].Sub(l.change)
		}
	}
	for _, letter := range b.keyed {
		letter.Paid = slices.ContainsFunc(letter.has, func(h schema.Holding) bool { return isNegative(minted[h.Good].Sub(h.Count)) })
		if !letter.Paid {
			for _, h := range letter.has {
				minted[h.Good] = minted[h.Good].Sub(h.Count)
			}
		}
	}
}

// note adds a line for each good in which a value differs.
func (b *Books) note(p party, name string, had, has schema.Tally) error {
	for len(had)+len(has) > 0 {
		var before, after schema.Holding
		order := 0
		if len(had) > 0 && len(has) > 0 {
			order = schema.CompareGoods(had[0].Good, has[0].Good)
		}
		if len(had) > 0 && order <= 0 {
			before, after.Good, had = had[0], had[0].Good, had[1:]
		}
		if len(has) > 0 && order >= 0 {
			after, has = has[0], has[1:]
		}
		l := line{Good: after.Good, party: p, change: after.Count.Sub(before.Count), label: name}
		// A stored value may break these rules already, and is refused only if it gets worse.
		if isNegative(after.Negative.Sub(before.Negative)) {
			return fmt.Errorf("%s would hold %v %s, and no count may be below zero: check the amount for its sign and for overflow, and return game.Reject", b.describe(l), after.Negative, describeGood(l.Good))
		}
		if _, fits := schema.Narrow(after.Count); !fits && isPositive(l.change) && isPositive(after.Count) {
			return fmt.Errorf("%s would hold %v %s, which is past the largest int64", b.describe(l), after.Count, describeGood(l.Good))
		}
		if l.change != (ecs.Int128{}) {
			b.lines = append(b.lines, l)
		}
	}
	return nil
}

func (b *Books) partyOf(c *entity.Column, s entity.Slot) party {
	return party{port.Holder{Place: port.OnEntity, Entity: b.entities.ID(s)}, s, c.Saved && b.saves.Keeps(s)}
}

// Balance returns an error unless the books of the running transaction balance. It costs by the values that were
// written, and calls game code, which may panic. The transaction must have been prepared.
func (b *Books) Balance() error {
	if b.badLetter != nil {
		return b.badLetter
	}
	b.markPaid()
	tx := &b.entities.Tx
	for c, s := range tx.Writes() {
		if c.Holds != nil && !b.entities.Destroyed(s) {
			if err := b.note(b.partyOf(c, s), c.Name, c.Count(tx.Former(c, s)), c.Count(c.Stored(s))); err != nil {
				return err
			}
		}
	}
	for _, s := range tx.Destroyed() {
		for _, c := range b.columns {
			b.noteDespawn(c, s)
		}
	}
	slices.SortStableFunc(b.lines, func(x, y line) int { return schema.CompareGoods(x.Good, y.Good) })
	var wrong []error // of more than one good, since a misspelt kind shows only beside the right one
	for rest := b.lines; len(rest) > 0 && len(wrong) < mostErrors; {
		n := 1
		for n < len(rest) && rest[n].Good == rest[0].Good {
			n++
		}
		if err := b.settle(rest[:n]); err != nil {
			wrong = append(wrong, err)
		}
		rest = rest[n:]
	}
	return errors.Join(wrong...)
}

func (b *Books) noteDespawn(c *entity.Column, s entity.Slot) {
	p := b.partyOf(c, s)
	for _, h := range c.Count(b.entities.Tx.Former(c, s)) {
		b.lines = append(b.lines, line{Good: h.Good, party: p, change: negated(h.Count), label: c.Name})
		if isNegative(h.Count) { // an old debt ends with its entity
			b.lines = append(b.lines, line{Good: h.Good, change: h.Count, label: port.ReasonDespawned})
		}
	}
	for _, h := range c.Count(c.Stored(s)) {
		if isPositive(h.Count) {
			b.lines = append(b.lines, line{Good: h.Good, party: p, label: c.Name, mayEnd: h.Count})
		}
	}
}

// Commit gives the ledger the movements of a transaction whose books balance. The subject is whom it ran for, if anyone.
func (b *Books) Commit(rule string, subject ecs.Entity) {
	for _, f := range b.flows {
		if !f.from.isUnstored() {
			b.record(rule, subject, f)
			continue
		}
		for left := f.Count; left > 0; left -= f.Count {
			f.from.label, f.Count = b.origins.Get(f.from.slot).take(f.Good, left)
			b.record(rule, subject, f)
		}
	}
	b.Rollback()
}

// Rollback forgets the running transaction.
func (b *Books) Rollback() {
	b.lines, b.flows, b.keyed, b.badLetter = b.lines[:0], b.flows[:0], b.keyed[:0], nil
}

// record books a flow as the ledger sees it, for which goods that are not stored are outside the game.
// A giver that is not stored has for its label the reason for which they were minted.
func (b *Books) record(rule string, subject ecs.Entity, f flow) {
	enters, leaves := f.from.label, f.to.label
	m := port.Movement{Rule: rule, Amount: f.Amount}
	switch {
	case f.from.stored && f.to.stored:
		m.From, m.To = f.from.Holder, f.to.Holder
	case f.from.stored:
		m.From, m.Reason = f.from.Holder, leaves
	case f.to.stored:
		m.To, m.Reason = f.to.Holder, enters
	case f.to.Place != port.Nowhere:
		b.origins.At(f.to.slot).add(f.Amount, enters)
		return
	case f.from.Place == port.Nowhere && leaves != port.ReasonDespawned: // minted and burned at once, as a tax on a reward is
		through := port.Holder{Place: port.OnEntity, Entity: subject}
		b.saves.Ledger.Record(port.Movement{Rule: rule, Amount: f.Amount, To: through, Reason: enters})
		m.From, m.Reason = through, leaves
	default:
		return
	}
	b.saves.Ledger.Record(m)
}

// Waive books whatever a test has done by hand between ticks, balanced or not.
func (b *Books) Waive() {
	tx := &b.entities.Tx
	adjust := func(c *entity.Column, s entity.Slot, now any) {
		if p := b.partyOf(c, s); p.stored {
			b.saves.Ledger.Adjust(p.Holder, c.Count(tx.Former(c, s)).Amounts(), c.Count(now).Amounts(), port.ReasonOperator)
		}
	}
	for c, s := range tx.Writes() {
		if c.Holds != nil && !b.entities.Destroyed(s) {
			adjust(c, s, c.Stored(s))
		}
	}
	for _, s := range tx.Destroyed() {
		for _, c := range b.columns {
			adjust(c, s, nil)
		}
	}
	for _, l := range b.lines {
		if l.Place == port.InLetter {
			b.saves.Ledger.Adjust(l.Holder, nil, schema.Tally{{Good: l.Good, Count: l.change}}.Amounts(), port.ReasonOperator)
		}
	}
	b.Rollback()
}

func isNegative(n ecs.Int128) bool { return n.Hi < 0 }

func isPositive(n ecs.Int128) bool { return isNegative(negated(n)) }

func negated(n ecs.Int128) ecs.Int128 { return ecs.Int128{}.Sub(n) }
