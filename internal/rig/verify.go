package rig

import (
	"cmp"
	"time"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store/memstore"
	"github.com/tickworld/tickworld/net/protocol"
)

// NameHold is for how long the rig holds a name that was given up.
const NameHold = 30 * 24 * time.Hour

// Verify checks credentials as a server with --auth open, --guests and --rename does, but that an account which
// was given a password asks for it. It makes the change, if they ask for one.
// Passwords and guests' secrets are stored as they are offered, in place of their hashes.
func (s *Server) Verify(check port.Check, now int64) (result port.AuthResult) {
	var err error
	if account.IsChange(check.Type) {
		result, err = s.change(check)
	} else {
		result, err = s.admit(check, now)
	}
	if err != nil {
		result = err.(*account.Refusal).AuthResult()
	}
	if account.IsChange(check.Type) {
		result.Change, result.Player = check.Type, check.Player
	}
	result.Conn = check.Conn
	return result
}

func refuse(code protocol.Code) error { return &account.Refusal{Code: code, Message: string(code)} }

func (s *Server) admit(check port.Check, now int64) (port.AuthResult, error) {
	a, err := s.identify(check, now)
	if err != nil {
		return port.AuthResult{}, err
	}
	result := a.At(now).AuthResult()
	if result.Code != "" {
		return result, nil
	}
	if result.Token, result.TokenHash = check.Token, check.TokenHash; check.Type == protocol.TypeLogin {
		result.IssueTokens(a.ID, check.Rejoin, s.Store.NewSecret)
	}
	if route, away := s.Writer.Locate(a.ID); away && check.Locate {
		result.Redirect(route)
	}
	if check.Guest {
		result.Secret = port.Secret(a.GuestHash)
	}
	return result, nil
}

func (s *Server) identify(check port.Check, now int64) (*memstore.Account, error) {
	switch {
	case check.TokenHash != "":
		if a := s.Store.Accounts[check.Player]; a != nil {
			return a, a.CheckToken(check, a.Token, now)
		}
		return nil, account.RefuseOrphan(check)
	case check.Guest:
		return s.Store.CreateGuest(), nil
	case check.Secret != "":
		for _, a := range s.Store.Accounts {
			if a.GuestHash == string(check.Secret) {
				return a, nil
			}
		}
		return nil, refuse(protocol.UnknownGuest)
	}
	if _, err := account.CleanName(check.Name); err != nil {
		return nil, err
	}
	a := s.Store.Account(check.Name)
	if a == nil && check.Create {
		return s.Store.Create(account.New{Name: check.Name})
	}
	if a == nil || !proves(check, a) {
		return nil, refuse(protocol.BadCredentials)
	}
	return a, nil
}

func proves(check port.Check, a *memstore.Account) bool {
	return a.GuestHash == string(check.Secret) && (a.PasswordHash == "" || a.PasswordHash == check.Password)
}

func (s *Server) change(check port.Check) (result port.AuthResult, err error) {
	a := s.Store.Accounts[check.Player]
	if a == nil || a.Generation != check.Generation {
		return result, account.ErrOvertaken
	}
	if err := a.MayAsk(check.Type); err != nil {
		return result, err
	}
	if !proves(check, a) {
		return result, refuse(protocol.BadCredentials)
	}
	notice, err := s.Writer.Change(account.Request{
		Kind: check.Type, Player: a.ID, Generation: check.Generation, Name: check.Name, Hold: NameHold, PasswordHash: check.NewPassword,
	}.Apply)
	if err != nil {
		return result, err
	}
	result.Generation, result.Profile = cmp.Or(notice.Generation, check.Generation), notice.Profile
	if check.Type == protocol.TypeClaim || check.Type == protocol.TypeChangePassword {
		result.IssueTokens(a.ID, check.Rejoin, s.Store.NewSecret)
	}
	return result, nil
}
