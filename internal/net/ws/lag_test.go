package ws

import (
	"encoding/binary"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/tickworld/tickworld/internal/test/testkit"
)

type pipeEnd struct{ net.Conn }

func (p pipeEnd) CloseWrite() error { return p.Close() }

// far returns the two ends of a lagging link. On the fake clock, a goroutine that is left over fails the test.
func far(t *testing.T) (client, server net.Conn) {
	client, near := net.Pipe()
	server = Lag{150 * time.Millisecond, 20 * time.Millisecond}.delay(pipeEnd{near})
	t.Cleanup(func() {
		server.Close()
		time.Sleep(time.Minute)
	})
	return client, server
}

func TestLagIsHalfEachWayAndKeepsOrder(t *testing.T) {
	for _, upward := range []bool{true, false} {
		testkit.Bubble(t, func(t *testing.T) {
			to, from := far(t)
			if upward {
				to, from = from, to
			}
			start := time.Now()
			go func() {
				for range 500 {
					binary.Write(from, binary.BigEndian, time.Since(start))
					time.Sleep(5 * time.Millisecond) // less than the jitter
				}
				from.Close()
			}()
			var sent, delays []time.Duration
			for at := time.Duration(0); binary.Read(to, binary.BigEndian, &at) == nil; {
				sent, delays = append(sent, at), append(delays, time.Since(start)-at)
			}
			if len(sent) != 500 || !slices.IsSorted(sent) {
				t.Fatalf("%d of 500 arrived; in order: %v", len(sent), slices.IsSorted(sent))
			}
			least, most := slices.Min(delays), slices.Max(delays)
			if least < 65*time.Millisecond || most > 85*time.Millisecond || most-least < 10*time.Millisecond {
				t.Errorf("one way took from %v to %v", least, most)
			}
		})
	}
}

func TestLagHoldsLittleForAClientThatDoesNotRead(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		_, server := far(t)
		server.SetWriteDeadline(time.Now().Add(time.Minute))
		n, err := server.Write(make([]byte, 4<<20))
		if n > 520<<10 || !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("the link took %d bytes, and then: %v", n, err)
		}
	})
}

func TestLagEndsWithAClientThatGoesOnSending(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		client, server := far(t)
		time.AfterFunc(time.Second, func() { server.Close() })
		if n, err := client.Write(make([]byte, 4<<20)); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("the link took %d bytes, and then: %v", n, err)
		}
	})
}
