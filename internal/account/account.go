// Package account holds the rules for accounts: names, roles, bans and guests.
//
// It is pure. Each store implements [Tx], and runs [Create] and every [Change] in a transaction of its own,
// so all stores follow the same rules.
package account

import (
	"errors"
	"fmt"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

// Account is who a player is, and how they prove it.
type Account struct {
	ID           ecs.Entity
	Name         string      // as displayed
	PasswordHash port.Secret // empty if it has no password
	Subject      string      // of the JWT that made it, or empty
	Generation   int64       // 1 at first; a kick, a ban and a new password each raise it
	KickReason   string      // of the last rise of the generation
	Banned       bool
	BanReason    string
	BanUntil     int64 // Unix milliseconds; 0 is for ever

	GuestHash         string     // of its secret, while it is a guest
	Roles, TokenRoles port.Roles // from operators, and from its last JWT
	Revision          int64      // counts the changes to its profile
}

// Guest reports whether the account has yet to be claimed.
func (a Account) Guest() bool { return a.GuestHash != "" }

// Profile returns what worlds know of the account.
func (a Account) Profile() port.Profile {
	if a.Revision == 0 {
		return port.Profile{}
	}
	return port.Profile{Revision: a.Revision, Name: a.Name, Guest: a.Guest(), Roles: RolesOf(append(a.Roles.List(), a.TokenRoles.List()...)...)}
}

// AuthResult answers credentials that prove the account. It refuses them if the account is banned.
func (a Account) AuthResult() port.AuthResult {
	if ban, banned := a.Ban(); banned {
		return port.AuthResult{Code: protocol.Banned, Message: BanMessage(ban), Ban: ban.Shown()}
	}
	return port.AuthResult{Player: a.ID, Name: a.Name, Profile: a.Profile(), Generation: a.Generation}
}

// Tx is one transaction of a store. The rules refuse before they write, so a store need not be able to roll back.
// If the store fails, later calls do nothing and return zero values, and the store reports its own error.
type Tx interface {
	// Now is the store's clock, in Unix milliseconds.
	Now() int64
	// LockNames takes the lock under which all names and subjects are given. It comes before any account's lock.
	LockNames()
	// Lock reads an account, and keeps others from changing it.
	Lock(player ecs.Entity) (a Account, found bool)
	// HasSubject reports whether any account has this subject.
	HasSubject(subject string) bool
	// Namesakes lists the accounts, and the holds in force, that have the key or a look of a name.
	Namesakes(name Name) []Namesake
	// Holds lists the names that are held for a player now.
	Holds(player ecs.Entity) []Hold

	// Insert stores a new account with an empty save, and returns its id, which is never given again.
	Insert(a Account) ecs.Entity
	// Update stores all of an account but its name.
	Update(a Account)
	// Rename stores an account's name.
	Rename(player ecs.Entity, name string)
	// SetHolds replaces the names that are held for a player.
	SetHolds(player ecs.Entity, holds []Hold)
	// Delete removes an account with its save, ranks and history, and posts a letter to each world that hears of deletions.
	// Its letters and held names stay. So does the world that owns it, which may have acknowledgements yet to write.
	Delete(player ecs.Entity)
	// Audit adds an entry to the audit trail. Without an actor, it is that of whoever asked for the transaction.
	Audit(entry port.Entry)
	// Announce sends a notice to the other worlds.
	Announce(notice port.Notice)
}

// Refusal is an error with a code of the protocol. Its message is fit to show to whoever asked.
type Refusal struct {
	Code       protocol.Code
	Message    string
	RetryAfter time.Duration // 0 if trying again will not help

	VoidedBy protocol.Voider
	Ban      protocol.Ban
}

func (r *Refusal) Error() string { return r.Message }

// AuthResult answers credentials with the refusal.
func (r *Refusal) AuthResult() port.AuthResult {
	return port.AuthResult{Code: r.Code, Message: r.Message, RetryAfter: r.RetryAfter.Milliseconds(), VoidedBy: r.VoidedBy, Ban: r.Ban}
}

// Is makes every name that is not free an [ErrTaken].
func (r *Refusal) Is(target error) bool { return target == ErrTaken && r.Code == protocol.NameTaken }

// Why a change is refused.
var (
	ErrNotFound  = errors.New("there is no such account")
	ErrBadRole   = errors.New("a role is 1 to 64 ASCII letters, digits and _.:-, and starts with a letter or a digit")
	ErrManyRoles = fmt.Errorf("an account can be granted at most %d roles", MaxRoles)

	ErrTaken        = &Refusal{Code: protocol.NameTaken, Message: "that name belongs to another account"}
	ErrNameHeld     = &Refusal{Code: protocol.NameTaken, Message: "that name, or one like it, was another player's until lately"}
	ErrLookAlike    = &Refusal{Code: protocol.NameTaken, Message: "that name looks like another player's: it must differ by more than characters that look alike"}
	ErrRenamedOften = &Refusal{Code: protocol.Forbidden, Message: "this account has changed its name too often lately"}
	ErrSubjectTaken = &Refusal{Code: protocol.AccountExists, Message: "that sign-in already has an account"}
	ErrNotGuest     = &Refusal{Code: protocol.Forbidden, Message: "only a guest can claim its account"}
	ErrClaimFirst   = &Refusal{Code: protocol.Forbidden, Message: "a guest must claim its account first"}

	// ErrOvertaken means that a kick, a ban or a new password came between the check of a credential and the change.
	ErrOvertaken = &Refusal{Code: protocol.InvalidState, Message: "this session has been ended"}
)

// New is what an account is made from. Only the name is required.
type New struct {
	Name         string // as typed
	PasswordHash port.Secret
	Subject      string
	GuestHash    string
	ByOperator   bool // who may give out the name of a deleted account
}

// Create makes an account. It fails with [ErrTaken] or the error of [CleanName].
func Create(tx Tx, n New) (Account, error) {
	tx.LockNames()
	if n.Subject != "" && tx.HasSubject(n.Subject) {
		return Account{}, ErrTaken
	}
	name, err := takeName(tx, 0, n.Name, n.ByOperator)
	if err != nil {
		return Account{}, err
	}
	a := Account{Name: name, PasswordHash: n.PasswordHash, Subject: n.Subject, GuestHash: n.GuestHash, Generation: 1}
	if a.Guest() {
		a.Revision = 1
	}
	a.ID = tx.Insert(a)
	tx.Audit(port.Entry{Action: "create", Player: a.ID})
	return a, nil
}
