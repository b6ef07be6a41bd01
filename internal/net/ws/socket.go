package ws

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"os"
	"sync"
	"time"
)

const (
	kernelBuffer  = 64 << 10  // left alone it grows to megabytes, and hides a client that has stopped reading
	maxOverflow   = 256 << 10 // a writer stays well under this, but TLS answers some of a client's records by itself
	mostUncounted = 64 << 10  // gorilla skips empty fragments unseen, so they escape the limits on size and rate
)

var errStalled = errors.New("the client has stopped reading")

// Listen wraps a TCP listener so that a [Hub] can write to its connections without blocking.
// TLS goes on top of it.
func Listen(tcp net.Listener) net.Listener { return listener{Listener: tcp} }

type listener struct {
	net.Listener
	lag Lag
}

func (l listener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	s := &socket{Conn: conn, tcp: conn.(*net.TCPConn)}
	if l.lag.RoundTrip > 0 {
		s.Conn = l.lag.delay(s.tcp)
	}
	return s, nil
}

// socket is a TCP connection, beneath TLS if there is any. Once upgraded, its Write never blocks:
// what the kernel does not take at once waits in the overflow for a flush.
type socket struct {
	net.Conn // not the TCPConn itself, whose other ways to write would pass by the overflow
	tcp      *net.TCPConn
	reader   io.Reader // nil until upgraded

	uncounted int // bytes read since a frame last counted against the rate; only the reader touches it

	mu       sync.Mutex
	overflow []byte
	written  int64 // to the kernel
	isDirect bool  // not once it is closed, since its descriptor may then be another socket's
	direct   direct
}

func socketOf(conn net.Conn) *socket {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	return conn.(*socket)
}

// stopBlocking is called once, while nobody reads or writes. The limit on HTTP connections may be closing this one.
func (s *socket) stopBlocking() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tcp.SetWriteBuffer(kernelBuffer)
	_, lags := s.Conn.(*lagging)
	s.reader = s.Conn
	if s.isDirect = !lags && s.direct.open(s.tcp); s.isDirect {
		s.reader = &s.direct
	}
}

func (s *socket) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.closeLocked()
}

func (s *socket) closeLocked() error {
	s.isDirect = false
	return s.Conn.Close()
}

// CloseWrite also lets net/http end a refused request cleanly.
func (s *socket) CloseWrite() error { return s.Conn.(stream).CloseWrite() }

func (s *socket) Read(p []byte) (int, error) {
	if s.reader == nil {
		return s.Conn.Read(p)
	}
	if s.uncounted > mostUncounted {
		return 0, errFlood
	}
	n, err := s.reader.Read(p)
	s.uncounted += n
	return n, err
}

func (s *socket) Write(p []byte) (int, error) {
	if s.reader == nil {
		return s.Conn.Write(p)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := 0
	switch {
	case len(s.overflow) == 0 && s.isDirect:
		taken = s.direct.tryWrite(p)
		s.written += int64(taken)
	case len(s.overflow) > maxOverflow:
		s.closeLocked()
		return 0, net.ErrClosed
	}
	s.overflow = append(s.overflow, p[taken:]...)
	return len(p), nil
}

func (s *socket) overflowSize() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.overflow)
}

// progress returns a count that changes when bytes leave this machine, and how many wait to.
func (s *socket) progress() (sent int64, waiting int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	unsent := 0
	if s.isDirect {
		unsent = s.direct.unsent()
	}
	return s.written - int64(unsent), unsent + len(s.overflow)
}

// flush blocks until the overflow is empty, or nothing has left for as long as stallTimeout.
// Only one goroutine may call it.
func (s *socket) flush(stallTimeout time.Duration) error {
	for {
		s.mu.Lock()
		next := s.overflow
		if len(next) == 0 {
			s.overflow = nil
			s.mu.Unlock()
			return nil
		}
		s.mu.Unlock()

		before, _ := s.progress() // the kernel wakes a writer only once much of its buffer is free
		s.Conn.SetWriteDeadline(time.Now().Add(stallTimeout))
		n, err := s.Conn.Write(next)
		s.mu.Lock()
		s.overflow, s.written = s.overflow[n:], s.written+int64(n)
		s.mu.Unlock()
		if errors.Is(err, os.ErrDeadlineExceeded) {
			if after, _ := s.progress(); after == before {
				return errStalled
			}
		} else if err != nil {
			return err
		}
	}
}
