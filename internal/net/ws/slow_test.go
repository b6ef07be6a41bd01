package ws_test

import (
	"encoding/binary"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/net/ws"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

// fallBehind connects a client that reads one large frame and then nothing, and sends it small ones until the hub finds it behind.
// The kernels take them all, so only a probe can tell. It returns how many are unread.
func (e *edge) fallBehind() (conn *websocket.Conn, unread int) {
	conn, opened := e.dial(nil)
	e.Deliver([]port.Frame{{Conn: opened.Conn, Data: make([]byte, 5000)}})
	conn.ReadMessage()
	conn.WriteMessage(websocket.TextMessage, []byte("{}"))
	e.await(port.Received) // and so has its pong been
	testkit.Eventually(e.t, "the client to be behind", func() bool {
		for range 5 {
			e.Deliver([]port.Frame{{Conn: opened.Conn, Data: []byte("x")}})
			unread++
		}
		_, behind := e.happened(port.Behind)
		return behind
	})
	return conn, unread
}

func readOn(conn *websocket.Conn) {
	for err := error(nil); err == nil; {
		_, _, err = conn.ReadMessage()
	}
}

func TestAClientIsBehindUntilItHasReadWhatTheKernelsHold(t *testing.T) {
	t.Parallel()
	e := newEdge(t, ws.Config{MessageRate: 1}, false)
	conn, unread := e.fallBehind()
	for range unread - 10 {
		conn.ReadMessage()
	}
	conn.WriteMessage(websocket.TextMessage, []byte("{}"))
	e.await(port.Received)
	e.expectNone(port.Drained)
	go readOn(conn)
	e.await(port.Drained)
	e.expectNone(port.Flooded, port.Closed)
}

func TestAClientThatSkipsAPongStillCatchesUp(t *testing.T) {
	t.Parallel()
	e := newEdge(t, ws.Config{}, false)
	conn, _ := e.fallBehind()
	answer := conn.PingHandler()
	conn.SetPingHandler(func(string) error {
		conn.SetPingHandler(answer)
		return nil
	})
	go readOn(conn)
	e.await(port.Drained)
}

// The test plays the core, whose catch-up is as large as an update, as in JSON. The client reads a quarter of its stream.
func BenchmarkASlowReader(b *testing.B) {
	const tick, readEvery, length = 50 * time.Millisecond, 200 * time.Millisecond, 30 * time.Second
	for name, size := range map[string]int{"bytes=400": 400, "bytes=4000": 4000} {
		b.Run(name, func(b *testing.B) {
			e := newEdge(b, ws.Config{}, false)
			conn, opened := e.dial(nil)
			began, lags := time.Now(), make(chan time.Duration, length/tick)
			go func() {
				defer close(lags)
				for _, frame, err := conn.ReadMessage(); err == nil; _, frame, err = conn.ReadMessage() {
					lags <- time.Since(began) - time.Duration(binary.BigEndian.Uint16(frame))*tick
					time.Sleep(readEvery)
				}
			}()
			conn.SetReadDeadline(began.Add(length))
			for n, behind := 0, false; n < int(length/tick); n++ {
				time.Sleep(time.Until(began.Add(time.Duration(n) * tick)))
				for _, event := range e.Take() {
					behind = event.Kind == port.Behind || behind && event.Kind != port.Drained
				}
				if !behind {
					e.Deliver([]port.Frame{{Conn: opened.Conn, Kind: port.Binary, Data: binary.BigEndian.AppendUint16(make([]byte, 0, size), uint16(n))[:size]}})
				}
			}
			var worst, last time.Duration
			for last = range lags {
				worst = max(worst, last)
			}
			b.ReportMetric(worst.Seconds(), "s-behind-at-worst")
			b.ReportMetric(last.Seconds(), "s-behind-at-the-end")
			b.ReportMetric(0, "ns/op")
		})
	}
}
