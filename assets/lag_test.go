package assets_test

import (
	"testing"

	"github.com/tickworld/tickworld/internal/test/testkit"
)

// BenchmarkThePageOnAFarServer prints the figures of docs/reference/performance.md. Run it with -benchtime 1x -v.
func BenchmarkThePageOnAFarServer(b *testing.B) {
	server := testkit.Start(b, "--lag=150ms", "--spawn-spread=0")
	testkit.RunBrowser(b, testkit.Script{File: "test/lag.test.js", Env: map[string]string{"PAGE": "http://" + server.Addr}})
}
