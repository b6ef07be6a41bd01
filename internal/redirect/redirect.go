// Package redirect says where a client may be sent with its credentials. Clients refuse any other
// address, so a world asks first: a player who has been transferred there could not get in.
package redirect

import (
	"errors"
	"net/netip"
	"net/url"
	"strings"
)

// Socket returns the URL of the WebSocket of the world whose page is at address, for a client that is connected to from.
// An error is the end of a sentence about the address.
func Socket(from, address string) (string, error) {
	here, err := url.Parse(from)
	if err != nil {
		return "", err
	}
	switch next, err := url.Parse(address); {
	case err != nil || next.Scheme != "http" && next.Scheme != "https" || next.Host == "":
		return "", errors.New("is no http or https URL")
	case (here.Scheme == "wss" || here.Scheme == "https") && next.Scheme == "http":
		return "", errors.New("is not encrypted")
	case isLoopback(next.Hostname()) && !isLoopback(here.Hostname()):
		return "", errors.New("works only on the server itself")
	default:
		return strings.Replace(next.Scheme, "http", "ws", 1) + "://" + next.Host + strings.TrimSuffix(next.EscapedPath(), "/") + "/ws", nil
	}
}

func isLoopback(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || strings.HasSuffix("."+strings.ToLower(host), ".localhost")
}
