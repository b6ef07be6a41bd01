package sim

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/wire"
	"github.com/tickworld/tickworld/net/protocol"
)

// Frames is the room in which a tick's updates are built. The next tick reuses all of it.
type Frames struct {
	Update wire.Update
	Bytes  []byte // the finished frames, end to end

	pieces              []byte // the fragments, end to end
	components, removed wire.List
	difference          Difference
	inSight             []ranked
	stamp               uint64
}

// Reset makes room for another tick, and gives back what a burst took.
func (f *Frames) Reset() {
	const modest = 1 << 20
	for _, room := range []*[]byte{&f.Bytes, &f.pieces} {
		if cap(*room) > modest && len(*room) < cap(*room)/8 {
			*room = nil
		}
		*room = (*room)[:0]
	}
}

func (f *Frames) newStamp() uint64 {
	f.stamp++
	return f.stamp
}

// fragments are a body's pieces of JSON for other players. Each is built when first needed, once a tick.
type fragments struct {
	tick          uint64
	spawn, change []byte
	despawnReason protocol.DespawnReason
}

func (w *World) fragmentsOf(b *Body) *fragments {
	if b.fragments.tick != w.Tick {
		b.fragments.tick, b.fragments.spawn, b.fragments.change = w.Tick, nil, nil
	}
	return &b.fragments
}

// DespawnReason says why a body left a view in this tick.
func (b *Body) DespawnReason() protocol.DespawnReason {
	if b.Flags&Hidden != 0 {
		return b.fragments.despawnReason
	}
	return protocol.DespawnOutOfView
}

// SpawnOf returns a body as others see it.
func (w *World) SpawnOf(b *Body) []byte {
	f := w.fragmentsOf(b)
	if f.spawn == nil {
		f.spawn = w.Frames.spawn(b, false)
	}
	return f.spawn
}

// ChangeOf returns what others see change in a body.
func (w *World) ChangeOf(b *Body) []byte {
	f := w.fragmentsOf(b)
	if f.change == nil {
		f.change = w.Frames.change(b, false)
	}
	return f.change
}

// OwnSpawnOf returns a player as its owner sees it.
func (w *World) OwnSpawnOf(b *Body) []byte { return w.Frames.spawn(b, true) }

// OwnChangeOf returns what a player's owner sees change.
func (w *World) OwnChangeOf(b *Body) []byte { return w.Frames.change(b, true) }

// PublicResources returns all the public resources, or those that changed in this tick.
func (w *World) PublicResources(all bool) wire.List {
	w.Frames.gather(w.Resources, false, all)
	return w.Frames.components
}

func (f *Frames) spawn(b *Body, own bool) []byte {
	f.gather(b, own, true)
	start := len(f.pieces)
	f.pieces = wire.AppendSpawn(f.pieces, b.ID, b.nameJSON, b.position, f.components)
	return f.pieces[start:]
}

func (f *Frames) change(b *Body, own bool) []byte {
	f.gather(b, own, false)
	var to *ecs.Position
	if b.moved {
		to = &b.position
	}
	start := len(f.pieces)
	f.pieces = wire.AppendChange(f.pieces, b.ID, to, b.teleported, f.components, f.removed)
	return f.pieces[start:]
}

func (f *Frames) gather(b *Body, own, all bool) {
	f.components, f.removed = f.components[:0], f.removed[:0]
	for _, p := range b.parts {
		switch shown := p.component.Public || own && p.component.OwnerOnly; {
		case !shown || !all && !p.changed:
		case p.data != nil:
			f.components.AddField(p.component.Name, p.data)
		case !all:
			f.removed.AddName(p.component.Name)
		}
	}
}
