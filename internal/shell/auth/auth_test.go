package auth_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/crypto/argon2"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/shell/auth"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqlstore"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/protocol"
)

func TestMain(m *testing.M) {
	testkit.MostlyWaiting()
	m.Run()
}

const password = "correct horse"

type door struct {
	*auth.Checker
	t     *testing.T
	store *store.Store
}

func newDoor(t *testing.T, config auth.Config) door {
	s, err := sqlstore.OpenSQLite(t.Context(), t.TempDir(), nil)
	ok(t, err)
	t.Cleanup(func() { s.Close() })
	_, err = s.Begin(t.Context(), store.World{Name: "main", Lease: time.Hour})
	ok(t, err)
	return door{t: t, store: s}.with(config)
}

// with returns another door to the same accounts.
func (d door) with(config auth.Config) door { return d.atFullCost(config.WithCheapHashes()) }

// atFullCost is with, but its hashes cost what a server's do. That also gives racing logins time to overlap.
func (d door) atFullCost(config auth.Config) door {
	if config.LoginTimeout == 0 {
		config.LoginTimeout = 5 * time.Minute // so that a slow machine turns nobody away
	}
	d.Checker = auth.New(d.t.Context(), config, d.store)
	return d
}

func (d door) expect(check port.Check, code protocol.Code) port.AuthResult {
	d.t.Helper()
	check.Conn = 7
	v := d.Check(d.t.Context(), check)
	refused := v.Message != "" && v.Player == 0 && v.Token == ""
	if v.Code != code || v.Conn != 7 || refused != (code != "") {
		d.t.Fatalf("got %+v, want code %q", v, code)
	}
	return v
}

func (d door) admit(check port.Check) port.AuthResult {
	d.t.Helper()
	return d.expect(check, "")
}

// together makes the checks at once, and counts the authentication results by code.
func (d door) together(checks ...port.Check) map[protocol.Code]int {
	codes := make([]protocol.Code, len(checks))
	var wg sync.WaitGroup
	for i, check := range checks {
		wg.Go(func() { codes[i] = d.Check(d.t.Context(), check).Code })
	}
	wg.Wait()
	counts := map[protocol.Code]int{}
	for _, code := range codes {
		counts[code]++
	}
	return counts
}

func login(name string, password port.Secret) port.Check {
	return port.Check{Type: protocol.TypeLogin, Credentials: port.Credentials{Name: name, Password: password, Create: true}}
}

func attach(check port.Check) port.Check {
	check.Type = protocol.TypeAttach
	return check
}

func resume(token port.Secret) port.Check {
	player, hash := port.ReadToken(token)
	return port.Check{Type: protocol.TypeResume, Credentials: port.Credentials{Token: token, Player: player, TokenHash: hash}}
}

var ok = testkit.Must

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	testkit.Identical(t, got, want, what)
}

func TestTheFirstLoginSetsThePassword(t *testing.T) {
	t.Parallel()
	d := newDoor(t, auth.Config{})
	longest := port.Secret(strings.Repeat("x", 256))
	first := d.admit(login(" Alice ", longest))
	player, hash := port.ReadToken(first.Token)
	equal(t, "the result", first, port.AuthResult{Conn: 7, Player: player, Name: "Alice", Generation: 1, Token: first.Token, TokenHash: hash})

	second := d.admit(login("ALICE", longest))
	equal(t, "the player", second.Player, first.Player)
	equal(t, "whether the token is new", second.Token != first.Token, true)
	equal(t, "an attach", d.admit(attach(login("alice", longest))), port.AuthResult{Conn: 7, Player: player, Name: "Alice", Generation: 1})

	wrong := d.expect(login("Alice", longest[1:]+"y"), protocol.BadCredentials)
	equal(t, "the result on an unknown name", d.expect(attach(login("Bob", password)), protocol.BadCredentials), wrong)
}

func TestMalformedCredentialsAreRefused(t *testing.T) {
	t.Parallel()
	d := newDoor(t, auth.Config{})
	d.expect(login(" ", password), protocol.EmptyName)
	d.expect(login("Al\u200bice", password), protocol.InvalidName)
	d.expect(login("Alice", ""), protocol.InvalidPassword)
	d.expect(login("Alice", "7 bytes"), protocol.InvalidPassword)
	d.expect(login("Alice", port.Secret(strings.Repeat("x", 257))), protocol.InvalidPassword)
	d.expect(bearing("a.b.c"), protocol.BadCredentials)
}

func TestOnlyALoginThatMayCreatesAnAccount(t *testing.T) {
	t.Parallel()
	for _, mode := range []auth.Mode{auth.Open, auth.Password, auth.JWT} {
		d := newDoor(t, auth.Config{}).atFullCost(auth.Config{Mode: mode, Verifier: trusting})
		closed := d.with(auth.Config{Mode: mode, Verifier: trusting, NoSignup: true})
		check := login("Alice", password)
		check.JWT = "sub/Alice"
		existing := check
		existing.Create = false

		d.expect(existing, protocol.BadCredentials)
		d.expect(attach(check), protocol.BadCredentials)
		closed.expect(check, protocol.BadCredentials)
		equal(t, "racing first logins that got in under "+string(mode), d.together(check, check, check)[""], 3)
		equal(t, "the player", closed.admit(existing).Player, 1)
	}
}

func TestOneOfTwoRacingPasswordsWins(t *testing.T) {
	t.Parallel()
	codes := newDoor(t, auth.Config{}).atFullCost(auth.Config{}).together(login("Alice", password), login("Alice", "another password"))
	equal(t, "admitted and refused", [2]int{codes[""], codes[protocol.BadCredentials]}, [2]int{1, 1})
}

func TestAModeEntersOnlyItsOwnAccounts(t *testing.T) {
	t.Parallel()
	byPassword := newDoor(t, auth.Config{})
	open, byJWT := byPassword.atFullCost(auth.Config{Mode: auth.Open}), byPassword.with(auth.Config{Mode: auth.JWT, Verifier: trusting})
	byPassword.admit(login("Pat", password))
	open.admit(login("Olive", ""))
	jay := byJWT.admit(bearing("sub/Jay"))

	open.expect(login("Pat", password), protocol.BadCredentials)
	open.expect(login("Jay", ""), protocol.BadCredentials)
	byPassword.expect(login("Olive", password), protocol.BadCredentials)
	byPassword.expect(login("Jay", password), protocol.BadCredentials)
	byJWT.expect(login("Pat", password), protocol.BadCredentials)
	byJWT.expect(bearing("other/olive"), protocol.NameTaken)

	hash, err := open.HashPassword(t.Context(), password)
	ok(t, err)
	equal(t, "the form of "+string(hash), strings.HasPrefix(string(hash), "$argon2id$v=19$m=19456,t=2,p=1$"), true)
	_, err = open.store.Accounts.Change(t.Context(), account.SetPassword(jay.Player, hash))
	ok(t, err)
	equal(t, "the generation", byPassword.admit(login("Jay", password)).Generation, 2)
}

func TestAStoredHashKeepsItsOwnCost(t *testing.T) {
	t.Parallel()
	d := newDoor(t, auth.Config{})
	salt := []byte("sixteen byte salt")
	encode := base64.RawStdEncoding.EncodeToString
	tail := "$" + encode(salt) + "$" + encode(argon2.IDKey([]byte(password), salt, 3, 64, 2, 24))
	for i, c := range []struct {
		hash string
		code protocol.Code
	}{
		{"$argon2id$v=19$m=64,t=3,p=2" + tail, ""},
		{"$argon2id$v=19$m=64,t=2,p=2" + tail, protocol.BadCredentials},
		{"$argon2id$v=19$m=64,t=0,p=2" + tail, protocol.SaveUnavailable},
		{"$argon2id$v=19$m=64,t=3,p=2$c2FsdA$", protocol.SaveUnavailable},
		{password, protocol.SaveUnavailable},
	} {
		acct, err := d.store.Accounts.Create(t.Context(), account.New{Name: fmt.Sprint("Player ", i), PasswordHash: port.Secret(c.hash)})
		ok(t, err)
		d.expect(login(acct.Name, password), c.code)
	}
}

