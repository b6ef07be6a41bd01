package space

import (
	"math"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/motion"
)

const longestStride = motion.MaxStride / motion.FinePerMillimetre // in millimetres

// Walks moves entities by steps: those that they take, and those by which they are pushed.
type Walks struct {
	m       *Map
	of      *entity.BySlot[walk]
	walkers []entity.Slot
	pushes  []push
	trails  map[entity.Slot][]ecs.Position // in this tick
}

// walk is how an entity is moving.
type walk struct {
	direction ecs.Offset  // at most 1 long
	pace      motion.Fine // the stride that its direction and speed give
	stride    motion.Fine // that of its last step; zero once it has stood for a tick
	carry     motion.Fine // fractions of a millimetre, owed to the next step
	speed     float64     // millimetres a second
	ownSpeed  bool        // else it has the server's
	tooFast   bool        // for a stride: fractions do not matter, and clients are told each step
	listed    bool        // among the walkers
	driver    port.ConnID // the connection that set the direction, or 0
}

// Walk sets an entity walking, on behalf of a connection or of none. A direction longer than 1 is cut to 1.
func (ws *Walks) Walk(s entity.Slot, direction ecs.Offset, driver port.ConnID) {
	direction = motion.Heading(direction)
	w := ws.of.At(s)
	if w.direction == direction && w.driver == driver {
		return
	}
	ws.remember(w)
	w.direction, w.driver = direction, driver
	ws.setPace(s, w)
	if direction != (ecs.Offset{}) && !w.listed {
		w.listed = true
		ws.walkers = append(ws.walkers, s)
	}
}

// DrivenBy reports whether an entity is walking because this connection set it walking.
func (ws *Walks) DrivenBy(s entity.Slot, driver port.ConnID) bool {
	w := ws.of.At(s)
	return w.driver == driver && w.direction != ecs.Offset{}
}

// LoseDriver stops an entity, if this connection set it walking.
func (ws *Walks) LoseDriver(s entity.Slot, driver port.ConnID) {
	if ws.of.At(s).driver == driver {
		ws.Walk(s, ecs.Offset{}, 0)
	}
}

// Heading returns the direction in which an entity is walking, or zero.
func (ws *Walks) Heading(s entity.Slot) ecs.Offset { return ws.of.At(s).direction }

// SetSpeed sets how fast an entity walks, in millimetres a second.
func (ws *Walks) SetSpeed(s entity.Slot, speed float64) {
	w := ws.of.At(s)
	ws.remember(w)
	w.speed, w.ownSpeed = speed, true
	ws.setPace(s, w)
}

func (ws *Walks) setPace(s entity.Slot, w *walk) {
	perTick := ws.perTick(s)
	w.pace, w.tooFast = motion.StrideOf(perTick), max(math.Abs(perTick.X), math.Abs(perTick.Y), math.Abs(perTick.Z)) > longestStride
}

func (ws *Walks) perTick(s entity.Slot) ecs.Offset {
	state := ws.Motion(s)
	return state.PerTick(ws.m.port.Settings.TickRate)
}

// Speed returns how fast an entity walks.
func (ws *Walks) Speed(s entity.Slot) float64 {
	if w := ws.of.Read(s); w.ownSpeed {
		return w.speed
	}
	return float64(ws.m.port.Settings.Speed)
}

// Motion returns all that decides an entity's next steps.
func (ws *Walks) Motion(s entity.Slot) motion.State {
	w := ws.of.Read(s)
	return motion.State{Speed: ws.Speed(s), Heading: w.direction, Carry: w.carry}
}

// Limit sees a step in whole millimetres and returns the one to take. A nil one allows all.
type Limit func(s entity.Slot, step ecs.Offset) ecs.Offset

// Step makes each walker take one step. One that the limit sets walking sets out in the next tick.
func (ws *Walks) Step(limit Limit) {
	for _, s := range ws.walkers {
		w := ws.of.At(s)
		if w.direction == (ecs.Offset{}) || !ws.m.OnMap(s) {
			ws.stand(s)
			continue
		}
		ws.m.willChange(s)
		ws.takeStep(s, ws.advance(s, w), limit, false)
	}
}

// takeStep moves an entity by as much of a step as the limit allows, and returns that.
func (ws *Walks) takeStep(s entity.Slot, step ecs.Offset, limit Limit, pushed bool) ecs.Offset {
	if limit != nil {
		step = limit(s, step)
	}
	if !ws.m.OnMap(s) {
		return step
	}
	ws.m.willChange(s)
	if pushed || ws.m.entities.IsDirty(s, Jumped) {
		from := *ws.m.positions.Get(s)
		ws.m.shift(s, step)
		ws.extendTrail(s, from, *ws.m.positions.Get(s))
	} else {
		ws.m.shift(s, step)
	}
	return step
}

// StandStill is a tick in which nobody takes a step.
func (ws *Walks) StandStill() {
	for _, s := range ws.walkers {
		ws.stand(s)
	}
}

func (ws *Walks) stand(s entity.Slot) {
	if w := ws.of.At(s); w.stride != (motion.Fine{}) {
		ws.m.willChange(s)
		w.stride = motion.Fine{}
	}
}

// advance returns the next step, by the arithmetic that clients repeat.
func (ws *Walks) advance(s entity.Slot, w *walk) ecs.Offset {
	if w.tooFast {
		w.stride = motion.Fine{}
		return wholeMillimetres(ws.perTick(s))
	}
	w.stride = w.pace
	return motion.Advance(&w.pace, &w.carry)
}

// order now and then puts them in the order in which their state lies in memory.
// Stops and starts shuffle them, and the processor can then no longer read ahead.
func (ws *Walks) order() {
	const every = 16
	if ws.m.port.Tick%every == 0 {
		slices.Sort(ws.walkers)
	}
}

// remember comes before game code changes how an entity walks.
func (ws *Walks) remember(w *walk) {
	if !ws.m.entities.Tx.Open() {
		return
	}
	was, walkers := *w, len(ws.walkers)
	ws.m.entities.Tx.OnRollback(func() { *w, ws.walkers = was, ws.walkers[:walkers] })
}

// endTick forgets the walkers that have stopped, before any of their slots is reused.
func (ws *Walks) endTick() {
	clear(ws.trails)
	ws.walkers = slices.DeleteFunc(ws.walkers, func(s entity.Slot) bool {
		if ws.m.entities.IsDirty(s, Steady) && !ws.m.entities.IsDirty(s, entity.Visibility) {
			return false // as most are, and this reads far less memory
		}
		w := ws.of.At(s)
		w.listed = !ws.m.entities.Destroyed(s) && (w.direction != ecs.Offset{} || w.stride != motion.Fine{})
		return !w.listed
	})
}
