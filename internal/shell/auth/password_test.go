package auth_test

import (
	"encoding/base64"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/crypto/argon2"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/shell/auth"
	"github.com/tickworld/tickworld/net/protocol"
)

// addReleased makes an account as the first release did, with a hash of the very bytes typed, but a cheap one.
func (d door) addReleased(name, typed string) account.Account {
	salt, encode := []byte(name+" and some salt"), base64.RawStdEncoding.EncodeToString
	hash := "$argon2id$v=19$m=8,t=1,p=1$" + encode(salt) + "$" + encode(argon2.IDKey([]byte(typed), salt, 1, 8, 1, 16))
	acct, err := d.store.Accounts.Create(d.t.Context(), account.New{Name: name, PasswordHash: port.Secret(hash)})
	ok(d.t, err)
	return acct
}

func TestComposedAndDecomposedPasswordsAreOne(t *testing.T) {
	t.Parallel()
	const composed, decomposed, mixed = "cr\u00e8me br\u00fbl\u00e9e", "cre\u0300me bru\u0302le\u0301e", "cr\u00e8me bru\u0302l\u00e9e"
	d := newDoor(t, auth.Config{})
	d.admit(login("New", mixed))
	d.addReleased("Composed", composed)
	d.addReleased("Decomposed", decomposed)
	for _, name := range []string{"New", "Composed", "Decomposed"} {
		for _, typed := range []port.Secret{composed, decomposed, mixed} {
			d.admit(login(name, typed))
		}
		d.expect(login(name, "creme brulee"), protocol.BadCredentials)
	}
	d.addReleased("Mixed", mixed)
	d.admit(login("Mixed", mixed))
}

func TestOnlyANewPasswordNeedsEightCharacters(t *testing.T) {
	t.Parallel()
	d := newDoor(t, auth.Config{})
	for i, short := range []string{"密码密", strings.Repeat("e\u0301", 7)} {
		d.expect(login("New", port.Secret(short)), protocol.InvalidPassword)
		d.admit(login(d.addReleased(fmt.Sprint("Old ", i), short).Name, port.Secret(short)))
	}
	d.admit(login("New", "密码密码密码密码"))
	d.admit(login("Long", port.Secret(strings.Repeat("\u00e9", 128))))
	d.admit(login("Long", port.Secret(strings.Repeat("e\u0301", 128))))
}

func TestALookAlikeIsToldSoInEveryMode(t *testing.T) {
	t.Parallel()
	d := newDoor(t, auth.Config{})
	d.addReleased("Admin", password)
	for mode, check := range map[auth.Mode]port.Check{auth.Password: login("Ꭺdmin", password), auth.Open: login("Admiո", ""), auth.JWT: bearing("7/Adrnin")} {
		v := d.with(auth.Config{Mode: mode, Verifier: trusting}).expect(check, protocol.NameTaken)
		equal(t, v.Message, strings.Contains(v.Message, "looks like"), true)
	}
}

func from(address string, check port.Check) port.Check {
	check.From = netip.MustParseAddr(address)
	return check
}

func TestStrangersAreLimitedAndTheOwnerIsNot(t *testing.T) {
	t.Parallel()
	const home, stranger = "192.0.2.1", "2001:db8:1::1"
	d := newDoor(t, auth.Config{GuessLimit: 2})
	alice := d.addReleased("Alice", password)
	d.addReleased("Bob", password)
	right, wrong := login("Alice", password), login("alice", "a wrong guess")
	d.admit(from(home, right))

	d.expect(from(stranger, wrong), protocol.BadCredentials)
	d.expect(from(stranger, attach(wrong)), protocol.BadCredentials)
	limited := d.expect(from("2001:db8:1:2::9", right), protocol.RateLimited)
	equal(t, limited.Message, regexp.MustCompile(`try again in 1[1-5] min$`).MatchString(limited.Message), true)
	equal(t, "the wait after which a client would repeat the password unasked", limited.RetryAfter, 0)
	d.admit(from(stranger, login("Bob", password)))

	for guesses := 2; guesses < 20; guesses++ {
		d.admit(from(home, right))
		d.admit(from(fmt.Sprint("203.0.113.", guesses), right))
		another := fmt.Sprint("198.51.100.", guesses)
		d.expect(from(another, wrong), protocol.BadCredentials)
		if guesses >= 3 {
			d.expect(from(another, wrong), protocol.RateLimited)
		}
	}
	d.expect(from("198.51.100.99", right), protocol.RateLimited)
	d.expect(from(home, wrong), protocol.BadCredentials)
	d.admit(from(home, right))

	hash, err := d.HashPassword(t.Context(), "a newer one")
	ok(t, err)
	_, err = d.store.Accounts.Change(t.Context(), account.SetPassword(alice.ID, hash))
	ok(t, err)
	d.admit(from("198.51.100.99", login("Alice", "a newer one")))
}

func TestGuessesThatAreSentTogetherAreLimitedWhetherOrNotTheNameExists(t *testing.T) {
	t.Parallel()
	d := newDoor(t, auth.Config{}).atFullCost(auth.Config{GuessLimit: 2})
	guess := from("192.0.2.1", attach(login("Nobody", password)))
	codes := d.together(slices.Repeat([]port.Check{guess}, 20)...)
	equal(t, "guesses answered", codes[protocol.BadCredentials], 2)
	equal(t, "guesses limited", codes[protocol.RateLimited], 18)
}

func TestWhereAnAccountGotItsPasswordIsFamiliar(t *testing.T) {
	t.Parallel()
	const home = "192.0.2.1"
	d := newDoor(t, auth.Config{GuessLimit: 1, Guests: true})
	signedUp, guest := d.admit(from(home, login("Alice", password))), d.admit(newGuest)
	claim := port.Credentials{Player: guest.Player, Secret: guest.Secret, Name: "Bob", NewPassword: password}
	d.Check(t.Context(), from(home, port.Check{Type: protocol.TypeClaim, Generation: guest.Generation, Credentials: claim}))
	for _, v := range []port.AuthResult{signedUp, guest} {
		places, err := d.store.Guesses.FamiliarPlaces(t.Context(), v.Player)
		ok(t, err)
		equal(t, "familiar places", len(places), 1)
	}
}
