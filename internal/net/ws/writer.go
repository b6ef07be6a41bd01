package ws

import (
	"bufio"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"github.com/tickworld/tickworld/internal/core/port"
)

const (
	directBytes = 64 << 10 // the longest message that is written at once
	drainBytes  = 16 << 10 // the most of a backlog that is copied for one client: a TLS record
)

// frameBuffer holds a frame, with its header and a probe, for the length of one write.
type frameBuffer [10 + directBytes + probeSize]byte

var frameBuffers = sync.Pool{New: func() any { return new(frameBuffer) }}

// writer is where a connection's frames go out, from the hub and from gorilla. It never blocks: what
// the socket does not take at once joins a backlog, which a goroutine drains for as long as there is one.
// So a healthy connection needs no writing goroutine, and no wake-up on each tick.
// It lies above TLS, where shared bytes are still the same for everyone.
type writer struct {
	net.Conn     // the socket, or TLS over it
	socket       *socket
	stallTimeout time.Duration
	report       func(port.NetKind) // hears of Behind, Drained and Heard
	tooSlow      atomic.Bool
	closed       atomic.Bool

	mu           sync.Mutex
	backlog      backlog
	backpressure backpressure
	draining     bool
	ended        bool // its close frame has been taken, and nothing may follow
	closing      bool
	onDrained    func()
	sentAtPing   int64
	reminder     *time.Timer // repeats the probe of a client that is behind
}

// hijacker puts a writer between gorilla and the connection that it upgrades.
type hijacker struct {
	http.ResponseWriter
	writer *writer
}

func (h hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffered, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	h.writer.Conn, h.writer.socket = conn, socketOf(conn)
	h.writer.socket.stopBlocking()
	return h.writer, buffered, nil
}

// SetWriteDeadline does nothing, since writes cannot block.
func (w *writer) SetWriteDeadline(time.Time) error { return nil }

// Close ends the connection at once, with no close_notify from TLS.
func (w *writer) Close() error {
	w.closed.Store(true)
	return w.socket.Close()
}

// Write is for gorilla, which writes the handshake and each control frame in one call.
func (w *writer) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	last := p[0] == finalFrame|websocket.CloseMessage
	if !w.admits(len(p), last) {
		return 0, net.ErrClosed
	}
	w.ended = last
	w.backpressure.count(len(p))
	if w.write(p); !last {
		w.judge()
	}
	return len(p), nil
}

// send reports whether the frame was taken.
func (w *writer) send(frame *port.Frame) bool {
	size := frame.Size()
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.admits(size, frame.CloseCode != 0) {
		return false
	}
	if frame.Kind == port.Ping {
		w.answerByProgress()
	}
	if w.backpressure.opensWithProbe(size) {
		w.write(w.newProbe())
	}
	var probe []byte
	if w.backpressure.count(size) {
		probe = w.newProbe()
	}
	if w.draining || size > directBytes {
		w.backlog.addFrame(frame)
		w.backlog.add(probe)
		w.startDraining()
	} else {
		buffer := frameBuffers.Get().(*frameBuffer)
		w.write(append(frame.AppendTo(appendHeader(buffer[:0], frame.Kind, size)), probe...))
		frameBuffers.Put(buffer)
	}
	w.judge()
	return true
}

func (w *writer) admits(size int, last bool) bool {
	if w.backpressure.exceeded() && !last {
		w.drop()
		return false
	}
	w.backpressure.largest = max(w.backpressure.largest, size)
	return !w.ended
}

func (w *writer) drop() {
	w.tooSlow.Store(true)
	w.Close()
}

// answerByProgress counts a client as heard if it has been reading since the last ping, and
// has more to read before it can see this one.
func (w *writer) answerByProgress() {
	sent, waiting := w.socket.progress()
	if waiting+w.backlog.size > 0 && sent != w.sentAtPing {
		w.report(port.Heard)
	}
	w.sentAtPing = sent
}

func (w *writer) write(p []byte) {
	if w.draining {
		w.backlog.add(p)
		return
	}
	w.Conn.Write(p) // a socket that fails is closed, and the reader reports that
	if w.socket.overflowSize() > 0 {
		w.startDraining()
	}
}

func (w *writer) startDraining() {
	if !w.draining {
		w.draining = true
		go w.drain()
	}
}

func (w *writer) drain() {
	for more := true; more; {
		err := w.socket.flush(w.stallTimeout)
		if errors.Is(err, errStalled) {
			w.drop()
		}
		more = err == nil && w.writeNext() // the reader finds that a socket is broken, after any last messages
	}
}

// writeNext hands the socket a little of the backlog, or ends the draining if there is none.
func (w *writer) writeNext() (more bool) {
	buffer := frameBuffers.Get().(*frameBuffer)
	defer frameBuffers.Put(buffer)
	w.mu.Lock()
	if next := w.backlog.take(buffer[:drainBytes]); len(next) > 0 {
		w.mu.Unlock()
		_, err := w.Conn.Write(next)
		return err == nil
	}
	defer w.mu.Unlock()
	w.backlog, w.draining = backlog{}, false
	if w.backpressure.drained(time.Now()) {
		w.report(port.Drained)
	}
	if w.onDrained != nil {
		w.onDrained()
		w.onDrained = nil
	}
	if w.closing {
		w.closeWrite()
	}
	return false
}

// whenDrained calls then once all has been sent. It must neither block nor use the writer.
func (w *writer) whenDrained(then func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.draining {
		w.onDrained = then
	} else {
		then()
	}
}

// closeWrite ends TLS with its close_notify, without which a client takes the end for a truncation, and then ends TCP.
func (w *writer) closeWrite() {
	if secure, ok := w.Conn.(*tls.Conn); ok {
		secure.CloseWrite() // which writes only the first time
	}
	if w.socket.overflowSize() > 0 {
		w.startDraining() // and come back here
	} else {
		w.socket.CloseWrite()
	}
}

// closeWhenDrained tells the client that nothing more will come, once it has been sent all.
// It reports whether some is still unsent.
func (w *writer) closeWhenDrained() (unsent bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closing = true; !w.draining {
		w.closeWrite()
	}
	return w.draining
}
