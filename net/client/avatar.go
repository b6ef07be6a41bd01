package client

import (
	"math"
	"slices"

	"github.com/tickworld/tickworld/ecs"
)

const (
	easeTime = 150
	rounding = 2 // millimetres by which whole ones can lengthen a step
)

// avatar is where the player is drawn: along its trajectory, with no jump when that changes.
type avatar struct {
	bend   ecs.Offset // keeps the avatar from jumping at a turn within a tick, and shrinks to zero by the end of that tick
	bentAt float64    // a fractional tick
	errors []fading
}

type fading struct {
	by   ecs.Offset
	time float64
}

// onTrajectory returns the place on the trajectory at a fractional tick.
func (a *avatar) onTrajectory(t *trajectory, moment float64) ecs.Position {
	from, way := a.locate(t, moment)
	return from.Add(way)
}

// drawn returns the same, with what is left of the errors at a time.
func (a *avatar) drawn(t *trajectory, moment, time float64) ecs.Position {
	from, way := a.locate(t, moment)
	for _, e := range a.errors {
		way = way.Add(e.by.Scale(max(0, 1-(time-e.time)/easeTime)))
	}
	return from.Add(way)
}

// turn turns the trajectory, and leaves the avatar where it is at that moment.
func (a *avatar) turn(t *trajectory, moment, time float64, dir ecs.Offset) {
	if !t.begun() {
		t.turn(moment, dir)
		return
	}
	_, before := a.locate(t, moment)
	t.turn(moment, dir)
	a.bend = ecs.Offset{}
	from, after := a.locate(t, moment)
	// At a corner, a small turn can move the step's end by more than there is time left to walk.
	end := math.Floor(moment) + 1
	left := minus(from.To(t.at(uint64(end))), before)
	excess := max(0, 1-(t.motion.Speed/float64(t.tickRate)*(end-moment)+rounding)/left.Length())
	if excess > 0 {
		a.ease(left.Scale(-excess), time)
	}
	a.bend, a.bentAt = minus(before, after).Add(left.Scale(excess)), moment
}

// ease draws the avatar off its trajectory by an offset, which then fades.
func (a *avatar) ease(by ecs.Offset, time float64) {
	a.errors = append(slices.DeleteFunc(a.errors, func(e fading) bool { return e.time <= time-easeTime }), fading{by, time})
}

// locate returns the start of the step under way, and the way from there.
func (a *avatar) locate(t *trajectory, moment float64) (from ecs.Position, way ecs.Offset) {
	tick := math.Floor(moment)
	from = t.at(uint64(tick))
	way = from.To(t.at(uint64(tick) + 1)).Scale(moment - tick)
	if math.Floor(a.bentAt) == tick {
		way = way.Add(a.bend.Scale((tick + 1 - moment) / (tick + 1 - a.bentAt)))
	}
	return from, way
}
