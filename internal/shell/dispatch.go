package shell

import (
	"context"
	"time"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/shell/machine"
)

// dispatch starts the slow work of an outbox.
func (w *World) dispatch(out *port.Outbox) {
	w.config.Store.Publish(out.Published)
	for _, check := range out.Checks {
		w.workers.Go(func() { w.check(check) })
	}
	for _, job := range out.Jobs {
		w.workers.Go(func() { w.runJob(job) })
	}
	for _, answer := range out.Answers {
		w.mailbox.answer(answer)
	}
	for _, count := range out.Counts {
		w.config.Monitor.Count(count)
	}
	w.decide(func(m *machine.Machine, now time.Time) { m.Dispatch(now, out) }) // last, as it may end the world
}

func (w *World) check(check port.Check) {
	var result port.AuthResult
	ctx, open := w.config.Hub.Context(check.Conn)
	switch {
	case open && w.config.Hub.IsCleartext(check.Conn):
		result = w.config.Checker.CheckCleartext(ctx, check)
	case open:
		result = w.config.Checker.Check(ctx, check)
	case account.IsChange(check.Type): // the player's resume waits for an answer
		result = account.ErrOvertaken.AuthResult()
		result.Change, result.Player = check.Type, check.Player
	default:
		return
	}
	if result.Conn = check.Conn; check.Locate && result.Code == "" {
		w.redirect(ctx, &result)
	}
	w.mailbox.post(func(in *port.Inbox) { in.AuthResults = append(in.AuthResults, result) })
}

func (w *World) runJob(job port.Job) {
	result := w.awaitJob(job)
	w.mailbox.post(func(in *port.Inbox) { in.Jobs = append(in.Jobs, result) })
}

// awaitJob reports a timeout when it falls, even if the work ignores its context.
// Such work keeps its place until it returns, or its goroutines would pile up without end.
func (w *World) awaitJob(job port.Job) port.JobResult {
	work := w.core.Rules.Jobs[job.Name]
	ctx, cancel := context.WithTimeout(w.life, work.Timeout)
	defer cancel()
	select {
	case w.working <- struct{}{}:
	case <-ctx.Done():
		return port.JobResult{ID: job.ID, Err: "the job never began: too many others are running on past their timeouts"}
	}
	done := make(chan port.JobResult, 1)
	go func() {
		defer func() { <-w.working }()
		result := work.Do(ctx, job, w.config.Log)
		if result.Panicked {
			w.countPanic(work.Label)
		}
		done <- result
	}()
	select {
	case result := <-done:
		return result
	case <-ctx.Done():
		return port.JobResult{ID: job.ID, Err: ctx.Err().Error()}
	}
}

// countPanic is for work off the tick. The core cannot count those, as it never hears of one past a timeout.
func (w *World) countPanic(source string) {
	w.config.Monitor.Count(port.Count{Counter: port.Panics, Label: source})
}
