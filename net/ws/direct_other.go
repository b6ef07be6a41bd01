//go:build !linux

package ws

import "net"

// direct takes no short cut outside Linux, so every write goes by way of the backlog.
type direct struct{ *net.TCPConn }

func newDirect(tcp *net.TCPConn) *direct { return &direct{tcp} }

func (*direct) tryWrite([]byte) int { return 0 }
