package dev

import (
	"context"
	"maps"
	"time"

	"github.com/tickworld/tickworld/internal/tool/dev/live"
)

// change says whether saved files need a reload of the page or a new build.
type change int

const (
	noChange change = iota
	pageChanged
	gameChanged
)

// watcher tells what has changed in a game's sources.
type watcher struct {
	sources
	page string // the embedded folder that the game serves from the disk

	handled, latest map[string]file
	cost            time.Duration // of a scan
}

// pause is the time to the next poll. In a huge folder it grows, to spare the processor.
func (w *watcher) pause() time.Duration {
	return min(max(100*time.Millisecond, 20*w.cost), 500*time.Millisecond)
}

// poll reports a change once the files have held still since the last poll, as a save can take several steps.
func (w *watcher) poll() change {
	began, before := time.Now(), w.latest
	w.latest = w.scan()
	if w.cost = time.Since(began); !maps.Equal(before, w.latest) {
		return noChange
	}
	before, w.handled = w.handled, w.latest
	return w.between(before, w.latest)
}

func (w *watcher) between(before, after map[string]file) (found change) {
	for _, files := range []map[string]file{before, after} {
		for path, f := range files {
			if before[path] != after[path] {
				found = max(found, w.kindOf(path, f))
			}
		}
	}
	return found
}

func (w *watcher) kindOf(path string, f file) change {
	if live.ForPage(path) && (!f.embedded || within(w.page, path)) {
		return pageChanged
	}
	return gameChanged
}

// renew takes in all the files as they are, for a build that is about to read them.
func (w *watcher) renew(ctx context.Context, g *guard) error {
	before := w.scan()
	err := w.list(ctx, g)
	w.handled = w.scan()
	for path := range w.handled {
		if f, known := before[path]; known && isCode(path) {
			w.handled[path] = f // if it was saved meanwhile, the list may lack what it now imports or embeds
		}
	}
	return err
}

// acceptPage takes in the page's files as they are, for a reload that is about to read them.
func (w *watcher) acceptPage() {
	handled := maps.Clone(w.handled)
	for path, f := range w.scan() {
		if w.kindOf(path, f) == pageChanged {
			handled[path] = f
		}
	}
	w.handled = handled
}
