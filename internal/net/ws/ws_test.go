package ws_test

import (
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/net/ws"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/protocol"
)

func TestMain(m *testing.M) {
	testkit.MostlyWaiting()
	goleak.VerifyTestMain(m)
}

// edge is a hub on a real socket, with the test in the place of the core.
type edge struct {
	*ws.Hub
	t      testing.TB
	url    string
	dialer websocket.Dialer
	events []port.NetEvent
}

func newEdge(t testing.TB, config ws.Config, secure bool) *edge {
	config.Log = slog.New(slog.DiscardHandler)
	if config.HeartbeatTimeout == 0 {
		config.HeartbeatTimeout = time.Minute
	}
	e := &edge{Hub: ws.NewHub(config), t: t}
	e.Accept(true)
	server := httptest.NewUnstartedServer(e.Hub)
	server.Listener = ws.Listen(server.Listener)
	if secure {
		server.StartTLS()
		e.dialer.TLSClientConfig = &tls.Config{RootCAs: server.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs}
	} else {
		server.Start()
	}
	e.url = "ws" + strings.TrimPrefix(server.URL, "http")
	t.Cleanup(func() {
		ended, cancel := context.WithCancel(context.Background())
		cancel()
		e.Close(ended, port.Frame{})
		server.Close()
	})
	return e
}

func (e *edge) tryDial(header http.Header) (*websocket.Conn, int) {
	e.t.Helper()
	conn, response, err := e.dialer.Dial(e.url, header)
	if response == nil {
		e.t.Fatal(err)
		return nil, 0
	}
	if conn != nil {
		conn.SetReadDeadline(time.Now().Add(testkit.Patience))
		e.t.Cleanup(func() { conn.Close() })
	}
	return conn, response.StatusCode
}

func (e *edge) dial(header http.Header) (*websocket.Conn, port.NetEvent) {
	e.t.Helper()
	conn, status := e.tryDial(header)
	if conn == nil {
		e.t.Fatalf("the upgrade got %d", status)
	}
	return conn, e.await(port.Opened)
}

// happened takes the first event of a kind, if there has been one.
func (e *edge) happened(kind port.NetKind) (event port.NetEvent, found bool) {
	e.events = append(e.events, e.Take()...)
	if i := slices.IndexFunc(e.events, func(event port.NetEvent) bool { return event.Kind == kind }); i >= 0 {
		event, found = e.events[i], true
		e.events = slices.Delete(e.events, i, i+1)
	}
	return event, found
}

func (e *edge) await(kind port.NetKind) (event port.NetEvent) {
	e.t.Helper()
	testkit.Eventually(e.t, fmt.Sprint("an event of kind ", kind), func() (found bool) {
		event, found = e.happened(kind)
		return found
	})
	return event
}

func TestAClientThatOffersOnlyAFormThatIsGoneIsToldSo(t *testing.T) {
	e := newEdge(t, ws.Config{}, false)
	e.dialer.Subprotocols = []string{"world.v1.binary"}
	_, response, _ := e.dialer.Dial(e.url, nil)
	if why, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusBadRequest || !bytes.Contains(why, []byte("world.v1.binary is gone")) {
		t.Errorf("got %s: %s", response.Status, why)
	}
	e.dialer.Subprotocols = []string{"world.v1.binary", protocol.SubprotocolV2}
	if _, opened := e.dial(nil); opened.Format != port.Binary2 {
		t.Errorf("with world.v2 on offer too, the format is %d", opened.Format)
	}
}

// fill sends numbered frames to a client that is not reading, until the hub finds it behind.
func (e *edge) fill(conn port.ConnID) (sent int) {
	for ; ; sent++ {
		if _, behind := e.happened(port.Behind); behind {
			return sent
		}
		e.Deliver([]port.Frame{{Conn: conn, Data: numbered(sent)}})
	}
}

// dialNarrow keeps the client's kernel from taking a large frame off the hub's hands.
func dialNarrow(network, address string) (net.Conn, error) {
	conn, err := net.Dial(network, address)
	if err == nil {
		err = conn.(*net.TCPConn).SetReadBuffer(64 << 10)
	}
	return conn, err
}

