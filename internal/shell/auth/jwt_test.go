package auth_test

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/shell/auth"
	"github.com/tickworld/tickworld/net/protocol"
)

const secret = "thirty-two bytes of shared secret"

type verifierFunc func(ctx context.Context, token string) (auth.Claims, error)

func (f verifierFunc) Verify(ctx context.Context, token string) (auth.Claims, error) {
	return f(ctx, token)
}

// trusting accepts any token of the form subject/name.
var trusting = verifierFunc(func(_ context.Context, token string) (auth.Claims, error) {
	subject, name, _ := strings.Cut(token, "/")
	return auth.Claims{Subject: subject, Name: name}, nil
})

func bearing(token string) port.Check {
	return port.Check{Type: protocol.TypeLogin, Credentials: port.Credentials{JWT: port.Secret(token), Create: true}}
}

// sign makes a good token, but for the changes. A nil removes a claim.
func sign(t *testing.T, method jwt.SigningMethod, keyID string, key any, changes jwt.MapClaims) string {
	claims := jwt.MapClaims{"sub": "42", "name": "Alice", "iss": "studio", "aud": "game", "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	token := jwt.NewWithClaims(method, claims)
	token.Header["kid"] = keyID
	signed, err := token.SignedString(key)
	ok(t, err)
	return signed
}

func TestTheSubjectKeysTheAccount(t *testing.T) {
	t.Parallel()
	d := newDoor(t, auth.Config{Mode: auth.JWT, Verifier: trusting})
	d.expect(bearing("42/"), protocol.EmptyName)
	d.expect(bearing("42/..."), protocol.InvalidName)
	for _, subject := range []string{"", "a\x00", "\xff", strings.Repeat("x", 256)} {
		d.expect(bearing(subject+"/Alice"), protocol.BadCredentials)
	}
	alice := d.admit(bearing("42/Alice"))
	renamed := d.admit(bearing("42/Alicia"))
	equal(t, "the player", renamed.Player, alice.Player)
	equal(t, "the name", renamed.Name, "Alice")
	d.expect(bearing("43/ALICE"), protocol.NameTaken)
}

func TestAVerifierCanRefuseOrFailAndItsTokenIsNotLogged(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		code protocol.Code
		fail func(ctx context.Context, token string) error
	}{
		{protocol.BadCredentials, func(_ context.Context, token string) error { return errors.New(token) }},
		{protocol.SaveUnavailable, func(_ context.Context, token string) error { return fmt.Errorf("%w: %s", auth.ErrUnavailable, token) }},
		{protocol.SaveUnavailable, func(_ context.Context, token string) error { panic(token) }},
		{protocol.SaveUnavailable, func(ctx context.Context, token string) error { <-ctx.Done(); return errors.New(token) }},
	} {
		var log bytes.Buffer
		d := newDoor(t, auth.Config{
			Mode: auth.JWT, LoginTimeout: 2 * time.Second, Log: slog.New(slog.NewTextHandler(&log, nil)),
			Verifier: verifierFunc(func(ctx context.Context, token string) (auth.Claims, error) { return auth.Claims{}, c.fail(ctx, token) }),
		})
		d.expect(bearing("ticket-1234"), c.code)
		if !strings.Contains(log.String(), "[secret]") || strings.Contains(log.String(), "ticket-1234") {
			t.Errorf("the log says %q", &log)
		}
	}
}

func TestEveryPartOfAJWTIsChecked(t *testing.T) {
	t.Parallel()
	v, err := auth.NewJWT(t.Context(), auth.JWTConfig{
		Secret: secret, Issuer: "studio", Audience: "game", NameClaim: "nick", Algorithms: []string{"HS256"},
	})
	ok(t, err)
	with := func(changes jwt.MapClaims) string {
		return sign(t, jwt.SigningMethodHS256, "", []byte(secret), changes)
	}
	claims, err := v.Verify(t.Context(), with(jwt.MapClaims{"nick": "Ally", "aud": []string{"shop", "game"}}))
	ok(t, err)
	equal(t, "the subject", claims.Subject, "42")
	equal(t, "the name", claims.Name, "Ally")
	equal(t, "whether it says nothing of roles", claims.Roles == nil, true)

	for fault, token := range map[string]string{
		"not a JWT":         "a.b.c",
		"unsigned":          sign(t, jwt.SigningMethodNone, "", jwt.UnsafeAllowNoneSignatureType, nil),
		"another algorithm": sign(t, jwt.SigningMethodHS512, "", []byte(secret), nil),
		"another secret":    sign(t, jwt.SigningMethodHS256, "", []byte(secret+"!"), nil),
		"expired":           with(jwt.MapClaims{"exp": time.Now().Add(-time.Minute).Unix()}),
		"no expiry":         with(jwt.MapClaims{"exp": nil}),
		"not yet valid":     with(jwt.MapClaims{"nbf": time.Now().Add(time.Hour).Unix()}),
		"another issuer":    with(jwt.MapClaims{"iss": "other"}),
		"no issuer":         with(jwt.MapClaims{"iss": nil}),
		"another audience":  with(jwt.MapClaims{"aud": "shop"}),
		"no audience":       with(jwt.MapClaims{"aud": nil}),
		"a numeric subject": with(jwt.MapClaims{"sub": 42}),
	} {
		if _, err := v.Verify(t.Context(), token); err == nil || errors.Is(err, auth.ErrUnavailable) {
			t.Errorf("%s: got %v, want a refusal", fault, err)
		}
	}
}

