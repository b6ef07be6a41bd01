//go:build !linux

package ws

import (
	"io"
	"net"
)

// direct is not used outside Linux: every write goes by way of a flush.
type direct struct{ io.Reader }

func (*direct) open(*net.TCPConn) bool { return false }

func (*direct) tryWrite([]byte) int { return 0 }

func (*direct) unsent() int { return 0 }
