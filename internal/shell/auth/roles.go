package auth

import (
	"context"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
)

// rolesOf returns a token's roles. A provider may list more than a game can ask about, so the rest are dropped.
func rolesOf(claims Claims) port.Roles {
	roles := account.RolesOf(claims.Roles...).List()
	return account.RolesOf(roles[:min(len(roles), account.MaxRoles)]...)
}

// takeRoles gives an account the roles of the token that it came with, in place of those of the last.
func (c *Checker) takeRoles(ctx context.Context, acct account.Account, claims Claims) (account.Account, error) {
	if rolesOf(claims) == acct.TokenRoles {
		return acct, nil
	}
	if _, err := c.store.Accounts.Change(ctx, account.SetTokenRoles(acct.ID, rolesOf(claims))); err != nil {
		return acct, err
	}
	return c.store.Accounts.ByID(ctx, acct.ID)
}
