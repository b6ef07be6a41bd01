package game

import (
	"fmt"
	"math"

	"github.com/tickworld/tickworld/ecs"
)

// Position returns where an entity is, and whether it is anywhere. A player in the world always is.
func (t *Tick) Position(e ecs.Entity) (at ecs.Position, placed bool) {
	if s, found := t.entities().Find(e); found {
		return t.world().Space.Position(s)
	}
	return at, false
}

// At is [Tick.Position] for an entity that is known to be somewhere. It panics if it is nowhere.
func (t *Tick) At(e ecs.Entity) ecs.Position {
	at, placed := t.world().Space.Position(t.entities().MustFind(e))
	if !placed {
		panic(fmt.Sprintf("entity %d has no position", e))
	}
	return at
}

// Place makes an entity jump to a position. Clients do not smooth the jump, and no step hook sees it.
// It panics if the position lies in a space that does not exist.
func (t *Tick) Place(e ecs.Entity, at ecs.Position) {
	t.world().Place(t.entities().MustFind(e), at)
}

// Unplace takes an entity's position away: it still exists, and only its watchers see it. It panics for a player.
func (t *Tick) Unplace(e ecs.Entity) {
	if t.IsPlayer(e) {
		panic(fmt.Sprintf("entity %d is a player, which always has a position", e))
	}
	t.world().Space.Unplace(t.entities().MustFind(e))
}

// Offset returns the way from one entity to another in millimetres, or zero if either is
// nowhere or they are in different spaces.
func (t *Tick) Offset(from, to ecs.Entity) ecs.Offset {
	offset, _ := offsetBetween(t, from, to)
	return offset
}

// Distance returns the millimetres between two entities. It is infinite if either is nowhere or they
// are in different spaces, so a check of reach also refuses a target that does not exist.
func (t *Tick) Distance(a, b ecs.Entity) float64 {
	if offset, placed := offsetBetween(t, a, b); placed {
		return offset.Length()
	}
	return math.Inf(1)
}

func offsetBetween(t *Tick, from, to ecs.Entity) (ecs.Offset, bool) {
	a, placedA := t.Position(from)
	b, placedB := t.Position(to)
	if !placedA || !placedB || !t.world().Space.SameSpace(a, b) {
		return ecs.Offset{}, false
	}
	return a.To(b), true
}

// Sees reports whether one entity sees another: itself, what it watches, and what is in range and not
// hidden. A watch reaches anywhere, so use [Tick.Distance] for reach.
// The cap on how many entities a client is shown plays no part.
func (t *Tick) Sees(viewer, target ecs.Entity) bool {
	a, foundA := t.entities().Find(viewer)
	b, foundB := t.entities().Find(target)
	return foundA && foundB && t.world().Space.Sees(a, b)
}

// Walk makes an entity keep walking in a direction, as a player's move does. A direction longer
// than 1 is cut to 1, so an offset to a goal will do; a shorter one is slower, and zero stops.
func (t *Tick) Walk(e ecs.Entity, direction ecs.Offset) {
	if longest := max(math.Abs(direction.X), math.Abs(direction.Y), math.Abs(direction.Z)); !finite(longest) {
		panic(fmt.Sprintf("entity %d cannot walk in the direction %v", e, direction))
	}
	t.world().Space.Walks.Walk(t.entities().MustFind(e), direction, 0)
}

// Heading returns the direction in which an entity is walking, or zero.
func (t *Tick) Heading(e ecs.Entity) ecs.Offset {
	if s, found := t.entities().Find(e); found {
		return t.world().Space.Walks.Heading(s)
	}
	return ecs.Offset{}
}

// SetSpeed sets how fast an entity walks, in millimetres a second. It starts as the server's --speed.
// Speed and heading are not saved: set them again in [Game.OnJoin] or [Game.OnStart].
func (t *Tick) SetSpeed(e ecs.Entity, speed float64) {
	if !finite(speed) || speed < 0 {
		panic(fmt.Sprintf("entity %d cannot have the speed %v", e, speed))
	}
	t.world().Space.Walks.SetSpeed(t.entities().MustFind(e), speed)
}

// Speed returns how fast an entity walks, or 0 if it is not in the world.
func (t *Tick) Speed(e ecs.Entity) float64 {
	if s, found := t.entities().Find(e); found {
		return t.world().Space.Walks.Speed(s)
	}
	return 0
}

func finite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }
