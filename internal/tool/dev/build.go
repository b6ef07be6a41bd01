package dev

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tickworld/tickworld/internal/tool/dev/live"
)

// build is one binary of the game, in a folder of its own.
type build struct {
	binary string
	dir    string   // the game's, in which it runs
	pages  []string // see sources
	guard  *guard
	sum    [sha256.Size]byte
}

// compile builds the game. Two builds have the same sum if neither the program nor its configuration differs.
func compile(ctx context.Context, s *sources, g *guard) (*build, error) {
	folder, err := os.MkdirTemp(g.scratch, "")
	if err != nil {
		return nil, err
	}
	b := &build{binary: filepath.Join(folder, binaryName), dir: s.game, pages: s.pages, guard: g}
	// As in "go run", there is nothing for a debugger, which makes linking quicker.
	if _, err := runGo(ctx, g, s.game, "build", "-buildvcs=false", "-ldflags=-s -w", "-o", b.binary); err != nil {
		b.discard()
		return nil, err
	}
	program, err := os.ReadFile(b.binary)
	config, _ := os.ReadFile(s.config) // the game reports one that it cannot read
	b.sum = sha256.Sum256(append(program, config...))
	return b, err
}

func (b *build) discard() {
	if b != nil {
		os.RemoveAll(filepath.Dir(b.binary))
	}
}

// command prepares one of the game's commands, which stops when its input is closed.
func (b *build) command(ctx context.Context, args ...string) (*exec.Cmd, io.WriteCloser, error) {
	command := exec.CommandContext(ctx, b.binary, args...)
	b.guard.adopt(command)
	command.Dir = b.dir
	command.Env = append(command.Environ(), live.Variable+"="+strings.Join(b.pages, string(os.PathListSeparator)))
	command.Env = append(command.Env, "PORT=", "DATABASE_URL=", "WORLD_REQUIRE_VOLUME=false") // a host's variables may name the live database
	input, err := command.StdinPipe()
	return command, input, err
}

// run runs one of the game's commands to its end. If it fails, the error is what it printed.
func (b *build) run(ctx context.Context, args ...string) (string, error) {
	command, _, err := b.command(ctx, args...)
	if err != nil {
		return "", err
	}
	output, err := command.CombinedOutput()
	return string(bytes.TrimSpace(output)), withOutput(err, output)
}

func runGo(ctx context.Context, g *guard, dir string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, "go", args...)
	command.Dir, command.Stderr = dir, &stderr
	command.Env = append(command.Environ(), "GOTMPDIR="+g.scratch) // which a go that is killed leaves behind
	g.adopt(command)
	output, err := command.Output()
	return output, withOutput(err, stderr.Bytes())
}

func withOutput(err error, output []byte) error {
	if err == nil {
		return nil
	}
	return errors.New(cmp.Or(string(bytes.TrimSpace(output)), err.Error()))
}
