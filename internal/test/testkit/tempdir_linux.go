package testkit

import (
	"os"
	"slices"
	"syscall"
)

// Under -short, temporary folders are in memory if there is room, since tests that use SQLite otherwise
// spend most of their time waiting for the disk. Other tests run programs from there, which /dev/shm may forbid.
func init() {
	const memory, room = "/dev/shm", 1 << 30
	var stat syscall.Statfs_t
	if slices.Contains(os.Args, "-test.short=true") && os.Getenv("TMPDIR")+os.Getenv("TICKWORLD_NO_SKIP") == "" &&
		syscall.Statfs(memory, &stat) == nil && stat.Bavail*uint64(stat.Bsize) >= room {
		os.Setenv("TMPDIR", memory)
	}
}
