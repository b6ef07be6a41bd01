package ws_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/delta"
	"github.com/tickworld/tickworld/internal/net/ws"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

func plainAndSecure(t *testing.T, test func(t *testing.T, secure bool)) {
	for _, secure := range []bool{false, true} {
		t.Run(fmt.Sprint("TLS ", secure), func(t *testing.T) { test(t, secure) })
	}
}

func (e *edge) expectNone(kinds ...port.NetKind) {
	e.t.Helper()
	for _, kind := range kinds {
		if event, found := e.happened(kind); found {
			e.t.Fatalf("got the event %+v", event)
		}
	}
}

func TestSharedBytesArriveInPlaceThoughTheFrameIsReused(t *testing.T) {
	plainAndSecure(t, func(t *testing.T, secure bool) {
		e, source := newEdge(t, ws.Config{}, secure), rand.NewChaCha8([32]byte{})
		random, noise := rand.New(source), make([]byte, 300<<10)
		source.Read(noise)
		conn, opened := e.dial(nil)
		pongs := 0
		conn.SetPongHandler(func(string) error { pongs++; return nil })
		sizes := []int{0, 1, 125, 126, 127, 65535, 65536, 65537, len(noise)} // around each form of header
		for round := range 20 {
			var want [][]byte
			for range 8 {
				message := noise[:sizes[random.IntN(len(sizes))]]
				frame := port.Frame{Conn: opened.Conn, Kind: port.Binary}
				for rest := message; len(rest) > 0; {
					piece := rest[:random.IntN(len(rest)+1)]
					if rest = rest[len(piece):]; random.IntN(2) == 0 {
						frame.Data = append(frame.Data, piece...)
					} else {
						frame.Shared = append(frame.Shared, delta.Insert{At: len(frame.Data), Data: piece})
					}
				}
				e.Deliver([]port.Frame{frame})
				clear(frame.Data)
				clear(frame.Shared)
				want = append(want, message)
			}
			conn.WriteMessage(websocket.PingMessage, nil) // its pong must not land inside a frame
			e.await(port.Heard)
			for i, message := range want {
				if _, got, err := conn.ReadMessage(); err != nil || !bytes.Equal(got, message) {
					t.Fatalf("round %d, frame %d: got %d bytes and %v, not the %d sent", round, i, len(got), err, len(message))
				}
			}
		}
		if pongs == 0 {
			t.Error("no ping was answered")
		}
	})
}

func TestSharedBytesAreHeldOnce(t *testing.T) {
	plainAndSecure(t, func(t *testing.T, secure bool) {
		if held := heldForEach(t, secure, 10, make([]byte, 5<<20)); held > 256<<10 {
			t.Errorf("each client of a 5 MiB value takes %d KiB", held>>10)
		}
	})
}

// The test plays the core: an update on each tick, and a ping whose answer it cannot do without.
func TestASlowClientGetsThroughALargeViewAndPlays(t *testing.T) {
	t.Parallel()
	const updates, step = 80, 64 << 10
	view := bytes.Repeat([]byte("view"), updates*step/4)
	plainAndSecure(t, func(t *testing.T, secure bool) {
		t.Parallel()
		e := newEdge(t, ws.Config{}, secure)
		e.dialer.NetDial = dialNarrow
		conn, opened := e.dial(nil)
		e.Deliver([]port.Frame{{Conn: opened.Conn, Data: view}})
		_, message, err := conn.NextReader()
		for tick := 0; tick < updates && err == nil; tick++ {
			e.Deliver([]port.Frame{{Conn: opened.Conn, Data: numbered(tick)}})
			if tick == 0 {
				time.Sleep(700 * time.Millisecond) // so that the probe after the view is late
			}
			_, err = io.CopyN(io.Discard, message, step)
			if tick%10 == 5 {
				e.Deliver([]port.Frame{{Conn: opened.Conn, Kind: port.Ping}})
				e.await(port.Heard)
			}
		}
		for tick := range updates {
			if _, got, failure := conn.ReadMessage(); err != nil || !bytes.Equal(got, numbered(tick)) {
				t.Fatalf("update %d: got %d bytes, %v and %v", tick, len(got), err, failure)
			}
		}
		e.expectNone(port.Behind, port.Closed)
	})
}

func TestLargeMessagesInARowPutAClientBehindAndDoNotDropIt(t *testing.T) {
	t.Parallel()
	e := newEdge(t, ws.Config{}, false)
	e.dialer.NetDial = dialNarrow
	conn, opened := e.dial(nil)
	large := port.Frame{Conn: opened.Conn, Shared: []delta.Insert{{Data: make([]byte, 5<<20)}}}
	e.Deliver([]port.Frame{large, large})
	e.await(port.Behind)
	e.Deliver([]port.Frame{large, {Conn: opened.Conn, Data: []byte("bye"), CloseCode: 1000}}) // the last update is a whole view
	for _, want := range []int{5 << 20, 5 << 20, 5 << 20, 3} {
		if _, got, err := conn.ReadMessage(); len(got) != want {
			t.Fatalf("got %d bytes and %v, want %d", len(got), err, want)
		}
	}
	expectClose(t, conn, 1000)
}

func TestAClientThatDoesNotReadALargeViewIsNotHeardAndIsDropped(t *testing.T) {
	t.Parallel()
	plainAndSecure(t, func(t *testing.T, secure bool) {
		e := newEdge(t, ws.Config{}, secure)
		e.dialer.NetDial = dialNarrow
		_, opened := e.dial(nil)
		ping := []port.Frame{{Conn: opened.Conn, Kind: port.Ping}}
		e.Deliver(slices.Repeat(ping, 2))
		e.expectNone(port.Heard) // its kernel takes these, which is no answer

		e.Deliver([]port.Frame{{Conn: opened.Conn, Data: make([]byte, 5<<20)}})
		unheard := 0
		testkit.Eventually(t, "pings to go unanswered", func() bool {
			e.Deliver(ping)
			if unheard++; slices.ContainsFunc(e.Take(), func(event port.NetEvent) bool { return event.Kind == port.Heard }) {
				unheard = 0
			}
			return unheard == 10
		})
		e.Deliver(slices.Repeat([]port.Frame{{Conn: opened.Conn, Data: make([]byte, 64<<10)}}, 100))
		if reason := e.await(port.Closed).Reason; reason != "too_slow" {
			t.Errorf("it closed for %q", reason)
		}
	})
}

func TestALargeMessageIsAnnouncedToThoseWhoAsk(t *testing.T) {
	e := newEdge(t, ws.Config{}, false)
	large := bytes.Repeat([]byte("x"), 70_000)
	for _, want := range [][]string{{"small", string(large)}, {"small", `{"type":"incoming","bytes":70000}`, string(large)}} {
		conn, opened := e.dial(nil)
		e.Deliver([]port.Frame{{Conn: opened.Conn, Data: []byte("small")}, {Conn: opened.Conn, Shared: []delta.Insert{{Data: large}}}})
		for _, message := range want {
			if _, got, err := conn.ReadMessage(); string(got) != message {
				t.Fatalf("%s: got %.40q and %v, want %.40q", e.url, got, err, message)
			}
		}
		e.url += "?announce"
	}
}
