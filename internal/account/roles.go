package account

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
)

// MaxRoles is how many an operator may grant one account, and how many a token may carry.
const MaxRoles = 64

var roleSyntax = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.:-]{0,63}$`)

// CheckRole fails with [ErrBadRole] unless the text can be a role.
func CheckRole(role string) error {
	if !roleSyntax.MatchString(role) {
		return ErrBadRole
	}
	return nil
}

// RolesOf makes a set of those texts that can be roles.
func RolesOf(texts ...string) port.Roles {
	roles := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return CheckRole(text) != nil })
	slices.Sort(roles)
	return port.Roles(strings.Join(slices.Compact(roles), " "))
}

// SetRole grants a role or takes it back. It fails with [ErrBadRole] or [ErrManyRoles].
func SetRole(player ecs.Entity, role string, granted bool) Change {
	return edit(player, func(d *draft) error {
		if err := CheckRole(role); err != nil {
			return err
		}
		roles, sign := slices.DeleteFunc(d.Roles.List(), func(other string) bool { return other == role }), "-"
		if granted {
			roles, sign = append(roles, role), "+"
		}
		if len(roles) > MaxRoles {
			return ErrManyRoles
		}
		d.Roles = RolesOf(roles...)
		d.Revision++
		d.audit("roles", sign+role)
		return nil
	})
}

// SetTokenRoles replaces the roles that an account has from its JWT. Those that operators granted stay.
func SetTokenRoles(player ecs.Entity, roles port.Roles) Change {
	return edit(player, func(d *draft) error {
		d.setTokenRoles(roles)
		d.Revision++
		return nil
	})
}

func (d *draft) setTokenRoles(roles port.Roles) {
	d.TokenRoles = roles
	d.audit("roles", "from the token: "+cmp.Or(string(roles), "none"))
}
