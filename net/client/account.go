package client

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tickworld/tickworld/net/protocol"
)

// Proof is the account's credential, which every change to it asks for again. A guest needs none: the client has its secret.
type Proof struct{ Password, JWT string }

// Claim makes a guest an ordinary account, with a name and a password. It keeps its id and its save, and plays on.
//
// Like the other changes to an account, it returns nil once the change is durable, an [*Error] if the
// server refused, and otherwise [ErrNotHandled] or [ErrUnknown]. If the link drops, it waits for the next one to tell which.
func (c *Client) Claim(ctx context.Context, name, password string) error {
	return c.change(ctx, protocol.Request{Type: protocol.TypeClaim, Name: name, NewPassword: password}, Proof{})
}

// ClaimByJWT is [Client.Claim] on a server that signs players in by JWT. The name, which may be empty,
// counts only if the token's own is unusable or taken.
func (c *Client) ClaimByJWT(ctx context.Context, jwt, name string) error {
	return c.change(ctx, protocol.Request{Type: protocol.TypeClaim, Name: name}, Proof{JWT: jwt})
}

// ChangePassword ends all that was let in with the old password, but for this client, which gets a new [Session.Token].
func (c *Client) ChangePassword(ctx context.Context, current, next string) error {
	return c.change(ctx, protocol.Request{Type: protocol.TypeChangePassword, NewPassword: next}, Proof{Password: current})
}

// Rename changes the player's name, if the server allows that.
func (c *Client) Rename(ctx context.Context, name string, proof Proof) error {
	return c.change(ctx, protocol.Request{Type: protocol.TypeRename, Name: name}, proof)
}

// LogoutEverywhere voids the player's token and ends all its connections. This client ends soon after.
func (c *Client) LogoutEverywhere(ctx context.Context, proof Proof) error {
	return c.change(ctx, protocol.Request{Type: protocol.TypeLogoutEverywhere}, proof)
}

// DeleteAccount deletes the account and its save, for good. This client ends soon after.
func (c *Client) DeleteAccount(ctx context.Context, proof Proof) error {
	return c.change(ctx, protocol.Request{Type: protocol.TypeDeleteAccount}, proof)
}

// Roles returns the player's roles, in order.
func (c *Client) Roles() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.roles)
}

func (c *Client) change(ctx context.Context, request protocol.Request, proof Proof) error {
	c.mu.Lock()
	request.Password, request.JWT, request.Secret = proof.Password, proof.JWT, c.session.Secret
	call := c.send(request)
	call.change, call.oldName = &request, c.session.Name
	c.mu.Unlock()
	return call.Wait(ctx)
}

// recoverChange takes the refusal of a resume. If the answer to a change was lost, the change may be what voided the token.
func (k *connector) recoverChange(voided *Error) (*link, error) {
	c := k.client
	c.mu.Lock()
	lost := c.lostChange
	c.mu.Unlock()
	if lost == nil || voided.Banned {
		return nil, voided
	}
	login := protocol.Request{Type: protocol.TypeLogin, Create: new(false), Name: lost.change.Name, Password: lost.change.NewPassword, JWT: lost.change.JWT}
	switch kind := lost.kind; {
	case kind == protocol.TypeDeleteAccount && voided.VoidedBy == protocol.ByDeletion, kind == protocol.TypeLogoutEverywhere && voided.VoidedBy != "":
		c.mu.Lock()
		defer c.mu.Unlock()
		c.finishLostChange(nil)
		return nil, &ByeError{protocol.Bye{Code: protocol.ByeLogout, Message: voided.Message}}
	case kind == protocol.TypeChangePassword:
		login.Name = lost.oldName
	case kind != protocol.TypeClaim:
		return nil, voided
	}
	l, err := k.open(login)
	if refused, ok := errors.AsType[*Error](err); ok && refused.Code == protocol.BadCredentials || err == errOtherPlayer {
		err = voided
	}
	return l, err
}

var errOtherPlayer = errors.New("those credentials are another player's")

// The methods below need the client's lock.

func (c *Client) setAccount(a protocol.Account) {
	s := &c.session
	if s.Name, s.Guest, c.roles = a.Name, a.Guest, a.Roles; !a.Guest {
		s.Secret = ""
	}
	if a.Token != "" {
		s.Token = a.Token
	}
	if a.Seq != nil {
		c.settle(func(call *Call) bool { return call.seq == *a.Seq }, nil)
	}
	if onAccount, now := c.options.OnAccount, *s; onAccount != nil {
		c.later(func() { onAccount(c, now) })
	}
}

// suspendChanges keeps a change for the next link to settle. The server takes one at a time, so any others are given up.
func (c *Client) suspendChanges(cause error) {
	isChange := func(call *Call) bool { return call.change != nil }
	if i := slices.IndexFunc(c.pending, isChange); i >= 0 && c.session.Role == Play {
		c.lostChange = c.pending[i]
		c.pending = slices.Delete(c.pending, i, i+1)
	}
	c.settle(isChange, fmt.Errorf("%w: %v", ErrUnknown, cause))
}

// settleLostChange goes by the next welcome. The server answers a resume only once
// the change is over, and every change but a rename voids the token.
func (c *Client) settleLostChange(w protocol.Welcome, asked protocol.Type) error {
	switch lost := c.lostChange; {
	case lost == nil:
	case w.ID != c.session.ID:
		return errOtherPlayer
	case asked == protocol.TypeLogin || lost.kind == protocol.TypeRename && w.Name != lost.oldName:
		c.finishLostChange(nil)
	default:
		c.finishLostChange(fmt.Errorf("%w: the link was lost first", ErrNotHandled))
	}
	return nil
}

func (c *Client) finishLostChange(err error) {
	if c.lostChange != nil {
		c.lostChange.finish(err)
		c.lostChange = nil
	}
}
