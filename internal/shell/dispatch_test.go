package shell

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

func TestJobsThatIgnoreTheirTimeoutKeepTheirPlaces(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		var started atomic.Int64
		unstuck := make(chan struct{})
		unstick := sync.OnceFunc(func() { close(unstuck) })
		defer unstick()
		deaf := &sim.Job{Timeout: time.Second, Work: func(context.Context, []byte) ([]byte, error) {
			started.Add(1)
			<-unstuck
			return nil, nil
		}}
		w := &World{
			config: Config{Log: slog.New(slog.DiscardHandler)}, life: t.Context(), working: make(chan struct{}, sim.MaxJobs),
			core: &sim.World{Rules: &sim.Rules{Jobs: map[string]*sim.Job{"deaf": deaf}}},
		}
		run := func() (failure string) {
			w.runJob(port.Job{Name: "deaf"})
			in, _ := w.mailbox.collect()
			return in.Jobs[0].Err
		}

		for range sim.MaxJobs {
			if failure := run(); failure != context.DeadlineExceeded.Error() {
				t.Fatalf("got %q, want a timeout", failure)
			}
		}
		if failure := run(); !strings.Contains(failure, "never began") || started.Load() != sim.MaxJobs {
			t.Fatalf("%d jobs are running, and the last one failed with %q", started.Load(), failure)
		}
		unstick()
		if failure := run(); failure != "" {
			t.Fatalf("once the others had ended, a job failed with %q", failure)
		}
	})
}
