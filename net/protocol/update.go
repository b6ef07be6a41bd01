package protocol

import (
	"encoding/json"

	"github.com/tickworld/tickworld/ecs"
)

// Update is what changed for one client in one tick. Apply its fields in the order they are declared.
type Update struct {
	Tick      uint64                     `json:"tick"`
	Ack       int64                      `json:"ack"`             // the seq of the last input handled
	Reset     bool                       `json:"reset,omitempty"` // forget all entities and resources first
	Resources map[string]json.RawMessage `json:"resources,omitempty"`
	Renames   []Rename                   `json:"renames,omitempty"`
	Spawn     []Entity                   `json:"spawn,omitempty"`
	Change    []Change                   `json:"change,omitempty"`
	Events    []Event                    `json:"events,omitempty"`
	Despawn   []Despawn                  `json:"despawn,omitempty"`
	Replies   []Reply                    `json:"replies,omitempty"`
	Walk      Walk                       `json:"walk,omitzero"`
}

// Walk tells a connection whose moves name ticks what it cannot work out of how its player walks, as
// of the end of the update's tick. The first, and that of a reset, has Speed, Dir and Carry.
// The page docs/reference/predicting.md says what to do with it.
type Walk struct {
	Early *int64      `json:"early,omitempty"` // this tick handled a move, which came so many ticks before the one it named
	Speed *float64    `json:"speed,omitempty"` // millimetres a second
	Dir   *[3]float64 `json:"dir,omitempty"`   // the heading
	Carry *[3]int64   `json:"carry,omitempty"` // the fraction not yet walked, in 1/65,536 mm
}

// Entity is all that a client may know of an entity. Only players have a name.
type Entity struct {
	ID         ecs.Entity                 `json:"id"`
	Name       string                     `json:"name,omitempty"`
	Position   ecs.Position               `json:"position"`
	Nowhere    bool                       `json:"nowhere,omitempty"` // it has no place, as a guild has none; Position is then the origin
	Components map[string]json.RawMessage `json:"components"`
}

// Rename is the new name of a player who is in view.
type Rename struct {
	ID   ecs.Entity `json:"id"`
	Name string     `json:"name"`
}

// Change is what changed in an entity that is in view. Each component comes whole.
type Change struct {
	ID         ecs.Entity                 `json:"id"`
	Position   *ecs.Position              `json:"position,omitempty"`
	Teleport   bool                       `json:"teleport,omitempty"` // a jump, not to be smoothed
	Nowhere    *bool                      `json:"nowhere,omitempty"`  // it has lost its place, or found one
	Components map[string]json.RawMessage `json:"components,omitempty"`
	Removed    []string                   `json:"removed,omitempty"`
}

// Event is something that the game says has happened.
type Event struct {
	Name string          `json:"name"`
	Data json.RawMessage `json:"data"`
}

// Despawn takes an entity out of view.
type Despawn struct {
	ID     ecs.Entity    `json:"id"`
	Reason DespawnReason `json:"reason"`
}

// DespawnReason says why an entity left a view.
type DespawnReason string

// The reasons for a despawn.
const (
	DespawnLogout       DespawnReason = "logout"       // the player's session is ending
	DespawnDisconnected DespawnReason = "disconnected" // the player may come back
	DespawnOutOfView    DespawnReason = "out_of_view"
	DespawnRemoved      DespawnReason = "removed"
)

// Reply answers a command, in the update that shows its effects.
type Reply struct {
	Seq     int64           `json:"seq"`
	OK      bool            `json:"ok"`
	Result  json.RawMessage `json:"result,omitempty"`
	Code    Code            `json:"code,omitempty"`
	Message string          `json:"message,omitempty"`
}
