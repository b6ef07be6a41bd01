package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

const (
	minSecret = 32              // bytes; a shorter one can be guessed from a single token
	clockSkew = 5 * time.Second // allowed between the issuer and us
)

var (
	secretAlgorithms = []string{"HS256", "HS384", "HS512"}
	publicAlgorithms = []string{"RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"}
)

// JWTConfig says which JWTs are good. Set either Secret or JWKSURL.
type JWTConfig struct {
	Secret  string // shared with the issuer; at least 32 bytes
	JWKSURL string // where the issuer publishes its keys

	// What the claims iss and aud must say. With JWKSURL both are required, since such an issuer signs
	// tokens for other applications too, though to Require an azp or a client_id will do for an audience.
	Issuer, Audience string
	Require          []string // each claim=value, of which a claim needs one, or claim!=value

	NameClaim  string       // the claims that may name a new account, with commas between; "name" if empty
	RolesClaim string       // the claim that carries roles, if any does
	Algorithms []string     // if empty, all that suit the kind of key
	Log        *slog.Logger // may be nil
}

type jwtVerifier struct {
	parser                *jwt.Parser
	keys                  func(context.Context) jwt.Keyfunc
	required              requirements
	nameClaim, rolesClaim string
}

// NewJWT returns a verifier that checks a JWT's signature, algorithm, expiry, issuer, audience and required claims.
// With a JWKS URL it fetches the keys now, failing if it cannot, and keeps them fresh until ctx ends.
func NewJWT(ctx context.Context, config JWTConfig) (Verifier, error) {
	required, err := parseRequirements(config.Require)
	if err != nil {
		return nil, err
	}
	suitable := secretAlgorithms
	switch {
	case (config.Secret == "") == (config.JWKSURL == ""):
		return nil, errors.New("sign-in by JWT needs either a secret or a JWKS URL, and not both")
	case playerEditable.MatchString(config.RolesClaim):
		return nil, fmt.Errorf("players can edit the claim %s, and so could give themselves any role: use one such as app_metadata.roles", config.RolesClaim)
	case config.JWKSURL != "" && (config.Issuer == "" || config.Audience == "" && !required.nameApplication()):
		return nil, errors.New("a JWKS URL needs an issuer and an audience (or a required azp or client_id), or tokens meant for other applications would get in")
	case config.JWKSURL != "":
		suitable = publicAlgorithms
	case len(config.Secret) < minSecret:
		return nil, fmt.Errorf("the JWT secret is too short: it needs at least %d bytes", minSecret)
	}
	for _, algorithm := range config.Algorithms {
		if !slices.Contains(suitable, algorithm) {
			return nil, fmt.Errorf("the JWT algorithm %q does not suit this kind of key: choose from %s", algorithm, strings.Join(suitable, ", "))
		}
	}
	if len(config.Algorithms) > 0 {
		suitable = config.Algorithms
	}
	options := []jwt.ParserOption{
		jwt.WithValidMethods(suitable), jwt.WithExpirationRequired(), jwt.WithLeeway(clockSkew), jwt.WithIssuer(config.Issuer),
	}
	if config.Audience != "" {
		options = append(options, jwt.WithAudience(config.Audience))
	}

	v := &jwtVerifier{parser: jwt.NewParser(options...), required: required, nameClaim: cmp.Or(config.NameClaim, "name"), rolesClaim: config.RolesClaim}
	if config.Secret != "" {
		secret := func(*jwt.Token) (any, error) { return []byte(config.Secret), nil }
		v.keys = func(context.Context) jwt.Keyfunc { return secret }
		return v, nil
	}
	keys, err := fetchKeys(ctx, config.JWKSURL, cmp.Or(config.Log, slog.New(slog.DiscardHandler)))
	if err != nil {
		return nil, err
	}
	v.keys = keys.KeyfuncCtx
	return v, nil
}

func (v *jwtVerifier) Verify(ctx context.Context, token string) (Claims, error) {
	claims := jwt.MapClaims{}
	if _, err := v.parser.ParseWithClaims(token, claims, v.keys(ctx)); err != nil {
		return Claims{}, err
	}
	if err := v.required.check(claims); err != nil {
		return Claims{}, err
	}
	subject, err := claims.GetSubject()
	bearer := Claims{Subject: subject, Name: nameIn(claims, v.nameClaim)}
	if v.rolesClaim != "" {
		bearer.Roles = rolesIn(claims, v.rolesClaim)
	}
	return bearer, err
}
