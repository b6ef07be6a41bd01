package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/tickworld/tickworld/internal/config"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/net/admin"
	"github.com/tickworld/tickworld/internal/net/web"
	"github.com/tickworld/tickworld/internal/net/ws"
	"github.com/tickworld/tickworld/internal/shell"
	"github.com/tickworld/tickworld/internal/shell/auth"
	"github.com/tickworld/tickworld/internal/store"
)

// process is what a serving program has before it has a world.
type process struct {
	*program
	settings *config.Settings
	rules    *sim.Registry
	gateway  *gateway
	own      [2]*http.ServeMux // the game's routes, by Listener
	signIn   auth.Config
	hub      *ws.Hub
	log      *slog.Logger
	standby  standby
	build    string // of the page

	players, operators *web.Listener
	gates              [2]*web.Gate // by Listener
	access             func() admin.Access
	announce           func() // prints the addresses, once
	answer             func() // starts to serve both listeners, once; until then connections wait in the kernel
}

// serve wires a world together and runs it. It checks all that it can before it touches the store,
// so that a start that fails changes nothing.
func (p *program) serve(ctx context.Context, s *config.Settings) (err error) {
	w := &process{program: p, settings: s, gates: [2]*web.Gate{web.NewGate(), web.NewGate()}}
	if w.rules, err = p.Build(s.World, s.Game()); err != nil {
		return err
	}
	w.gateway = &gateway{rules: w.rules.Rules()}
	if w.own, err = p.ownRoutes(w.gateway); err != nil {
		return err
	}
	if p.client != nil {
		if _, err := fs.Stat(p.client, "index.html"); err != nil {
			return errors.New("the game's server.Client has no index.html at its root; for an embedded folder, use fs.Sub")
		}
	}
	if p.dev == nil { // which has a build for each change, and tells pages of it itself
		w.build = web.BuildOf(p.client)
	}

	logWriter := shell.NewLogWriter(p.Stderr)
	defer logWriter.Close()
	log := config.NewLogger(logWriter, s.LogFormat, s.LogLevel)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	if err := nameStore(s, log); err != nil {
		return err
	}
	players, operators, err := listen(s, log)
	if err != nil {
		return err
	}
	defer players.Close()
	defer operators.Close()
	if w.signIn, err = signInConfig(ctx, s, p.verifier, log); err != nil {
		return unlessStopped(ctx, err, log)
	}
	w.log, w.players, w.operators = log, players, operators
	w.hub = ws.NewHub(ws.Config{
		MaxConnections: s.MaxConnections, MaxPerAddress: s.MaxConnectionsPerIP, MessageRate: s.MessageRate,
		HeartbeatTimeout: s.HeartbeatTimeout, AllowedOrigins: s.AllowedOrigins, Log: log,
		TrustedProxies: s.TrustedProxies, ClientIPHeader: s.ClientIPHeader,
	})
	w.access = sync.OnceValue(func() admin.Access { return p.adminAccess(s, log) })
	w.announce = sync.OnceFunc(func() {
		fmt.Fprintf(p.Stdout, "Play at    %s/\nOperate at %s/%s\n", players.URL, operators.URL, w.access().Link.Fragment())
	})
	w.answer = sync.OnceFunc(func() {
		players.Serve(w.gates[Players].Until(web.WithBuild(w.build, w.standbyRoutes())), s.MaxHTTPConnections, log, stop)
		operators.Serve(w.gates[Operators].Await(web.TryLater), s.MaxHTTPConnections, log, stop)
	})

	for fresh := true; fresh || errors.Is(err, store.ErrRunning); fresh = false { // of several standbys, the losers wait on
		if s.Database != "" {
			if err = w.standBy(ctx, fresh); err != nil {
				err = unlessStopped(ctx, err, log)
				break
			}
		}
		err = w.run(ctx)
	}
	if cause := context.Cause(ctx); errors.Is(cause, web.ErrListenerFailed) {
		return errors.Join(cause, err)
	}
	return err
}

// run opens the store, and runs the world until it stops.
func (p *process) run(ctx context.Context) error {
	s, log, hub := p.settings, p.log, p.hub
	backups := newBackups(s, log)
	saves, err := openStore(ctx, s, backups)
	if err != nil {
		return unlessStopped(ctx, err, log)
	}
	defer finishOrAbandon(func() { saves.Close() })
	if err := p.dedicate(ctx, saves); err != nil {
		return unlessStopped(ctx, err, log)
	}

	core := s.Core()
	metrics := admin.NewMetrics(core.TickLength())
	p.signIn.OnPanic = func() { metrics.Count(port.Count{Counter: port.Panics, Label: "verifier"}) }
	checker := auth.New(ctx, p.signIn, saves)
	world, err := shell.Start(ctx, shell.Config{
		Game: p.rules, GameSettings: s.Game(), Settings: core, Build: p.build, Name: s.World, Address: cmp.Or(s.Advertise, p.players.URL),
		// Players know a world that listens on all interfaces, or behind a proxy, by an address that only its operator can tell.
		Reachable: s.Advertise != "" || !p.players.Everywhere && len(s.TrustedProxies) == 0, Shared: s.Database != "",
		SaveTimeout: s.SaveTimeout, ShutdownTimeout: s.ShutdownTimeout, Record: s.Record, Trial: p.Trial,
		Store: saves, Checker: checker, Hub: hub, Monitor: metrics, Log: log,
	})
	if err != nil {
		return unlessStopped(ctx, err, log)
	}

	defer scheduleBackups(ctx, s, backups, metrics)()
	go saves.PruneRegularly(ctx, store.Bounds{
		HistoryBytes: s.HistoryMB * 1e6, AuditAge: time.Duration(s.AuditDays) * 24 * time.Hour,
		Movements: s.LedgerSize, LedgerAge: time.Duration(s.LedgerDays) * 24 * time.Hour,
	}, log)

	p.gateway.world, p.gateway.admin = world, &admin.Config{
		Name: s.World, Access: p.access(), World: world, Store: saves, Checker: checker, NameHold: s.NameHold,
		Metrics: metrics, Traffic: hub.Traffic, InTheClear: hub.InTheClear, Log: log,
		Unbooked: func() ([]store.Holding, error) { return p.findUnbooked(ctx) },
		Extend:   func(ours *http.ServeMux) http.Handler { return beside(p.own[Operators], ours) },
	}
	p.gates[Operators].Open(admin.Handler(p.gateway.admin))
	public := web.PublicRoutes(s, p.client, hub, web.ListWorlds(saves, s.World, log), world)
	p.gates[Players].Open(p.dev.Routes(web.WithBuild(p.build, beside(p.own[Players], public)), p.Stdout))
	// Both listeners answer until the world has stopped, so that /readyz can say that it is stopping.
	p.answer()
	defer p.players.Close()
	defer p.operators.Close()
	p.announce()
	return world.Run(ctx)
}

// unlessStopped forgives a start that was told to stop: nobody has played, so nothing is unsaved.
func unlessStopped(ctx context.Context, err error, log *slog.Logger) error {
	if ctx.Err() == nil {
		return err
	}
	log.Info("stopped before the world had started", "interrupted", err.Error())
	return nil
}

// finishOrAbandon keeps a write that hangs, on a dead disk or link, from keeping the process alive.
func finishOrAbandon(work func()) {
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		work()
	}()
	select {
	case <-finished:
	case <-time.After(time.Second):
	}
}
