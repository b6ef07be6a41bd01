package ws_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/delta"
	"github.com/tickworld/tickworld/internal/net/ws"
)

// crowd connects clients, and returns a copy of a frame for each.
func (e *edge) crowd(clients int, frame port.Frame) (conns []*websocket.Conn, frames []port.Frame) {
	for range clients {
		conn, opened := e.dial(nil)
		frame.Conn = opened.Conn
		conns, frames = append(conns, conn), append(frames, frame)
	}
	return conns, frames
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// heldForEach returns the bytes that the hub holds for each client that has yet to read a shared value.
func heldForEach(t testing.TB, secure bool, clients int, value []byte) int {
	e := newEdge(t, ws.Config{}, secure)
	e.dialer.NetDial = dialNarrow
	conns, frames := e.crowd(clients, port.Frame{Data: []byte("[]"), Shared: []delta.Insert{{At: 1, Data: value}}})
	before := liveHeap()
	e.Deliver(frames)
	e.Flush()
	for _, conn := range conns { // so that the sending has begun
		if _, _, err := conn.NextReader(); err != nil {
			t.Fatal(err)
		}
	}
	held := liveHeap() - before
	runtime.KeepAlive(value)
	for _, conn := range conns {
		conn.Close()
	}
	return held / clients
}

func BenchmarkASharedValueWaitsFor300Clients(b *testing.B) {
	for _, secure := range []bool{false, true} {
		for _, size := range []int{1 << 20, 10 << 20} {
			b.Run(fmt.Sprintf("%d MiB, TLS %v", size>>20, secure), func(b *testing.B) {
				held := 0
				for b.Loop() {
					held = heldForEach(b, secure, 300, make([]byte, size))
				}
				b.ReportMetric(float64(held)/1024, "KiB/client")
				b.ReportMetric(0, "ns/op")
			})
		}
	}
}

func BenchmarkDeliver(b *testing.B) {
	for _, load := range []struct{ clients, size int }{{90, 300}, {90, 3000}, {1000, 300}} { // the last is spread over the cores
		b.Run(fmt.Sprint(load.clients, " clients, ", load.size, " bytes"), func(b *testing.B) {
			e := newEdge(b, ws.Config{}, false)
			conns, frames := e.crowd(load.clients, port.Frame{Kind: port.Binary, Data: make([]byte, load.size)})
			for b.Loop() {
				e.Deliver(frames)
				e.Flush()
				b.StopTimer()
				for _, conn := range conns {
					if _, _, err := conn.NextReader(); err != nil {
						b.Fatal(err)
					}
				}
				b.StartTimer()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(frames)), "ns/frame")
		})
	}
}
