package simulation

import (
	"fmt"
	"hash"
	"hash/crc32"
	"log/slog"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/internal/store/memstore"
	"github.com/tickworld/tickworld/net/protocol"
)

// judge ends a run that breaks a rule, and counts what happened in one that does not.
type judge struct {
	t      *testing.T
	counts map[string]int
	pages  int64
	calm   bool                // the faults have stopped
	ids    map[ecs.Entity]bool // all that were given to things; nil to keep none
}

func (j *judge) fail(rule, format string, args ...any) {
	j.t.Helper()
	j.t.Fatalf("[%s] %s", rule, fmt.Sprintf(format, args...))
}

func (j *judge) check(ok bool, rule, format string, args ...any) {
	if !ok {
		j.t.Helper()
		j.fail(rule, format, args...)
	}
}

func (j *judge) count(what string) { j.counts[what]++ }

// newPage returns a number that is greater than all before it, in any world.
func (j *judge) newPage() int64 {
	j.pages++
	return j.pages
}

// run is all that follows from one seed. Nothing in it may depend on the order of a map.
type run struct {
	*judge
	rand  *rand.Rand
	log   *slog.Logger
	trace hash.Hash32 // of every frame sent

	settings    port.Settings
	saveTimeout time.Duration
	worlds      []string
	spaces      bool    // whether the game has any
	trouble     float64 // scales the chance of every fault; 0 once they have stopped
	bustle      float64 // scales how often players connect

	now       time.Duration
	db        *database
	processes []*process
	players   []*player
}

func newRun(t *testing.T, seed uint64) *run {
	r := &run{judge: &judge{t: t, counts: map[string]int{}}, rand: rand.New(rand.NewPCG(seed, 0)), trace: crc32.NewIEEE()}
	r.db, r.ids = &database{memstore.New(), newBooks()}, map[ecs.Entity]bool{}
	r.worlds = []string{"ash", "birch", "cedar"}[:1+seed%3]
	for _, world := range r.worlds {
		r.db.things[world] = map[ecs.Entity]record{}
	}
	r.trouble, r.bustle = oneOf(r, 0.3, 1, 1, 2), oneOf(r, 0.4, 1, 3)
	r.spaces, r.db.ferries = seed%4 != 0, seed%5 < 3
	r.saveTimeout = oneOf(r, 2*time.Second, 7*time.Second)

	s := &r.settings
	*s = port.DefaultSettings()
	s.RejectDuplicates, s.Flying = seed%2 == 1, seed%3 != 0
	s.TickRate = oneOf(r, 5, 10, 20)
	s.Grace = oneOf(r, 0, 2*time.Second, 8*time.Second, time.Minute)
	s.SaveEvery = oneOf(r, 100*time.Millisecond, time.Second, 3*time.Second)
	s.LoginTimeout = oneOf(r, 3*time.Second, 10*time.Second)
	s.HeartbeatTimeout = oneOf(r, 2*time.Second, 5*time.Second)
	s.StaleAfter, s.HistoryEvery = 2*time.Second, 5*time.Second
	s.LoginRate, s.ResumeRate = oneOf(r, 0, 0, 0, 60), oneOf(r, 0, 30, 3)
	s.MessageRate, s.GuestRate = 20, 600
	s.MaxVisible = oneOf(r, 0, 500, 500, 2, 4)
	s.ViewRadius = oneOf[int64](r, 0, 700, 4096, 100_000, 100_000)
	s.SpawnSpread = max(1500, 2*s.ViewRadius)
	s.Speed = s.SpawnSpread / oneOf[int64](r, 3, 15)
	s.Spawn = oneOf(r,
		ecs.Position{},
		ecs.Position{X: ecs.Int128{Hi: 1 << 36}, Y: ecs.Int128{Hi: -1 << 36, Lo: math.MinInt64}}, // where the low words wrap
		ecs.Position{X: ecs.Int128{Hi: math.MaxInt64, Lo: -1}, Y: ecs.Int128{Hi: math.MinInt64}}, // a corner of space
	)
	for i := range 3 + r.rand.IntN(4) + 2*len(r.worlds) {
		r.players = append(r.players, &player{stem: fmt.Sprint("player", i), name: fmt.Sprint("player", i)})
	}
	if seed%5 == 2 {
		s.MaxPlayers, s.MaxQueue, r.bustle = oneOf(r, 2, 3), 3, 3
	}
	r.db.IDBlockSize = oneOf[ecs.Entity](r, 2, 4, 16)
	return r
}

