package cli

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"golang.org/x/mod/modfile"
)

// GameName is the name under which the game owns its saves, or empty if it has none.
func (p *Program) GameName() string { return cmp.Or(p.Name, mainPackage()) }

// CheckOwner refuses saves that belong to another game, unless --adopt-from names that one.
func (p *Program) CheckOwner(where, owner, adoptFrom string) error {
	switch game := p.GameName(); {
	case owner == "" || owner == adoptFrom:
	case game == "":
		return fmt.Errorf("%s belongs to the game %q, and this program has no name: "+
			"build its package instead of a list of files, or give it server.Name(%[2]q)", where, owner)
	case owner != game:
		return fmt.Errorf("%s belongs to the game %q, and this is %q: use another, or if you mean to hand "+
			"its accounts and saves to this game, add --adopt-from=%[2]q", where, owner, game)
	}
	return nil
}

// mainPackage is the import path of the program's main package, or empty if that cannot be known.
// It is the same under go build, go run and go test.
func mainPackage() string {
	build, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	if name := strings.TrimSuffix(build.Path, ".test"); name != "command-line-arguments" {
		return name
	}
	// After "go run main.go", only the source says what the package is.
	for depth := 0; ; depth++ {
		pc, file, _, ok := runtime.Caller(depth)
		if !ok {
			return ""
		}
		if strings.HasPrefix(runtime.FuncForPC(pc).Name(), "main.") && filepath.IsAbs(file) {
			return importPath(filepath.Dir(file))
		}
	}
}

// importPath is that of a folder in a module, or empty.
func importPath(dir string) string {
	for below := ""; dir != filepath.Dir(dir); dir, below = filepath.Dir(dir), path.Join(filepath.Base(dir), below) {
		if goMod, err := os.ReadFile(filepath.Join(dir, "go.mod")); err == nil {
			return path.Join(modfile.ModulePath(goMod), below)
		}
	}
	return ""
}
