//go:build unix

package ws

import (
	"net"
	"syscall"
)

// directWriter gives the kernel what it will take now, in one system call.
type directWriter struct {
	raw     syscall.RawConn
	call    func(fd uintptr) // made once, so that a write allocates nothing
	data    []byte
	written int
}

func newDirectWriter(tcp *net.TCPConn) *directWriter {
	d := &directWriter{}
	d.raw, _ = tcp.SyscallConn() // it fails only for a nil connection
	d.call = func(fd uintptr) { d.written, _ = syscall.Write(int(fd), d.data) }
	return d
}

// write returns how much was taken. An error shows as 0, and the blocking write that follows meets it again.
func (d *directWriter) write(p []byte) int {
	d.data, d.written = p, 0
	d.raw.Control(d.call)
	d.data = nil
	return max(d.written, 0)
}
