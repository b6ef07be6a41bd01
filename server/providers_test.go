package server_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
	"github.com/tickworld/tickworld/net/protocol"
)

// providers has a token's claims as each provider documents them, with the values of docs/operations/signin.md.
var providers = map[string]struct {
	key      string
	claims   string
	nameless string   // changes that leave no usable name
	foreign  []string // changes that must each be refused
}{
	"Supabase": {
		key: "ec",
		claims: `{"iss":"https://abcdefgh.supabase.co/auth/v1","aud":"authenticated","sub":"123e4567-e89b-12d3-a456-426614174000",
			"email":"alice@example.com","phone":"","role":"authenticated","aal":"aal1","is_anonymous":false,"amr":[{"method":"oauth","timestamp":1}],
			"app_metadata":{"provider":"google","roles":["moderator"]},"user_metadata":{"name":"Alice Liddell","full_name":"Alice Liddell","username":"Alice","roles":["owner"]}}`,
		nameless: `{"user_metadata":{"name":"Robert Smith","email":"bob@example.com","email_verified":true}}`,
		foreign:  []string{`{"aud":"anon"}`, `{"is_anonymous":true}`, `{"iss":"https://other.supabase.co/auth/v1"}`},
	},
	"Clerk": {
		key: "rsa",
		claims: `{"iss":"https://clerk.game.example","azp":"https://www.game.example","sub":"user_2abc","sid":"sess_2abc","v":2,"fva":[7,-1],
			"username":"Alice","roles":["moderator"]}`,
		nameless: `{"username":null,"azp":"https://game.example","sts":"active"}`,
		foreign:  []string{`{"azp":"https://forum.game.example"}`, `{"azp":null}`, `{"sts":"pending"}`},
	},
	"Cognito": {
		key: "rsa",
		claims: `{"iss":"https://cognito-idp.eu-west-1.amazonaws.com/eu-west-1_Example","client_id":"1example23456789","token_use":"access",
			"sub":"aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee","scope":"openid","version":2,"username":"Alice","cognito:groups":["moderator"]}`,
		nameless: `{"username":"aaaaaaaa-bbbb-cccc-dddd-ffffffffffff"}`,
		foreign:  []string{`{"client_id":"another"}`, `{"token_use":"id"}`},
	},
	"Auth0": {
		key: "rsa with a certificate",
		claims: `{"iss":"https://studio.eu.auth0.com/","aud":["https://game.example/world","https://studio.eu.auth0.com/userinfo"],"azp":"K1AUPhZq",
			"sub":"auth0|6553da60","scope":"openid profile","https://game.example/name":"Alice","https://game.example/roles":["moderator"]}`,
		nameless: `{"https://game.example/name":null}`,
		foreign:  []string{`{"aud":["https://studio.eu.auth0.com/userinfo"]}`},
	},
	"Firebase": {
		key: "rsa",
		claims: `{"iss":"https://securetoken.google.com/my-project","aud":"my-project","sub":"Xy12","user_id":"Xy12","auth_time":1,
			"firebase":{"identities":{},"sign_in_provider":"password"},"name":"Alice Liddell","username":"Alice","roles":["moderator"]}`,
		nameless: `{"username":null,"name":"Robert Smith"}`,
		foreign: []string{`{"aud":"their-project","iss":"https://securetoken.google.com/their-project"}`, `{"aud":"their-project"}`,
			`{"firebase":{"identities":{},"sign_in_provider":"anonymous"}}`},
	},
}

// keyServer publishes its keys among others that are damaged or unknown, and signs tokens that last a minute.
type keyServer struct {
	url string
	ec  *ecdsa.PrivateKey
	rsa *rsa.PrivateKey
}

