// Package auth decides whether the credentials of a login, a resume or an attach are good,
// and makes the changes that players ask for in their own accounts.
//
// It knows accounts, not sessions: duplicates and the limits on an address or a connection are the core's.
package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"runtime"
	"sync"
	"time"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/net/protocol"
)

// Mode is how players prove who they are.
type Mode string

// The modes.
const (
	Password Mode = "password" // a name and its password
	Open     Mode = "open"     // any name whose account has no password, JWT or guest's secret
	JWT      Mode = "jwt"      // a token that the Verifier accepts
)

// Config is how a [Checker] behaves.
type Config struct {
	Mode         Mode // Password if empty
	NoSignup     bool // a login never makes an account
	GuessLimit   int  // wrong passwords for one account from one place; 0 is no limit
	Guests       bool
	GuestExpiry  time.Duration // 0 is never
	Rename       bool          // players may
	NameHold     time.Duration
	LoginTimeout time.Duration
	Verifier     Verifier     // required by the mode JWT
	OnPanic      func()       // hears of one in the Verifier; may be nil
	Log          *slog.Logger // may be nil

	hashKiB uint32 // the memory that a new hash takes; only tests lower it
}

// Checker checks credentials. It is safe for concurrent use.
type Checker struct {
	config Config
	store  *store.Store
	hashes *queue

	cleartextWarning sync.Once

	guessTurns [256]sync.Mutex // by target, so that this process counts its guesses one at a time
}

// New returns a checker for the accounts in a store. In the mode Password it times one hash, to size its queue.
func New(ctx context.Context, config Config, accounts *store.Store) *Checker {
	config.Mode = cmp.Or(config.Mode, Password)
	config.LoginTimeout = cmp.Or(config.LoginTimeout, port.DefaultSettings().LoginTimeout)
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	config.hashKiB = cmp.Or(config.hashKiB, 19<<10)
	// One core is left for the tick, and half the deadline for the rest of the login.
	c := &Checker{config: config, store: accounts, hashes: newQueue(max(1, runtime.GOMAXPROCS(0)-1), config.LoginTimeout/2)}
	if config.Mode == Password {
		c.matches(ctx, "", "any password")
	}
	return c
}

var (
	errWrongPassword = &account.Refusal{Code: protocol.BadCredentials, Message: "wrong name or password"}
	errNoSuchPlayer  = &account.Refusal{Code: protocol.BadCredentials, Message: "there is no such player"}
	errProtected     = &account.Refusal{Code: protocol.BadCredentials, Message: "that account cannot be entered by its name alone"}
	errUnwantedJWT   = &account.Refusal{Code: protocol.BadCredentials, Message: "this server does not sign players in by JWT"}
	errUnknownName   = &account.Refusal{Code: protocol.UnknownName, Message: "there is no player of that name yet"}
)

// Check gives the authentication result for one set of credentials. It blocks, for up to a login deadline
// or until ctx ends, so call it on a goroutine of its own.
func (c *Checker) Check(ctx context.Context, check port.Check) port.AuthResult {
	limited, cancel := context.WithTimeout(ctx, c.config.LoginTimeout)
	defer cancel()
	if account.IsChange(check.Type) {
		return c.change(limited, check)
	}
	acct, secret, err := c.admit(limited, check)
	if err != nil {
		return c.refuse(ctx, check, err)
	}
	result := acct.AuthResult()
	if result.Conn = check.Conn; result.Code != "" {
		return result
	}
	result.Secret = secret
	switch check.Type {
	case protocol.TypeLogin:
		result.IssueTokens(acct.ID, check.Rejoin, rand.Text)
	case protocol.TypeResume:
		result.Token, result.TokenHash = check.Token, check.TokenHash
	}
	return result
}

// refuse turns an error into an authentication result. One that is no [*account.Refusal] is for the log, and the client is told to try again.
func (c *Checker) refuse(ctx context.Context, check port.Check, err error) port.AuthResult {
	refusal, ok := errors.AsType[*account.Refusal](err)
	if !ok {
		if !errors.Is(ctx.Err(), context.Canceled) {
			c.config.Log.Warn("cannot check credentials", "conn", check.Conn, "error", err)
		}
		refusal = &account.Refusal{Code: protocol.SaveUnavailable, Message: "logins cannot be checked just now", RetryAfter: between(time.Second, 3*time.Second)}
	}
	result := refusal.AuthResult()
	result.Conn = check.Conn
	return result
}

