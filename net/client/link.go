package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/tickworld/tickworld/net/protocol"
)

const (
	dialTimeout    = 10 * time.Second
	largestMessage = 64 << 20

	// The server sends an update at least once a second, and stops a walker after two seconds of silence.
	// Silence is counted in checks and not by the clock, so a stall of this process is no cause for doubt.
	doubtCheckEvery  = 250 * time.Millisecond
	checksUntilDoubt = 8
)

// Until a server has said otherwise, assume its defaults.
var usualRules = protocol.Rules{HeartbeatTimeout: 15_000, StaleAfter: 30_000}

var writeBuffers sync.Pool

// A link is one WebSocket connection. One goroutine reads it, and any may send.
type link struct {
	socket *websocket.Conn
	ctx    context.Context
	cancel context.CancelCauseFunc // closes the socket; read then returns the cause
	writes queue

	mu        sync.Mutex
	pingTimer *time.Timer
	interval  time.Duration // between pings
	timeout   time.Duration
	silence   time.Duration

	doubtTimer   *time.Timer
	silentChecks int
	onDoubt      func() // called, without the lock, when the answer of doubtful has changed
}

func dial(ctx context.Context, url string, o *Options, onDoubt func()) (*link, error) {
	l := &link{onDoubt: onDoubt}
	l.ctx, l.cancel = context.WithCancelCause(ctx)
	connect := o.Dial
	if connect == nil {
		connect = new(net.Dialer).DialContext
	}
	dialer := websocket.Dialer{
		Proxy: http.ProxyFromEnvironment, TLSClientConfig: o.TLS, HandshakeTimeout: dialTimeout, WriteBufferPool: &writeBuffers,
		NetDialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := connect(ctx, network, address)
			if err == nil {
				context.AfterFunc(l.ctx, func() { conn.Close() }) // the library ignores a cancel during its handshake
			}
			return conn, err
		},
	}
	if !o.JSON {
		dialer.Subprotocols = []string{protocol.SubprotocolV2}
	}
	socket, response, err := dialer.DialContext(l.ctx, url, o.Header)
	if err != nil {
		if response != nil {
			body, _ := io.ReadAll(response.Body)
			seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
			err = &HTTPError{response.StatusCode, strings.TrimSpace(string(body)), time.Duration(seconds) * time.Second}
		}
		l.cancel(err)
		return nil, context.Cause(l.ctx)
	}
	l.socket = socket
	socket.SetReadLimit(largestMessage)
	return l, nil
}

// close ends the link, and leaves no timer behind.
func (l *link) close() {
	l.cancel(nil)
	l.socket.Close()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pingTimer.Stop()
	l.doubtTimer.Stop()
}

// send never blocks. A failed write is left for the reader to notice, as a bye may still be unread.
func (l *link) send(message []byte) {
	if !l.writes.add(func() { l.socket.WriteMessage(websocket.TextMessage, message) }) {
		l.cancel(ErrDeadLink)
	}
}

// A frame is a message from the server. Its data is JSON, unless it is a binary update.
type frame struct {
	kind   protocol.Type
	binary bool
	data   []byte
}

func (f frame) decode(into any) error {
	if err := json.Unmarshal(f.data, into); err != nil {
		return fmt.Errorf("a bad %q message from the server: %w", f.kind, err)
	}
	return nil
}

// read returns the next message. A bye comes as an error.
func (l *link) read() (frame, error) {
	form, data, err := l.readMessage()
	if err != nil {
		return frame{}, cmp.Or(byeIn(err), context.Cause(l.ctx), err)
	}
	// Nearly every message is an update, and is worth not parsing twice.
	if binary := form == websocket.BinaryMessage; binary || bytes.HasPrefix(data, []byte(`{"type":"update",`)) {
		return frame{protocol.TypeUpdate, binary, data}, nil
	}
	f := frame{data: data}
	if err := f.decode(&struct{ Type *protocol.Type }{&f.kind}); err != nil {
		return f, err
	}
	if f.kind == protocol.TypeBye {
		bye := &ByeError{}
		return f, cmp.Or(f.decode(&bye.Bye), error(bye))
	}
	return f, nil
}

// byeIn returns the bye that a close frame repeats, or nil. A proxy may have dropped the message itself.
func byeIn(err error) error {
	bye := &ByeError{}
	if closed, ok := errors.AsType[*websocket.CloseError](err); ok && json.Unmarshal([]byte(closed.Text), &bye.Bye) == nil && bye.Code != "" {
		return bye
	}
	return nil
}

func (l *link) readMessage() (form int, data []byte, err error) {
	form, message, err := l.socket.NextReader()
	if err == nil {
		data, err = io.ReadAll(activityReader{message, l})
	}
	return form, data, err
}

// activityReader ends the silence with each piece of a message, as a large one may take minutes on a slow link.
type activityReader struct {
	message io.Reader
	link    *link
}

func (r activityReader) Read(p []byte) (int, error) {
	n, err := r.message.Read(p)
	r.link.mu.Lock()
	wasDoubtful := r.link.silentChecks >= checksUntilDoubt
	r.link.silence, r.link.silentChecks = 0, 0
	r.link.mu.Unlock()
	if wasDoubtful {
		r.link.onDoubt()
	}
	return n, err
}

func (l *link) doubtful() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.silentChecks >= checksUntilDoubt
}

func (l *link) checkSilence() {
	l.mu.Lock()
	l.silentChecks++
	turnedDoubtful := l.silentChecks == checksUntilDoubt
	if l.ctx.Err() == nil {
		l.doubtTimer.Reset(doubtCheckEvery)
	}
	l.mu.Unlock()
	if turnedDoubtful {
		l.onDoubt()
	}
}

// keepAlive pings often enough to stay active, and closes a silent link within the heartbeat timeout.
func (l *link) keepAlive(rules protocol.Rules) {
	l.mu.Lock()
	defer l.mu.Unlock()
	heartbeat := time.Duration(cmp.Or(rules.HeartbeatTimeout, usualRules.HeartbeatTimeout)) * time.Millisecond
	staleAfter := time.Duration(cmp.Or(rules.StaleAfter, usualRules.StaleAfter)) * time.Millisecond
	was := l.interval
	l.interval, l.timeout = max(min(heartbeat/5, staleAfter/3), 10*time.Millisecond), heartbeat*4/5
	if l.pingTimer == nil {
		l.pingTimer, l.doubtTimer = time.AfterFunc(l.interval, l.ping), time.AfterFunc(doubtCheckEvery, l.checkSilence)
	} else if l.interval != was { // or a queue that moves often would put off every ping
		l.pingTimer.Reset(l.interval)
	}
}

// ping counts silence in pings and not by the clock, so a stall of this process, however long, is one interval.
func (l *link) ping() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.silence += l.interval; l.silence >= l.timeout {
		l.cancel(ErrDeadLink)
	}
	if l.ctx.Err() == nil {
		l.send([]byte(`{"type":"ping","t":0}`))
		l.pingTimer.Reset(l.interval)
	}
}
