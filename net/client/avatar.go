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

// figure is where the player is drawn: along its course, with no jump when that changes.
type figure struct {
	bend   ecs.Offset // how far from a straight step the last turn was; that is nothing by the end of its tick
	bentAt float64    // a fractional tick
	errors []fading
}

type fading struct {
	by   ecs.Offset
	time float64
}

// onCourse returns the place on the course at a fractional tick.
func (f *figure) onCourse(c *course, moment float64) ecs.Position {
	from, way := f.locate(c, moment)
	return from.Add(way)
}

// drawn returns the same, with what is left of the errors at a time.
func (f *figure) drawn(c *course, moment, time float64) ecs.Position {
	from, way := f.locate(c, moment)
	for _, e := range f.errors {
		way = way.Add(e.by.Scale(max(0, 1-(time-e.time)/easeTime)))
	}
	return from.Add(way)
}

// turn turns the course, and leaves the figure where it is at that moment.
func (f *figure) turn(c *course, moment, time float64, dir ecs.Offset) {
	if !c.begun() {
		c.turn(moment, dir)
		return
	}
	_, before := f.locate(c, moment)
	c.turn(moment, dir)
	f.bend = ecs.Offset{}
	from, after := f.locate(c, moment)
	// At a corner, a small turn can move the step's end by more than there is time left to walk.
	end := math.Floor(moment) + 1
	left := minus(from.To(c.at(uint64(end))), before)
	excess := max(0, 1-(c.motion.Speed/float64(c.tickRate)*(end-moment)+rounding)/left.Length())
	if excess > 0 {
		f.ease(left.Scale(-excess), time)
	}
	f.bend, f.bentAt = minus(before, after).Add(left.Scale(excess)), moment
}

// ease draws the figure off its course by an offset, which then fades.
func (f *figure) ease(by ecs.Offset, time float64) {
	f.errors = append(slices.DeleteFunc(f.errors, func(e fading) bool { return e.time <= time-easeTime }), fading{by, time})
}

// locate returns the start of the step under way, and the way from there.
func (f *figure) locate(c *course, moment float64) (from ecs.Position, way ecs.Offset) {
	tick := math.Floor(moment)
	from = c.at(uint64(tick))
	way = from.To(c.at(uint64(tick) + 1)).Scale(moment - tick)
	if math.Floor(f.bentAt) == tick {
		way = way.Add(f.bend.Scale((tick + 1 - moment) / (tick + 1 - f.bentAt)))
	}
	return from, way
}
