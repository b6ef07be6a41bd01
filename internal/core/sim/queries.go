package sim

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/net/protocol"
)

const (
	// MaxQueries is how many queries may be unfinished in a world, even if nobody waits for them any more.
	MaxQueries = 1024
	// MaxQueriesPerConn is how many of them one connection may have.
	MaxQueriesPerConn = 16
	// QueryTimeout is how long a query may take, with its wait for the database.
	QueryTimeout = 10 * time.Second
)

// Queries holds those that the shell is running.
type Queries struct {
	world   *World
	last    uint64
	running map[uint64]runningQuery
	awaited map[*session.Conn][]uint64 // in the order that they were asked
}

type runningQuery struct {
	command *Command
	conn    *session.Conn
	seq     int64
}

// Start hands a query to the shell, and reports whether there was room for it.
func (q *Queries) Start(command *Command, c *session.Conn, m *port.Message) bool {
	w := q.world
	if len(q.running) >= MaxQueries || len(q.awaited[c]) >= MaxQueriesPerConn {
		return false
	}
	q.last++
	q.running[q.last], q.awaited[c] = runningQuery{command, c, m.Seq}, append(q.awaited[c], q.last)
	w.out.Queries = append(w.out.Queries, port.Query{ID: q.last, Name: command.Name, From: c.Who().Player, Args: []byte(m.Args)})
	return true
}

// Finish sends a query's reply to the connection that asked, if that still waits for it.
func (q *Queries) Finish(result port.QueryResult) {
	w := q.world
	query, running := q.running[result.ID]
	if !running {
		return
	}
	delete(q.running, result.ID)
	if result.Panic != "" {
		w.faults.report(fmt.Errorf("panic in %s: %s", query.command.Label, result.Panic))
	}
	if i := slices.Index(q.awaited[query.conn], result.ID); i >= 0 {
		if q.awaited[query.conn] = slices.Delete(q.awaited[query.conn], i, i+1); len(q.awaited[query.conn]) == 0 {
			delete(q.awaited, query.conn)
		}
		q.reply(query, result.Reply)
	}
}

// Abandon fails the queries of a connection whose next update is its last.
func (q *Queries) Abandon(c *session.Conn) {
	for _, id := range q.awaited[c] {
		q.reply(q.running[id], protocol.Reply{Code: protocol.PlayerOffline, Message: "the player left before the query was answered"})
	}
	delete(q.awaited, c)
}

func (q *Queries) reply(query runningQuery, reply protocol.Reply) {
	w := q.world
	if reply.Seq = query.seq; query.conn.Open() {
		w.Views.Reply(query.conn, reply)
	}
}

// RunQuery does a query's work. It is for the shell, on any goroutine, with a context from [WithRecords].
func (r *Rules) RunQuery(ctx context.Context, query port.Query, log *slog.Logger) (result port.QueryResult) {
	command := r.Commands[query.Name]
	result = FailedQuery(query)
	defer func() {
		if cause := recover(); cause != nil {
			stack := string(debug.Stack())
			result.Panic = fmt.Sprint(cause, "\n", stack)
			log.Error("panic in game code", "in", command.Label, "panic", fmt.Sprint(cause), "stack", stack)
		}
	}()
	var data json.RawMessage
	answer, err := command.Query(ctx, query.From, query.Args)
	if err == nil {
		data, err = r.Encode(answer)
	}
	if reply, known := replyFor(data, err); known {
		result.Reply = reply
	} else if errors.Is(err, port.ErrNotFound) {
		result.Reply = protocol.Reply{Code: protocol.Rejected, Message: port.ErrNotFound.Error()}
	} else if ctx.Err() == nil { // the shell reports a timeout
		log.Error("query failed", "query", query.Name, "player", query.From, "error", err.Error())
	}
	return result
}

// FailedQuery returns the result of a query whose cause of failure is for the log alone.
func FailedQuery(query port.Query) port.QueryResult {
	return port.QueryResult{ID: query.ID, Reply: protocol.Reply{Code: protocol.Internal, Message: "the query failed; the server's log says why"}}
}
