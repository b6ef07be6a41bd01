package bindings_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/internal/test/testkit"
)

func zoo(t *testing.T) string { return testkit.Build(t, "./internal/tool/bindings/testdata/zoo") }

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	return testkit.Run(t, exec.Command(program, args...))
}

var read = testkit.Read

var write = testkit.Write

var must = testkit.Must

func TestValuesCrossWholeInJavaScript(t *testing.T) {
	t.Parallel()
	run(t, zoo(t), "generate", "--check", "--ts=testdata/bindings.js")
	world := testkit.New(t, zoo(t), "--save-every=100ms").Start()
	testkit.RunNode(t, testkit.Script{File: "values.test.js", Env: map[string]string{"URL": world.URL(), "SAMPLES": run(t, zoo(t), "samples")}})
}

func TestTheTypeScriptCompilerRefusesMistakes(t *testing.T) {
	t.Parallel()
	testkit.NeedNodeModules(t)
	project := t.TempDir()
	for dialect, use := range map[string]string{"js": "use.js", "ts": "use.ts", "d.ts": "use.ts"} {
		run(t, zoo(t), "generate", "--ts", filepath.Join(project, "in-"+dialect, "bindings."+dialect))
		write(t, filepath.Join(project, "in-"+dialect, use), read(t, "testdata/use.js"))
	}
	write(t, filepath.Join(project, "package.json"), `{"type": "module"}`)
	write(t, filepath.Join(project, "tsconfig.json"), fmt.Sprintf(`{"extends": %q, "include": ["*/*"], "exclude": []}`, filepath.Join(testkit.Root(), "tsconfig.json")))
	run(t, testkit.Need(t, "node"), filepath.Join(testkit.Root(), "node_modules", "typescript", "bin", "tsc"), "--project", project)
}

func csharpBindings(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "Bindings.cs")
	run(t, zoo(t), "generate", "--csharp", path, "--namespace=Zoo.Net")
	return path
}

func TestValuesCrossWholeInCSharp(t *testing.T) {
	t.Parallel()
	program, err := testkit.BuildCSharp(t, csharpBindings(t), "testdata/Use.cs")
	must(t, err)
	testkit.RunCSharp(t, program, testkit.Script{}, testkit.New(t, zoo(t)).Start().URL())
}

func TestTheCSharpCompilerRefusesMistakes(t *testing.T) {
	t.Parallel()
	const mark = "// wrong: "
	use := read(t, "testdata/Use.cs")
	_, err := testkit.BuildCSharp(t, csharpBindings(t), write(t, filepath.Join(t.TempDir(), "Use.cs"), strings.ReplaceAll(use, mark, "")))
	if err == nil {
		t.Fatal("it compiled")
	}
	for i, line := range strings.Split(use, "\n") {
		if refused := strings.Contains(err.Error(), fmt.Sprintf("Use.cs(%d,", i+1)); refused != strings.Contains(line, mark) {
			t.Errorf("refused is %v for the line %s\n%v", refused, line, err)
		}
	}
}
