package sim

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/wire"
	"github.com/tickworld/tickworld/net/protocol"
)

// Envelope is how a letter is to go.
type Envelope struct {
	To        port.Address
	NotBefore time.Time
	Expires   time.Time // zero for never
	Key       string
}

// Post sends a game's letter with the next checkpoint.
func (m *Mail) Post(value any, e Envelope) {
	w := m.world
	kind := w.Rules.LetterFor(schema.KeyOf(value))
	if kind == nil {
		panic(fmt.Sprintf("type %T is not registered: call game.Letter in Install", value))
	}
	letter := m.newLetter(kind, m.encodeBody(kind.Plan, "letter", kind.Name, value), e)
	held := kind.Count(kind.Plan.PointerTo(value))
	if letter.Goods, letter.Sender = held.Amounts(), (port.Address{Player: w.caller}); w.caller == 0 {
		letter.Sender.World = w.Name
	}
	if m.send(&letter); held != nil {
		w.Goods.books.Letter(kind.Name, e.To, nil, held)
		if e.Key != "" {
			w.Goods.books.Keyed(&letter, held)
		}
	}
}

// encodeBody encodes a letter, or the input of a durable job. It panics if it cannot.
func (m *Mail) encodeBody(plan *schema.Plan, kind, name string, value any) []byte {
	w := m.world
	body, sanitised, err := plan.EncodeChecked(value, !w.call.Strict)
	if err != nil {
		panic(fmt.Sprintf("%s %q cannot be encoded: %v", kind, name, err))
	}
	if sanitised > 0 {
		w.faults.log("a value was sanitised", kind+"/"+name, kind)
	}
	return body
}

func (m *Mail) newLetter(kind *Letter, body []byte, e Envelope) port.Letter {
	w := m.world
	letter := port.Letter{To: e.To, Type: kind.Name, Version: kind.Version(), Types: kind.Types(), Body: body, Posted: w.Now}
	if due := m.millisecondOf(e.NotBefore); due > w.Now {
		letter.Due = due
	}
	if !e.Expires.IsZero() {
		letter.Expires = m.millisecondOf(e.Expires)
	}
	if e.Key != "" {
		for _, name := range kind.Names {
			hash := sha256.Sum256([]byte(name + " " + e.Key))
			letter.Keys = append(letter.Keys, hex.EncodeToString(hash[:16]))
		}
	}
	return letter
}

// millisecondOf rounds a time up. As a player may have chosen it, it is kept within 292 years of now, and above 0.
func (m *Mail) millisecondOf(when time.Time) int64 {
	now := m.world.Now
	wait := min(when.Sub(time.UnixMilli(now)), math.MaxInt64-time.Millisecond)
	return max(now+(wait+time.Millisecond-1).Milliseconds(), 1)
}

// send posts a letter if the running transaction commits. It panics if the letter is too large.
func (m *Mail) send(letter *port.Letter) {
	w := m.world
	if err := checkSize(letter); err != nil {
		panic(err)
	}
	w.Entities.Tx.AfterCommit(func() {
		if w.Digest != nil {
			hash := sha256.Sum256(fmt.Append(nil, *letter))
			w.Digest.Add("letters", binary.BigEndian.Uint64(hash[:]))
		}
		w.Letters.Post(*letter)
	})
}

func checkSize(letter *port.Letter) error {
	if size := max(len(letter.Body), len(letter.To.World)); size > port.MaxLetterBytes {
		return fmt.Errorf("letter %q has %d bytes, and a letter is at most 64 KiB", letter.Type, size)
	}
	return nil
}

// PostFromOutside checks and sends a letter that is not the game's own, and answers once it is durable.
func (m *Mail) PostFromOutside(request uint64, entry port.Entry, post *port.Post) {
	w := m.world
	kind := w.Rules.letters.byName[post.Type]
	if kind == nil || kind.Name != post.Type { // a sender that knows a former name may know a former version
		w.Answer(port.Answer{ID: request, Code: protocol.UnknownCommand, Message: fmt.Sprintf("the game has no letter %.64q", post.Type)})
		return
	}
	body, held, err := kind.decodePosted(post.Body)
	letter := m.newLetter(kind, body, Envelope{To: post.To, Key: string(post.Key)})
	if letter.Outside = true; err == nil {
		err = checkSize(&letter)
	}
	if err != nil {
		w.Answer(port.Answer{ID: request, Code: protocol.BadArgs, Message: fmt.Sprintf("the body does not fit the letter %q: %.200s", kind.Name, wire.Explain(err))})
		return
	}
	letter.Goods = held
	if post.Screen && slices.ContainsFunc(held, port.Amount.IsUnique) {
		screened, _ := json.Marshal(letter) // text and numbers cannot fail
		w.Answer(port.Answer{ID: request, Result: screened})
		return
	}
	m.send(&letter)
	w.Saves.Ledger.Adjust(post.To.Holder(), nil, held, port.ReasonOutside)
	w.Saves.Audit(entry)
	w.Saves.AnswerWhenDurable(port.Answer{ID: request})
}

// decodePosted returns a body as the game itself would have written it, and the goods in it.
func (l *Letter) decodePosted(body []byte) (_ []byte, held []port.Amount, err error) {
	var value any
	if body, err = wire.Normalize(body); err == nil {
		value, err = l.DecodePosted(body)
	}
	if err == nil {
		held, err = l.Goods(value)
	}
	if err == nil {
		body, _, err = l.Plan.EncodeChecked(value, false)
	}
	return body, held, err
}
