// Package schema owns what is known of a game's types and names. It reads each registered type
// once, at start, and makes a [Plan] for it. Nothing else reflects on a game's types.
package schema

import (
	"errors"
	"fmt"
	"regexp"
	"time"
)

// Registry holds the names and types that a game registered, and its mistakes in doing so.
type Registry struct {
	components []*Component
	stored     []*Component          // all the types that are kept in the store
	nested     map[*shape]*Component // by game.Type
	byKey      componentTable
	events     map[Key]string // their names
	reserved   map[[2]string]bool
	mistakes   []error
	hasGoods   bool
	closed     bool
}

// NewRegistry returns an empty registry.
func NewRegistry() *Registry {
	return &Registry{nested: map[*shape]*Component{}, events: map[Key]string{}, reserved: map[[2]string]bool{}}
}

// Close ends registration, and returns all the mistakes that were made in it.
func (r *Registry) Close() error {
	r.closed = true
	for _, c := range r.stored {
		c.findTypes(c.shape, map[*shape]bool{})
	}
	return errors.Join(r.mistakes...)
}

// Mistake notes a fault in registration, which will stop the server at start.
func (r *Registry) Mistake(format string, args ...any) {
	r.mistakes = append(r.mistakes, fmt.Errorf(format, args...))
}

// MustBeOpen panics once the registry is closed.
func (r *Registry) MustBeOpen() {
	if r.closed {
		panic("the game has started, so nothing more can be registered: do it in Install")
	}
}

var validName = regexp.MustCompile(`^[A-Za-z][\w.-]*$`)

// Reserve takes a name among those of one kind, such as "command".
func (r *Registry) Reserve(kind, name string) {
	r.MustBeOpen()
	key := [2]string{kind, name}
	if !validName.MatchString(name) || len(name) > 64 {
		r.Mistake("%s %q: a name is a letter and then up to 63 letters, digits, dots, dashes or underscores", kind, name)
	} else if r.reserved[key] {
		r.Mistake("%s %q is registered twice", kind, name)
	}
	r.reserved[key] = true
}

// CheckDuration catches a bare number, as in Cooldown(5), which Go takes for nanoseconds.
func (r *Registry) CheckDuration(kind, name string, d time.Duration) {
	if d != 0 && d < time.Millisecond {
		r.Mistake("%s %q: %v is under a millisecond: give a unit, as in 5*time.Second", kind, name, d)
	}
}

// AddEvent registers T as an event.
func AddEvent[T any](r *Registry, name string) {
	r.Reserve("event", name)
	key := KeyFor[T]()
	if other, taken := r.events[key]; taken {
		r.Mistake("event %q: type %v is already the event %q", name, key, other)
	}
	r.checkType("event", name, key.t, forSending)
	r.events[key] = name
}

// Events returns the name of each event, by its type. Nobody may change the map.
func (r *Registry) Events() map[Key]string { return r.events }
