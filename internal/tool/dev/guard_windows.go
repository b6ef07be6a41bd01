package dev

import (
	"os"
	"os/exec"
)

const binaryName = "game.exe"

// guard only removes the builds. Ctrl-C reaches every process of a console, and a game ends with its input.
type guard struct{ scratch string }

func startGuard(scratch string) (*guard, error) { return &guard{scratch}, nil }

func (*guard) adopt(*exec.Cmd) {}

func (g *guard) close() { os.RemoveAll(g.scratch) }
