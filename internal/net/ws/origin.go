package ws

import (
	"cmp"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/tickworld/tickworld/internal/core/port"
)

// AllowPagesOf lets the pages of the worlds on this store connect, as they do when their players are transferred.
// A world that is down counts too, since its pages are still open.
func (h *Hub) AllowPagesOf(worlds port.Directory) {
	var origins []string
	for _, w := range worlds {
		if w.Address != "" {
			origins = append(origins, originOf(w.Address))
		}
	}
	h.worldOrigins.Store(&origins)
}

// originOf returns the origin of a URL in one spelling: with its port, and with one name for this machine.
func originOf(address string) string {
	page, err := url.Parse(strings.ToLower(address))
	if err != nil {
		return address
	}
	host := page.Hostname()
	if ip, _ := netip.ParseAddr(host); ip.IsLoopback() {
		host = "localhost"
	}
	return page.Scheme + "://" + host + ":" + cmp.Or(page.Port(), map[string]string{"http": "80", "https": "443"}[page.Scheme])
}

// allowsOrigin lets in programs, which send no Origin, and pages of this origin, of another world, or of an allowed origin.
func (h *Hub) allowsOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if page, err := url.Parse(origin); origin == "" || err == nil && strings.EqualFold(page.Host, r.Host) {
		return true
	}
	if worlds := h.worldOrigins.Load(); worlds != nil && slices.Contains(*worlds, originOf(origin)) {
		return true
	}
	listed := slices.ContainsFunc(h.config.AllowedOrigins, func(allowed string) bool {
		return allowed == "*" || strings.EqualFold(allowed, origin)
	})
	if !listed {
		h.warnOfOrigin.Do(func() {
			h.config.Log.Warn("refused a page of another origin: if it is yours, add it to --allowed-origins, or have your proxy pass Host",
				"origin", fmt.Sprintf("%.200s", origin), "host", fmt.Sprintf("%.200s", r.Host), "addr", h.clientAddr(r).String())
		})
	}
	return listed
}
