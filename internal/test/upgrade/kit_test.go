// Package upgrade_test releases a new build of a game under its open clients.
package upgrade_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tickworld/tickworld/internal/test/testkit"
)

var must = testkit.Must

// release is a build of the game in testdata/shop, with its bindings.
type release struct{ name, binary, script, csharp string }

func build(t *testing.T, name string) release {
	t.Helper()
	dir := t.TempDir()
	r := release{name, filepath.Join(dir, "shop"), filepath.Join(dir, "bindings.js"), filepath.Join(dir, "Bindings.cs")}
	// Both releases are in one program. Bytes after its end make it another build, at less cost than linking would.
	// A child process does the copy: one that was forked while this process had the file open would keep it from running.
	run(t, nil, "sh", "-c", `cp "$0" "$1" && echo "$2" >> "$1"`, testkit.Build(t, "./internal/test/upgrade/testdata/shop"), r.binary, name)
	must(t, os.WriteFile(filepath.Join(dir, "package.json"), []byte(`{"type":"module"}`), 0o644))
	run(t, r.env(), r.binary, "generate", "--ts", r.script, "--csharp", r.csharp, "--namespace=Shop")
	return r
}

func (r release) env() []string { return []string{"RELEASE=" + r.name, "BINDINGS=" + r.script} }

func (r release) start(t *testing.T, flags ...string) *testkit.Server {
	t.Helper()
	s := testkit.New(t, r.binary, flags...)
	s.Env = r.env()
	return s.Start()
}

func (r release) replace(s *testkit.Server) {
	s.Stop()
	s.Binary, s.Env = r.binary, r.env()
	s.Start()
}

func run(t *testing.T, env []string, program string, args ...string) {
	t.Helper()
	command := exec.Command(program, args...)
	command.Env = append(os.Environ(), env...)
	testkit.Run(t, command)
}

func operate(t *testing.T, s *testkit.Server, want int, method, body string) {
	t.Helper()
	if status, answer := s.Admin(method, "/restart", body); status != want {
		t.Fatalf("%s /restart %s: got %d %s, want %d", method, body, status, answer, want)
	}
}

// script starts the first release, for a test in another language.
func script(t *testing.T, file string) (testkit.Script, release) {
	first, second := build(t, "first"), build(t, "second")
	s := first.start(t, "--allowed-origins=*", "--resume-rate=0")
	return testkit.Script{
		File: file,
		Env:  map[string]string{"URL": s.URL(), "PAGE": "http://" + s.Addr, "ADMIN": s.AdminProxy(), "BINDINGS": first.script},
		Actions: map[string]func(){
			"first": func() { first.replace(s) }, "second": func() { second.replace(s) },
			"announce": func() { operate(t, s, 200, "POST", `{"in":"5m","reason":"New swords"}`) },
			"callOff":  func() { operate(t, s, 200, "DELETE", "") },
		},
	}, first
}
