package port

import "encoding/json"

// Maintenance closes a world to all players but those who have a role. The zero value is an open world.
type Maintenance struct {
	Message string `json:"message"` // for the players; a closed world always has one
	Role    string `json:"role"`    // if empty, nobody may enter
	Drain   bool   `json:"drain"`   // those who have a session may play on
}

// MaintenanceMessage is what players are told if the operator gave no message.
const MaintenanceMessage = "This world is closed for maintenance."

// MaintenanceResource is the resource in which a world saves its [Maintenance], and from which the other worlds read it.
const MaintenanceResource = "engine.maintenance"

// ReadMaintenance decodes the save of that resource.
func ReadMaintenance(save []byte) Maintenance {
	var stored struct{ Data Maintenance }
	json.Unmarshal(save, &stored) // a world that has never been closed has none
	return stored.Data
}

// Closed reports whether the world is closed.
func (m Maintenance) Closed() bool { return m.Message != "" }

// Allows reports whether a player with these roles may enter.
func (m Maintenance) Allows(roles Roles) bool { return !m.Closed() || roles.Has(m.Role) }

// Seats says how full a world is.
type Seats struct {
	Max     int `json:"max"`     // 0 is no limit
	Taken   int `json:"taken"`   // also by players who are due back
	Waiting int `json:"waiting"` // in the queue
}
