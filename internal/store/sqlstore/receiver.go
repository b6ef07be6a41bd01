package sqlstore

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
)

// The kinds of key that a batch can wake. Each is followed by an id.
const (
	noticeKey   = "notice "   // that world has a notice
	releasedKey = "released " // that player is free
	letterKey   = "letter "   // that addressee has a letter
)

func wakeKey(kind string, id int64) string { return kind + strconv.FormatInt(id, 10) }

// receiver reads the batches that a world's LISTEN connection hears, as a [sender] wrote them.
type receiver struct {
	db   *db
	run  *run
	last map[int64]position // by world
}

// position is how far a world has got with its batches.
type position struct{ epoch, number int64 }

func (r *receiver) receive(batch string) {
	first, lines, _ := strings.Cut(batch, "\n")
	var world int64
	var at position
	if _, err := fmt.Sscanf(first, header, &world, &at.epoch, &at.number); err != nil || world == r.run.id {
		return
	}
	// A statement that its sender gave up on may still commit, after later ones.
	last, known := r.last[world]
	inOrder := world != 0 && (at.epoch > last.epoch || at.epoch == last.epoch && at.number > last.number) // world 0 is a process that publishes nothing
	var heard port.Notifications
	if inOrder {
		r.last[world], heard.Missed = at, known && at.epoch == last.epoch && at.number > last.number+1
	}
	for line := range strings.SplitSeq(lines, "\n") {
		var event port.Publication
		if addressee, isLetter := strings.CutPrefix(line, letterKey); isLetter {
			heard.Letters = r.appendAddress(heard.Letters, addressee)
		} else if !strings.HasPrefix(line, "{") {
			r.db.notifier.notify(line)
		} else if inOrder && json.Unmarshal([]byte(line), &event) == nil {
			heard.Events = append(heard.Events, event)
		}
	}
	r.db.heard.Add(heard)
}

// appendAddress appends an addressee if it is a player or this world.
func (r *receiver) appendAddress(list []port.Address, addressee string) []port.Address {
	id, _ := strconv.ParseInt(addressee, 10, 64)
	if here := (port.Address{World: r.run.Name}); id > 0 {
		return append(list, port.Address{Player: ecs.Entity(id)})
	} else if id == store.Addressee(here) {
		return append(list, here)
	}
	return list
}

// notifier wakes those who wait for a notification. They also poll, as one can be missed.
type notifier struct {
	mu      sync.Mutex
	waiters map[string][]chan struct{}
}

// subscribe returns a channel that is ready whenever the key has been notified since it was last read.
func (n *notifier) subscribe(kind string, id int64) (notified <-chan struct{}, unsubscribe func()) {
	key, waiter := wakeKey(kind, id), make(chan struct{}, 1)
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.waiters == nil {
		n.waiters = map[string][]chan struct{}{}
	}
	n.waiters[key] = append(n.waiters[key], waiter)
	return waiter, func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.waiters[key] = slices.DeleteFunc(n.waiters[key], func(w chan struct{}) bool { return w == waiter })
		if len(n.waiters[key]) == 0 {
			delete(n.waiters, key)
		}
	}
}

func (n *notifier) notify(key string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, waiter := range n.waiters[key] {
		signal(waiter)
	}
}

// signal makes a channel with room for one ready, and never waits.
func signal(ready chan<- struct{}) {
	select {
	case ready <- struct{}{}:
	default:
	}
}
