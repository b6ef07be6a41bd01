package admin

import (
	"crypto/rand"
	"net/http"
	"sync/atomic"
	"time"
)

const linkLasts = time.Hour

// Link signs one browser in to the dashboard. Its code works once, so it can be printed where the token must not be.
type Link struct {
	code    string
	expires time.Time
	used    atomic.Bool
}

// NewLink returns a link that is good for an hour.
func NewLink() *Link { return &Link{code: rand.Text(), expires: time.Now().Add(linkLasts)} }

// Fragment is what to add to the dashboard's URL. It is empty for a nil link.
func (l *Link) Fragment() string {
	if l == nil {
		return ""
	}
	return "#" + l.code
}

// redeem answers with the token if the request bears the code.
func (l *Link) redeem(token string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if l == nil || !hasBearer(r, l.code) || time.Now().After(l.expires) || l.used.Swap(true) {
			fail(w, http.StatusUnauthorized, "that link has been used, or has expired")
			return
		}
		reply(w, http.StatusOK, map[string]string{"token": token})
	}
}
