package admin

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestCompare(t *testing.T) {
	deep := func(leaf string) string { return strings.Repeat("[", 2000) + leaf + strings.Repeat("]", 2000) }
	for _, c := range []struct{ name, from, to, want string }{
		{"the same", `{"a":[1,{"b":2}]}`, `{ "a": [1, {"b": 2}] }`, `[]`},
		{"large numbers", `{"n":9007199254740992}`, `{"n":9007199254740993}`, `[{"path":"/n","from":9007199254740992,"to":9007199254740993}]`},
		{"null is not absence", `{"a/b":null}`, `{"c":null}`, `[{"path":"/a~1b","from":null},{"path":"/c","to":null}]`},
		{"an empty save", `{"a":1}`, ``, `[{"path":"/a","from":1}]`},
		{"an item lost", `["sword","a","b"]`, `["a","b"]`, `[{"path":"/0","from":"sword"}]`},
		{"one of two lost", `["a","a"]`, `["a"]`, `[{"path":"/0","from":"a"}]`},
		{"one lost and one gained", `["sword","a","b"]`, `["a","b","hat"]`, `[{"path":"/0","from":"sword"},{"path":"/2","to":"hat"}]`},
		{"an item changed", `[{"n":1},{"n":2}]`, `[{"n":1},{"n":3}]`, `[{"path":"/1/n","from":2,"to":3}]`},
		{"two swapped", `[1,2]`, `[2,1]`, `[{"path":"/0","from":1},{"path":"/1","to":1}]`},
		{"another kind", `{"a":[]}`, `{"a":{}}`, `[{"path":"/a","from":[],"to":{}}]`},
	} {
		d, err := compare([]byte(c.from), []byte(c.to))
		if got, _ := json.Marshal(d.Changes); err != nil || string(got) != c.want {
			t.Errorf("%s: got %s and %v, want %s", c.name, got, err, c.want)
		}
	}
	if d, _ := compare([]byte(deep("1")), []byte(deep("2"))); len(d.Changes) != 1 || strings.Count(d.Changes[0].Path, "/") != 2000 {
		t.Errorf("deep values differ in %d places", len(d.Changes))
	}
	if d, _ := compare([]byte(`[]`), []byte("["+strings.Repeat("1,", maxChanges)+"1]")); len(d.Changes) != maxChanges || !d.More {
		t.Errorf("%d changes are listed, and more is %v", len(d.Changes), d.More)
	}
	long := "[" + strings.Repeat("0,", 200_000) // too long for a search for shifted items
	if d, _ := compare([]byte(long+"1]"), []byte(long+"2]")); len(d.Changes) != 1 || d.Changes[0].Path != "/200000" {
		t.Errorf("long lists differ in %d places", len(d.Changes))
	}
	if _, err := compare([]byte(`{}`), []byte("{}\n\"bag\":{")); err == nil {
		t.Error("a damaged save was compared")
	}
}