func (r *run) clock() time.Time { return rig.Epoch.Add(r.now) }

func oneOf[T any](r *run, choices ...T) T { return choices[r.rand.IntN(len(choices))] }

func (r *run) chance(p float64) bool { return r.rand.Float64() < p }

// every is true about once in so many seconds, if asked in each round.
func (r *run) every(seconds float64) bool {
	return r.chance(1 / seconds / float64(r.settings.TickRate))
}

func (r *run) upTo(d time.Duration) time.Duration { return time.Duration(r.rand.Int64N(int64(d) + 1)) }

// storm lets players, operators and faults loose for a number of rounds.
func (r *run) storm(rounds int) {
	for range rounds {
		r.breakThings()
		r.restartWorlds()
		r.operate()
		r.operateOnLetters()
		r.operateOnRoles()
		r.rebind()
		r.operateOnMaintenance()
		r.connectPlayers()
		for _, p := range r.processes {
			for _, c := range p.clients {
				c.act()
			}
		}
		r.round()
	}
	r.counts["ticks under faults"] = r.counts["ticks"]
}

// round is the length of one tick, in which each process gets a turn.
func (r *run) round() {
	r.now += r.settings.TickLength()
	r.db.Now = r.clock()
	turns := slices.Clone(r.processes)
	r.rand.Shuffle(len(turns), func(i, j int) { turns[i], turns[j] = turns[j], turns[i] })
	for _, p := range turns {
		p.turn()
	}
}

// await runs rounds until nothing is amiss, which must be within a limit.
func (r *run) await(limit time.Duration, amiss func() string) {
	for deadline := r.now + limit; ; {
		what := amiss()
		if what == "" {
			return
		}
		r.check(r.now < deadline, "all settles", "after %v without faults: %s", limit, what)
		r.restartWorlds()
		r.round()
	}
}

// settle stops the faults, and sees that all comes to rest and that no player is locked out.
func (r *run) settle() {
	r.trouble, r.calm = 0, true
	for _, p := range r.processes {
		for _, c := range p.clients {
			if c.Mute = true; r.chance(0.5) && !c.Closed {
				c.Drop()
			}
		}
	}
	r.await(4*time.Minute, r.leftovers)
	r.endMaintenance()
	r.deleteForgotten()
	r.awaitReturns()
	for _, who := range r.players {
		r.mustGetIn(who)
		if account := r.db.Account(who.name); account != nil {
			account.Banned = false
			r.mustRepair(account)
		}
		for tries := 0; tries == 0 || r.hasLetters(who); tries++ { // the game may kick it
			r.check(tries < 10, "all settles", "%s never gets its letters", who.name)
			r.mustPlay(who)
		}
	}
	r.rescueStrays()
	r.await(3*time.Minute, func() string { return unless(len(r.db.Letters) == 0, "a world has not taken its letters") })
	r.checkDeletionsHeard()
	for player, claim := range r.db.Owners {
		// A load that outlives its session leaves a claim until the next login, which a deleted account never has.
		r.check(!claim.Current() || r.db.Accounts[player] == nil, "all settles", "%s still claims player %d", claim.World, player)
	}
	for _, p := range r.processes {
		p.machine.Stop(r.clock())
	}
	for deadline := r.now + time.Second; len(r.processes) > 0; r.round() {
		r.check(r.now < deadline, "all settles", "an idle world does not shut down")
	}
}

func (r *run) mustPlay(who *player) {
	c := oneOf(r, slices.DeleteFunc(slices.Clone(r.processes), func(p *process) bool { return p.tooOldFor(who) })...).connect(who)
	c.Send(r.credentials(who, protocol.TypeLogin))
	r.await(5*time.Second, func() string { return unless(c.Welcome != nil, who.name+" cannot log in") })
	r.await(3*time.Minute, func() string { return unless(c.Closed || !r.hasLetters(who), who.name+" has letters") })
	r.mustLeave(c)
}

func (r *run) mustLeave(c *client) {
	for end := r.now + 5*time.Second; r.now < end && !c.Closed; r.round() {
		c.Logout()
	}
	if !c.Closed { // the game holds it
		c.Drop()
	}
	r.await(3*time.Minute, func() string { return unless(c.at.World.Sessions.Of(c.Welcome.ID) == nil, c.who.name+" cannot leave") })
}

func unless(ok bool, complaint string) string {
	if ok {
		return ""
	}
	return complaint
}
