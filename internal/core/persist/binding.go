package persist

import (
	"encoding/json"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
)

// maxTransit is how long a transfer exempts its player from admission. It outlasts a restart of the other world.
const maxTransit = 10 * time.Minute

// binding is the world that alone may load a player. A player who has never been transferred has none.
type binding struct {
	member []byte        // as the head has it
	at     *ecs.Position // where the player will arrive, if it is leaving for that world
}

func newBinding(world string, at *ecs.Position) *binding {
	name, _ := json.Marshal(world) // a string cannot fail
	return &binding{member("world", name), at}
}

// Bind makes a player's save name a world, as part of the open transaction.
// For another world than this one, at takes the place of the player's position in the save.
func (s *Saves) Bind(player entity.Slot, world string, at *ecs.Position) {
	bound := s.bindings.At(player)
	was := *bound
	s.entities.Tx.OnRollback(func() { *bound = was })
	*bound = newBinding(world, at)
	s.entities.SetDirty(player, added)
}

// Bound reports whether a player is bound to a world.
func (s *Saves) Bound(player entity.Slot) bool { return s.bindings.Get(player) != nil }

// Departing reports whether a player is bound to another world than this one.
func (s *Saves) Departing(player entity.Slot) bool {
	bound := s.bindings.Get(player)
	return bound != nil && bound.at != nil
}

// Arriving reports whether the player was transferred to this world, and has not entered it since.
func (s *Save) Arriving() bool { return s.document.Arriving }

// InTransit reports whether the player has only just left another world, and if so whether it had a seat there.
// One who was sent on as it logged in had none.
func (s *Save) InTransit(now int64) (inTransit, seated bool) {
	inTransit = s.Arriving() && now-s.document.SentAt < maxTransit.Milliseconds()
	return inTransit, inTransit && s.document.Seated
}

// Follow moves the save of a retired world's player to the successor. On another map it starts where new players do.
// That does not make it an arrival, or a whole world's players would overfill the other.
func (s *Save) Follow(route port.Route) {
	if route.World != "" {
		s.document.World, s.document.Arriving = route.World, s.document.Arriving && !route.OtherMap
	}
	if route.OtherMap {
		s.document.Position, s.document.Home = nil, nil
	}
}
