// Package web is the HTTP side of a server: its listeners, TLS, and the routes that anyone may call.
package web

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// ErrListenerFailed is wrapped by the error of a listener that can accept no more.
var ErrListenerFailed = errors.New("a listener failed")

// Listener is a bound port.
type Listener struct {
	net.Listener
	URL        string // that a browser can open, with no final slash
	Loopback   bool
	Everywhere bool // it is bound to all interfaces

	stop func() // set by Serve
}

// Bind binds the address that a flag gave.
func Bind(flag, scheme, address string) (*Listener, error) {
	tcp, err := net.Listen("tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("%s %s: address already in use; stop what is listening there, or choose another port", flag, address)
	} else if err != nil {
		return nil, fmt.Errorf("%s %s: %w", flag, address, err)
	}
	bound := tcp.Addr().(*net.TCPAddr)
	host := bound.IP.String()
	if bound.IP.IsUnspecified() {
		host = "localhost"
	}
	url := scheme + "://" + net.JoinHostPort(host, strconv.Itoa(bound.Port))
	return &Listener{Listener: tcp, URL: url, Loopback: bound.IP.IsLoopback(), Everywhere: bound.IP.IsUnspecified()}, nil
}

// Serve answers requests until Close, on at most maxHTTP connections that are not WebSockets.
// If the listener fails first, it calls failed.
func (l *Listener) Serve(routes http.Handler, maxHTTP int, log *slog.Logger, failed func(error)) {
	stopped := make(chan struct{})
	server := &http.Server{
		Handler:           routes,
		ReadHeaderTimeout: 5 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      5 * time.Minute, // a game's own client may be large, and the link slow
		IdleTimeout:       30 * time.Second,
		MaxHeaderBytes:    32 << 10,
		ConnState:         newConnLimiter(maxHTTP, stopped, log).track,
		ErrorLog:          slog.NewLogLogger(httpErrors{log.Handler()}, slog.LevelWarn),
	}
	go func() {
		if err := server.Serve(l.Listener); !errors.Is(err, http.ErrServerClosed) {
			failed(fmt.Errorf("%w: %w", ErrListenerFailed, err))
		}
	}()
	l.stop = sync.OnceFunc(func() {
		close(stopped)
		ctx, cancel := context.WithTimeout(context.Background(), 250*time.Millisecond) // for answers already on their way
		defer cancel()
		server.Shutdown(ctx)
		server.Close()
	})
}

// Close stops serving, and frees the port. It may be called again.
func (l *Listener) Close() error {
	if l.stop != nil {
		l.stop()
	}
	return l.Listener.Close()
}

// httpErrors logs failed TLS handshakes only at the debug level, since any stranger can cause them.
type httpErrors struct{ slog.Handler }

func (h httpErrors) Handle(ctx context.Context, record slog.Record) error {
	if strings.HasPrefix(record.Message, "http: TLS handshake error") {
		record.Level = slog.LevelDebug
	}
	if !h.Enabled(ctx, record.Level) {
		return nil
	}
	return h.Handler.Handle(ctx, record)
}
