package scaffold_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/internal/tool/scaffold"
	"github.com/tickworld/tickworld/net/client"
)

const engineModule = "github.com/tickworld/tickworld"

// folder is somewhere to run programs.
type folder struct {
	t   *testing.T
	dir string
	env []string
}

// in gives a folder whose programs reach no network: building the stock world has fetched all that a game needs to build.
func in(t *testing.T, dir string, env ...string) folder {
	testkit.Build(t, "./cmd/world")
	return folder{t, dir, append([]string{"GOPROXY=off", "GOSUMDB=off", "GOWORK=off", "GIT_ALLOW_PROTOCOL=file"}, env...)}
}

func newGame(t *testing.T, env ...string) folder {
	game := in(t, filepath.Join(t.TempDir(), "coins"), env...)
	must(t, scaffold.Run(t.Context(), []string{game.dir, "--engine", testkit.Root()}, io.Discard))
	game.run("go", "mod", "edit", "-replace="+engineModule+"="+testkit.Root()) // which Go has compiled already
	return game
}

func (f folder) try(program string, args ...string) (string, error) {
	command := exec.CommandContext(f.t.Context(), program, args...)
	command.Dir = f.dir
	command.Env = append(command.Environ(), f.env...)
	output, err := command.CombinedOutput()
	return string(output), err
}

func (f folder) run(program string, args ...string) string {
	f.t.Helper()
	output, err := f.try(program, args...)
	if err != nil {
		f.t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, output)
	}
	return output
}

func (f folder) read(name string) string { return testkit.Read(f.t, filepath.Join(f.dir, name)) }

func (f folder) write(name, text string) {
	f.t.Helper()
	path := filepath.Join(f.dir, name)
	must(f.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(f.t, os.WriteFile(path, []byte(text), 0o755))
}

// Without debug information, linking takes a fraction of the time.
const quickLink = "-ldflags=-s -w"

// passes checks that a test of this name ran, and that all passed.
func (f folder) passes(test string) {
	f.t.Helper()
	mentions(f.t, f.run("go", "test", "-v", "-vet=off"), "--- PASS: "+test)
}

// dev serves the game in the folder with this program's "world dev".
func (f folder) dev(program string) *testkit.Server {
	f.t.Helper()
	server := testkit.Dev(f.t, program, f.dir)
	server.Env = f.env
	return server.Start()
}

func acceptsALogin(t *testing.T, server *testkit.Server, pageTitle string) {
	t.Helper()
	alice, err := client.Connect(t.Context(), server.URL(), client.Options{Name: "Alice"})
	must(t, err)
	defer alice.Close()
	_, page := server.Get("/")
	_, sdk := server.Get("/sdk/tickworld.js")
	mentions(t, page, "<title>"+pageTitle)
	mentions(t, sdk, "export { Client }")
}

var must, mentions = testkit.Must, testkit.Contains
