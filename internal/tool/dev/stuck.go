package dev

import (
	"context"
	"errors"
	"sync"
	"time"
)

// stuckAfter is how long a build may work before it is suspected of an endless loop.
const stuckAfter = 3 * time.Second

var errStuck = errors.New("it was still busy at the next change")

// unlessStuck runs work that waits for game code. A large world can take long, so there is no time
// limit. But once the work has taken a while, the next change to the game ends its context.
func (l *loop) unlessStuck(ctx context.Context, doing string, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		waited := func(d time.Duration) bool {
			select {
			case <-ctx.Done():
				return false
			case <-time.After(d):
				return true
			}
		}
		if !waited(stuckAfter) {
			return
		}
		l.out.say("still %s; to give up on it, save a change", doing)
		for waited(l.watcher.pause()) {
			if l.watcher.between(l.watcher.handled, l.watcher.scan()) == gameChanged {
				cancel(errStuck)
			}
		}
	})
	err := work(ctx)
	cancel(nil)
	if watching.Wait(); err != nil && context.Cause(ctx) == errStuck {
		return errStuck
	}
	return err
}
