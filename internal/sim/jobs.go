package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"runtime/debug"

	"github.com/tickworld/tickworld/internal/mail"
)

// MostJobs is how many jobs may be unfinished at once.
const MostJobs = 256

type jobs struct {
	last    uint64
	pending map[uint64]mail.Job
}

// StartJob hands slow work to the shell, and reports whether there was room for it.
func (w *World) StartJob(input any) bool {
	name, registered := w.Rules.jobNames[reflect.TypeOf(input)]
	if !registered {
		panic(fmt.Sprintf("type %T is not registered: call game.Job in Install", input))
	}
	data, err := marshal(input)
	if err != nil {
		panic(fmt.Sprintf("the input of job %q cannot be encoded: %v", name, err))
	}
	if len(w.jobs.pending) >= MostJobs {
		return false
	}
	w.jobs.last++
	job := mail.Job{ID: w.jobs.last, Name: name, Input: data}
	w.jobs.pending[job.ID] = job
	w.Out.Jobs = append(w.Out.Jobs, job)
	return true
}

// Do does a job's work. It is for the shell, on any goroutine.
func (j *Job) Do(ctx context.Context, job mail.Job, log *slog.Logger) (result mail.JobResult) {
	result.ID = job.ID
	defer func() {
		if cause := recover(); cause != nil {
			result.Err = fmt.Sprint("panic: ", cause)
			log.Error("panic in game code", "in", j.Label, "panic", fmt.Sprint(cause), "stack", string(debug.Stack()))
		}
	}()
	var err error
	if result.Result, err = j.Work(ctx, job.Input); err != nil {
		result.Err = cmp.Or(err.Error(), "the job failed")
	}
	return result
}

// FinishJob gives a job's result to the game.
func (w *World) FinishJob(result mail.JobResult) {
	started, pending := w.jobs.pending[result.ID]
	if !pending {
		return
	}
	delete(w.jobs.pending, result.ID)
	var err error
	if result.Err != "" {
		err = errors.New(result.Err)
	}
	job := w.Rules.Jobs[started.Name]
	w.Guard(&job.Label, func(t *Tick) { job.Done(t, started.Input, result.Result, err) })
}
