package sim

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/letters"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
)

// Letter is a type of letter, and its handlers.
type Letter struct {
	*schema.Component
	delivered, returned *letterHandler // the second may be nil
}

// LetterHandler is the game code that takes a T.
type LetterHandler[T any] func(t *Tick, to ecs.Entity, letter T) error

type letterHandler struct {
	label string
	run   LetterHandler[any] // of a pointer
}

func (h LetterHandler[T]) labelled(label string) *letterHandler {
	return &letterHandler{label, func(t *Tick, to ecs.Entity, pointer any) error { return h(t, to, *pointer.(*T)) }}
}

// SendBack is the error with which a letter's handler returns it. Anywhere else it is a plain [Rejection].
type SendBack struct{ Rejection }

func (s SendBack) Unwrap() error { return s.Rejection }

// letterRules is the types of letter that a game registered.
type letterRules struct {
	byType map[schema.Key]*Letter
	byName map[string]*Letter // former names too

	returnable []string // all the names of those that have a handler for their return
}

// LetterTypes returns the type of each letter, by its name.
func (r *Rules) LetterTypes() map[string]schema.Key {
	types := map[string]schema.Key{}
	for key, letter := range r.letters.byType {
		types[letter.Name] = key
	}
	return types
}

// AddLetter registers T as a letter.
func AddLetter[T any](r *Rules, d schema.Declaration, handle LetterHandler[T]) {
	letter, key := &Letter{Component: schema.AddLetter[T](r.Registry, d), delivered: handle.labelled("letter/" + d.Name)}, schema.KeyFor[T]()
	if returned, fits := d.Returned.(LetterHandler[T]); fits {
		letter.returned, r.letters.returnable = returned.labelled("returned/"+d.Name), append(r.letters.returnable, letter.Names...)
	} else if d.Returned != nil {
		r.Mistake("letter %q: its Returned handler must take a %v", d.Name, key)
	}
	if other := r.letters.byType[key]; other != nil {
		r.Mistake("letter %q: type %v is already the letter %q", d.Name, key, other.Name)
	}
	r.letters.byType[key] = letter
	for _, name := range letter.Names {
		r.letters.byName[name] = letter
	}
}

// LetterFor returns the letter of a type, or nil if there is none.
func (r *Rules) LetterFor(k schema.Key) *Letter { return r.letters.byType[k] }

// Mail posts a game's letters, and runs the handlers of those that arrive.
type Mail struct {
	world    *World
	handling atomic.Int64
}

// Handling returns the letter whose handler is running, or 0. Any goroutine may call it.
func (m *Mail) Handling() port.LetterID { return port.LetterID(m.handling.Load()) }

// markHandling notes a letter as being handled until done is called.
func (m *Mail) markHandling(id port.LetterID) (done func()) {
	m.handling.Store(int64(id))
	return func() { m.handling.Store(0) }
}

// openMailbox starts to fetch an addressee's letters, unless the game could have no use for them.
func (m *Mail) openMailbox(to port.Address) {
	w := m.world
	if len(w.Rules.letters.byType) > 0 || to.World != "" && (w.Rules.OnDelete != nil || w.Rules.hasDurableJobs()) {
		w.Letters.Open(to)
	}
}

// Fetch asks the store for more letters, and to return those that cannot be delivered, if it is time to.
func (m *Mail) Fetch() {
	w := m.world
	w.out.Fetch, w.out.Sweep = w.Letters.NextFetch(), w.Letters.NextSweep(w.Rules.letters.returnable)
}

// Deliver offers a letter to the game. Unless its handler succeeds, nothing changes, and the letter waits or is returned.
func (m *Mail) Deliver(letter *port.Letter) {
	w := m.world
	defer m.markHandling(letter.ID)()
	if job := w.Rules.durableJobOf(letter); job != nil {
		w.Jobs.runDurable(job, letter)
		return
	}
	if isDeletion(letter) {
		m.deliverDeletion(letter)
		return
	}
	if why := letters.Undeliverable(letter, w.Now); why != "" {
		m.returnOrSetAside(letter, why)
		return
	}
	kind, value, err := w.Rules.decodeLetter(letter)
	if err != nil {
		m.refuseUnreadable(letter, err)
		return
	}
	handler, sentBack := kind.delivered, ""
	if letter.Returned != "" {
		handler = kind.returned
	}
	err = w.Transact(Call{&handler.label, letter.To.Player, true}, func(t *Tick) error {
		held := kind.Count(value)
		if held != nil {
			w.Goods.books.Letter(kind.Name, letter.To, held, nil)
		}
		w.Entities.Tx.AfterCommit(func() { w.Saves.Ledger.Adjust(letter.To.Holder(), letter.Goods, held.Amounts(), port.ReasonMigration) })
		err := handler.run(t, letter.To.Player, value)
		if back, is := errors.AsType[SendBack](err); is {
			sentBack = port.LedgerText(port.SentBack + ": " + back.Error())
		}
		return err
	})
	if sentBack != "" {
		m.returnOrSetAside(letter, sentBack)
	} else {
		m.acknowledgeOrRetry(letter, err)
	}
}

// returnOrSetAside returns a letter to its sender if the game can take it back, and otherwise leaves it for an operator.
func (m *Mail) returnOrSetAside(letter *port.Letter, why string) {
	w := m.world
	if letter.Sender != (port.Address{}) && slices.Contains(w.Rules.letters.returnable, letter.Type) {
		w.Letters.Return(letter, why)
		return
	}
	w.faults.warnOnce("letter/"+letter.Type, "a letter can be neither delivered nor returned, and waits for an operator", "why", why)
	w.Letters.SetAside(letter, why)
}

// acknowledgeOrRetry deletes a letter whose handler succeeded, and otherwise has it offered again later.
func (m *Mail) acknowledgeOrRetry(letter *port.Letter, err error) {
	w := m.world
	if err != nil {
		w.Letters.Refuse(letter, letters.RetryAfter)
	} else {
		w.Letters.Acknowledge(letter.ID)
	}
}

// decodeLetter returns a letter's type, and a pointer to its value in today's version.
func (r *Rules) decodeLetter(letter *port.Letter) (kind *Letter, pointer any, err error) {
	if kind = r.letters.byName[letter.Type]; kind == nil {
		return nil, nil, fmt.Errorf("the game has no letter %q", letter.Type)
	}
	if letter.Returned != "" && kind.returned == nil {
		return kind, nil, fmt.Errorf("it has come back to its sender, and the letter %q has no Returned handler", kind.Name)
	}
	var decoded schema.Upgraded
	if err = checkSize(letter); err == nil {
		decoded, err = kind.Upgrade(schema.Stored{Version: letter.Version, Types: letter.Types, Data: letter.Body})
	}
	return kind, decoded.Value, err
}

// refuseUnreadable leaves a letter for an operator, or for a later version of the game.
func (m *Mail) refuseUnreadable(letter *port.Letter, why error) {
	w := m.world
	w.faults.log("a letter cannot be read, and waits", "letter/"+letter.Type, "read", "letter", letter.ID, "error", why.Error())
	w.Letters.Refuse(letter, letters.RetryAfter)
}
