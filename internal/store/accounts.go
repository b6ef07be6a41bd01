package store

import (
	"context"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
)

// Accounts finds and changes accounts, by the rules of package account. It fails with [account.ErrNotFound].
type Accounts interface {
	// ByName takes any spelling of the name.
	ByName(ctx context.Context, name string) (account.Account, error)
	ByID(ctx context.Context, player ecs.Entity) (account.Account, error)
	BySubject(ctx context.Context, subject string) (account.Account, error)
	ByGuestHash(ctx context.Context, hash string) (account.Account, error)
	// Search finds up to most accounts by their id, or by a part of their name or of a former name that the audit trail
	// still has. The best come first: the whole name, the id, the start of a name, any other part, and then former names.
	Search(ctx context.Context, text string, most int) ([]Match, error)

	Create(context.Context, account.New) (account.Account, error)
	Change(context.Context, account.Change) (port.Notice, error)

	// SeeGuest notes that a guest has come back, which puts off its expiry.
	SeeGuest(ctx context.Context, player ecs.Entity) error
	// ExpireGuests deletes the guests who have not been seen for longer than age, and hands over the notice of each.
	// A guest whose resume token is still good is being seen, and that is noted whenever the last note is older than lag.
	ExpireGuests(ctx context.Context, age, lag, nameHold time.Duration, expired func(port.Notice)) error
}

// Match is an account that a search found.
type Match struct {
	ID       ecs.Entity `json:"id"`
	Name     string     `json:"name"`
	Formerly string     `json:"formerly,omitempty"` // the former name by which it was found
}

// Guesses is what all worlds know of wrong passwords. A target is the hash of what was guessed at,
// and a place is the hash of a network.
type Guesses interface {
	// At returns the wrong guesses at a target that still count, the newest first.
	At(ctx context.Context, target int64) ([]Guess, error)
	// Add notes a wrong guess, and deletes those that no longer count.
	Add(ctx context.Context, target int64, guess Guess) error
	// FamiliarPlaces returns the places from which a player's password was last given, the latest first.
	FamiliarPlaces(ctx context.Context, player ecs.Entity) ([]int64, error)
	// AddFamiliarPlace makes a place the player's latest, and forgets the oldest. It fails with [account.ErrNotFound].
	AddFamiliarPlace(ctx context.Context, player ecs.Entity, place int64) error
}

// Guess is a wrong password that still counts.
type Guess struct {
	Place int64
	Left  time.Duration // until it is forgotten
}
