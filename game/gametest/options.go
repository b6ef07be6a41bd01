package gametest

import (
	"math"
	"time"

	"github.com/tickworld/tickworld/ecs"
)

// Option changes how a [World] starts. Where two set the same thing, the later counts.
type Option struct{ apply func(*World) }

// Settings is what [game.Settings] returns, in place of its defaults.
func Settings(settings any) Option { return Option{func(w *World) { w.settings = settings }} }

// Setup has [New] arrange the world once it has started, and then take a checkpoint. It is how each run of [Explore] gets
// a [Stub], or players who own something: those are Alice, Bob and Carol.
func Setup(arrange func(w *World)) Option {
	return Option{func(w *World) { w.setups = append(w.setups, arrange) }}
}

// Seed picks other random numbers. Without it, every run draws the same numbers.
func Seed(seed uint64) Option { return Option{func(w *World) { w.config.Seed = seed }} }

// TickRate is the server's --tick-rate.
func TickRate(perSecond int) Option {
	return Option{func(w *World) { w.config.Settings.TickRate = perSecond }}
}

// Speed is the server's --speed.
func Speed(millimetresPerSecond int64) Option {
	return Option{func(w *World) { w.config.Settings.Speed = millimetresPerSecond }}
}

// Flying is the server's --flying.
func Flying() Option { return Option{func(w *World) { w.config.Settings.Flying = true }} }

// ViewRadius is the server's --view-radius.
func ViewRadius(millimetres int64) Option {
	return Option{func(w *World) { w.config.Settings.ViewRadius = millimetres }}
}

// MaxVisible is the server's --max-visible.
func MaxVisible(entities int) Option {
	return Option{func(w *World) { w.config.Settings.MaxVisible = entities }}
}

// MaxVisiblePlayers is the server's --max-visible-players.
func MaxVisiblePlayers(players int) Option {
	return Option{func(w *World) { w.config.Settings.MaxVisiblePlayers = players }}
}

// Spawn is the server's --spawn and --spawn-spread.
func Spawn(center ecs.Position, spread int64) Option {
	return Option{func(w *World) {
		w.config.Settings.Spawn, w.config.Settings.SpawnSpread, w.spreadChosen = center, spread, true
	}}
}

// Grace is the server's --grace.
func Grace(d time.Duration) Option { return Option{func(w *World) { w.config.Settings.Grace = d }} }

// MaxPlayers is the server's --max-players.
func MaxPlayers(players int) Option {
	return Option{func(w *World) { w.config.Settings.MaxPlayers, w.config.Settings.MaxQueue = players, math.MaxInt }}
}

// Name is the server's --world.
func Name(world string) Option { return Option{func(w *World) { w.config.Name = world }} }

// At sets the clock with which the world starts. Real saves hold real times.
func At(now time.Time) Option { return Option{func(w *World) { w.config.Now = now }} }

// MaxRewind is the server's --max-rewind.
func MaxRewind(d time.Duration) Option {
	return Option{func(w *World) { w.config.Settings.MaxRewind = d }}
}

// CooldownWait is the server's --cooldown-wait. A test's link has no jitter to forgive, so without
// this option a command that is early by even one tick is refused.
func CooldownWait(d time.Duration) Option {
	return Option{func(w *World) { w.config.Settings.CooldownWait = d }}
}
