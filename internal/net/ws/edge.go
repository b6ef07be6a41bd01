package ws

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/tickworld/tickworld/internal/core/port"
)

const forwardedFor = "X-Forwarded-For"

// clientAddr walks back through the proxies' header for as long as a trusted proxy vouches for it.
// Whatever stands further left is the client's own word.
func (h *Hub) clientAddr(r *http.Request) netip.Addr {
	addr, _ := parseAddr(r.RemoteAddr)
	if !h.trusts(addr) {
		if advice := h.proxyAdvice(r, addr); advice != "" {
			h.warnOfProxy.Do(func() {
				h.config.Log.Warn("ignoring a header with a client's address: if this is your proxy, change the settings", "addr", addr.String(), "set", advice)
			})
		}
	}
	hops := strings.Split(strings.Join(r.Header.Values(h.config.ClientIPHeader), ","), ",")
	if !strings.EqualFold(h.config.ClientIPHeader, forwardedFor) {
		hops = hops[len(hops)-1:] // no other header is a chain
	}
	for _, hop := range slices.Backward(hops) {
		previous, valid := parseAddr(strings.TrimSpace(hop))
		if !valid || !h.trusts(addr) {
			break
		}
		addr = previous
	}
	return addr
}

// proxyAdvice returns the settings to try, if a request says that its client is not addr. The usual headers
// are tried from the most particular, since behind a host's proxy X-Forwarded-For can end in the host's own address.
func (h *Hub) proxyAdvice(r *http.Request, addr netip.Addr) string {
	for _, header := range []string{"Fly-Client-IP", "CF-Connecting-IP", "X-Real-IP", h.config.ClientIPHeader, forwardedFor} {
		first, _, _ := strings.Cut(r.Header.Get(header), ",")
		if client, valid := parseAddr(strings.TrimSpace(first)); client == addr {
			break
		} else if valid {
			peer, _ := parseAddr(r.RemoteAddr)
			return fmt.Sprintf("--trusted-proxies=%s --client-ip-header=%s", peer, header)
		}
	}
	return ""
}

// warnOfBound says what to set when the address that has reached its limit seems to be a proxy's own.
func (h *Hub) warnOfBound(r *http.Request, addr netip.Addr) {
	advice := h.proxyAdvice(r, addr)
	if advice == "" && isNearby(addr) {
		advice = fmt.Sprintf("--trusted-proxies=%s, and have the proxy send %s", addr, h.config.ClientIPHeader)
	}
	if advice != "" {
		h.warnOfSharing.Do(func() {
			h.config.Log.Warn("one address has reached --max-connections-per-ip: if it is your proxy's, all players share it until you change the settings",
				"addr", addr.String(), "set", advice)
		})
	}
}

// carrierNAT is as unreachable from the internet as the private ranges. Tailscale and some hosts' proxies use it.
var carrierNAT = netip.MustParsePrefix("100.64.0.0/10")

func isNearby(addr netip.Addr) bool {
	return addr.IsLoopback() || addr.IsPrivate() || addr.IsLinkLocalUnicast() || carrierNAT.Contains(addr)
}

// InTheClear reports whether a request came unencrypted over the open internet.
func (h *Hub) InTheClear(r *http.Request) bool {
	peer, _ := parseAddr(r.RemoteAddr)
	return r.TLS == nil && !isNearby(peer) && !h.trusts(peer)
}

// IsCleartext is [Hub.InTheClear] for a connection. Of one that has ended, it assumes the worst.
func (h *Hub) IsCleartext(id port.ConnID) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.conns[id] == nil || h.conns[id].cleartext
}

func (h *Hub) trusts(addr netip.Addr) bool {
	return slices.ContainsFunc(h.config.TrustedProxies, func(p netip.Prefix) bool { return p.Contains(addr) })
}

// parseAddr reads an IP address, with or without a port.
func parseAddr(text string) (netip.Addr, bool) {
	addr, err := netip.ParseAddr(text)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		addr = withPort.Addr()
	}
	return addr.Unmap().WithZone(""), addr.IsValid()
}
