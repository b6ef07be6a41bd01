package testkit

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gofrs/flock"
)

// VectorsFile returns the path of the vectors that every client runs. docs/reference/binary.md gives their form.
func VectorsFile() string {
	return filepath.Join(Root(), "net", "protocol", "testdata", "vectors.json")
}

// CheckVectors fails unless these parts of the file, given as JSON, are exactly so. With rewrite it puts them there first.
func CheckVectors(t testing.TB, rewrite bool, want map[string]string) {
	t.Helper()
	lock := flock.New(VectorsFile()) // two packages' tests each write their own parts
	Must(t, lock.Lock())
	defer lock.Unlock()
	text, err := os.ReadFile(VectorsFile())
	Must(t, err)
	var parts map[string]json.RawMessage
	Must(t, json.Unmarshal(text, &parts))
	for name, part := range want {
		if !rewrite && string(parts[name]) != part {
			t.Errorf("%q in %s is out of date. If no released client is broken by that, run this test with -rewrite and change each client.", name, VectorsFile())
		}
		parts[name] = json.RawMessage(part)
	}
	if rewrite {
		var members []string
		for _, name := range slices.Sorted(maps.Keys(parts)) {
			members = append(members, fmt.Sprintf("%q:%s", name, parts[name]))
		}
		Must(t, os.WriteFile(VectorsFile(), []byte("{"+strings.Join(members, ",\n")+"}\n"), 0o644))
	}
}
