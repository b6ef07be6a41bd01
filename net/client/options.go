package client

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/net/protocol"
)

// Role is what a client may do with its player.
type Role string

// The roles of a client.
const (
	// Play logs in as the player. By default the server then drops whoever was playing.
	Play Role = "play"
	// Control attaches to the player and acts for it, beside whoever is playing.
	Control Role = "control"
	// Observe attaches to the player and only watches. It never logs in.
	Observe Role = "observe"
	// Auto becomes [Control] if the player is active, and [Play] if it is stale, dead or new.
	// The choice is made once: a controller does not take over because a link dropped.
	Auto Role = "auto"
)

// Options say who connects and how. Only the credentials are required.
//
// A client that plays forgets Password and JWT once it is in, and comes back with its token. An attached one has no token,
// so it keeps them, but cannot come back with them after a kick or a logout everywhere.
type Options struct {
	Name, Password string
	JWT            string // in place of Name and Password, but see [ErrNeedsName]
	Token          string // a [Session.Token] to resume with, in place of all other credentials
	Secret         string // a guest's [Session.Secret], in place of Name and Password; beside a Token, it lets the guest change its account
	Guest          bool   // with no other credentials, become a new guest
	NoCreate       bool   // refuse an unknown name, where a login would create its account
	Role           Role   // Play if empty

	JSON      bool // ask for updates as JSON, which is larger than the binary form
	Reconnect Backoff

	// Bindings, from game.Bindings, has the server refuse as outdated a command whose types have changed since this client was built.
	Bindings protocol.Bindings

	Predict   bool     // take the player's steps ahead of the server, for [Client.Predicted]
	LimitStep StepRule // the game's rule for those steps; [Walls] if nil

	Header http.Header                                                          // added to each upgrade request
	TLS    *tls.Config                                                          // for wss addresses
	Dial   func(ctx context.Context, network, address string) (net.Conn, error) // makes the TCP connections

	// Callbacks run one at a time, in order, on a goroutine of their own, and may call any method of
	// the client. The view does not wait for them, so it can be ahead of their arguments.
	// Every spawn is matched by at most one despawn, even across reconnections.

	OnConnect    func(c *Client, s Session)                       // the server let the client in: first, again, or in another world
	OnQueue      func(c *Client, place, waiting int)              // the world is full, and the client waits for a seat; place 1 is next
	OnRetry      func(c *Client, cause error, wait time.Duration) // a link or a try has failed, and another will follow
	OnDoubtful   func(c *Client, doubtful bool)                   // the answer of [Client.Doubtful] has changed
	OnWentBack   func(c *Client, from, to uint64)                 // a crash has undone the ticks after to, which the client had seen up to from
	OnNewBuild   func(c *Client, outdated bool)                   // the server is not the build that it was, or its types are not those of Bindings, which outdated says
	OnRestart    func(c *Client, r Restart)                       // an operator has announced a restart; the zero value says that it is off, or over
	OnAccount    func(c *Client, s Session)                       // the name, the roles or the credentials have changed
	OnStatus     func(c *Client, s protocol.PlayerStatus)         // the attached player turned active, stale or dead
	OnSpace      func(c *Client, space protocol.Entity)           // the player is in another space; the main one is the zero entity
	OnSpawn      func(c *Client, e protocol.Entity)
	OnChange     func(c *Client, before, after protocol.Entity)
	OnEvent      func(c *Client, e protocol.Event)
	OnDespawn    func(c *Client, e protocol.Entity, reason protocol.DespawnReason)
	OnCorrection func(c *Client, by ecs.Offset)     // the prediction was wrong by so much, which is being eased out
	OnUpdate     func(c *Client, u protocol.Update) // each update as it came, after the callbacks for its parts
}

func (o Options) check() error {
	switch o.Role {
	case Play:
		return nil
	case Control, Observe, Auto:
		if o.Token != "" {
			return fmt.Errorf("a token can only resume play: the role %q needs the player's credentials", o.Role)
		}
		return nil
	}
	return fmt.Errorf("unknown role %q", o.Role)
}

// Backoff spaces the tries to reconnect. The wait doubles from First up to Max, and varies by a
// quarter either way. It is never shorter than the server asks. A zero field takes its default.
// After a shutdown, twenty tries a quarter of a second apart come first, and do not count.
// Nor do those that find the world full, closed for maintenance or down.
type Backoff struct {
	First time.Duration // 1 s
	Max   time.Duration // 30 s
	Tries int           // failures in a row before the client gives up: 20
	Off   bool          // never try again, not even when the server names a time to; a transfer is still followed
}

func (b Backoff) withDefaults() Backoff {
	if b.First <= 0 {
		b.First = time.Second
	}
	if b.Max <= 0 {
		b.Max = max(30*time.Second, b.First)
	}
	if b.Tries <= 0 {
		b.Tries = 20
	}
	return b
}

// A server that has shut down is usually being replaced, and is back within a second.
const (
	quickTries = 20
	quickDelay = 250 * time.Millisecond
)

// delay is the wait before a try, of which the first is 0. Those below 0 are quick ones.
func (b Backoff) delay(try int) time.Duration {
	wait := min(b.First, b.Max)
	if try < 0 {
		wait = min(wait, quickDelay)
	}
	for ; try > 0 && wait < b.Max; try-- {
		wait = min(2*wait, b.Max)
	}
	return time.Duration(float64(wait) * (0.75 + rand.Float64()/2))
}

// socketURL turns the ways that people write a server's address into the URL of its socket.
func socketURL(address string) (string, error) {
	if !strings.Contains(address, "://") {
		address = "ws://" + address
	}
	u, err := url.Parse(address)
	if err != nil {
		return "", fmt.Errorf("the server's address: %w", errors.Unwrap(err)) // less the URL, which may hold a password
	}
	u.Scheme = strings.Replace(u.Scheme, "http", "ws", 1)
	if u.Scheme != "ws" && u.Scheme != "wss" || u.Host == "" || u.User != nil {
		return "", errors.New("the server's address must be like host:port, http(s)://host or ws(s)://host/ws")
	}
	if u.Path == "" || strings.HasSuffix(u.Path, "/") {
		u = u.JoinPath("ws")
	}
	return u.String(), nil
}
