package ws

import (
	"io"
	"net"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// direct reads and writes a non-blocking socket with raw system calls. The usual kind wakes Go's
// monitor thread in case it blocks, and with thousands of short calls a second that is costly.
// One goroutine may read while another writes.
type direct struct {
	fd      uintptr // for writing, which the socket's lock keeps from meeting a close
	raw     syscall.RawConn
	receive func(fd uintptr) bool // made once, so that a read allocates nothing
	buffer  []byte
	size    int
	err     syscall.Errno
}

func transfer(trap, fd uintptr, data []byte, flags uintptr) (int, syscall.Errno) {
	size, _, err := syscall.RawSyscall6(trap, fd, uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)), flags, 0, 0)
	return int(size), err
}

// open reports whether this system has direct access.
func (d *direct) open(tcp *net.TCPConn) bool {
	d.raw, _ = tcp.SyscallConn() // it fails only for a nil connection
	d.receive = func(fd uintptr) bool {
		d.size, d.err = transfer(unix.SYS_RECVFROM, fd, d.buffer, 0)
		return d.err != unix.EAGAIN
	}
	return d.raw.Control(func(fd uintptr) { d.fd = fd }) == nil
}

// tryWrite returns how much the kernel took at once. An error shows as 0, and the blocking write that follows meets it again.
func (d *direct) tryWrite(p []byte) int {
	size, err := transfer(unix.SYS_SENDTO, d.fd, p, unix.MSG_NOSIGNAL)
	if err != 0 {
		return 0
	}
	return size
}

// unsent returns how many bytes the kernel holds that it has not yet been able to send.
func (d *direct) unsent() int {
	size, _ := unix.IoctlGetInt(int(d.fd), unix.SIOCOUTQNSD)
	return size
}

// Read waits in Go's poller, so deadlines and Close work as ever.
func (d *direct) Read(p []byte) (int, error) {
	d.buffer = p
	err := d.raw.Read(d.receive)
	switch d.buffer = nil; {
	case err != nil:
		return 0, err
	case d.err != 0:
		return 0, d.err
	case d.size == 0 && len(p) > 0:
		return 0, io.EOF
	}
	return d.size, nil
}
