package port

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tickworld/tickworld/net/protocol"
)

// KnownWorld is what the worlds on one store know of each other.
type KnownWorld struct {
	Name       string `json:"name"`
	Address    string `json:"address"` // of its page; empty if it does not know where players reach it
	Up         bool   `json:"up"`      // it has its lease and its connection
	Players    int    `json:"players"` // as of its last checkpoint
	MaxPlayers int    `json:"maxPlayers"`
	Shapes     string `json:"shapes,omitempty"` // of its saved components, if it is up and they are not the reader's own

	Maintenance Maintenance `json:"maintenance,omitzero"`

	Successor string `json:"successor,omitempty"` // has the players who are bound to it, since it was retired or renamed
	SameMap   bool   `json:"sameMap,omitempty"`   // they keep their positions there
}

// Directory is all the worlds that a store knows, in order of name.
type Directory []KnownWorld

// Find returns the world with a name, or zero.
func (d Directory) Find(name string) KnownWorld {
	if i := slices.IndexFunc(d, func(w KnownWorld) bool { return w.Name == name }); i >= 0 {
		return d[i]
	}
	return KnownWorld{}
}

// Route is where a player's binding leads. It is zero if that is simply the world that asked, or any world.
type Route struct {
	World    string
	Address  string `json:",omitempty"` // empty if players cannot get there now
	OtherMap bool   `json:",omitempty"` // the save's position is on the map of a retired world
}

// RouteOf follows the binding in the head of a player's save, and reports whether it leads away from here.
// It reads the directory only if the save names another world.
func RouteOf(head []byte, here string, read func() Directory) (route Route, away bool) {
	bound := BoundTo(head)
	if bound == "" || bound == here {
		return Route{}, false
	}
	directory := read()
	w := directory.Find(bound)
	for hops := 0; w.Successor != "" && hops < len(directory); hops++ {
		bound, route.OtherMap = w.Successor, route.OtherMap || !w.SameMap
		w = directory.Find(bound)
	}
	if route.World = bound; w.Up {
		route.Address = w.Address
	}
	return route, bound != here
}

// BoundTo returns the world that the head of a player's save names, if any.
func BoundTo(head []byte) string {
	var save struct{ World string }
	json.Unmarshal(head, &save) // a save that is empty or damaged names none
	return save.World
}

// Refusal answers a login that the route leads away.
func (r Route) Refusal() protocol.Error {
	const retryAfter = 2000
	to := protocol.Destination{World: r.World, Address: r.Address}
	if r.Address == "" {
		message := fmt.Sprintf("this player is in the world %q, which cannot be reached just now", r.World)
		return protocol.Error{Code: protocol.WorldDown, Message: message, RetryAfter: retryAfter, Destination: to}
	}
	return protocol.Error{Code: protocol.Moved, Message: fmt.Sprintf("this player is in the world %q", r.World), Destination: to}
}

// Redirect turns the result of good credentials into a refusal, for a player whose route leads away.
func (r *AuthResult) Redirect(route Route) {
	refusal := route.Refusal()
	r.Code, r.Message, r.RetryAfter, r.Destination = refusal.Code, refusal.Message, refusal.RetryAfter, refusal.Destination
}

// Incumbent is what a standby sees, at one moment, of the process that has its world's name.
// It is zero if no process has ever had that name.
type Incumbent struct {
	Epoch      int64
	LeaseUntil int64 // by the database's clock; 0 once the process has left or been fenced
	Leased     bool
	Listening  bool   // it has its LISTEN connection
	SeenOver   string // names the standby's own connection, which may have been replaced since the last look
}

// Running reports whether a process that starts now must stand by.
func (h Incumbent) Running() bool { return h.Leased && h.Listening }
