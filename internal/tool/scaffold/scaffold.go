// Package scaffold is the command "world new", which writes a small game to start from.
// That game is the package in the folder template, so it is built, linted and tested like any other.
package scaffold

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/alecthomas/kong"
	"golang.org/x/mod/module"
)

//go:embed template
var files embed.FS

// Help says what the command does.
const Help = "Write a small game, with a test and a page, to start from."

type arguments struct {
	Dir    string `arg:"" help:"The game's folder, which must be empty or not exist."`
	Engine string `placeholder:"PATH" help:"A checkout of Tickworld to copy into the game. By default, the one that holds the working directory or this program, or else the version that go install fetched."`
}

// Run runs the command, with the arguments that follow its name.
func Run(ctx context.Context, args []string, stdout io.Writer) error {
	var a arguments
	helped := false
	parser := kong.Must(&a, kong.Name("world new"), kong.Description(Help), kong.Writers(stdout, stdout), kong.Exit(func(int) { helped = true }))
	if _, err := parser.Parse(args); helped {
		return nil
	} else if err != nil {
		return fmt.Errorf("%w: the usage is world new DIR [--engine PATH]", err)
	}
	engine, err := findEngine(ctx, a.Engine)
	if err != nil {
		return err
	}
	if err := write(a.Dir, engine); err != nil {
		return err
	}
	_, err = fmt.Fprintf(stdout, `Wrote a game in %s, on the engine in %s. Next:

  cd %s
  go test
  %s dev

Then open the address that it prints. The rules are in rules.go, and this adds a feature to them:
%s
`, a.Dir, engine.dir, shellWord(a.Dir), shellWord(programName()), filepath.Join(engine.dir, "docs", "guide", "tutorial.md"))
	return err
}

func write(dir string, engine *checkout) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty, so nothing was written", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	name := moduleName(dir)
	goMod, err := engine.goModFor(name)
	if err != nil {
		return err
	}
	template, _ := fs.Sub(files, "template") // fails only for a malformed name
	if err := os.CopyFS(dir, template); err != nil {
		return err
	}
	ignored := []byte("/data/\n/" + filepath.Base(name) + "\n")
	return errors.Join(
		engine.copyTo(dir),
		os.WriteFile(filepath.Join(dir, "go.mod"), goMod, 0o666),
		os.WriteFile(filepath.Join(dir, "go.sum"), engine.goSum, 0o666),
		os.WriteFile(filepath.Join(dir, "tsconfig.json"), engine.tsconfig(), 0o666),
		os.WriteFile(filepath.Join(dir, ".gitignore"), ignored, 0o666),
		os.WriteFile(filepath.Join(dir, ".dockerignore"), append([]byte("/.git/\n"), ignored...), 0o666),
	)
}

var (
	unfitForModule = regexp.MustCompile(`[^a-z0-9]+`)
	unfitForShell  = regexp.MustCompile(`[^\w./-]`)
)

// moduleName has a domain, so that a game in a folder named "time" or "go" does not clash with Go's own.
func moduleName(dir string) string {
	name := strings.Trim(unfitForModule.ReplaceAllString(strings.ToLower(filepath.Base(dir)), "-"), "-")
	if name = "example.com/" + name; module.CheckPath(name) != nil {
		return "example.com/game"
	}
	return name
}

// programName is how to call this program from another folder.
func programName() string {
	if filepath.Base(os.Args[0]) == os.Args[0] { // it was found in the PATH
		return os.Args[0]
	}
	path, _ := filepath.Abs(os.Args[0])
	return path
}

func shellWord(text string) string {
	if unfitForShell.MatchString(text) {
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return text
}
