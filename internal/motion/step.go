// Package motion is the arithmetic of walking, which the server and its clients must do alike.
// The pages docs/reference/binary.md and docs/reference/predicting.md describe it for other languages.
package motion

import (
	"math"

	"github.com/tickworld/tickworld/ecs"
)

// Fine is a length along x, y and z, in units of 1/65536 mm. Walking is done in these integers so
// that a client in any language can repeat it exactly.
type Fine [3]int64

const (
	// FinePerMillimetre is how many units of a [Fine] make a millimetre.
	FinePerMillimetre = 1 << 16
	// MaxStride bounds each axis of a stride, either way, so that a double holds every sum exactly.
	// It is about 34,000 km a tick.
	MaxStride = 1 << 51
	// MaxCarry bounds each axis of a carry, either way. It is half a millimetre.
	MaxCarry = FinePerMillimetre / 2

	fineBits = 16
)

// StrideOf rounds millimetres a tick to a stride, and clamps each axis to [MaxStride]. A NaN is zero.
func StrideOf(perTick ecs.Offset) (stride Fine) {
	for axis, length := range [...]float64{perTick.X, perTick.Y, perTick.Z} {
		if !math.IsNaN(length) {
			stride[axis] = int64(max(-MaxStride, min(math.Round(length*FinePerMillimetre), MaxStride)))
		}
	}
	return stride
}

// Advance returns one tick's step in whole millimetres, and leaves the fraction to carry into the next.
// Halves round away from zero. An axis with no stride keeps its carry, as half a millimetre would
// otherwise make it tremble for ever.
func Advance(stride, carry *Fine) ecs.Offset {
	var x, y, z int64
	x, carry[0] = advance(stride[0], carry[0])
	y, carry[1] = advance(stride[1], carry[1])
	z, carry[2] = advance(stride[2], carry[2])
	return ecs.Offset{X: float64(x), Y: float64(y), Z: float64(z)}
}

// advance is [Advance] along one axis. It does not branch on the sign, which a processor cannot guess.
func advance(stride, carry int64) (step, rest int64) {
	if stride == 0 {
		return 0, carry
	}
	exact := stride + carry
	step = (exact + MaxCarry + exact>>63) >> fineBits
	return step, exact - step<<fineBits
}

// Pose is where an entity is at the end of a tick, and how it is walking.
type Pose struct {
	At      ecs.Position
	Stride  Fine // the one that it walked with in that tick, within [MaxStride]; zero if it stood
	Carry   Fine // what [Advance] left, or zero; it outlasts a stop
	Nowhere bool // it has no place, and the other fields do not count
}

// Walks reports whether a client that holds this pose moves the entity on each frame.
func (p *Pose) Walks() bool { return !p.Nowhere && p.Stride != Fine{} }

// Step takes one step, as a client does on each frame. It stops at the ends of [ecs.Int128].
func (p *Pose) Step() {
	var x, y, z int64
	x, p.Carry[0] = advance(p.Stride[0], p.Carry[0])
	y, p.Carry[1] = advance(p.Stride[1], p.Carry[1])
	z, p.Carry[2] = advance(p.Stride[2], p.Carry[2])
	p.At.X, p.At.Y, p.At.Z = p.At.X.Add(ecs.Int(x)), p.At.Y.Add(ecs.Int(y)), p.At.Z.Add(ecs.Int(z))
}
