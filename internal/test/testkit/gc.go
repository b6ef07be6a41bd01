package testkit

import (
	"os"
	"runtime/debug"
	"slices"
	"strings"
)

// A test's heap is a few megabytes, so at Go's default pace it is collected hundreds of times a second.
// Benchmarks keep that pace, since they report what a server would pay.
func init() {
	benchmarking := slices.ContainsFunc(os.Args, func(arg string) bool { return strings.Contains(arg, "test.bench") })
	if !benchmarking && os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
}
