package client

import (
	"errors"
	"fmt"

	"github.com/tickworld/tickworld/internal/redirect"
	"github.com/tickworld/tickworld/net/protocol"
)

const maxHops = 4

// route knows where the player's world is. That is the address given to [Connect], until a server names another.
type route struct {
	url        string // of the next link
	home, away string
	hops       int // redirects since the last world that took the client
}

// destination returns where an error sends the client, if anywhere.
func destination(err error) (to protocol.Destination, moved bool) {
	if bye, ok := errors.AsType[*ByeError](err); ok && bye.Code == protocol.ByeMoved {
		to = bye.Destination
	} else if refused, ok := errors.AsType[*Error](err); ok && refused.Code == protocol.Moved {
		to = refused.Destination
	}
	return to, to.Address != ""
}

// follow turns to another world, or fails if credentials cannot be sent there.
func (r *route) follow(to protocol.Destination) error {
	socket, err := redirect.Socket(r.url, to.Address)
	if err != nil {
		return fmt.Errorf("the address of %s, %.200q, %w: its operator must set --advertise", to.World, to.Address, err)
	}
	if r.url = socket; socket != r.home { // if home turns out to be down, the world that was left can still be asked
		r.away = socket
	}
	r.hops++
	return nil
}

// circling reports whether there have been too many redirects in a row to follow another at once.
func (r *route) circling() bool { return r.hops > maxHops }

// failed notes that the address did not answer. The first world knows if the other is down or has moved, but may be down itself.
func (r *route) failed() {
	if r.url == r.home {
		r.url = r.away
	} else {
		r.url = r.home
	}
}

// arrived notes that the address is the right one.
func (r *route) arrived() { r.away, r.hops = r.url, 0 }
