package layout

import "regexp"

// layer is a package of the pure core. Beyond [anywhere], it may import the packages of outside that
// it lists, and those of the core in an earlier row.
type layer struct {
	path    string
	outside []string
}

var core = [][]layer{
	{{"ecs", nil}},
	{{"net/protocol", nil}},
	{{"internal/motion", nil}},
	{{"internal/tilemap", []string{"sync"}}},
	{{"internal/delta", nil}, {"internal/redirect", []string{"net/netip", "net/url"}}},
	{{"internal/core/names", []string{"embed", "sync", "golang.org/x/text/cases", "golang.org/x/text/secure/precis", "golang.org/x/text/unicode/norm"}}},
	{{"internal/core/port", []string{"net/netip"}}},
	{{"internal/account", nil}},
	{{"internal/core/wire", []string{"github.com/go-json-experiment/json", "github.com/go-json-experiment/json/jsontext"}}},
	{{"internal/core/schema", []string{"runtime", "runtime/debug", "sync", "sync/atomic", "unsafe"}}},
	{{"internal/core/entity", []string{"github.com/google/btree", "github.com/mlange-42/arche/ecs"}}},
	{{"internal/core/space", nil}},
	{{"internal/core/session", []string{"net/netip"}}},
	{{"internal/core/persist", nil}},
	{{"internal/core/letters", nil}, {"internal/core/goods", nil}},
	{{"internal/core/replicate", []string{"sync/atomic"}}},
	{{"internal/core/topics", nil}},
	{{"internal/core/sim", []string{"context", "runtime", "runtime/debug", "sync", "sync/atomic"}}},
	{{"systems", nil}, {"game", []string{"context"}}},
	{{"game/tiles", []string{"compress/gzip", "compress/zlib", "encoding/xml", "io/fs", "path", "sync", "github.com/klauspost/compress/zstd",
		"github.com/go-json-experiment/json/jsontext", "golang.org/x/text/encoding/unicode", "golang.org/x/text/transform"}}},
	{{"internal/shell/machine", nil}}, // the shell's decisions, which the simulation drives too
}

// anywhere is the standard packages that all the core may import. Those of their names that reach
// outside the process are in [impure].
var anywhere = []string{
	"bytes", "cmp", "crypto/sha256", "encoding", "encoding/base64", "encoding/binary", "encoding/hex", "encoding/json",
	"errors", "fmt", "io", "iter", "log/slog", "maps", "math", "math/big", "math/bits", "math/rand/v2", "regexp",
	"slices", "strconv", "strings", "time", "unicode", "unicode/utf16", "unicode/utf8",
}

// impure is what the core may not use, by full name. The second pattern, if any, is the exceptions.
var impure = []struct {
	why          string
	names, spare *regexp.Regexp
}{
	{why: "the wall clock", names: pattern(`time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)`)},
	{why: "the wall clock", names: pattern(`context\.With(Timeout|Deadline)(Cause)?`)},
	{why: "the machine's time zone", names: pattern(`time\.(Local|LoadLocation)|\(time\.Time\)\.Local`)},
	{why: "a goroutine", names: pattern(`\(\*sync\.WaitGroup\)\.Go|context\.AfterFunc`)},
	{why: "global random numbers", names: pattern(`math/rand(/v2)?\.\w+`), spare: pattern(`.*\.New\w*`)},
	{why: "the terminal", names: pattern(`fmt\.(Print|Scan)\w*|print|println|runtime/debug\.PrintStack`)},
	{why: "the default logger", names: pattern(`log/slog\.((Set)?Default|With|Log|LogAttrs|(Debug|Info|Warn|Error)(Context)?)`)},
}

// reflecting is the packages, in the whole module, that may import reflect. A game's types are for
// schema to read; config, cli and gametest read its settings, and testkit compares values.
var reflecting = []string{"internal/core/schema", "game/gametest", "internal/config", "internal/cli", "internal/test/testkit"}

// shell is the folders of the slow work, which a running world needs. They import no tool and nothing for tests.
var shell = []string{"internal/store", "internal/shell", "internal/net"}

// public is the folders whose documented API must last.
var public = []string{"ecs", "game", "server", "net/client", "net/protocol"}

// notAboutTheAPI is the pages of the manual whose names are those of the engine's insides, or of other languages.
var notAboutTheAPI = []string{"alternatives.md", "binary.md", "csharp.md", "javascript.md", "performance.md"}

func pattern(whole string) *regexp.Regexp { return regexp.MustCompile("^(" + whole + ")$") }
