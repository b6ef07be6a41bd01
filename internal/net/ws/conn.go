package ws

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/gorilla/websocket"
	"golang.org/x/time/rate"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/wire"
	"github.com/tickworld/tickworld/net/protocol"
)

// A browser shows nothing of a message until all of it has come, so unless it is told, it cannot
// tell a large one on a slow link from a dead link.
const largestUnannounced = 64 << 10

// readBuffers each hold a message while it is decoded. Garbage brings the collector, which makes ticks late.
var readBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

var errFlood = errors.New("too many frames")

// badFrame is the close code for a frame that the protocol does not allow.
type badFrame int

func (code badFrame) Error() string {
	if code == websocket.CloseUnsupportedData {
		return "a client's messages are text, not binary"
	}
	return "a client's messages are UTF-8"
}

// conn is one socket. Its one goroutine reads; writes come from whoever delivers, and never block.
type conn struct {
	id      port.ConnID
	hub     *Hub
	ws      *websocket.Conn
	writing sync.Mutex
	sentBye atomic.Pointer[sentBye]
	writer  writer

	announce  bool // the client asked to hear of each large message before it comes
	cleartext bool
	addr      netip.Addr
	limiter   *rate.Limiter
	ctx       context.Context
	cancel    context.CancelFunc

	take       uint64       // under the hub's lock, like waiting
	waiting    port.Backlog // frames since that take
	lastQueued int          // where its latest frame is, if the delivery that is being made has any
}

// upgrade answers the request, whether or not it fails.
func upgrade(h *Hub, w http.ResponseWriter, r *http.Request, addr netip.Addr) (*conn, error) {
	c := &conn{hub: h, addr: addr, cleartext: h.InTheClear(r), announce: r.URL.Query().Has("announce")}
	c.writer = writer{stallTimeout: h.config.HeartbeatTimeout, report: func(kind port.NetKind) {
		h.post(port.NetEvent{Conn: c.id, Kind: kind})
	}}
	ws, err := h.upgrader.Upgrade(hijacker{w, &c.writer}, r, nil)
	if err != nil {
		return nil, err
	}
	c.ws = ws
	c.ctx, c.cancel = context.WithCancel(context.Background())
	if perSecond := h.config.MessageRate; perSecond > 0 {
		c.limiter = rate.NewLimiter(rate.Limit(perSecond), 5*perSecond)
	}
	ws.SetReadLimit(protocol.MaxMessageSize)
	ws.SetCloseHandler(func(code int, _ string) error { c.finish(code, ""); return nil })
	answerPing := ws.PingHandler()
	ws.SetPongHandler(func(data string) error {
		if !c.writer.takeAnswer(data) {
			return c.heard()
		}
		c.writer.socket.uncounted = 0 // the server asked for it, so it does not count against the rate
		h.post(port.NetEvent{Conn: c.id, Kind: port.Heard})
		return nil
	})
	ws.SetPingHandler(func(data string) error {
		if err := c.heard(); err != nil {
			return err
		}
		return answerPing(data)
	})
	return c, nil
}

func (c *conn) serve() {
	var err error
	for err == nil {
		err = c.readMessage()
	}
	c.cancel()
	closed := port.NetEvent{Conn: c.id, Kind: port.Closed, Reason: "closed"}
	code, bad := errors.AsType[badFrame](err)
	switch {
	case errors.Is(err, errFlood):
		c.hub.post(port.NetEvent{Conn: c.id, Kind: port.Flooded})
		c.discardInput() // while the core says goodbye
		c.hub.post(closed)
	case bad || errors.Is(err, websocket.ErrReadLimit): // for that one, gorilla has sent the close frame
		closed.Reason = "bad_frame"
		c.hub.post(closed)
		c.finish(int(code), err.Error())
		c.discardInput()
	default:
		if c.writer.tooSlow.Load() {
			closed.Reason = string(protocol.ByeTooSlow)
		}
		c.hub.post(closed)
		if _, asked := errors.AsType[*websocket.CloseError](err); c.writer.closeWhenDrained() && asked {
			c.discardInput() // the answer to its close frame is in the backlog, as it always is outside Linux
		}
	}
	c.writer.Close()
	c.hub.forget(c)
}

func (c *conn) readMessage() error {
	kind, frame, err := c.ws.NextReader()
	switch {
	case err != nil:
		return err
	case !c.withinRate():
		return errFlood
	case kind != websocket.TextMessage:
		return badFrame(websocket.CloseUnsupportedData)
	}
	buffer := readBuffers.Get().(*bytes.Buffer)
	defer readBuffers.Put(buffer)
	buffer.Reset()
	if _, err := buffer.ReadFrom(frame); err != nil {
		return err
	}
	text := buffer.Bytes()
	c.hub.received.Add(uint64(len(text)))
	if !utf8.Valid(text) {
		return badFrame(websocket.CloseInvalidFramePayloadData)
	}
	if message := wire.Decode(text); !c.hub.postFrame(c, port.Received, &message) {
		return errFlood
	}
	return nil
}

func (c *conn) heard() error {
	if !c.withinRate() || !c.hub.postFrame(c, port.Heard, &port.Message{}) {
		return errFlood
	}
	return nil
}

func (c *conn) withinRate() bool {
	c.writer.socket.uncounted = 0
	return c.limiter == nil || c.limiter.Allow()
}

// discardInput reads until the client hangs up, the lingering ends, or it has plainly no mind to stop.
func (c *conn) discardInput() {
	const mostDiscarded = 16 << 20
	c.writer.SetReadDeadline(time.Now().Add(linger))
	io.CopyN(io.Discard, c.writer.socket.Conn, mostDiscarded)
}

func (c *conn) send(frame *port.Frame) {
	c.writing.Lock()
	defer c.writing.Unlock()
	if c.sentBye.Load() != nil {
		return
	}
	if size := frame.Size(); c.announce && size > largestUnannounced {
		c.writer.send(&port.Frame{Data: fmt.Appendf(nil, `{"type":"incoming","bytes":%d}`, size)})
	}
	if frame.CloseCode != 0 { // noted first, as the client may answer the bye at once
		c.sentBye.Store(&sentBye{int(frame.CloseCode), frame.AppendTo(nil)})
	}
	if c.writer.send(frame) && frame.CloseCode != 0 {
		c.closeAfterBye()
	}
}
