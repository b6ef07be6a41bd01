package simulation

import (
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/internal/shell/machine"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/memstore"
)

// process is one run of a world: the real core and the shell's real machine, with simulated slow work.
type process struct {
	*rig.Server
	*run
	machine *machine.Machine
	world   string
	play    *play
	clients []*client
	steps   []step
	queue   queueModel

	frozenUntil, cutOffUntil time.Duration
	exited                   bool
	supplanted               bool // a namesake started while it was cut off

	saving map[uint64]*cut // by number, until the core hears that they are durable

	listening bool
	inInbox   []*memstore.Notice // to delete once the core has heard them
	requests  []request

	heard     map[ecs.Entity]int64  // the highest generation that the core was told of
	revisions map[ecs.Entity]int64  // and the highest revision
	unsure    map[port.ConnID]int64 // the generation that a change of unknown outcome left
	lastToken map[ecs.Entity]string
	byeAt     uint64 // the last tick with a bye, which can stop a walk after the updates have gone
	written   map[ecs.Entity]written

	durableFlow mailFlow // as of its last commit
}

// step is a leg of some slow work.
type step struct {
	due time.Duration
	do  func()
}

func (r *run) rules() machine.Config {
	return machine.Config{
		Settings: r.settings, SaveTimeout: r.saveTimeout, ShutdownTimeout: 10 * time.Second,
		Fenced: store.ErrFenced, Log: slog.New(slog.DiscardHandler),
	}
}

func (r *run) start(world string) {
	p := &process{
		run: r, world: world, saving: map[uint64]*cut{},
		heard: map[ecs.Entity]int64{}, revisions: map[ecs.Entity]int64{}, unsure: map[port.ConnID]int64{},
		lastToken: map[ecs.Entity]string{}, written: map[ecs.Entity]written{},
	}
	rules := r.rules()
	if r.log != nil {
		rules.Log = r.log.With("world", world, "started", r.now)
	}
	config := rig.Config{
		Settings: r.settings, Store: r.db.Store, Name: world, Lease: rules.Lease(), Now: r.clock(), Seed: r.rand.Uint64(), Log: rules.Log,
	}
	config.Fault = func(err error) { r.check(isMeant(err), "no fault", "%v", err) }
	p.play, config.Game = newPlay(r.judge, r.settings.Spawn, float64(r.settings.SpawnSpread), newSecrets(r.settings.ViewRadius, r.spaces))
	p.play.shared = r.db
	var err error
	p.Server, err = rig.Start(config)
	r.check(err == nil, "no fault", "%s cannot start: %v", world, err)
	p.machine = machine.New(rules, port.Stored{Checkpoint: r.db.Worlds[world].Checkpoint}, r.clock())
	if r.fault(0.1) {
		p.frozenUntil = r.now + r.upTo(2*rules.Lease())
		r.count("slow start")
	}
	r.processes = append(r.processes, p)
}

func (p *process) exit(why string) {
	p.count(why)
	p.Log.Warn(why)
	p.exited = true
	p.processes = slices.DeleteFunc(p.processes, func(other *process) bool { return other == p })
}

// obey carries out what the machine has decided.
func (p *process) obey() {
	switch cause := p.machine.Ended(p.clock()); {
	case p.exited:
	case cause == nil:
		for _, task := range p.machine.NewTasks() {
			p.attempt(task)
		}
	case errors.Is(cause, machine.ErrFinished):
		p.checkStopped()
		p.transact(func() error { p.Writer.End(); return nil })
		p.exit("clean shutdown")
	case errors.Is(cause, machine.ErrOutOfTime):
		p.exit("shutdown timed out")
	default:
		p.check(!p.Writer.Current(), "no fault", "%s ends though it is not fenced: %v", p.world, cause)
		p.exit("fenced world exited")
	}
}

// turn does the slow work that is due, in any order, and ticks unless the world must pause.
func (p *process) turn() {
	if p.now < p.frozenUntil {
		return
	}
	if p.cutOff() {
		p.Writer.NoteOutage()
	}
	p.listen()
	p.watchWorlds()
	for p.takeOneStep() {
	}
	if p.obey(); p.exited {
		return
	}
	if wasPaused := p.machine.Paused(); p.machine.MayTick(p.clock()) {
		p.tick()
	} else if p.machine.Paused() && !wasPaused {
		p.count("world paused")
		p.Pause()
		for _, c := range p.clients {
			if c.Bye != nil {
				c.queries = nil // sent after its logout, to a core that no longer reads
			}
		}
	}
	p.obey()
}

func (p *process) later(delay time.Duration, do func()) {
	p.steps = append(p.steps, step{p.now + delay, do})
}

func (p *process) takeOneStep() bool {
	p.rand.Shuffle(len(p.steps), func(i, j int) { p.steps[i], p.steps[j] = p.steps[j], p.steps[i] })
	i := slices.IndexFunc(p.steps, func(s step) bool { return s.due <= p.now })
	if i < 0 || p.exited {
		return false
	}
	do := p.steps[i].do
	p.steps = slices.Delete(p.steps, i, i+1)
	do()
	return true
}

func (p *process) tick() {
	p.noteRevocations()
	p.collect()
	p.hear()
	p.Now = rig.Epoch.Add(p.now - p.settings.TickLength())
	p.Tick()
	p.sendNews()
	p.count("ticks")
	for _, frame := range p.Out.Frames {
		p.trace.Write(frame.Data)
	}
	p.play.footprints.note((*game.Tick)(p.World.AsTick()))
	truth := p.survey()
	p.checkTick(truth)
	p.dispatch(truth)
}

func (p *process) collect() {
	p.machine.Collect(&p.Inbox)
	p.check(p.Inbox.Durable <= p.db.Worlds[p.world].Checkpoint, "a confirmed logout is durable", "checkpoint %d is not in the store", p.Inbox.Durable)
	delete(p.saving, p.Inbox.Durable)
	if p.Inbox.IDs != (port.IDBlock{}) {
		p.count("ids reserved")
	}
	for _, loaded := range p.Inbox.Loads {
		switch loaded.Result {
		case port.Failed:
			p.count("load failed")
		case port.Elsewhere:
			p.count("player is elsewhere")
		}
		if p.World.Sessions.Awaiting(loaded.ID) == nil {
			p.count("load outlived its session")
		}
	}
}

func (p *process) dispatch(truth *truth) {
	p.machine.Dispatch(p.clock(), p.Out)
	if p.Checkpoint != nil {
		p.saving[p.Checkpoint.Number] = p.newCut(truth)
	}
	for _, check := range p.Checks {
		p.later(p.delay(), func() { p.verify(check) })
	}
	for _, job := range p.Jobs {
		p.checkJob(job)
		p.later(p.delay(), func() {
			p.Inbox.Jobs = append(p.Inbox.Jobs, p.Game.Rules().Jobs[job.Name].Do(p.Context(), job, p.Log))
		})
	}
	p.Checkpoint, p.Checks, p.Loads, p.Jobs = nil, nil, nil, nil
	p.Queries = nil
	if p.inInbox != nil {
		if p.cutOff() || p.fault(0.15) {
			p.count("notice doubled")
		} else {
			p.Writer.DeleteNotices(p.inInbox...)
		}
		p.inInbox, p.listening = nil, false
	}
}
