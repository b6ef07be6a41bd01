package auth_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/shell/auth"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/protocol"
)

var newGuest = port.Check{Type: protocol.TypeLogin, Credentials: port.Credentials{Guest: true, Create: true}}

func asGuest(secret port.Secret) port.Check {
	return port.Check{Type: protocol.TypeLogin, Credentials: port.Credentials{Secret: secret, Create: true}}
}

// change asks for a change on behalf of the session that an authentication result let in, and keeps that up to date.
func (d door) change(session *port.AuthResult, kind protocol.Type, offered port.Credentials, code protocol.Code) port.AuthResult {
	d.t.Helper()
	offered.Player = session.Player
	v := d.Check(d.t.Context(), port.Check{Type: kind, Generation: session.Generation, Credentials: offered})
	if v.Code != code || v.Change != kind || v.Player != session.Player || v.Unsure {
		d.t.Fatalf("%s: got %+v, want code %q", kind, v, code)
	}
	session.Generation = max(session.Generation, v.Generation)
	return v
}

// spelledOut takes a token such as "subject,name,role,role" at its word.
type spelledOut struct{}

func (spelledOut) Verify(_ context.Context, token string) (auth.Claims, error) {
	parts := strings.Split(token, ",")
	return auth.Claims{Subject: parts[0], Name: parts[1], Roles: parts[2:]}, nil
}

func byTicket(token port.Secret) port.Check {
	return port.Check{Type: protocol.TypeLogin, Credentials: port.Credentials{JWT: token, Create: true}}
}

func TestOnlyItsSecretEntersAGuestAndOnlyWhereGuestsAreOn(t *testing.T) {
	t.Parallel()
	d := newDoor(t, auth.Config{Mode: auth.Open, Guests: true})
	guest := d.admit(newGuest)
	equal(t, "a guest", guest.Profile.Guest && strings.HasPrefix(guest.Name, "Guest "), true)
	equal(t, "the same player", d.admit(attach(asGuest(guest.Secret))).Player, guest.Player)
	d.expect(asGuest(guest.Secret+"x"), protocol.UnknownGuest)
	d.expect(login(guest.Name, ""), protocol.BadCredentials)
	d.with(auth.Config{Guests: true}).expect(login(guest.Name, password), protocol.BadCredentials)

	closed := d.with(auth.Config{Mode: auth.Open, Guests: true, NoSignup: true})
	closed.expect(newGuest, protocol.Forbidden)
	closed.admit(asGuest(guest.Secret))

	ok(t, d.store.Commit(t.Context(), &port.Checkpoint{Number: 1, Players: []port.PlayerSave{{
		Player: guest.Player, Token: port.Token{Hash: guest.TokenHash, Generation: 1, Expires: time.Now().Add(time.Hour).UnixMilli()},
	}}}))
	d.admit(resume(guest.Token))
	for _, way := range []port.Check{newGuest, asGuest(guest.Secret), resume(guest.Token)} {
		d.with(auth.Config{Mode: auth.Open}).expect(way, protocol.Forbidden)
	}
}

func TestAGuestClaimsItsAccountWithAPassword(t *testing.T) {
	t.Parallel()
	d := newDoor(t, auth.Config{Guests: true, Rename: true})
	d.admit(login("Bob", password))
	guest := d.admit(newGuest)
	for code, offered := range map[protocol.Code]port.Credentials{
		protocol.BadCredentials:  {Name: "Alice", NewPassword: password},
		protocol.InvalidPassword: {Secret: guest.Secret, Name: "Alice", NewPassword: "short"},
		protocol.EmptyName:       {Secret: guest.Secret, NewPassword: password},
		protocol.NameTaken:       {Secret: guest.Secret, Name: "BOB", NewPassword: password},
	} {
		d.change(&guest, protocol.TypeClaim, offered, code)
	}
	good := port.Credentials{Secret: guest.Secret, Name: "Alice", NewPassword: password}
	d.change(&guest, protocol.TypeRename, good, protocol.Forbidden)
	d.change(&guest, protocol.TypeChangePassword, good, protocol.Forbidden)
	equal(t, "the profile", d.change(&guest, protocol.TypeClaim, good, "").Profile, port.Profile{Revision: 2, Name: "Alice"})
	d.change(&guest, protocol.TypeClaim, good, protocol.Forbidden)
	d.expect(asGuest(guest.Secret), protocol.UnknownGuest)
	equal(t, "the same player", d.admit(login("alice", password)).Player, guest.Player)
}

func TestAGuestClaimsItsAccountWithAToken(t *testing.T) {
	t.Parallel()
	d := newDoor(t, auth.Config{Mode: auth.JWT, Verifier: spelledOut{}, Guests: true})
	d.admit(byTicket("bob,Bob"))
	guest := d.admit(newGuest)
	d.change(&guest, protocol.TypeClaim, port.Credentials{Secret: guest.Secret}, protocol.BadCredentials)
	d.change(&guest, protocol.TypeClaim, port.Credentials{Secret: guest.Secret, JWT: "bob,Bob"}, protocol.AccountExists)
	d.change(&guest, protocol.TypeClaim, port.Credentials{Secret: guest.Secret, JWT: "bob,"}, protocol.AccountExists)
	d.change(&guest, protocol.TypeClaim, port.Credentials{Secret: guest.Secret, JWT: "alice,Bob"}, protocol.NameTaken)
	claimed := d.change(&guest, protocol.TypeClaim, port.Credentials{Secret: guest.Secret, JWT: "alice,Bob,vip", Name: "Alice"}, "")
	equal(t, "the profile", claimed.Profile, port.Profile{Revision: 2, Name: "Alice", Roles: "vip"})
	equal(t, "the same player", d.admit(byTicket("alice,")).Player, guest.Player)

	d.change(&guest, protocol.TypeChangePassword, port.Credentials{JWT: "alice,", NewPassword: password}, protocol.Forbidden)
	d.change(&guest, protocol.TypeDeleteAccount, port.Credentials{JWT: "bob,"}, protocol.BadCredentials)
	d.change(&guest, protocol.TypeDeleteAccount, port.Credentials{JWT: "alice,"}, "")
}

