//go:build unix

package dev

import (
	"io"
	"os/exec"
	"syscall"
)

const binaryName = "game"

// guard clears up however "world dev" ends, even by SIGKILL. It is a shell that leads the process group
// of the games and compilers. When its input closes, it signals the group and removes the builds.
type guard struct {
	scratch string
	shell   *exec.Cmd
	input   io.Closer
}

func startGuard(scratch string) (g *guard, err error) {
	g = &guard{scratch: scratch, shell: exec.Command("/bin/sh", "-c", `trap '' TERM; read line; kill 0; rm -rf -- "$0"`, scratch)}
	g.shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if g.input, err = g.shell.StdinPipe(); err != nil {
		return nil, err
	}
	return g, g.shell.Start()
}

func (g *guard) adopt(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.shell.Process.Pid}
}

func (g *guard) close() {
	g.input.Close()
	g.shell.Wait()
}
