package letters

import (
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
)

const (
	// sweepEvery is the time between two sweeps, unless the first found as many letters as it may.
	sweepEvery     = time.Second
	sweepAgainSoon = 100 * time.Millisecond
)

// Readdressed returns a letter as it is stored for another addressee. It keeps its id, to name the letter that it replaces.
func Readdressed(letter port.Letter, to port.Address, now int64) port.Letter {
	if letter.To, letter.Posted, letter.SetAside = to, now, ""; letter.Expires <= now {
		letter.Expires = 0
	}
	return letter
}

// Returned returns a letter as it is stored for its sender. It is due at once, and has no sender, so it is never returned again.
func Returned(letter port.Letter, why string, now int64) port.Letter {
	letter = Readdressed(letter, letter.Sender, now)
	letter.Sender, letter.Returned, letter.Due, letter.Expires = port.Address{}, why, 0, 0
	return letter
}

// Undeliverable returns why a stored letter should go back to its sender, or "" if it should not.
// What an operator has set aside, by hand or by restoring a save, is left for that operator.
func Undeliverable(letter *port.Letter, now int64) (why string) {
	switch {
	case letter.SetAside == port.ByOperator || letter.SetAside == port.Restored:
		return ""
	case letter.SetAside == "" && letter.Expires != 0 && letter.Expires <= now:
		return port.Expired
	}
	return letter.SetAside
}

// Return sends a letter that this world has fetched back to its sender.
func (l *Letters) Return(letter *port.Letter, why string) {
	l.replace(letter, Returned(*letter, why, l.port.Now))
}

// SetAside leaves a letter that this world has fetched for an operator.
func (l *Letters) SetAside(letter *port.Letter, why string) {
	aside := *letter
	aside.SetAside = why
	l.replace(letter, aside)
}

// replace has one checkpoint delete a letter and store another with the same goods.
func (l *Letters) replace(old *port.Letter, next port.Letter) {
	if old.To != next.To {
		for _, amount := range old.Goods {
			l.saves.Ledger.Record(port.Movement{Amount: amount, From: old.To.Holder(), To: next.To.Holder()})
		}
	}
	l.Acknowledge(old.ID)
	l.Post(next)
}

// sweeper has the store look for letters that cannot be delivered, since no fetch brings those of an absent addressee.
type sweeper struct {
	sweeping  bool
	sweptAt   int64
	sweepWait time.Duration
}

// NextSweep returns the request to return letters of some types, or nil if it is not time for one.
func (l *Letters) NextSweep(types []string) *port.Sweep {
	now := l.port.Now
	if since := now - l.sweptAt; len(types) == 0 || l.sweeping || len(l.amendments) > 0 || since >= 0 && since < l.sweepWait.Milliseconds() {
		return nil
	}
	l.sweeping, l.sweptAt = true, now
	return &port.Sweep{Now: now, Types: types}
}

// Swept takes the answer to the sweep. A letter that cannot be returned just now is found by a later one.
func (l *Letters) Swept(swept *port.Swept) {
	if l.sweeping, l.sweepWait = false, sweepEvery; swept.More {
		l.sweepWait = sweepAgainSoon
	}
	for _, change := range swept.ForCore {
		l.queue(amendment{Amendment: change, isReturn: true})
	}
}
