// Package delta encodes and decodes updates: the messages that say how a client's view has changed in a tick.
//
// A [Codec] writes them, as [JSON] or in [Binary], and a [Mirror] is the client's side of both. The server
// encodes each entry of an update once in a tick, and copies it into the update of every client that needs it.
//
// The binary form, which docs/reference/binary.md gives byte by byte, leaves out what a client can work out: the steps of
// an entity that keeps its course, and the bytes of a component that stay the same. So a client must get
// every entry about what it sees, and a frame on every tick in which anything that it sees walks.
// One that has missed any needs a reset.
package delta
