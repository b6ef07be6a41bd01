package sqlstore

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// Worlds on PostgreSQL notify each other in batches. A batch is one NOTIFY: a header, and then a line for each
// published event, which is a JSON object, or for each key to wake, such as "released 7".
//
// Only the sender notifies, on a connection of its own. A transaction that notifies takes a lock on the whole server
// as it commits, and fails if PostgreSQL's queue is full. Neither may happen to a checkpoint.

const (
	// header is the world, its epoch and the number of the batch. The number shows a gap,
	// and keeps PostgreSQL from folding equal batches into one.
	header = "%d %d %d"

	maxBatchBytes = 7999 // bytes, by PostgreSQL's limit
	maxKeys       = 40000
	flushWait     = 250 * time.Millisecond // for the last batches, as the store closes
)

// channel names the schema, since all the schemas of a database share its channels.
func channel(schema string) string {
	if name := "tickworld_" + schema; len(name) < 64 {
		return name
	}
	return fmt.Sprintf("tickworld_%x", uint64(lockKey(schema)))
}

// sender sends a process's notifications in order. It repeats none that fails: an event arrives at most once,
// and whoever waits for a key also polls.
type sender struct {
	db     *db
	pool   sqldb.Pool
	events store.Queue
	mu     sync.Mutex
	keys   []string

	number  int64 // of the last batch
	failing bool

	ready, closing chan struct{}
	close          func() // sends what is queued, if that is quick, and stops
}

func startSender(d *db) *sender {
	s := &sender{db: d, pool: sqldb.OpenPostgres(d.postgres, 1), ready: make(chan struct{}, 1), closing: make(chan struct{})}
	ctx, abandon := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		defer abandon()
		for last := false; !last; s.flush(ctx) {
			select {
			case <-s.ready:
			case <-s.closing:
				last = true
			}
		}
	})
	s.close = sync.OnceFunc(func() {
		close(s.closing)
		defer time.AfterFunc(flushWait, abandon).Stop()
		running.Wait()
		s.pool.Close()
	})
	return s
}

func (s saves) Publish(events []port.Publication) {
	if s.shared() && len(events) > 0 {
		s.sender.events.Add(port.Notifications{Events: events})
		signal(s.sender.ready)
	}
}

func (s saves) Heard() port.Notifications { return s.heard.Take() }

// wake has keys notified once a transaction has committed.
func wake[ID ~int64](t *sqldb.Tx, kind string, ids ...ID) {
	for _, id := range ids {
		t.Notify = append(t.Notify, wakeKey(kind, int64(id)))
	}
}

func (s *sender) wake(keys []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keys = append(s.keys, keys[:min(len(keys), maxKeys-len(s.keys))]...)
	signal(s.ready)
}

// flush sends all that is queued in one statement, so the busier the database, the fewer commits it is asked for.
func (s *sender) flush(ctx context.Context) {
	s.mu.Lock()
	lines := s.keys
	s.keys = nil
	s.mu.Unlock()
	queued := s.events.Take()
	for _, event := range queued.Events {
		line, _ := json.Marshal(event) // strings and bytes cannot fail
		lines = append(lines, string(line))
	}
	r := s.db.run.Load()
	batches := s.pack(r, lines)
	if queued.Missed {
		s.number++ // so that the others see the gap
	}
	if len(batches) == 0 {
		return
	}
	sending, cancel := context.WithTimeout(ctx, noticeTimeout)
	defer cancel()
	_, err := s.pool.ExecContext(sending, `SELECT count(pg_notify($1, batch)) FROM unnest($2::text[]) AS batch`, channel(s.db.schema), batches)
	if err != nil && !s.failing && r.Log != nil {
		r.Log.Warn("cannot notify other worlds, so they miss published events and find letters later", "error", sqldb.OneLine(err))
	}
	if s.failing = err != nil; s.failing {
		store.Pause(ctx, listenRedial, s.closing)
	}
}

// pack numbers as few batches as hold some lines.
func (s *sender) pack(r *run, lines []string) (batches []string) {
	var batch []byte
	for len(lines) > 0 {
		s.number++
		batch = fmt.Appendf(batch[:0], header+"\n%s", r.id, r.epoch, s.number, lines[0])
		for lines = lines[1:]; len(lines) > 0 && len(batch)+1+len(lines[0]) <= maxBatchBytes; lines = lines[1:] {
			batch = append(append(batch, '\n'), lines[0]...)
		}
		batches = append(batches, string(batch))
	}
	return batches
}