// admit returns the account that is to be entered, and its secret if it is a new guest's.
func (c *Checker) admit(ctx context.Context, check port.Check) (acct account.Account, secret port.Secret, err error) {
	mayCreate := check.Type == protocol.TypeLogin && check.Create && !c.config.NoSignup
	if check.Guest {
		return c.newGuest(ctx, mayCreate)
	}
	if acct, err = c.identify(ctx, check, mayCreate); err == nil && acct.Guest() {
		err = c.admitGuest(ctx, acct)
	}
	return acct, "", err
}

// identify returns the account that the credentials prove.
func (c *Checker) identify(ctx context.Context, check port.Check, mayCreate bool) (account.Account, error) {
	switch {
	case check.Type == protocol.TypeResume, check.TokenHash != "":
		return c.byToken(ctx, check)
	case check.Secret != "":
		return c.bySecret(ctx, check.Secret)
	case c.config.Mode == JWT:
		return c.byJWT(ctx, check, mayCreate)
	case check.JWT != "" && check.Name == "":
		return account.Account{}, errUnwantedJWT
	}
	if _, err := account.CleanName(check.Name); err != nil {
		return account.Account{}, err
	}
	if mayCreate && check.AskFirst { // where anybody can sign up, which names are free is no secret
		if _, err := c.store.Accounts.ByName(ctx, check.Name); errors.Is(err, account.ErrNotFound) {
			return account.Account{}, errUnknownName
		}
		mayCreate = false
	}
	if c.config.Mode == Open {
		return c.byName(ctx, check.Name, mayCreate)
	}
	return c.byPassword(ctx, check, mayCreate)
}

func (c *Checker) byToken(ctx context.Context, offered port.Check) (account.Account, error) {
	acct, err := c.store.Accounts.ByID(ctx, offered.Player)
	var saved port.Loaded
	if err == nil {
		saved, err = c.store.Peek(ctx, offered.Player)
	}
	if errors.Is(err, account.ErrNotFound) {
		err = account.RefuseOrphan(offered)
	} else if err == nil {
		err = acct.CheckToken(offered, saved.Token, time.Now().UnixMilli())
	}
	return acct, err
}

func (c *Checker) byName(ctx context.Context, name string, mayCreate bool) (account.Account, error) {
	acct, err := c.store.Accounts.ByName(ctx, name)
	if errors.Is(err, account.ErrNotFound) && mayCreate {
		acct, err = c.store.Accounts.Create(ctx, account.New{Name: name})
	}
	if err == account.ErrTaken { // another login made it first
		acct, err = c.store.Accounts.ByName(ctx, name)
	}
	switch {
	case errors.Is(err, account.ErrNotFound):
		err = errNoSuchPlayer
	case acct.PasswordHash != "" || acct.Subject != "" || acct.Guest():
		err = errProtected
	}
	return acct, err
}

func (c *Checker) byPassword(ctx context.Context, check port.Check, mayCreate bool) (account.Account, error) {
	acct, err := c.store.Accounts.ByName(ctx, check.Name)
	if errors.Is(err, account.ErrNotFound) && mayCreate {
		if acct, err = c.signUp(ctx, account.New{Name: check.Name}, check.Password); err == nil {
			c.rememberPlace(ctx, acct, check.From)
		}
		if err != account.ErrTaken {
			return acct, err
		}
		acct, err = c.store.Accounts.ByName(ctx, check.Name) // another login made it first
	}
	if errors.Is(err, account.ErrNotFound) {
		acct = account.Account{Name: check.Name}
	} else if err != nil {
		return acct, err
	}
	return acct, c.provePassword(ctx, acct, check.Password, check.From)
}

// SignUp makes an account with a password for an operator, whatever the mode and NoSignup say.
// It fails with a [*account.Refusal] for a bad name, a name that is taken, and as [Checker.HashPassword] does.
func (c *Checker) SignUp(ctx context.Context, name string, password port.Secret) (account.Account, error) {
	return c.signUp(ctx, account.New{Name: name, ByOperator: true}, password)
}

func (c *Checker) signUp(ctx context.Context, n account.New, password port.Secret) (_ account.Account, err error) {
	if _, err = account.CleanName(n.Name); err == nil { // before the hash, which is slow
		n.PasswordHash, err = c.HashPassword(ctx, password)
	}
	if err != nil {
		return account.Account{}, err
	}
	return c.store.Accounts.Create(ctx, n)
}
