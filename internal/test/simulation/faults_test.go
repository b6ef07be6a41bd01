package simulation

import (
	"slices"
	"time"
)

// fault is true with a chance that the run's trouble scales.
func (r *run) fault(p float64) bool { return r.chance(p * r.trouble) }

// faultEvery is [run.every] for a fault.
func (r *run) faultEvery(seconds float64) bool { return r.trouble > 0 && r.every(seconds/r.trouble) }

// delay is how long one leg of some slow work takes. Its long tail reorders results and outlasts deadlines.
func (r *run) delay() time.Duration {
	switch {
	case r.fault(0.005):
		return r.upTo(12 * time.Second)
	case r.fault(0.04):
		return r.upTo(2 * time.Second)
	case r.fault(0.25):
		return r.upTo(300 * time.Millisecond)
	}
	return 0
}

// poll is how long the store waits between tries for a claim.
func (r *run) poll() time.Duration { return 25*time.Millisecond + r.upTo(475*time.Millisecond) }

func (p *process) cutOff() bool { return p.now < p.cutOffUntil }

// transact may fail without running a transaction, or run it and report failure all the same.
func (p *process) transact(transaction func() error) error {
	if p.cutOff() || p.fault(0.03) {
		return errDown
	}
	if err := transaction(); err != nil {
		return err
	}
	if p.fault(0.03) {
		p.count("committed, but reported failure")
		return errDown
	}
	return nil
}

func (r *run) breakThings() {
	spell := func() time.Duration { return r.now + r.upTo(2*r.rules().Lease()) }
	outage := r.faultEvery(300)
	for _, p := range slices.Clone(r.processes) {
		switch {
		case outage, r.faultEvery(120):
			p.cutOffUntil = spell()
			r.count("world cut off")
		case r.faultEvery(120):
			p.frozenUntil = spell()
			r.count("world frozen")
		case r.faultEvery(120):
			p.machine.Stop(r.clock())
		case r.faultEvery(120), len(p.saving) > 0 && r.faultEvery(120):
			for _, c := range p.saving { // the core has one at a time
				if r.chance(0.5) {
					p.commit(c.Checkpoint) // it was on its way, and may yet be refused
				}
			}
			p.exit("crash")
		case len(r.worlds) > 1 && p.cutOff() && !p.supplanted && r.faultEvery(30):
			p.supplanted = true // having no connection, it cannot keep its name
			r.start(p.world)
			r.count("world supplanted")
		}
	}
	if r.faultEvery(100) {
		r.damage(oneOf(r, r.players...))
	}
}

// restartWorlds sometimes leaves a world down for long enough that its lease lapses.
func (r *run) restartWorlds() {
	for _, world := range r.worlds {
		running := slices.ContainsFunc(r.processes, func(p *process) bool { return p.world == world && !p.supplanted })
		if !running && (r.trouble == 0 || len(r.worlds) == 1 || r.every(3)) {
			r.start(world)
		}
	}
}

// damage makes a save unreadable, while no world has it.
func (r *run) damage(who *player) {
	if account := r.db.Account(who.name); account != nil && account.Save != nil && !r.db.Owners[account.ID].Current() {
		account.Save = []byte(`{"position":["0","0","0"],"components":{"wallet":{"version":9,"data":{}}}}`)
		account.Parts = nil
		r.db.damaged[account.ID] = true
		r.count("save damaged")
	}
}
