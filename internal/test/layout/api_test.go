package layout

import (
	"flag"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/internal/test/testkit"
)

// released has a line for each Go name that the last release's manual shows: the name, then its kind and type.
const released = "testdata/released.txt"

var release = flag.String("release", "", "renew "+released+" from the checkout in this `folder`")

func TestTheReleasedAPIIsKept(t *testing.T) {
	if *release != "" {
		testkit.Must(t, os.WriteFile(released, []byte(documentedAPI(t, *release)), 0o644))
	}
	for _, change := range breaks(t, testkit.Read(t, released), testkit.Root()) {
		t.Errorf("%s. Keep it, or name it in backticks under Unreleased in CHANGELOG.md, with the step to take.", change)
	}
}

func TestABreakOfTheAPIIsFound(t *testing.T) {
	got := breaks(t, documentedAPI(t, "testdata/before"), "testdata/after")
	want := []string{
		"game.Gone is gone",
		"game.Retyped was func(int), and is func(int64)",
		"game.Tick.Number is gone",
		"net/client.Dial is gone",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// breaks returns the released names that the module in a folder has removed or retyped, unless its changelog names them.
func breaks(t *testing.T, released, folder string) (found []string) {
	_, unreleased, _ := strings.Cut(testkit.Read(t, filepath.Join(folder, "CHANGELOG.md")), "\n## Unreleased\n")
	unreleased, _, _ = strings.Cut(unreleased, "\n## ")
	now, announced := exportedAPI(t, folder), codeIn(unreleased)
	for line := range strings.Lines(released) {
		name, was, _ := strings.Cut(strings.TrimSpace(line), " ")
		path := strings.Split(name, ".")
		_, typeRemains := now[path[0]+"."+path[1]]
		switch is, remains := now[name]; {
		case is == was, mentions(announced, `\b`+path[len(path)-1]), len(path) == 3 && !typeRemains:
		case remains:
			found = append(found, name+" was "+was+", and is "+is)
		default:
			found = append(found, name+" is gone")
		}
	}
	return found
}

// documentedAPI lists what the manual in a folder shows, in the form of [released].
func documentedAPI(t *testing.T, folder string) string {
	pages, _ := filepath.Glob(filepath.Join(folder, "docs", "*", "*.md"))
	var manual, list strings.Builder
	for _, page := range append(pages, filepath.Join(folder, "README.md")) {
		if !slices.Contains(notAboutTheAPI, filepath.Base(page)) {
			manual.WriteString(codeIn(testkit.Read(t, page)))
		}
	}
	api, shown := exportedAPI(t, folder), map[string]bool{}
	reachable := "" // what is shown so far: a member counts only if its type is named here
	for grew := true; grew; {
		grew = false
		for name, description := range api {
			path := strings.Split(name, ".")
			before := `(^|\b` + filepath.Base(path[0]) + `\.)` // alone, or after its package
			if len(path) == 3 {
				before = `(^\s*|[.{]|, )` // alone, selected, or as the key of a literal
			}
			if !shown[name] && (len(path) == 2 || mentions(reachable, `\b`+path[1])) && mentions(manual.String(), before+path[len(path)-1]) {
				shown[name], grew = true, true
				reachable += path[1] + " " + description + "\n"
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(shown)) {
		list.WriteString(name + " " + api[name] + "\n")
	}
	return list.String()
}

var goCode = regexp.MustCompile("(?s)```go\n(.*?)```|```.*?```|`([^`\n]+)`")

// codeIn returns a page's blocks of Go and its code spans, each on lines of its own.
func codeIn(page string) (code string) {
	for _, match := range goCode.FindAllStringSubmatch(page, -1) {
		code += match[1] + match[2] + "\n"
	}
	return code
}

func mentions(code, pattern string) bool {
	return regexp.MustCompile(`(?m)` + pattern + `\b`).MatchString(code)
}

// exportedAPI describes each exported name, field and method of the public packages.
func exportedAPI(t *testing.T, folder string) map[string]string {
	api := map[string]string{}
	for _, pkg := range load(t, folder, 0, "./...") {
		path, _ := inModule(pkg, pkg.PkgPath)
		if !under(path, public...) || strings.Contains(path, "internal") {
			continue
		}
		add := func(owner string, object types.Object) {
			if object.Exported() {
				api[path+"."+owner+object.Name()] = describe(object)
			}
		}
		for _, name := range pkg.Types.Scope().Names() {
			object := pkg.Types.Scope().Lookup(name)
			add("", object)
			if _, isType := object.(*types.TypeName); !isType || !object.Exported() {
				continue
			}
			for _, receiver := range []types.Type{object.Type(), types.NewPointer(object.Type())} {
				for method := range types.NewMethodSet(receiver).Methods() {
					add(name+".", method.Obj())
				}
			}
			if fields, isStruct := object.Type().Underlying().(*types.Struct); isStruct {
				for field := range fields.Fields() {
					add(name+".", field)
				}
			}
		}
	}
	return api
}

var parameterName = regexp.MustCompile(`(\(|, )[a-z_]\w* `)

// describe leaves out what a caller does not depend on: the names of parameters, and the package that a type lives in.
func describe(object types.Object) string {
	if _, isType := object.(*types.TypeName); isType {
		return "type"
	}
	return parameterName.ReplaceAllString(types.TypeString(object.Type(), func(*types.Package) string { return "" }), "$1")
}
