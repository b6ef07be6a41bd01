package shell

import (
	"context"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
)

// WithRecords returns a context in which game.FindPlayer, Read, Top and RankOf work. They share the
// connections that are set aside for records.
func (w *World) WithRecords(ctx context.Context) context.Context {
	return sim.WithRecords(ctx, w.config.Game.Rules(), w.config.Store, func() *sim.World { return w.core })
}

// runQuery fails at the timeout even if the game ignores its context. Such work keeps its place until
// it returns, or its goroutines would pile up without end.
func (w *World) runQuery(ctx context.Context, query port.Query) (port.QueryResult, error) {
	select {
	case w.querying <- struct{}{}:
	case <-ctx.Done():
		return port.QueryResult{}, ctx.Err()
	}
	done := make(chan port.QueryResult, 1)
	go func() {
		defer func() { <-w.querying }()
		rules := w.config.Game.Rules()
		result := rules.RunQuery(ctx, query, w.config.Log)
		if result.Panic != "" {
			w.countPanic(rules.Commands[query.Name].Label)
		}
		done <- result
	}()
	select {
	case result := <-done:
		return result, ctx.Err()
	case <-ctx.Done():
		return port.QueryResult{}, ctx.Err()
	}
}
