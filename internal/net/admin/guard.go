package admin

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// Access says who may use the routes.
type Access struct {
	Token string
	Local bool  // the operator gave no token: this machine may read status and metrics without one
	Link  *Link // may be nil
}

// refuseOtherSites keeps out the pages that an operator's browser has open elsewhere.
func refuseOtherSites(next http.Handler) http.Handler {
	protection := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		followsLink := r.Method == http.MethodGet && r.URL.Path == "/" && r.Header.Get("Sec-Fetch-Dest") == "document"
		asChange := *r
		asChange.Method = http.MethodPost // the check lets any GET through, and ours are private too
		if !followsLink && protection.Check(&asChange) != nil {
			fail(w, http.StatusForbidden, "another site's page cannot use the admin routes")
			return
		}
		next.ServeHTTP(w, r)
	})
}

// requireLocal guards what a Local listener answers with no token. It listens on loopback, but DNS rebinding
// or a reverse proxy could still bring it a stranger's request.
func (a Access) requireLocal(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := (&url.URL{Host: r.Host}).Hostname()
		addr, _ := netip.ParseAddr(host)
		switch {
		case !a.Local || a.hasToken(r):
			next.ServeHTTP(w, r)
		case !addr.IsLoopback() && !strings.EqualFold(host, "localhost"):
			fail(w, http.StatusForbidden, "without the admin token, the admin routes answer only to localhost or a loopback address")
		case r.Header.Get("X-Forwarded-For") != "" || r.Header.Get("X-Real-IP") != "" || r.Header.Get("Forwarded") != "":
			fail(w, http.StatusForbidden, "without the admin token, the admin routes do not answer through a proxy")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (a Access) requireToken(next http.Handler) http.Handler {
	message := "send the admin token in the header Authorization: Bearer TOKEN"
	if a.Local {
		message += "; it is in the file admin.token in the world's data folder"
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !a.hasToken(r) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			fail(w, http.StatusUnauthorized, message)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (a Access) hasToken(r *http.Request) bool { return hasBearer(r, a.Token) }

// hasBearer reports whether a request has a secret as its bearer token.
func hasBearer(r *http.Request, secret string) bool {
	scheme, offered, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	got, want := sha256.Sum256([]byte(strings.TrimSpace(offered))), sha256.Sum256([]byte(secret)) // of one length, so timing tells nothing
	return secret != "" && strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(got[:], want[:]) == 1
}

// refuseCleartext guards a route that takes a password.
func (c *Config) refuseCleartext(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if c.InTheClear(r) {
			fail(w, http.StatusForbidden, "a password is not taken unencrypted from the open internet: use ssh -L, or a TLS proxy that is in --trusted-proxies")
			return
		}
		next.ServeHTTP(w, r)
	})
}
