package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/net/web"
	"github.com/tickworld/tickworld/internal/shell/machine"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/datatools"
	"github.com/tickworld/tickworld/internal/store/sqlstore"
	"github.com/tickworld/tickworld/internal/tool/check"
)

// A host stops the old process within about a minute. A standby that waits longer is a second copy, which should get no players.
const maxStandby = 5 * time.Minute

// standby is the health of a process that waits for its world. A host stops the old process once this passes.
type standby struct{ since atomic.Pointer[time.Time] } // nil until its checks have passed

func (s *standby) Healthy() error {
	if s.since.Load() == nil {
		return errors.New("this standby is checking the saves")
	}
	return nil
}

func (s *standby) Ready() error {
	if since := s.since.Load(); since != nil && time.Since(*since) > maxStandby {
		return errors.New("this standby has waited five minutes, and another process still runs its world")
	}
	return s.Healthy()
}

// standBy returns when this process may try to take its world. It writes nothing to the store.
// A fresh start takes a dead world at once; one that has lost a race for the world waits as any standby does.
func (p *process) standBy(ctx context.Context, fresh bool) error {
	s := p.settings
	watcher, incumbent, err := sqlstore.Watch(ctx, s.Database, s.World)
	if err != nil {
		return err
	}
	defer watcher.Close()
	if fresh && !incumbent.Running() {
		return nil
	}
	p.answer()
	lease := machine.Config{Settings: s.Core(), SaveTimeout: s.SaveTimeout}.Lease()
	rule := machine.NewStandby(incumbent, lease)
	for decision := machine.CheckAgain; decision == machine.CheckAgain; decision = awaitDecision(ctx, watcher.Look, rule) {
		if err := errors.Join(watcher.CheckUpgrade(ctx), p.checkSaves(ctx)); err != nil {
			return fmt.Errorf("this build could not take over the world %q, which runs on: %w", s.World, err)
		}
		p.standby.since.CompareAndSwap(nil, new(time.Now()))
		p.log.Info("another process runs this world, so this one waits as a standby; for a second world, choose another --world", "world", s.World)
		p.announce()
	}
	if ctx.Err() == nil {
		p.log.Info("taking over the world", "world", s.World)
	}
	return ctx.Err()
}

func awaitDecision(ctx context.Context, look func(context.Context) (port.Incumbent, error), rule *machine.Standby) (decision machine.Decision) {
	for decision == machine.KeepWaiting && store.Pause(ctx, machine.StandbyPoll, nil) {
		incumbent, err := look(ctx)
		decision = rule.Observe(time.Now(), incumbent, err)
	}
	return decision
}

// checkSaves finds what in the store would keep this build from starting. A player's save would not, so none is read.
func (p *process) checkSaves(ctx context.Context) error {
	saves, err := datatools.Read(ctx, "", p.settings.Database)
	if err != nil {
		return err
	}
	defer saves.Close()
	if err := p.CheckOwner("the database", saves.Game, p.settings.AdoptFrom); err != nil {
		return err
	}
	report, err := check.World(ctx, p.rules.Rules(), saves, check.Start{World: p.settings.World, TickRate: p.settings.TickRate, Trial: p.Trial})
	if err != nil || report.Refused == 0 {
		return err
	}
	var text strings.Builder
	report.Print(&text)
	return errors.New("it would refuse what is stored\n" + strings.TrimSpace(text.String()))
}

// standbyRoutes serve the probes and the page. Whatever needs the world waits for it.
func (p *process) standbyRoutes() http.Handler {
	gate, own := p.gates[Players], http.NewServeMux()
	for _, route := range p.routes {
		if route.on == Players {
			own.Handle(route.pattern, gate.Await(web.TryLater))
		}
	}
	return beside(own, web.PublicRoutes(p.settings, p.client, gate.Await(p.hub.TryLater), gate.Await(web.TryLater), &p.standby))
}