func TestABanIsToldOnlyToTheRightPassword(t *testing.T) {
	t.Parallel()
	d := newDoor(t, auth.Config{})
	alice := d.admit(login("Alice", password)).Player
	_, err := d.store.Accounts.Change(t.Context(), account.Ban(port.Ban{Player: alice, Reason: "cheating"}))
	ok(t, err)
	d.expect(login("Alice", "a wrong guess"), protocol.BadCredentials)
	equal(t, "the message", d.expect(attach(login("Alice", password)), protocol.Banned).Message, "this account is banned: cheating")
	_, err = d.store.Accounts.Change(t.Context(), account.Ban(port.Ban{Player: alice, Lift: true}))
	ok(t, err)
	d.admit(login("Alice", password))
}

func TestAResumeNeedsTheSavedToken(t *testing.T) {
	t.Parallel()
	d := newDoor(t, auth.Config{Mode: auth.Open})
	v := d.admit(login("Alice", ""))
	save := func(number uint64, life time.Duration) {
		token := port.Token{Hash: v.TokenHash, Generation: v.Generation, Expires: time.Now().Add(life).UnixMilli()}
		ok(t, d.store.Commit(t.Context(), &port.Checkpoint{Number: number, Players: []port.PlayerSave{{Player: v.Player, Token: token}}}))
	}
	d.expect(resume(v.Token), protocol.InvalidToken)
	save(1, -time.Second)
	d.expect(resume(v.Token), protocol.InvalidToken)
	save(2, time.Hour)
	equal(t, "the result", d.admit(resume(v.Token)), v)
	for _, forged := range []port.Secret{"", "nonsense", "1.", "2" + v.Token[1:], v.Token + "x"} {
		d.expect(resume(forged), protocol.InvalidToken)
	}
	_, err := d.store.Accounts.Change(t.Context(), account.Kick(v.Player, "too loud"))
	ok(t, err)
	equal(t, "the reason", d.expect(resume(v.Token), protocol.InvalidToken).Message, "too loud")
}

func TestALoginThatAsksFirstMakesNoAccount(t *testing.T) {
	t.Parallel()
	d := newDoor(t, auth.Config{})
	asking := login("Alice", password)
	asking.AskFirst = true
	d.expect(asking, protocol.UnknownName)
	d.expect(asking, protocol.UnknownName)
	d.with(auth.Config{NoSignup: true}).expect(asking, protocol.BadCredentials)
	equal(t, "the player", d.admit(login("Alice", password)).Player, d.admit(asking).Player)
}

func TestAClosedConnectionMakesNoAccount(t *testing.T) {
	t.Parallel()
	d := newDoor(t, auth.Config{})
	closed, cancel := context.WithCancel(t.Context())
	cancel()
	equal(t, "the player", d.Check(closed, login("Alice", password)).Player, 0)
	_, err := d.store.Accounts.ByName(t.Context(), "Alice")
	equal(t, "the look-up", err, account.ErrNotFound)
}

func TestAFailingStoreIsNotAWrongPassword(t *testing.T) {
	t.Parallel()
	d := newDoor(t, auth.Config{})
	doors := []door{d, d.with(auth.Config{Mode: auth.Open}), d.with(auth.Config{Mode: auth.JWT, Verifier: trusting})}
	ok(t, d.store.Close())
	check := login("Alice", password)
	check.JWT = "sub/Alice"
	for _, d := range doors {
		equal(t, "whether to retry", d.expect(check, protocol.SaveUnavailable).RetryAfter > 0, true)
		d.expect(resume("1.x"), protocol.SaveUnavailable)
	}
}