func newKeyServer(t *testing.T) (k keyServer) {
	var err error
	k.ec, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	k.rsa, err = rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	point, err := k.ec.PublicKey.Bytes()
	must(t, err)
	encode := base64.RawURLEncoding.EncodeToString
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"keys":[
			{"kid":"future","kty":"AKP","alg":"ML-DSA-44","pub":"AAAA"},
			{"kid":"curve","kty":"EC","crv":"secp256k1","x":"AAAA","y":"AAAA"},
			{"kid":"damaged","kty":"RSA","n":"!"}, {"kid":7}, "no key",
			{"kid":"ec","kty":"EC","alg":"ES256","crv":"P-256","use":"sig","key_ops":["verify"],"ext":true,"x":%[1]q,"y":%[2]q},
			{"kid":"rsa","kty":"RSA","alg":"RS256","use":"sig","e":"AQAB","n":%[3]q},
			{"kid":"rsa with a certificate","kty":"RSA","alg":"RS256","use":"sig","e":"AQAB","n":%[3]q,"x5t":"NjVBRjY5","x5c":["MIIC"]}
		]}`, encode(point[1:33]), encode(point[33:]), encode(k.rsa.N.Bytes()))
	}))
	t.Cleanup(server.Close)
	k.url = server.URL
	return k
}

// sign lays JSON objects over each other as its claims. A null removes one.
func (k keyServer) sign(t *testing.T, keyID string, layers ...string) string {
	now := time.Now().Unix()
	claims := jwt.MapClaims{"iat": now, "nbf": now - 10, "exp": now + 60}
	for _, layer := range layers {
		must(t, json.Unmarshal([]byte(layer), &claims))
	}
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	token, key := jwt.NewWithClaims(jwt.SigningMethodRS256, claims), any(k.rsa)
	if keyID == "ec" {
		token, key = jwt.NewWithClaims(jwt.SigningMethodES256, claims), k.ec
	}
	token.Header["kid"] = keyID
	signed, err := token.SignedString(key)
	must(t, err)
	return signed
}

func TestTheManualsSettingsForEachProvider(t *testing.T) {
	t.Parallel()
	keys := newKeyServer(t)
	sections := regexp.MustCompile("(?s)#### (\\w+)\n.*?```toml\n(.*?)```").FindAllStringSubmatch(testkit.ReadSource(t, "docs/operations/signin.md"), -1)
	if len(sections) != len(providers) {
		t.Fatalf("the manual has %d providers", len(sections))
	}
	for _, section := range sections {
		t.Run(section[1], func(t *testing.T) {
			t.Parallel()
			p, dir := providers[section[1]], t.TempDir()
			trust := issueCertificate(t, dir)
			settings := regexp.MustCompile(`(jwt_jwks_url = ")https://[^/]+`).ReplaceAllString(section[2], "${1}"+keys.url)
			if !strings.Contains(settings, keys.url) {
				t.Fatal("the settings do not lead to the test's key server")
			}
			world := with().serve(t, config(t, settings), "--tls-cert="+dir+"/fullchain.pem", "--tls-key="+dir+"/privkey.pem")
			enter := func(name string, changes ...string) (*client.Client, error) {
				token := keys.sign(t, p.key, append([]string{p.claims}, changes...)...)
				return connect(t, "wss"+strings.TrimPrefix(world.play, "https"), client.Options{JWT: token, Name: name, TLS: trust})
			}
			expectName := func(want, chosen string, changes ...string) {
				t.Helper()
				c, err := enter(chosen, changes...)
				must(t, err)
				if got := c.Session().Name; got != want {
					t.Errorf("got in as %q, want %q", got, want)
				}
			}

			_, err := enter("...")
			holds(t, fmt.Sprint(err), string(protocol.InvalidName)) // and not the token's name in its place
			expectName("Her Choice", "Her Choice", `{"sub":"1"}`)
			expectName("Alice", "")
			expectName("Alice", "Too Late")
			account, _ := get(t, 200, world.operate+"/players/Alice", world.token...)
			holds(t, account, `"tokenRoles":["moderator"]`)
			for _, change := range p.foreign {
				_, err := enter("", change)
				holds(t, fmt.Sprint(err), string(protocol.BadCredentials))
			}
			for name, changes := range map[string][]string{"Bob": {`{"sub":"2"}`, p.nameless}, "Alice Too": {`{"sub":"3"}`}} {
				for _, unusable := range []string{"", "AIice", "..."} {
					if _, err := enter(unusable, changes...); !errors.Is(err, client.ErrNeedsName) {
						t.Errorf("%s as %q: got %v, want to be asked for a name", changes, unusable, err)
					}
				}
				expectName(name, name, changes...)
				expectName(name, "", changes...)
			}
		})
	}
}
