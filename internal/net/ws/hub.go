// Package ws carries the protocol over WebSocket, between sockets and the core's inbox and outbox.
// It is not for games.
package ws

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/time/rate"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

// longestUntaken is how long connections are let in while no tick takes what they send.
// Each one's share is bounded, but they could come and go without end.
const longestUntaken = 5 * time.Second

// Config is the limits of a [Hub]. A limit of 0 is no limit.
type Config struct {
	MaxConnections, MaxPerAddress, MessageRate int

	HeartbeatTimeout time.Duration // also how long a client may go without reading what waits for it
	TrustedProxies   []netip.Prefix
	ClientIPHeader   string // X-Forwarded-For if empty
	AllowedOrigins   []string
	Log              *slog.Logger
}

// Hub is the handler of /ws. It gathers what the sockets do, and sends what the core says.
// Its server must use a listener from [Listen].
type Hub struct {
	config         Config
	upgrader       websocket.Upgrader
	warnOfProxy    sync.Once
	warnOfOrigin   rate.Sometimes
	worldOrigins   atomic.Pointer[[]string]
	warnOfSharing  rate.Sometimes
	received, sent atomic.Uint64
	live           sync.WaitGroup
	delivering     sync.Mutex // held until a delivery has been sent
	delivery       delivery
	refusing       chan struct{} // a token for each call of TryLater

	mu        sync.Mutex
	accepting bool
	reserved  int // connections, with those being upgraded
	perPrefix map[netip.Prefix]int
	conns     map[port.ConnID]*conn
	lastID    port.ConnID
	events    []port.NetEvent
	takes     uint64
	takenAt   time.Time
}

// NewHub returns a hub that refuses connections until [Hub.Accept].
func NewHub(config Config) *Hub {
	h := &Hub{config: config, perPrefix: map[netip.Prefix]int{}, conns: map[port.ConnID]*conn{}, refusing: make(chan struct{}, mostRefusing)}
	h.warnOfOrigin.First, h.warnOfOrigin.Interval = 5, 10*time.Second // any stranger can cause it
	h.warnOfSharing.Interval = time.Minute
	h.config.ClientIPHeader = cmp.Or(config.ClientIPHeader, forwardedFor)
	h.upgrader = websocket.Upgrader{
		ReadBufferSize:  512,
		WriteBufferPool: new(sync.Pool), // so that no connection keeps one: messages go out through its writer
		Subprotocols:    []string{protocol.SubprotocolV2},
		CheckOrigin:     h.allowsOrigin,
	}
	return h
}

// Accept sets whether new connections are let in.
func (h *Hub) Accept(accepting bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.accepting, h.takenAt = accepting, time.Now()
}

// Traffic returns the bytes of all messages so far.
func (h *Hub) Traffic() (received, sent uint64) { return h.received.Load(), h.sent.Load() }

// ServeHTTP upgrades a request. It returns at once, which frees the request's stack and buffers.
func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if offersOnlyUnknownForms(r) {
		http.Error(w, "this server has none of the subprotocols offered (world.v1.binary is gone): offer world.v2, or none for JSON", http.StatusBadRequest)
		return
	}
	addr := h.clientAddr(r)
	if status, why := h.reserve(addr); status != 0 {
		if status == http.StatusTooManyRequests {
			h.warnOfBound(r, addr)
		}
		w.Header().Set("Retry-After", "1")
		http.Error(w, why, status)
		return
	}
	c, err := upgrade(h, w, r, addr)
	if err != nil {
		h.release(addr)
		return
	}
	h.mu.Lock()
	h.lastID++
	c.id, h.conns[h.lastID] = h.lastID, c
	h.events = append(h.events, port.NetEvent{Conn: c.id, Kind: port.Opened, Addr: addr.String(), Format: formats[c.ws.Subprotocol()]})
	h.mu.Unlock()
	go c.serve()
}

func (h *Hub) reserve(addr netip.Addr) (status int, why string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	prefix := port.AddressPrefix(addr)
	switch most, mostEach := h.config.MaxConnections, h.config.MaxPerAddress; {
	case !h.accepting || time.Since(h.takenAt) > longestUntaken:
		return http.StatusServiceUnavailable, notAccepting
	case most > 0 && h.reserved >= most:
		return http.StatusServiceUnavailable, "the world is full (--max-connections)"
	case mostEach > 0 && h.perPrefix[prefix] >= mostEach:
		return http.StatusTooManyRequests, "too many connections from this address (--max-connections-per-ip)"
	}
	h.reserved++
	h.perPrefix[prefix]++
	h.live.Add(1)
	return 0, ""
}

// forget comes only once the socket is closed, so that Close can end one that lingers.
func (h *Hub) forget(c *conn) {
	h.mu.Lock()
	delete(h.conns, c.id)
	h.mu.Unlock()
	h.release(c.addr)
}

func (h *Hub) release(addr netip.Addr) {
	h.mu.Lock()
	defer h.mu.Unlock()
	prefix := port.AddressPrefix(addr)
	h.reserved--
	if h.perPrefix[prefix]--; h.perPrefix[prefix] == 0 {
		delete(h.perPrefix, prefix)
	}
	h.live.Done()
}

func (h *Hub) post(event port.NetEvent) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.events = append(h.events, event)
}

// postFrame passes a frame on, unless too many of that connection's wait for a tick that does not come.
func (h *Hub) postFrame(c *conn, kind port.NetKind, m *port.Message) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if c.take != h.takes {
		c.take, c.waiting = h.takes, port.Backlog{}
	}
	if !c.waiting.Add(m, h.config.MessageRate) {
		return false
	}
	h.events = append(h.events, port.NetEvent{Conn: c.id, Kind: kind, Message: *m})
	return true
}

// Take returns all that has happened since the last call.
func (h *Hub) Take() []port.NetEvent {
	h.mu.Lock()
	defer h.mu.Unlock()
	taken := h.events
	h.events = make([]port.NetEvent, 0, len(taken)+len(taken)/4) // as the next tick will have about as many
	h.takes, h.takenAt = h.takes+1, time.Now()
	return taken
}

// Context returns a context that ends with a connection, or false if that has ended already.
func (h *Hub) Context(id port.ConnID) (context.Context, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if c := h.conns[id]; c != nil && c.ctx.Err() == nil {
		return c.ctx, true
	}
	return nil, false
}

// Close sends a last message to each connection that has not had one, lets the clients read it until
// ctx ends, and closes what is still open then.
func (h *Hub) Close(ctx context.Context, last port.Frame) {
	h.Accept(false)
	h.Flush()
	gone := make(chan struct{})
	go func() {
		h.live.Wait()
		close(gone)
	}()
	for {
		h.mu.Lock()
		conns := slices.Collect(maps.Values(h.conns))
		h.mu.Unlock()
		for _, c := range conns {
			if c.send(&last); ctx.Err() != nil {
				c.finish(websocket.CloseGoingAway, "")
				c.writer.Close()
			}
		}
		select {
		case <-gone:
			return
		case <-time.After(50 * time.Millisecond): // an upgrade that was under way may have added another
		}
	}
}

// offersOnlyUnknownForms spots a client of another release, which would otherwise get JSON unasked, at 40 times the bytes.
func offersOnlyUnknownForms(r *http.Request) bool {
	offer := websocket.Subprotocols(r)
	return !slices.Contains(offer, protocol.SubprotocolV2) && slices.ContainsFunc(offer, func(name string) bool { return strings.HasPrefix(name, "world.") })
}

// formats gives the form of the updates under each subprotocol.
var formats = map[string]port.Format{"": port.JSON, protocol.SubprotocolV2: port.Binary2}
