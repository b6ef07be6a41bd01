package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"unicode/utf8"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

// Verifier checks a token that another service issued, such as a JWT or a platform's ticket.
type Verifier interface {
	// Verify says whose token it is. It is called from many goroutines, and must return when ctx ends.
	//
	// An error refuses the token, and the client is told bad_credentials. If there is no telling
	// just now, wrap [ErrUnavailable], and the client is told to try again. Only the log sees the error's text.
	Verify(ctx context.Context, token string) (Claims, error)
}

// Claims are what a token says of its bearer.
type Claims struct {
	Subject string   // keys the account for good: 1 to 255 bytes of text
	Name    string   // names a new account, unless the player has chosen a name
	Roles   []string // replace those of the account's last token
}

// ErrUnavailable is wrapped by a [Verifier] that could not decide, as when its service is down.
var ErrUnavailable = errors.New("the sign-in service is unavailable")

const maxSubject = 255

var (
	errNoJWT  = &account.Refusal{Code: protocol.BadCredentials, Message: "this server signs players in by JWT"}
	errBadJWT = &account.Refusal{Code: protocol.BadCredentials, Message: "the sign-in token is invalid or has expired"}
)

func (c *Checker) byJWT(ctx context.Context, check port.Check, mayCreate bool) (account.Account, error) {
	claims, err := c.verify(ctx, check)
	if err != nil {
		return account.Account{}, err
	}
	acct, err := c.bySubject(ctx, check, claims, mayCreate)
	if err != nil {
		return acct, err
	}
	return c.takeRoles(ctx, acct, claims)
}

func (c *Checker) bySubject(ctx context.Context, check port.Check, claims Claims, mayCreate bool) (account.Account, error) {
	acct, err := c.store.Accounts.BySubject(ctx, claims.Subject)
	if !errors.Is(err, account.ErrNotFound) {
		return acct, err
	}
	if !mayCreate {
		return acct, errNoSuchPlayer
	}
	acct, err = c.createForSubject(ctx, claims.Subject, cmp.Or(check.Name, claims.Name))
	if refusal, ok := errors.AsType[*account.Refusal](err); ok && check.Name == "" {
		err = askForName(refusal)
	}
	return acct, err
}

func (c *Checker) createForSubject(ctx context.Context, subject, name string) (account.Account, error) {
	acct, err := c.store.Accounts.Create(ctx, account.New{Name: name, Subject: subject})
	if errors.Is(err, account.ErrTaken) { // by another login of this subject, or else by another player
		if own, err := c.store.Accounts.BySubject(ctx, subject); !errors.Is(err, account.ErrNotFound) {
			return own, err
		}
	}
	return acct, err
}

// askForName words a refusal of the token's name for a player who has typed none.
func askForName(refusal *account.Refusal) *account.Refusal {
	message := "choose a name"
	switch refusal.Code {
	case protocol.NameTaken:
		message += ": another player has yours, or one that looks like it"
	case protocol.InvalidName:
		message += ": " + refusal.Message
	}
	return &account.Refusal{Code: refusal.Code, Message: message}
}

// verify calls the Verifier, which may be a game's own code: it can panic, or quote the token in an error.
func (c *Checker) verify(ctx context.Context, check port.Check) (claims Claims, err error) {
	token := string(check.JWT)
	if token == "" {
		return claims, errNoJWT
	}
	redact := func(cause any) string { return strings.ReplaceAll(fmt.Sprint(cause), token, check.JWT.String()) }
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the verifier panicked: %s\n%s", redact(cause), debug.Stack())
			if c.config.OnPanic != nil {
				c.config.OnPanic()
			}
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, c.config.LoginTimeout/2)
	defer cancel()

	claims, err = c.config.Verifier.Verify(ctx, token)
	switch subject := claims.Subject; {
	case errors.Is(err, ErrUnavailable) || err != nil && ctx.Err() != nil:
		return claims, errors.New(redact(err))
	case err != nil:
	case subject == "" || len(subject) > maxSubject || !utf8.ValidString(subject) || strings.Contains(subject, "\x00"):
		err = fmt.Errorf("its subject is not 1 to %d bytes of text", maxSubject)
	default:
		return claims, nil
	}
	c.config.Log.Info("refused a sign-in token", "conn", check.Conn, "reason", redact(err))
	return claims, errBadJWT
}
