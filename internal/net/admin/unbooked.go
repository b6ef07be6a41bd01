package admin

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
)

// rescanWait is how long a request waits for a fresh scan, before it goes by the last one.
const rescanWait = 3 * time.Second

// unbookedItems remembers the unique items that are in the store and not yet in the ledger. Finding them reads
// every save, and may take longer than a request does. But items only ever leave this set, so an old scan misses none.
type unbookedItems struct {
	scan func() ([]store.Holding, error)

	mu      sync.Mutex
	last    map[item][]store.Holding // nil before the first scan has ended
	running chan struct{}            // closed when the scan that is under way ends
	failure error                    // of the last attempt
}

// holders returns who has any of these items. It looks again before it names someone, who may be gone by now.
func (u *unbookedItems) holders(ctx context.Context, goods []port.Amount) ([]store.Holding, error) {
	found, err := u.lookUp(goods)
	if err == nil && found == nil {
		return nil, nil
	}
	var enough <-chan time.Time
	if err == nil {
		enough = time.After(rescanWait)
	}
	select {
	case <-u.rescan():
	case <-enough:
	case <-ctx.Done():
	}
	return u.lookUp(goods)
}

func (u *unbookedItems) lookUp(goods []port.Amount) (found []store.Holding, _ error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	switch {
	case len(goods) == 0 || u.last != nil:
	case u.running == nil && u.failure != nil:
		return nil, fmt.Errorf("nothing was done, as the saves could not be searched for these unique items: %w", u.failure)
	default:
		return nil, errors.New("nothing was done, as the saves are still being searched for these unique items: try again in a minute")
	}
	for _, g := range goods {
		found = append(found, u.last[itemOf(g.Good)]...)
	}
	return found, nil
}

// rescan starts a scan unless one is under way, and returns a channel that is closed at its end.
func (u *unbookedItems) rescan() <-chan struct{} {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.running == nil {
		u.running = make(chan struct{})
		go func() { u.finish(u.scan()) }()
	}
	return u.running
}

func (u *unbookedItems) finish(holdings []store.Holding, err error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.failure = err; err == nil {
		u.last = map[item][]store.Holding{}
		for _, h := range holdings {
			u.last[itemOf(h.Good)] = append(u.last[itemOf(h.Good)], h)
		}
	}
	close(u.running)
	u.running = nil
}
