package gametest

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"runtime/debug"
	"strings"
	"testing"
)

// fakeT stands in for the test during one run, and keeps the first failure instead of reporting it.
type fakeT struct {
	testing.TB
	failure  string
	log      io.Writer
	cleanups []func()
}

// stopped is the panic with which Fatal ends a run.
type stopped struct{}

func (p *fakeT) Helper()                           {}
func (p *fakeT) Output() io.Writer                 { return p.log }
func (p *fakeT) Cleanup(do func())                 { p.cleanups = append(p.cleanups, do) }
func (p *fakeT) Error(args ...any)                 { p.failure = cmp.Or(p.failure, fmt.Sprint(args...)) }
func (p *fakeT) Errorf(format string, args ...any) { p.Error(fmt.Sprintf(format, args...)) }
func (p *fakeT) Fatal(args ...any)                 { p.Error(args...); panic(stopped{}) }
func (p *fakeT) Fatalf(format string, args ...any) { p.Fatal(fmt.Sprintf(format, args...)) }

// guard does something unless the run has failed, and turns a panic into a failure.
func (p *fakeT) guard(do func()) {
	defer func() {
		if cause := recover(); cause != nil && cause != (stopped{}) {
			p.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if p.failure == "" {
		do()
	}
}

// warnings is a log that keeps one line for each message and rule, since every run says the same things again.
type warnings struct {
	lines []string
	known map[string]bool
}

var logMessage = regexp.MustCompile(`msg=("[^"]*"|\S+)( in=\S+)?`)

func (w *warnings) Write(line []byte) (int, error) {
	if at := logMessage.FindIndex(line); at != nil && !w.known[string(line[at[0]:at[1]])] {
		w.known[string(line[at[0]:at[1]])] = true
		w.lines = append(w.lines, "\t"+strings.TrimSpace(string(line[at[0]:])))
	}
	return len(line), nil
}
