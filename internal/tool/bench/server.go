package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/procfs"
)

var (
	banner = regexp.MustCompile(`Play at +http://(127\.0\.0\.1:\d+)/`)
	admin  = regexp.MustCompile(`Operate at +(http://127\.0\.0\.1:\d+)/`)
	logged = regexp.MustCompile(`.*level=ERROR.*`)
)

// isSetting spots what must not reach a server: WORLD_DATABASE would put the players in a real world, and a GOGC meant for the compiler would multiply its memory.
func isSetting(variable string) bool {
	return strings.HasPrefix(variable, "WORLD_") || strings.HasPrefix(variable, "GOGC=")
}

// server is a load's program, running as a child.
type server struct {
	url, admin    string
	data, logPath string
	process       *exec.Cmd
	exited        chan struct{}
}

// startServer keeps the world and the log in data. The process is killed when ctx ends.
func startServer(ctx context.Context, o options, l load, programs, data string) (*server, error) {
	line := append([]string{filepath.Join(programs, filepath.Base(l.program))}, l.arguments(o.Players, data)...)
	if o.Pin {
		line = append([]string{"taskset", "-c", "0"}, line...)
	}
	s := &server{data: data, logPath: filepath.Join(data, "log"), process: exec.CommandContext(ctx, line[0], line[1:]...), exited: make(chan struct{})}
	log, err := os.Create(s.logPath)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	s.process.Stdout, s.process.Stderr = log, log
	s.process.Env = slices.DeleteFunc(os.Environ(), isSetting)
	if err := s.process.Start(); err != nil {
		return nil, err
	}
	go func() {
		s.process.Wait()
		close(s.exited)
	}()
	for {
		if address := banner.FindStringSubmatch(s.log()); address != nil {
			s.url = "ws://" + address[1] + "/ws"
			if address = admin.FindStringSubmatch(s.log()); address != nil { // the floor has none
				s.admin = address[1]
			}
			return s, nil
		}
		select {
		case <-s.exited:
			return nil, fmt.Errorf("the server did not start: %s", s.log())
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func (s *server) log() string {
	text, _ := os.ReadFile(s.logPath)
	return string(text)
}

// stop fails unless the server saves all and has logged no error, such as a panic in the game.
func (s *server) stop() error {
	s.process.Process.Signal(os.Interrupt)
	<-s.exited
	if complaint := logged.FindString(s.log()); complaint != "" || !s.process.ProcessState.Success() {
		return fmt.Errorf("the server ended with %v and logged: %s", s.process.ProcessState, complaint)
	}
	return nil
}

// usage is what a process has used so far.
type usage struct {
	cpu            float64 // seconds, user and kernel
	resident, disk float64 // bytes
}

func (s *server) usage() (usage, error) {
	process, err := procfs.NewProc(s.process.Process.Pid)
	if err != nil {
		return usage{}, err
	}
	stat, err := process.Stat()
	if err != nil {
		return usage{}, err
	}
	io, err := process.IO()
	return usage{stat.CPUTime(), float64(stat.ResidentMemory()), float64(io.WriteBytes)}, err
}