func TestEveryChangeAsksForThePasswordAgain(t *testing.T) {
	t.Parallel()
	d := newDoor(t, auth.Config{Rename: true, NameHold: time.Hour})
	alice := d.admit(login("Alice", password))
	for _, kind := range []protocol.Type{protocol.TypeChangePassword, protocol.TypeRename, protocol.TypeLogoutEverywhere, protocol.TypeDeleteAccount} {
		for _, wrong := range []port.Secret{"", "not the password"} {
			d.change(&alice, kind, port.Credentials{Password: wrong, Name: "Alicia", NewPassword: "battery staple"}, protocol.BadCredentials)
		}
	}
	rename := port.Credentials{Password: password, Name: "Alicia"}
	d.with(auth.Config{}).change(&alice, protocol.TypeRename, rename, protocol.Forbidden)
	d.change(&alice, protocol.TypeRename, rename, "")
	d.expect(login("Alice", password), protocol.NameTaken)
	d.with(auth.Config{Mode: auth.Open}).expect(login("Alice", ""), protocol.NameTaken)

	earlier := alice
	d.change(&alice, protocol.TypeChangePassword, port.Credentials{Password: password, NewPassword: "battery staple"}, "")
	d.change(&earlier, protocol.TypeDeleteAccount, port.Credentials{Password: "battery staple"}, protocol.InvalidState)
	d.expect(login("Alicia", password), protocol.BadCredentials)
	d.admit(login("Alicia", "battery staple"))
}

func TestEachTokenReplacesTheRolesOfTheLastAndLeavesThoseGranted(t *testing.T) {
	t.Parallel()
	d := newDoor(t, auth.Config{Mode: auth.JWT, Verifier: spelledOut{}})
	alice := d.admit(byTicket("alice,Alice,vip,two words,org:admin,vip"))
	equal(t, "roles", alice.Profile.Roles, "org:admin vip")
	_, err := d.store.Accounts.Change(t.Context(), account.SetRole(alice.Player, "builder", true))
	ok(t, err)
	equal(t, "roles", d.admit(byTicket("alice,Alice,vip")).Profile.Roles, "builder vip")
	equal(t, "roles", d.admit(byTicket("alice,Alice")).Profile.Roles, "builder")
}

func TestTheTrailHasEachChangeInATokensRoles(t *testing.T) {
	t.Parallel()
	d := newDoor(t, auth.Config{Mode: auth.JWT, Verifier: spelledOut{}, Guests: true})
	guest := d.admit(newGuest)
	d.change(&guest, protocol.TypeClaim, port.Credentials{Secret: guest.Secret, JWT: "alice,Alice,vip"}, "")
	for _, token := range []port.Secret{"alice,Alice,vip", "alice,Alice,vip,mod", "alice,Alice,mod,vip", "alice,Alice"} {
		d.admit(byTicket(token))
	}
	entries, err := d.store.History.Audit(t.Context(), guest.Player, 0, 100)
	ok(t, err)
	var trail []string
	for _, e := range slices.Backward(entries) {
		trail = append(trail, e.Action+" "+e.Detail)
	}
	equal(t, "the trail", strings.Join(trail[1:], "; "),
		"claim was "+guest.Name+"; roles from the token: vip; roles from the token: mod vip; roles from the token: none")
}

func TestOnlyGuestsWhoStayAwayExpire(t *testing.T) {
	t.Parallel()
	d := newDoor(t, auth.Config{Mode: auth.Open, Guests: true, GuestExpiry: time.Millisecond})
	playing, claimed := d.admit(newGuest), d.admit(newGuest)
	d.change(&claimed, protocol.TypeClaim, port.Credentials{Secret: claimed.Secret, Name: "Alice"}, "")
	ok(t, d.store.Commit(t.Context(), &port.Checkpoint{Number: 1, Players: []port.PlayerSave{{
		Player: playing.Player, Token: port.Token{Hash: playing.TokenHash, Generation: 1, Expires: time.Now().Add(time.Hour).UnixMilli()},
	}}}))
	away := d.admit(newGuest)
	ctx, stop := context.WithTimeout(t.Context(), testkit.Patience)
	var expired port.Notice
	d.ExpireGuests(ctx, func(n port.Notice) { expired = n; stop() })
	stop()
	equal(t, "the first to expire", expired.Player, away.Player)
	d.expect(asGuest(away.Secret), protocol.UnknownGuest)
	d.admit(asGuest(playing.Secret))
	equal(t, "the claimed one", d.admit(login("Alice", "")).Player, claimed.Player)
}
