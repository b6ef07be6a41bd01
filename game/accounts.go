package game

import (
	"context"
	"math"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
)

// Requires keeps a command or a query for players who have a role, or any one of several.
// The others get the reply forbidden, and the handler does not run.
func Requires(role string, or ...string) CommandOption {
	return CommandOption{func(c *sim.Command) { c.Requires = append(c.Requires, append([]string{role}, or...)) }}
}

// HasRole reports whether a player in the world has a role, from an operator or from its JWT.
// Roles change while a player plays, so ask each time.
func (t *Tick) HasRole(player ecs.Entity, role string) bool {
	return profileOf(t, player).Roles.Has(role)
}

// Roles returns the roles of a player in the world, in order.
func (t *Tick) Roles(player ecs.Entity) []string { return profileOf(t, player).Roles.List() }

// IsGuest reports whether a player in the world is a guest who has yet to claim its account.
func (t *Tick) IsGuest(player ecs.Entity) bool { return profileOf(t, player).Guest }

func profileOf(t *Tick, player ecs.Entity) port.Profile {
	if s, found := t.entities().Find(player); found {
		return t.world().Sessions.At(s).Profile()
	}
	return port.Profile{}
}

// Forever is the length of a [Tick.Ban] that has no end.
const Forever time.Duration = math.MaxInt64

// Ban kicks a player out of whichever world it is in, and keeps it out of all of them for d. The player
// need not be online, and is shown the end and up to 200 characters of the reason.
// It never shortens a ban: one that lasts as long already stays, with its reason. To shorten it, call [Tick.Unban] first.
// It is in force here at once, and elsewhere once this tick is durable. An id that has no account is ignored.
func (t *Tick) Ban(player ecs.Entity, d time.Duration, reason string) {
	ban := port.Ban{Player: player, Reason: reason}
	if d != Forever {
		ban.Until = t.world().Now + max(d, 0).Milliseconds()
	}
	t.world().Ban(ban)
}

// Unban lifts a player's ban, whoever made it, once this tick is durable.
func (t *Tick) Unban(player ecs.Entity) { t.world().Ban(port.Ban{Player: player, Lift: true}) }

// Ban is a ban that is in force, by an operator or by the game.
type Ban struct {
	Reason string    `json:"reason"`
	Until  time.Time `json:"until,omitzero"` // zero if it has no end
}

// BanOf returns a player's ban as of the last checkpoint, or [ErrNotFound] if it has none.
// Like the other reads of records, it needs the context of a [Query] or of a [Job]'s work.
func BanOf(ctx context.Context, player ecs.Entity) (Ban, error) {
	records, err := sim.ReaderOf(ctx)
	if err != nil {
		return Ban{}, err
	}
	stored, err := records.Store.BanOf(ctx, player)
	ban := Ban{Reason: stored.Reason}
	if stored.Until != 0 {
		ban.Until = time.UnixMilli(stored.Until).UTC()
	}
	return ban, err
}

// OnDelete adds a hook that runs once in each world after an account has been deleted, to clear what
// the game keeps about the player, who is no longer in the world. A world that is down runs it
// when it is back. If a hook panics, all are rolled back, and they run again every ten seconds.
func (g *Game) OnDelete(run func(t *Tick, player ecs.Entity)) {
	g.rules().OnDelete = append(g.rules().OnDelete, playerHook(run))
}
