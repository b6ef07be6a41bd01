//go:build !unix

package ws

import "net"

// directWriter takes nothing where Go has no non-blocking write, so all goes by way of the backlog.
type directWriter struct{}

func newDirectWriter(*net.TCPConn) *directWriter { return &directWriter{} }

func (*directWriter) write([]byte) int { return 0 }