// issuer publishes one key, named by key, unless key is "down" or "hung".
type issuer struct {
	key     atomic.Value
	fetches atomic.Int32
	config  auth.JWTConfig
}

func keyNamed(id string) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(fmt.Appendf(nil, "%32s", id))
}

func newIssuer(t *testing.T, key string) *issuer {
	i := &issuer{}
	i.key.Store(key)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		i.fetches.Add(1)
		switch id := i.key.Load().(string); id {
		case "down":
			w.WriteHeader(http.StatusBadGateway)
		case "hung":
			<-r.Context().Done()
		case "":
			fmt.Fprint(w, `{}`)
		default:
			public := base64.RawURLEncoding.EncodeToString(keyNamed(id).Public().(ed25519.PublicKey))
			fmt.Fprintf(w, `{"keys":[{"kty":"OKP","crv":"Ed25519","kid":%q,"x":%q}]}`, id, public)
		}
	}))
	t.Cleanup(server.Close)
	i.config = auth.JWTConfig{JWKSURL: server.URL, Issuer: "studio", Audience: "game"}
	return i
}

func (i *issuer) door(t *testing.T) door {
	v, err := auth.NewJWT(t.Context(), i.config)
	ok(t, err)
	return newDoor(t, auth.Config{Mode: auth.JWT, Verifier: v})
}

func signedBy(t *testing.T, id string) port.Check {
	return bearing(sign(t, jwt.SigningMethodEdDSA, id, keyNamed(id), nil))
}

func TestKeysAreFetchedAndRotated(t *testing.T) {
	t.Parallel()
	i := newIssuer(t, "old")
	d := i.door(t)
	d.admit(signedBy(t, "old"))
	d.expect(bearing(sign(t, jwt.SigningMethodEdDSA, "old", keyNamed("forged"), nil)), protocol.BadCredentials)
	publicAsSecret := []byte(keyNamed("old").Public().(ed25519.PublicKey))
	d.expect(bearing(sign(t, jwt.SigningMethodHS256, "old", publicAsSecret, nil)), protocol.BadCredentials)
	equal(t, "fetches", i.fetches.Load(), 1)
	i.key.Store("new")
	d.admit(signedBy(t, "new"))
}

func TestAnUnknownKeyIsRefusedOnlyIfTheIssuerSaysSo(t *testing.T) {
	t.Parallel()
	for state, code := range map[string]protocol.Code{"old": protocol.BadCredentials, "down": protocol.SaveUnavailable, "hung": protocol.SaveUnavailable} {
		i := newIssuer(t, "old")
		d := i.door(t)
		i.key.Store(state)
		d.expect(signedBy(t, "unknown"), code)
		d.admit(signedBy(t, "old"))
	}
}

func TestUnknownKeysCannotFloodTheIssuer(t *testing.T) {
	t.Parallel()
	i := newIssuer(t, "old")
	flood := slices.Repeat([]port.Check{signedBy(t, "unknown")}, 50)
	equal(t, "admitted", i.door(t).together(flood...)[""], 0)
	equal(t, "whether fetches were few", i.fetches.Load() <= 4, true)
}

func TestAnEmailAddressInATokenNamesNobody(t *testing.T) {
	t.Parallel()
	verifier, err := auth.NewJWT(t.Context(), auth.JWTConfig{Secret: secret})
	ok(t, err)
	for claim, want := range map[string]string{"alice@example.com": "", "Al <al@mail.example.org>": "", "@lice": "@lice", "Al@home": "Al@home"} {
		got, err := verifier.Verify(t.Context(), sign(t, jwt.SigningMethodHS256, "", []byte(secret), jwt.MapClaims{"name": claim}))
		if err != nil || got.Name != want {
			t.Errorf("the claim %q gives the name %q (%v), want %q", claim, got.Name, err, want)
		}
	}
}

func TestBadJWTSettingsFailAtTheStart(t *testing.T) {
	t.Parallel()
	good := newIssuer(t, "key").config
	for cause, config := range map[string]auth.JWTConfig{
		"either a secret":       {},
		"not both":              {Secret: secret, JWKSURL: good.JWKSURL},
		"players can edit":      {Secret: secret, RolesClaim: "user_metadata.roles"},
		"too short":             {Secret: "short"},
		`"none" does not suit`:  {Secret: secret, Algorithms: []string{"none"}},
		`"HS256" does not suit`: {JWKSURL: good.JWKSURL, Issuer: "studio", Audience: "game", Algorithms: []string{"HS256"}},
		"an audience":           {JWKSURL: good.JWKSURL, Issuer: "studio"},
		"claim=value":           {Secret: secret, Require: []string{"azp"}},
		"azp or client_id":      {JWKSURL: good.JWKSURL, Issuer: "studio", Require: []string{"token_use=access", "azp!=another"}},
		"not a valid":           {JWKSURL: "keys.json", Issuer: "studio", Audience: "game"},
		"502":                   newIssuer(t, "down").config,
		"no JWT keys":           newIssuer(t, "").config,
	} {
		if _, err := auth.NewJWT(t.Context(), config); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want one line that says %q", err, cause)
		}
	}
}

func ExampleNewJWT() {
	verifier, err := auth.NewJWT(context.Background(), auth.JWTConfig{Secret: secret})
	if err != nil {
		panic(err)
	}
	claims := jwt.MapClaims{"sub": "42", "name": "Alice", "exp": time.Now().Add(time.Hour).Unix()}
	token, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(secret))
	fmt.Println(verifier.Verify(context.Background(), token))
	// Output: {42 Alice []} <nil>
}
