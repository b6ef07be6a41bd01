package auth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"net/netip"
	"slices"
	"time"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/names"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/net/protocol"
)

// This file is the rate limit on wrong passwords. One count for an account would let anybody lock its owner out. So they count
// against the network, or place, that they came from. As they mount up, places from which the owner has not logged in are allowed fewer.
const (
	guessMemory = 15 * time.Minute

	// In multiples of Config.GuessLimit, the wrong passwords after which an unfamiliar place gets one try, and none.
	oneTryAfter, noTryAfter = 2, 10
)

// provePassword fails with a [*account.Refusal] unless the password is the account's, and may be tried from that address.
// An account that does not exist is given by its Name alone, and is limited alike, so that the limit does not tell.
func (c *Checker) provePassword(ctx context.Context, acct account.Account, password port.Secret, from netip.Addr) error {
	if len(spellings(password)) == 0 {
		return errPasswordLength
	}
	// Guesses count against a password, so a new one starts afresh.
	target, place := digest(cmp.Or(string(acct.PasswordHash), names.Key(acct.Name))), placeOf(acct, from)
	if _, err := c.mayGuess(ctx, acct, target, place); err != nil {
		return err
	}
	good, err := c.matches(ctx, acct.PasswordHash, password)
	if err != nil {
		return err
	}
	familiar, err := c.settleGuess(ctx, acct, target, place, good)
	if err == nil && (len(familiar) == 0 || familiar[0] != place) {
		c.rememberPlace(ctx, acct, from)
	}
	return err
}

// settleGuess looks at the limit again, and counts a wrong guess. Those that were
// sent together all passed the first look, and must not all be answered.
func (c *Checker) settleGuess(ctx context.Context, acct account.Account, target, place int64, good bool) (familiar []int64, err error) {
	turn := &c.guessTurns[uint8(target)]
	turn.Lock()
	defer turn.Unlock()
	if familiar, err = c.mayGuess(ctx, acct, target, place); err == nil && !good {
		c.countGuess(ctx, target, place)
		err = errWrongPassword
	}
	return familiar, err
}

// mayGuess fails if a place has to wait. Otherwise it returns the account's familiar places.
func (c *Checker) mayGuess(ctx context.Context, acct account.Account, target, place int64) (familiar []int64, err error) {
	if c.config.GuessLimit == 0 {
		return nil, nil
	}
	if familiar, err = c.store.Guesses.FamiliarPlaces(ctx, acct.ID); err != nil {
		return nil, err
	}
	guesses, err := c.store.Guesses.At(ctx, target)
	if wait := guessWait(guesses, place, slices.Contains(familiar, place), c.config.GuessLimit); wait > 0 {
		// With a RetryAfter, a client would keep its player waiting all that time, only to repeat what may be another slip.
		message := fmt.Sprintf("too many wrong passwords for this name: try again in %.0f min", math.Ceil(wait.Minutes()))
		return nil, &account.Refusal{Code: protocol.RateLimited, Message: message}
	}
	return familiar, err
}

// guessWait is how long a place must wait, given an account's wrong guesses, newest first.
func guessWait(all []store.Guess, place int64, familiar bool, limit int) time.Duration {
	own := slices.DeleteFunc(slices.Clone(all), func(g store.Guess) bool { return g.Place != place })
	untilFewer := func(guesses []store.Guess, than int) time.Duration {
		if len(guesses) < than {
			return 0
		}
		return guesses[than-1].Left
	}
	if familiar {
		return untilFewer(own, limit)
	}
	return max(untilFewer(own, limit), min(untilFewer(all, oneTryAfter*limit), untilFewer(own, 1)), untilFewer(all, noTryAfter*limit))
}

// countGuess notes a wrong password. A store that cannot write does not stop logins.
func (c *Checker) countGuess(ctx context.Context, target, place int64) {
	if c.config.GuessLimit == 0 {
		return
	}
	if err := c.store.Guesses.Add(ctx, target, store.Guess{Place: place, Left: guessMemory}); err != nil && ctx.Err() == nil {
		c.config.Log.Warn("cannot count a wrong password", "error", err)
	}
}

// rememberPlace notes that an account's owner is at an address. A login does not depend on it.
func (c *Checker) rememberPlace(ctx context.Context, acct account.Account, from netip.Addr) {
	if c.config.GuessLimit == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, c.config.LoginTimeout/10)
	defer cancel()
	if err := c.store.Guesses.AddFamiliarPlace(ctx, acct.ID, placeOf(acct, from)); err != nil {
		c.config.Log.Debug("cannot remember where a player logs in from", "id", acct.ID, "error", err)
	}
}

// placeOf hashes an IPv4 address or an IPv6 /48, which one person can easily hold. It differs for each account.
func placeOf(acct account.Account, from netip.Addr) int64 {
	from = from.Unmap()
	network, _ := from.Prefix(min(from.BitLen(), 48))
	return digest(fmt.Sprint(acct.ID, " ", network))
}

func digest(text string) int64 {
	sum := sha256.Sum256([]byte(text))
	return int64(binary.BigEndian.Uint64(sum[:]))
}
