package auth

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store/sqlstore"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/protocol"
)

func TestACrowdAllGetsInByRetrying(t *testing.T) {
	for _, c := range []struct {
		crowd, workers, maxTries int
		hashTime                 time.Duration
	}{
		{500, 1, 3, 40 * time.Millisecond},
		{500, 3, 3, 40 * time.Millisecond},
		{500, 1, 15, 400 * time.Millisecond},
		{5000, 1, 15, 40 * time.Millisecond},
	} {
		testkit.Bubble(t, func(t *testing.T) {
			const maxWait = 5 * time.Second
			q, began := newQueue(c.workers, maxWait), time.Now()
			var running atomic.Int32
			hash := func() {
				if running.Add(1) > int32(c.workers) {
					t.Errorf("%+v: too many hashes at once", c)
				}
				time.Sleep(c.hashTime)
				running.Add(-1)
			}
			q.do(t.Context(), hash)
			var wg sync.WaitGroup
			for range c.crowd {
				wg.Go(func() {
					for range c.maxTries {
						asked := time.Now()
						refusal, refused := errors.AsType[*account.Refusal](q.do(t.Context(), hash))
						waited := time.Since(asked)
						if waited > maxWait || refused && (waited > 0 || refusal.Code != protocol.RateLimited) {
							t.Errorf("%+v: answered %v after %v", c, refusal, waited)
						}
						if !refused {
							return
						}
						time.Sleep(refusal.RetryAfter)
					}
					t.Errorf("%+v: one never got in", c)
				})
			}
			wg.Wait()
			if work := time.Duration(c.crowd/c.workers) * c.hashTime; time.Since(began) > work*3/2 {
				t.Errorf("%+v: %v of work took %v", c, work, time.Since(began))
			}
		})
	}
}

func TestNoHashIsSpentOnOneWhoHasLeftOrWaitedTooLong(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		q := newQueue(1, 5*time.Second)
		var wg sync.WaitGroup
		defer wg.Wait()
		wg.Go(func() { q.do(t.Context(), func() { time.Sleep(time.Minute) }) })
		synctest.Wait()
		wasted := func() { t.Error("the hash ran") }

		leaving, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if err := q.do(leaving, wasted); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("one who left got %v", err)
		}
		if _, refused := errors.AsType[*account.Refusal](q.do(t.Context(), wasted)); !refused {
			t.Error("one who waited too long was not turned away")
		}
	})
}

func TestAnUnknownNameQueuesAsAKnownOneDoesAndAResumeDoesNot(t *testing.T) {
	accounts, err := sqlstore.OpenSQLite(t.Context(), t.TempDir(), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer accounts.Close()
	c := New(t.Context(), Config{NoSignup: true}, accounts)
	c.hashes.admitted = 1 << 20
	for kind, want := range map[protocol.Type]protocol.Code{protocol.TypeLogin: protocol.RateLimited, protocol.TypeResume: protocol.InvalidToken} {
		got := c.Check(t.Context(), port.Check{Type: kind, Credentials: port.Credentials{Name: "Nobody", Password: "any password"}})
		if got.Code != want || (got.RetryAfter > 0) != (want == protocol.RateLimited) {
			t.Errorf("a %s got %+v, want %s", kind, got, want)
		}
	}
}