func numbered(n int) []byte { return fmt.Appendf(nil, "%0*d", 1000+n%50*1000, n) }

func expectClose(t *testing.T, conn *websocket.Conn, code int) {
	t.Helper()
	if _, text, err := conn.ReadMessage(); !websocket.IsCloseError(err, code) {
		t.Fatalf("got %.40q and %v, want the close code %d", text, err, code)
	}
}

func TestAByeArrivesBehindABacklogAndUnreadInput(t *testing.T) {
	t.Parallel()
	for _, secure := range []bool{false, true} {
		e := newEdge(t, ws.Config{}, secure)
		conn, opened := e.dial(nil)
		sent := e.fill(opened.Conn)
		e.Deliver([]port.Frame{{Conn: opened.Conn, Data: numbered(sent), CloseCode: 4001}, {Conn: opened.Conn, Data: []byte("too late")}})
		for n := range sent + 1 {
			conn.WriteMessage(websocket.TextMessage, []byte(`{"type":"ping"}`))
			if _, text, err := conn.ReadMessage(); !bytes.Equal(text, numbered(n)) {
				t.Fatalf("frame %d of %d: got %d bytes and %v", n, sent, len(text), err)
			}
		}
		expectClose(t, conn, 4001)
		e.await(port.Drained)
		e.await(port.Closed)
	}
}

func TestOneLargeFrameDoesNotPutAClientBehind(t *testing.T) {
	for _, secure := range []bool{false, true} {
		for size, wait := range map[int]time.Duration{2 << 20: 0, 900 << 10: 700 * time.Millisecond} {
			t.Run(fmt.Sprintf("%d bytes, TLS %v", size, secure), func(t *testing.T) {
				t.Parallel()
				e := newEdge(t, ws.Config{}, secure)
				e.dialer.NetDial = dialNarrow
				conn, opened := e.dial(nil)
				e.Deliver([]port.Frame{{Conn: opened.Conn, Data: make([]byte, size)}})
				_, frame, err := conn.NextReader()
				if err == nil {
					_, err = io.CopyN(io.Discard, frame, 300<<10)
				}
				if err != nil {
					t.Fatal(err)
				}
				time.Sleep(wait) // so that the probe after the frame is late
				e.Deliver([]port.Frame{{Conn: opened.Conn, Data: []byte("the next update")}})
				if _, behind := e.happened(port.Behind); behind {
					t.Error("the client is behind, though it is making progress")
				}
			})
		}
	}
}

func TestAClientThatStopsReadingIsDroppedAsTooSlow(t *testing.T) {
	t.Parallel()
	e := newEdge(t, ws.Config{HeartbeatTimeout: 200 * time.Millisecond}, false)
	_, opened := e.dial(nil)
	e.Deliver([]port.Frame{{Conn: opened.Conn, Data: make([]byte, 1<<20)}})
	if reason := e.await(port.Closed).Reason; reason != "too_slow" {
		t.Errorf("after no progress, it closed for %q", reason)
	}

	e = newEdge(t, ws.Config{}, false)
	_, opened = e.dial(nil)
	e.Deliver(slices.Repeat([]port.Frame{{Conn: opened.Conn, Data: make([]byte, 1<<20)}}, 12)) // past the bound, however much the kernel takes meanwhile
	if reason := e.await(port.Closed).Reason; reason != "too_slow" {
		t.Errorf("past the bound, it closed for %q", reason)
	}
}

func TestFramesForManyConnectionsKeepTheirOrder(t *testing.T) {
	e := newEdge(t, ws.Config{}, false)
	conns := map[port.ConnID]*websocket.Conn{}
	for range 130 { // enough to be spread over cores
		conn, opened := e.dial(nil)
		conns[opened.Conn] = conn
	}
	var frames []port.Frame
	for n := range 6 {
		for id := range conns {
			frames = append(frames, port.Frame{Conn: id, Data: fmt.Append(nil, id, n)})
		}
	}
	e.Deliver(frames[:len(frames)/2])
	e.Deliver(frames[len(frames)/2:])
	for _, frame := range frames {
		if _, text, err := conns[frame.Conn].ReadMessage(); !bytes.Equal(text, frame.Data) {
			t.Fatalf("got %q and %v, want %q", text, err, frame.Data)
		}
	}
}

