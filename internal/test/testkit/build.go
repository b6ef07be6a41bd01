package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

var builds sync.Map // from a package's path to the function that builds it once

// Build builds a main package of this module, such as "./cmd/world", and returns its binary.
// All tests share bin/test, so a binary that is up to date is not linked again.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	Slow(t)
	path := filepath.Join(Root(), "bin", "test", filepath.Base(pkg))
	once, _ := builds.LoadOrStore(pkg, sync.OnceValue(func() error { return build(pkg, path) }))
	Must(t, once.(func() error)())
	return path
}

func build(pkg, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Unlock()
	command := exec.Command("go", "build", "-ldflags=-w", "-o", path, pkg) // it links in half the time with nothing for a debugger
	command.Dir = Root()
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", pkg, err, output)
	}
	return nil
}

// Run runs a program to its end and returns what it printed. The test fails if the program does.
func Run(t testing.TB, command *exec.Cmd) string {
	t.Helper()
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, output)
	}
	return string(output)
}
