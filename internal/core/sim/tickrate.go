package sim

import (
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/schema"
)

// A tick number that a game has saved stands for a time only at the rate that it was made for. So a world
// whose game reads tick numbers stores its rate, and starts at another only if the game can convert them.

// tickRates lists each rate that a world has run at, oldest first.
type tickRates []tickRate

type tickRate struct {
	From uint64 `json:"from"` // the tick number at which it began
	Rate uint64 `json:"rate"`
}

// convertedTo is, for each world, the index in its tickRates that a player's tick numbers are for. The default is 0.
type convertedTo map[string]int

// TickRateHook converts the tick numbers of one entity, or with 0 those of the resources.
type TickRateHook = func(t *Tick, e ecs.Entity, convert func(uint64) uint64)

var tickRateLabel = "hook/tick-rate"

// OnTickRateChange adds a hook. Players who are offline at the change are converted as they next enter.
func (r *Rules) OnTickRateChange(hook TickRateHook) {
	if r.tickRateHooks = append(r.tickRateHooks, hook); len(r.tickRateHooks) > 1 {
		return
	}
	schema.AddComponent[convertedTo](r.Registry, schema.Declaration{Name: EnginePrefix + "converted", Saved: true})
	// They go first, so that the game's own hooks see converted numbers.
	r.OnCreate = slices.Insert(r.OnCreate, 0, func(t *Tick, player ecs.Entity) { t.world.Clock.markConverted(player) })
	r.OnJoin = slices.Insert(r.OnJoin, 0, func(t *Tick, player ecs.Entity) {
		if since := t.world.Clock.markConverted(player); len(since) > 1 {
			t.world.Clock.convert(player, since)
		}
	})
}

// CheckTickRate fails if a world with these resources would refuse to start at a rate.
func (r *Rules) CheckTickRate(resources []any, rate int) error {
	for _, resource := range resources {
		if rates, is := resource.(*tickRates); is {
			return r.checkRate(*rates, uint64(rate))
		}
	}
	return nil
}

func (r *Rules) checkRate(rates tickRates, rate uint64) error {
	if len(rates) == 0 || rates[len(rates)-1].Rate == rate || r.tickRateHooks != nil {
		return nil
	}
	return fmt.Errorf("this world has run at --tick-rate %d, and at %d any tick number that the game has saved would mean another time: "+
		"go back to %[1]d, or have the game convert them in g.OnTickRateChange, which may do nothing if it saves none", rates[len(rates)-1].Rate, rate)
}

// Clock gives game code the tick number, and keeps saved ones true to the tick rate.
type Clock struct {
	world        *World
	read, stored bool // whether the game has read a number, and the rate is in the saved state
}

// Number is the number of this tick.
func (c *Clock) Number() uint64 {
	c.read = true
	return c.world.Tick
}

func (c *Clock) rates() tickRates {
	rates, _ := entity.Resource[tickRates](c.world.Entities).Get(entity.World)
	return rates
}

// storeRate runs before each encoding, so the rate is in the first checkpoint that could hold a tick number.
func (c *Clock) storeRate() {
	w := c.world
	if c.read && !c.stored {
		c.stored = true
		setResource(w, tickRates{{Rate: uint64(w.Settings.TickRate)}})
	}
}

// changeRate runs at the start, before any other game code.
func (c *Clock) changeRate() error {
	w := c.world
	rates, now := c.rates(), tickRate{w.Tick, uint64(w.Settings.TickRate)}
	if c.stored = len(rates) > 0; !c.stored || rates[len(rates)-1].Rate == now.Rate {
		return nil
	}
	if err := w.Rules.checkRate(rates, now.Rate); err != nil {
		return err
	}
	last := rates[len(rates)-1]
	var stored []ecs.Entity
	for slot := range entity.Slot(w.Entities.Slots()) {
		if slot != entity.World && w.Entities.Present(slot) {
			stored = append(stored, w.Entities.ID(slot))
		}
	}
	w.Saves.Want()
	return w.setUp(&tickRateLabel, func(*Tick) {
		entity.Resource[tickRates](w.Entities).Set(entity.World, append(rates, now))
		c.convert(0, tickRates{last, now})
		for _, e := range stored {
			if _, exists := w.Entities.Find(e); exists {
				c.convert(e, tickRates{last, now})
			}
		}
	})
}

// markConverted notes that a player's tick numbers are for the present rate. It returns the rates since they last were.
func (c *Clock) markConverted(player ecs.Entity) tickRates {
	w := c.world
	rates, column, slot := c.rates(), entity.Component[convertedTo](w.Entities), w.Entities.MustFind(player)
	had, _ := column.Get(slot)
	if had[w.Name] >= len(rates)-1 {
		return nil
	}
	next := convertedTo{}
	maps.Copy(next, had)
	next[w.Name] = len(rates) - 1
	column.Set(slot, next)
	return rates[had[w.Name]:]
}

func (c *Clock) convert(e ecs.Entity, rates tickRates) {
	w := c.world
	for _, hook := range w.Rules.tickRateHooks {
		hook(&w.tick, e, rates.convert)
	}
}

// convert takes a tick number from the first rate to the last, keeping its distance in time from each change.
// 0 stays 0, since it often means "none", and no other number becomes 0.
func (rates tickRates) convert(n uint64) uint64 {
	for i := 1; i < len(rates) && n != 0; i++ {
		at, from, to := rates[i].From, rates[i-1].Rate, rates[i].Rate
		if n > at {
			n = at + min(scaleUp(n-at, to, from), math.MaxUint64-at)
		} else {
			n = at - min(scaleUp(at-n, to, from), at-1)
		}
	}
	return n
}

// scaleUp returns n * by / over, rounded up, or the largest number if that is larger.
func scaleUp(n, by, over uint64) uint64 {
	high, low := bits.Mul64(n, by)
	low, carry := bits.Add64(low, over-1, 0)
	if high+carry >= over {
		return math.MaxUint64
	}
	quotient, _ := bits.Div64(high+carry, low, over)
	return quotient
}
