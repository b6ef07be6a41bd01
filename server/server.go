// Package server turns a game into a program. [Main] gives it a command line, settings,
// listeners, saves and a dashboard:
//
//	func main() { server.Main(install) }
//
// The command "serve --help" lists the settings, and docs/operations has the manual for running a server.
package server

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/cli"
	"github.com/tickworld/tickworld/internal/tool/dev/live"
)

// Main runs the command that the process's arguments name, such as serve, for the game that
// install registers. If that fails, it prints why and exits with status 1.
//
// SIGTERM, SIGHUP or Ctrl-C stops the command in good order. A second or more later, SIGTERM or Ctrl-C
// ends the process at once.
func Main(install func(*game.Game), options ...Option) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(70) // a world is mostly lasting data, which Go's own 100 lets the heap double
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // under nohup it is, and the world should go on
		ctx, _ = signal.NotifyContext(ctx, syscall.SIGHUP) // for good: a terminal that closes can send it again
	}
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) }) // timeout and make can deliver one signal twice
	signal.Ignore(syscall.SIGPIPE)                                       // Ctrl-C also ends whatever the log is piped to
	if err := Run(ctx, os.Args[1:], os.Stdout, os.Stderr, install, options...); err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			fmt.Fprintf(os.Stderr, "%s: %s\n", filepath.Base(os.Args[0]), line)
		}
		os.Exit(1)
	}
}

// Run is [Main] for tests and for programs that do other things too. It takes the arguments that
// follow the program's name, stops when ctx ends, and returns its error. It reads the environment.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer, install func(*game.Game), options ...Option) error {
	p := &program{Program: cli.Program{Install: install, Stdout: stdout, Stderr: stderr}}
	Options(options).apply(p)
	if ctx, p.dev = live.Attach(ctx); p.dev != nil {
		p.client, p.Trial = p.dev.Page(p.client), true
	}
	p.Serve = p.serve
	return p.Run(ctx, args)
}

// program is a game with its options. All but those of the embedded Program concern only serve.
type program struct {
	cli.Program
	client   fs.FS
	verifier Verifier
	routes   []ownRoute
	dev      *live.Link // nil except under "world dev"
}
