// Package testkit holds what the project's tests share: assertions, waits, and real servers, proxies and databases.
package testkit

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"
)

// Patience is how long any one thing may take. It is generous because only a failing test waits it out.
const Patience = 30 * time.Second

// Eventually waits for a condition, and fails the test if it never holds.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	await(t, Patience, what, holds)
}

func await(t testing.TB, patience time.Duration, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited %v for %s", patience, what)
		}
	}
}

// Receive returns the next value from a channel, and fails the test if none comes.
func Receive[T any](t testing.TB, from <-chan T, what ...string) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(Patience):
		t.Fatalf("waited %v for %s", Patience, cmp.Or(strings.Join(what, " "), fmt.Sprintf("a %T", value)))
	}
	return value
}

// UnlessHung is the context for a program of many steps, whose whole time no test should judge.
// It ends just before go test would give up, so that what a hung program printed is still reported.
func UnlessHung(t testing.TB) context.Context {
	if test, is := t.(*testing.T); is {
		if deadline, has := test.Deadline(); has {
			ctx, cancel := context.WithDeadlineCause(t.Context(), deadline.Add(-Patience), errors.New("go test is about to time out"))
			t.Cleanup(cancel)
			return ctx
		}
	}
	return t.Context()
}

// Slow skips, under -short, a test that needs a build, another process, a browser or PostgreSQL.
// The helpers here that provide such things call it themselves.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() && os.Getenv("TICKWORLD_NO_SKIP") == "" {
		t.Skip("too slow for -short")
	}
}

// Missing skips a test that lacks something it needs, or fails it if TICKWORLD_NO_SKIP is set.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("TICKWORLD_NO_SKIP") != "" {
		t.Fatalf("this test needs %s, and TICKWORLD_NO_SKIP is set", what)
	}
	// go test hides skips unless it is verbose, so `make test` prints this list.
	if list, err := os.OpenFile(os.Getenv("TICKWORLD_SKIPPED"), os.O_WRONLY|os.O_APPEND, 0); err == nil {
		fmt.Fprintf(list, "skipped %s: it needs %s\n", t.Name(), what)
		list.Close()
	}
	t.Skipf("needs %s", what)
}

// Need returns the path of the first of these programs that is installed, or calls [Missing].
func Need(t testing.TB, programs ...string) string {
	t.Helper()
	Slow(t)
	for _, program := range programs {
		if path, err := exec.LookPath(program); err == nil {
			return path
		}
	}
	Missing(t, strings.Join(programs, " or "))
	return ""
}

// Context returns a context for one step of a test, which ends after [Patience].
func Context(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	t.Cleanup(cancel)
	return ctx
}

// Output collects what other goroutines print.
type Output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *Output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}

func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// MostlyWaiting is for the TestMain of a package whose tests wait on real ticks far more than they compute.
// It runs more of them at once than there are processors, unless -parallel says otherwise.
func MostlyWaiting() { flag.Set("test.parallel", "12") }