func TestBadFramesCloseWithTheirCodes(t *testing.T) {
	e := newEdge(t, ws.Config{}, false)
	for code, frame := range map[int]struct {
		kind int
		text string
	}{
		1003: {websocket.BinaryMessage, "{}"},
		1007: {websocket.TextMessage, "\xff"},
		1009: {websocket.TextMessage, strings.Repeat(" ", protocol.MaxMessageSize+1)},
	} {
		conn, _ := e.dial(nil)
		conn.WriteMessage(frame.kind, []byte(frame.text))
		expectClose(t, conn, code)
		if reason := e.await(port.Closed).Reason; reason != "bad_frame" {
			t.Errorf("%d closed for %q", code, reason)
		}
	}
}

func TestProtocolPingsCountAgainstTheRate(t *testing.T) {
	e := newEdge(t, ws.Config{MessageRate: 1}, false)
	conn, _ := e.dial(nil)
	for range 500 {
		conn.WriteMessage(websocket.PingMessage, nil)
	}
	e.await(port.Flooded)
	if heard := len(e.events); heard < 5 || heard > 50 {
		t.Errorf("%d pings were heard, with a burst of 5", heard)
	}
}

func TestInputIsBoundedWhileNoTickTakesIt(t *testing.T) {
	e := newEdge(t, ws.Config{}, false)
	conn, opened := e.dial(nil)
	alive, _ := e.Context(opened.Conn)
	for range 1025 {
		conn.WriteMessage(websocket.TextMessage, []byte(`{"type":"ping"}`))
	}
	testkit.Eventually(t, "the hub to stop listening", func() bool { return alive.Err() != nil })
	if e.await(port.Flooded); len(e.events) != 1024 {
		t.Errorf("%d messages were kept", len(e.events))
	}
}

func TestOnlyATrustedProxyNamesTheClient(t *testing.T) {
	trusted := []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("198.51.100.0/24")}
	behindProxy, direct := newEdge(t, ws.Config{TrustedProxies: trusted}, false), newEdge(t, ws.Config{}, false)
	for forwarded, want := range map[string]string{
		"192.0.2.7":                            "192.0.2.7",
		"203.0.113.1, 192.0.2.7, 198.51.100.3": "192.0.2.7",
		"[2001:db8::1]:443":                    "2001:db8::1",
		"192.0.2.7, nonsense":                  "127.0.0.1",
	} {
		_, proxied := behindProxy.dial(http.Header{"X-Forwarded-For": {forwarded}})
		_, claimed := direct.dial(http.Header{"X-Forwarded-For": {forwarded}})
		if proxied.Addr != want || claimed.Addr != "127.0.0.1" {
			t.Errorf("%q: got %s through a proxy and %s without, want %s", forwarded, proxied.Addr, claimed.Addr, want)
		}
	}
}

func TestUpgradesAreRefusedPastEachLimit(t *testing.T) {
	for want, config := range map[int]ws.Config{503: {MaxConnections: 1}, 429: {MaxPerAddress: 1}} {
		config.AllowedOrigins = []string{"https://game.example"}
		e := newEdge(t, config, false)
		if _, status := e.tryDial(http.Header{"Origin": {"https://game.example.net"}}); status != 403 {
			t.Errorf("a page of another origin got %d", status)
		}
		var first *websocket.Conn
		admitted := func() bool {
			first, _ = e.tryDial(http.Header{"Origin": {"https://game.example"}})
			return first != nil
		}
		testkit.Eventually(t, "a refused upgrade to free its place", admitted)
		if _, status := e.tryDial(nil); status != want {
			t.Errorf("got %d, want %d", status, want)
		}
		first.Close()
		testkit.Eventually(t, "a closed connection to free its place", admitted)
	}
}
