package game

import (
	"fmt"
	"math"

	"github.com/tickworld/tickworld/ecs"
)

// Position returns where an entity is, and whether it is anywhere. A player in the world always is.
func (t *Tick) Position(e ecs.Entity) (at ecs.Position, placed bool) {
	if b := t.world().Body(e); b != nil {
		return t.world().Position(b)
	}
	return at, false
}

// At is [Tick.Position] for an entity that is known to be somewhere. It panics if it is nowhere.
func (t *Tick) At(e ecs.Entity) ecs.Position {
	at, placed := t.world().Position(t.world().MustBody(e))
	if !placed {
		panic(fmt.Sprintf("entity %d has no position", e))
	}
	return at
}

// Place makes an entity jump to a position. Clients do not smooth the jump, and no step hook sees it.
func (t *Tick) Place(e ecs.Entity, at ecs.Position) { t.world().Place(t.world().MustBody(e), at) }

// Unplace takes an entity's position away: it still exists, and nobody sees it. It panics for a player.
func (t *Tick) Unplace(e ecs.Entity) { t.world().Unplace(t.world().MustBody(e)) }

// Offset returns the way from one entity to another in millimetres, or zero if either is nowhere.
func (t *Tick) Offset(from, to ecs.Entity) ecs.Offset {
	offset, _ := t.between(from, to)
	return offset
}

// Distance returns the millimetres between two entities. It is infinite if either is nowhere,
// so a check of reach also refuses a target that does not exist.
func (t *Tick) Distance(a, b ecs.Entity) float64 {
	if offset, placed := t.between(a, b); placed {
		return offset.Length()
	}
	return math.Inf(1)
}

func (t *Tick) between(from, to ecs.Entity) (ecs.Offset, bool) {
	a, placedA := t.Position(from)
	b, placedB := t.Position(to)
	if !placedA || !placedB {
		return ecs.Offset{}, false
	}
	return a.To(b), true
}

// Sees reports whether two entities are in the world and within view of each other.
// The cap on how many entities a client is shown plays no part.
func (t *Tick) Sees(viewer, target ecs.Entity) bool {
	a, b := t.world().Body(viewer), t.world().Body(target)
	return a != nil && b != nil && t.world().InSight(a, b)
}

// Walk makes an entity keep walking in a direction, as a player's move does. A direction longer
// than 1 is cut to 1, so an offset to a goal will do; a shorter one is slower, and zero stops.
func (t *Tick) Walk(e ecs.Entity, direction ecs.Offset) {
	if longest := max(math.Abs(direction.X), math.Abs(direction.Y), math.Abs(direction.Z)); !finite(longest) {
		panic(fmt.Sprintf("entity %d cannot walk in the direction %v", e, direction))
	}
	t.world().SetWalk(t.world().MustBody(e), direction, 0)
}

// Heading returns the direction in which an entity is walking, or zero.
func (t *Tick) Heading(e ecs.Entity) ecs.Offset {
	if b := t.world().Body(e); b != nil {
		return b.Walk.Direction
	}
	return ecs.Offset{}
}

// SetSpeed sets how fast an entity walks, in millimetres a second. It starts as the server's --speed.
// Speed and heading are not saved: set them again in [Game.OnJoin] or [Game.OnStart].
func (t *Tick) SetSpeed(e ecs.Entity, speed float64) {
	if !finite(speed) || speed < 0 {
		panic(fmt.Sprintf("entity %d cannot have the speed %v", e, speed))
	}
	t.world().MustBody(e).Walk.Speed = speed
}

// Speed returns how fast an entity walks, or 0 if it is not in the world.
func (t *Tick) Speed(e ecs.Entity) float64 {
	if b := t.world().Body(e); b != nil {
		return b.Walk.Speed
	}
	return 0
}

func finite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }
