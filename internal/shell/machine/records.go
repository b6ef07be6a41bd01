package machine

import (
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
)

// Query is the work of answering a player's query. It is attempted once, since the player can ask again.
type Query struct {
	Query  port.Query
	Result port.QueryResult // the answer
}

func (*Query) deadline(_ *Machine, t *Task) time.Time { return t.asked.Add(sim.QueryTimeout) }

func (q *Query) finish(m *Machine, _ *Task, now time.Time, err error) bool {
	if err != nil {
		if now.Sub(m.queryLogged) >= time.Second { // a flood times out by the thousand
			m.queryLogged = now
			m.config.Log.Error("a query was not answered in time", "query", q.Query.Name, "player", q.Query.From)
		}
		q.Result = sim.FailedQuery(q.Query)
	}
	m.results.Queries = append(m.results.Queries, q.Result)
	return true
}

// RankStored is the work of ranking the next few of the players who were saved without their scores.
// Each that succeeds starts the next, until there are no more.
type RankStored struct {
	After ecs.Entity
	Next  ecs.Entity // the answer, with Done
	Done  bool

	failing bool
}

func (*RankStored) deadline(m *Machine, t *Task) time.Time {
	return t.heard.Add(m.config.StartPatience())
}

func (r *RankStored) finish(m *Machine, _ *Task, now time.Time, err error) bool {
	switch {
	case m.Stopping():
	case err != nil:
		if !r.failing {
			m.config.Log.Warn("stored players could not be ranked, which will be retried", "error", err.Error())
		}
		r.failing = true
		return false
	case r.Done:
		if r.After != 0 {
			m.config.Log.Info("all stored players are ranked")
		}
	case r.Next == r.After: // a checkpoint was in the way
		return false
	default:
		m.start(now, &RankStored{After: r.Next})
	}
	return true
}
