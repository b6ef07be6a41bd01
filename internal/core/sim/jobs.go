package sim

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
)

// MaxJobs is how many jobs may be unfinished at once.
const MaxJobs = 256

// Job is slow work. Work runs in the shell and Done in a later tick; what passes between them is JSON.
type Job struct {
	Name, Label string
	Timeout     time.Duration
	Durable     bool
	Migrations  []schema.Migration // of its input
	Work        func(ctx context.Context, input []byte) ([]byte, error)
	Done        func(t *Tick, input, result []byte, err error)

	input *schema.Component
}

// JobWork turns a game's function into a job's Work.
func JobWork[In, Out any](r *Rules, work func(context.Context, In) (Out, error)) func(context.Context, []byte) ([]byte, error) {
	return func(ctx context.Context, text []byte) ([]byte, error) {
		var input In
		if err := json.Unmarshal(text, &input); err != nil {
			return nil, err
		}
		result, err := work(ctx, input)
		if err != nil {
			return nil, err
		}
		data, err := r.Encode(&result)
		if err != nil {
			return nil, fmt.Errorf("its result cannot be encoded: %w", err)
		}
		return data, nil
	}
}

// AddJob registers a job, which is started by the type of its input.
func AddJob[In, Out any](r *Rules, job *Job) {
	input := schema.KeyFor[In]()
	r.Reserve("job", job.Name)
	if other := r.jobsByInput[input]; other != nil {
		r.Mistake("job %q: type %v already starts the job %q", job.Name, input, other.Name)
	}
	if job.Timeout < time.Millisecond {
		r.Mistake("job %q: its timeout of %v is under a millisecond", job.Name, job.Timeout)
	}
	job.input = schema.AddJobInput[In](r.Registry, job.Name, job.Durable, job.Migrations)
	schema.PlanFor[Out](r.Registry, "job", job.Name, true)
	r.jobsByInput[input], r.Jobs[job.Name] = job, job
}

// JobFor returns the job that a type of input starts. It panics if there is none.
func (r *Rules) JobFor(input schema.Key) *Job {
	job := r.jobsByInput[input]
	if job == nil {
		panic(fmt.Sprintf("type %v is not registered: call game.Job in Install", input))
	}
	return job
}

// Jobs holds the jobs that a world has started.
type Jobs struct {
	world   *World
	seed    [sha256.Size]byte // tells this run from every other, even one from the same backup
	named   uint64            // how many ids have been made
	last    uint64
	pending map[uint64]startedJob
	durable int // how many of the pending jobs are durable
	failed  []failedResult
}

type startedJob struct {
	port.Job
	letter port.LetterID // the letter that stores it, if it is durable
}

func newJobs(w *World, start *port.Start) *Jobs {
	run := fmt.Append(nil, start.Seed, start.Now, start.Stored.IDs, start.Stored.Name)
	return &Jobs{world: w, seed: sha256.Sum256(run), pending: map[uint64]startedJob{}}
}

// newID hashes, as ids leave the server and the seed decides the game's random numbers.
func (j *Jobs) newID() string {
	j.named++
	hash := sha256.Sum256(fmt.Append(j.seed[:], j.named))
	return hex.EncodeToString(hash[:16])
}

type jobIDKey struct{}

// JobID returns the id of the job whose work has this context, or "".
func JobID(ctx context.Context) string {
	id, _ := ctx.Value(jobIDKey{}).(string)
	return id
}

// Start hands slow work to the shell, and reports whether there was room for it.
func (j *Jobs) Start(input any) bool {
	w := j.world
	job := w.Rules.JobFor(schema.KeyOf(input))
	if job.Durable {
		j.postDurable(job, w.Mail.encodeBody(job.input.Plan, "job", job.Name, input))
		return true
	}
	data, err := w.Rules.Encode(input)
	switch {
	case err != nil:
		panic(fmt.Sprintf("the input of job %q cannot be encoded: %v", job.Name, err))
	case len(j.pending) >= MaxJobs:
		return false
	default:
		j.run(port.Job{Name: job.Name, Input: data, Key: j.newID()}, 0)
	}
	return true
}

func (j *Jobs) run(job port.Job, letter port.LetterID) {
	w := j.world
	j.last++
	job.ID = j.last
	j.pending[job.ID] = startedJob{job, letter}
	w.Entities.Tx.OnRollback(func() { delete(j.pending, job.ID) })
	w.Entities.Tx.AfterCommit(func() { w.out.Jobs = append(w.out.Jobs, job) })
}

// Do does a job's work. It is for the shell, on any goroutine.
func (j *Job) Do(ctx context.Context, job port.Job, log *slog.Logger) (result port.JobResult) {
	result.ID = job.ID
	defer func() {
		if cause := recover(); cause != nil {
			result.Err, result.Panicked = fmt.Sprint("panic: ", cause), true
			log.Error("panic in game code", "in", j.Label, "panic", fmt.Sprint(cause), "stack", string(debug.Stack()))
		}
	}()
	var err error
	if result.Result, err = j.Work(context.WithValue(ctx, jobIDKey{}, job.Key), job.Input); err != nil {
		result.Err, result.NotFound = cmp.Or(err.Error(), "the job failed"), errors.Is(err, port.ErrNotFound)
	}
	return result
}

// Finish gives a job's result to the game.
func (j *Jobs) Finish(result port.JobResult) {
	started, pending := j.pending[result.ID]
	if !pending {
		return
	}
	delete(j.pending, result.ID)
	if started.letter == 0 {
		j.giveResult(started.Job, result)
		return
	}
	j.durable--
	j.finishDurable(started, result)
}

// notFound is a job's error, which has crossed the inbox as text, and is still a [port.ErrNotFound].
type notFound string

func (e notFound) Error() string { return string(e) }
func (notFound) Unwrap() error   { return port.ErrNotFound }

func (j *Jobs) giveResult(started port.Job, result port.JobResult) error {
	w := j.world
	var err error
	if result.NotFound {
		err = notFound(result.Err)
	} else if result.Err != "" {
		err = errors.New(result.Err)
	}
	job := w.Rules.Jobs[started.Name]
	return w.Transact(Call{Label: &job.Label, Strict: true}, func(t *Tick) error {
		job.Done(t, started.Input, result.Result, err)
		return nil
	})
}
