package ws

import (
	"io"
	"net"
	"regexp"
	"runtime"
	"testing"

	"github.com/tickworld/tickworld/internal/test/testkit"
)

// closingLate does something after a close has begun, and before its descriptor is freed.
type closingLate struct {
	net.Conn
	meanwhile func()
}

func (c closingLate) Close() error {
	c.meanwhile()
	return c.Conn.Close()
}

func upgradeWaitsForLock() bool {
	stacks := make([]byte, 1<<20)
	return regexp.MustCompile(`Mutex\)\.Lock.*\n.*\n.*stopBlocking`).Match(stacks[:runtime.Stack(stacks, true)])
}

// The limit on HTTP connections closes one from another goroutine, perhaps just as it is upgraded.
// The system then gives its descriptor to the next connection.
func TestAClosedSocketNeverWritesToTheNextConnection(t *testing.T) {
	for name, upgradeAndClose := range map[string]func(*testing.T, *socket){
		"closed after its upgrade":  func(_ *testing.T, s *socket) { s.stopBlocking(); s.Close() },
		"closed before its upgrade": func(_ *testing.T, s *socket) { s.Close(); s.stopBlocking() },
		"closed during its upgrade": func(t *testing.T, s *socket) {
			upgraded := make(chan struct{}, 1)
			s.Conn = closingLate{s.Conn, func() {
				go func() { s.stopBlocking(); upgraded <- struct{}{} }()
				testkit.Eventually(t, "the upgrade to end or wait", func() bool { return len(upgraded) > 0 || upgradeWaitsForLock() })
			}}
			s.Close()
			testkit.Receive(t, upgraded)
		},
	} {
		t.Run(name, func(t *testing.T) {
			tcp, err := net.Listen("tcp", "127.0.0.1:0")
			testkit.Must(t, err)
			defer tcp.Close()
			var clients [2]net.Conn
			for i := range clients {
				clients[i], err = net.Dial("tcp", tcp.Addr().String())
				testkit.Must(t, err)
				defer clients[i].Close()
			}
			first, err := Listen(tcp).Accept()
			testkit.Must(t, err)
			upgradeAndClose(t, socketOf(first))

			next, err := tcp.Accept()
			testkit.Must(t, err)
			io.WriteString(first, "for the first")
			next.Close()
			got, err := io.ReadAll(clients[1])
			testkit.Must(t, err)
			testkit.Equal(t, string(got), "", "what the second client got")
		})
	}
}
