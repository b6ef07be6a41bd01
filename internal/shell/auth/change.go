package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"slices"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

var (
	errWrongCredential  = &account.Refusal{Code: protocol.BadCredentials, Message: "that is not this account's credential"}
	errWrongOwnPassword = &account.Refusal{Code: protocol.BadCredentials, Message: "wrong password"}
	errNoPassword       = &account.Refusal{Code: protocol.Forbidden, Message: "this account has no password to change"}
	errNoRename         = &account.Refusal{Code: protocol.Forbidden, Message: "names cannot be changed on this server"}
)

// change makes a change that a player asked for, if the credential is its account's.
func (c *Checker) change(ctx context.Context, check port.Check) port.AuthResult {
	var notice port.Notice
	change, tokenName, err := c.prepare(ctx, check)
	prepared := err == nil
	if prepared {
		// A player who hangs up now must not leave a change that is stored but not in force.
		writing, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.config.LoginTimeout)
		defer cancel()
		notice, err = c.write(writing, change, tokenName)
	}
	if err != nil {
		result := c.refuse(ctx, check, err)
		result.Change, result.Player, result.Unsure = check.Type, check.Player, prepared && result.Code == protocol.SaveUnavailable
		return result
	}
	if check.Type == protocol.TypeClaim && change.PasswordHash != "" {
		c.rememberPlace(ctx, account.Account{ID: check.Player}, check.From)
	}
	result := port.AuthResult{
		Conn: check.Conn, Change: check.Type, Player: check.Player,
		Generation: cmp.Or(notice.Generation, check.Generation), Profile: notice.Profile,
	}
	if check.Type == protocol.TypeClaim || check.Type == protocol.TypeChangePassword {
		result.IssueTokens(check.Player, check.Rejoin, rand.Text)
	}
	return result
}

// prepare checks all that it can without writing. A claim by JWT also gives the name in the token.
func (c *Checker) prepare(ctx context.Context, check port.Check) (change account.Request, tokenName string, err error) {
	change = account.Request{Kind: check.Type, Player: check.Player, Generation: check.Generation, Name: check.Name, Hold: c.config.NameHold}
	acct, err := c.store.Accounts.ByID(ctx, check.Player)
	if errors.Is(err, account.ErrNotFound) || err == nil && acct.Generation != check.Generation {
		err = account.ErrOvertaken
	}
	if err == nil {
		err = c.mayAsk(acct, check.Type)
	}
	if err == nil {
		err = c.prove(ctx, acct, check)
	}
	switch claim := check.Type == protocol.TypeClaim; {
	case err != nil:
	case claim && c.config.Mode == JWT:
		var claims Claims
		if claims, err = c.verify(ctx, check); err == nil {
			err = c.checkSubjectFree(ctx, claims.Subject)
		}
		change.Subject, change.TokenRoles, tokenName = claims.Subject, rolesOf(claims), claims.Name
	case claim && c.config.Mode == Password, check.Type == protocol.TypeChangePassword:
		change.PasswordHash, err = c.HashPassword(ctx, check.NewPassword)
	}
	return change, tokenName, err
}

// checkSubjectFree spares a guest choosing a name for a claim that the store would refuse.
func (c *Checker) checkSubjectFree(ctx context.Context, subject string) error {
	switch _, err := c.store.Accounts.BySubject(ctx, subject); {
	case err == nil:
		return account.ErrSubjectTaken
	case !errors.Is(err, account.ErrNotFound):
		return err
	}
	return nil
}

func (c *Checker) mayAsk(acct account.Account, kind protocol.Type) error {
	switch {
	case kind == protocol.TypeRename && !c.config.Rename:
		return errNoRename
	case kind == protocol.TypeChangePassword && acct.PasswordHash == "" && !acct.Guest():
		return errNoPassword
	}
	return acct.MayAsk(kind)
}

// prove asks for the account's credential again, so that a resume token alone can change nothing.
func (c *Checker) prove(ctx context.Context, acct account.Account, check port.Check) error {
	switch {
	case acct.Guest():
		if subtle.ConstantTimeCompare([]byte(guestHash(check.Secret)), []byte(acct.GuestHash)) == 1 {
			return nil
		}
	case acct.Subject != "" && c.config.Mode == JWT:
		if claims, err := c.verify(ctx, check); err != nil || claims.Subject == acct.Subject {
			return err
		}
	case acct.PasswordHash != "":
		if err := c.provePassword(ctx, acct, check.Password, check.From); err != errWrongPassword && err != errPasswordLength {
			return err
		}
		return errWrongOwnPassword
	case acct.Subject == "" && c.config.Mode == Open:
		return nil
	}
	return errWrongCredential
}

// write stores a change. As in a login by JWT, the token's name counts only if the player has chosen none.
func (c *Checker) write(ctx context.Context, change account.Request, tokenName string) (port.Notice, error) {
	if change.Subject == "" || change.Name != "" {
		return c.apply(ctx, change)
	}
	change.Name = tokenName
	notice, err := c.apply(ctx, change)
	if refusal, ok := errors.AsType[*account.Refusal](err); ok && slices.Contains([]protocol.Code{protocol.EmptyName, protocol.InvalidName, protocol.NameTaken}, refusal.Code) {
		err = askForName(refusal)
	}
	return notice, err
}

func (c *Checker) apply(ctx context.Context, change account.Request) (port.Notice, error) {
	notice, err := c.store.Accounts.Change(ctx, change.Apply)
	if errors.Is(err, account.ErrNotFound) {
		err = account.ErrOvertaken
	}
	return notice, err
}
