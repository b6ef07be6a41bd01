package rig

import (
	"context"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
)

// Context returns the context of slow work, in which records can be read.
func (s *Server) Context() context.Context {
	return sim.WithRecords(context.Background(), s.Game.Rules(), s.Store, func() *sim.World { return s.World })
}

// RunQuery does a query's work. Its timeout is in real time.
func (s *Server) RunQuery(query port.Query) port.QueryResult {
	ctx, cancel := context.WithTimeout(s.Context(), sim.QueryTimeout)
	defer cancel()
	return s.Game.Rules().RunQuery(ctx, query, s.Log)
}

// serveRecords ranks all the stored players if the core has asked, and runs the queries that are not held.
func (s *Server) serveRecords() {
	for after, done := ecs.Entity(0), !s.RankStored; !done; {
		after, done, _ = s.Game.Rules().RankStored(context.Background(), s.Store, after, s.Log) // this store cannot fail
	}
	if s.RankStored = false; !s.HoldQueries {
		for _, query := range s.Queries {
			s.Inbox.Queries = append(s.Inbox.Queries, s.RunQuery(query))
		}
		s.Queries = nil
	}
}
