package simulation

import (
	"context"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/sim"
)

const (
	firstCoins      = 100
	deliberatePanic = "this command panics on purpose"
)

// number is what every component, event and command of this game carries.
type number struct {
	N int64 `json:"n"`
}

type (
	wallet  number // a player's coins
	chest   number // the coins in a persistent thing
	diary   number // a new page at each join and leave, so that no two saves are alike
	badge   number // public and saved; it comes and goes
	glow    number // public and not saved
	critter number // it wanders, hides and is not saved
	weather number // a resource
	chime   number // an event for all, numbered in order
	errand  number // a job
	shout   struct{ Text string }
)

// play is the game in one process, and what its hooks have witnessed there.
type play struct {
	*judge
	secrets
	subscriptions
	home ecs.Position
	area float64 // the side of the square in which things happen

	present map[ecs.Entity]bool   // between the join and leave hooks
	holds   map[ecs.Entity]uint64 // the tick at which each hold ends
	leftOn  map[ecs.Entity]int64  // the diary's page at the last leave
	bans    map[ecs.Entity]gameBan
	chimes  int64

	footprints footprints
	flow       mailFlow
	shared     *database // nil in a test that keeps no books
	ranks      bool
	release    release
	peers      map[string]release // of the other worlds, as of the directory that the core has
}

func newPlay(j *judge, home ecs.Position, area float64, s secrets) (*play, *sim.Registry) {
	p := &play{judge: j, secrets: s, home: home, area: area, present: map[ecs.Entity]bool{}, holds: map[ecs.Entity]uint64{}, leftOn: map[ecs.Entity]int64{}}
	registry, err := sim.Build(func(r *sim.Registry) { p.install((*game.Game)(r)) }, func(any) error { return nil })
	j.check(err == nil, "set-up", "%v", err)
	return p, registry
}

func (p *play) install(g *game.Game) {
	game.Component[wallet](g, "wallet", game.Saved, game.OwnerOnly, p.ranking(), p.leagues(), holdsCoins(func(w wallet) int64 { return w.N }))
	game.Component[chest](g, "chest", game.Saved, game.Public, holdsCoins(func(c chest) int64 { return c.N }))
	game.Component[diary](g, "diary", game.Saved)
	game.Component[badge](g, "badge", game.Saved, game.Public)
	game.Component[glow](g, "glow", game.Public)
	game.Component[critter](g, "critter")
	game.Resource[weather](g, "weather", game.Saved, game.Public)
	game.Event[chime](g, "chime")
	game.Event[shout](g, "shout")
	p.installLetters(g)
	p.installAccounts(g)
	p.installAdmission(g)

	commands := map[string]func(t *game.Tick, from ecs.Entity, n int64){
		"give": p.give, "stash": p.stash, "loot": p.loot, "fight": p.fight, "kick": p.kick, "shove": p.shove,
		"warp":   func(t *game.Tick, from ecs.Entity, _ int64) { p.warp(t, from) },
		"dress":  dress,
		"errand": func(t *game.Tick, from ecs.Entity, _ int64) { t.Start(errand{int64(from)}) },
		"shout":  func(t *game.Tick, from ecs.Entity, _ int64) { t.Send(from, shout{strings.Repeat("a", 2<<20)}) },
		"panic":  func(t *game.Tick, from ecs.Entity, n int64) { dress(t, from, n); panic(deliberatePanic) },
	}
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		game.Command(g, name, func(t *game.Tick, from ecs.Entity, a number) error {
			commands[name](t, from, a.N)
			return nil
		})
	}
	game.Query(g, "who", p.whoAmI)
	game.OperatorCommand(g, "weather", func(t *game.Tick, _ number) error {
		game.EditResource[weather](t).N = p.newPage()
		t.Reply(game.GetResource[weather](t))
		return nil
	})
	game.Job(g, "errand",
		func(_ context.Context, e errand) (glow, error) { return glow(e), nil },
		func(t *game.Tick, e errand, result glow, _ error) {
			if t.Exists(ecs.Entity(e.N)) {
				game.Set(t, ecs.Entity(e.N), result)
			}
		})

	p.installSecrets(g)
	p.installTopics(g)
	p.installAiming(g)
	g.Once("first-chest", func(t *game.Tick) { t.SpawnPersistent(p.home, chest{}) })
	g.OnCreate(p.create)
	p.installTransfers(g)
	p.installMishaps(g)
	g.OnJoin(p.join)
	g.OnLeave(p.leave)
	g.LimitStep(p.limitStep)
	g.System(game.Simulate, "wildlife", p.wildlife)
	g.System(game.Late, "chime", func(t *game.Tick) {
		p.chimes++
		t.SendAll(chime{p.chimes})
	}, game.Every(2*time.Second))
}

func (p *play) create(t *game.Tick, player ecs.Entity) {
	p.check(!game.Has[wallet](t, player) && !p.present[player], "hooks pair", "player %d is created again", player)
	game.Set(t, player, wallet{firstCoins})
	t.Mint(coin, firstCoins, "welcome")
}

func (p *play) join(t *game.Tick, player ecs.Entity) {
	p.check(!p.present[player], "hooks pair", "player %d joins twice", player)
	p.present[player] = true
	game.Set(t, player, diary{p.newPage()})
	p.meddle(t, player)
}

func (p *play) leave(t *game.Tick, player ecs.Entity, why game.Reason) {
	p.check(p.present[player], "hooks pair", "player %d leaves without having joined", player)
	if t.Number() < p.holds[player] && why != game.Kicked && why != game.ShutDown && !sailing(t, player) {
		w := (*sim.Tick)(t).World()
		p.check(t.Number() >= w.Sessions.Of(player).StoppedPlaying()+w.Settings.Ticks(time.Minute), "holds", "player %d leaves (%s) while held", player, why)
		p.count("hold cut short after a minute")
	}
	p.count("leave: " + string(why))
	p.meddle(t, player)
	p.leftOn[player] = p.newPage()
	game.Set(t, player, diary{p.leftOn[player]})
	delete(p.present, player)
	delete(p.holds, player)
	p.endWatches(player)
	p.endSubscriptions(player)
}

// meddle sometimes does from a hook what a command can do, to the hook's own player or to another.
func (p *play) meddle(t *game.Tick, player ecs.Entity) {
	n := t.Rand().Int64N(1000)
	switch t.Rand().IntN(20) {
	case 0:
		p.kick(t, player, n)
		p.count("kick from a hook")
	case 1:
		p.fight(t, player, n)
	case 2:
		p.warp(t, player)
	case 3, 4:
		p.give(t, player, n)
	case 5:
		p.stash(t, player, n)
	}
}

// nth picks among entities, or returns 0 if there are none.
func nth(all iter.Seq[ecs.Entity], n int64) ecs.Entity {
	if list := slices.Collect(all); len(list) > 0 {
		return list[n%int64(len(list))]
	}
	return 0
}

func having[T any](t *game.Tick) iter.Seq[ecs.Entity] {
	return func(yield func(ecs.Entity) bool) {
		game.All[T](t)(func(e ecs.Entity, _ T) bool { return yield(e) })
	}
}

func withdraw(t *game.Tick, from ecs.Entity, n int64) int64 {
	purse := game.Edit[wallet](t, from)
	coins := min(purse.N, 1+n%20)
	purse.N -= coins
	return coins
}

func (p *play) give(t *game.Tick, from ecs.Entity, n int64) {
	to, coins := nth(t.Players(), n), withdraw(t, from, n)
	game.Edit[wallet](t, to).N += coins
	if to != from && coins > 0 {
		p.count("trade")
	}
}

func (p *play) stash(t *game.Tick, from ecs.Entity, n int64) {
	coins := withdraw(t, from, n)
	if chests := slices.Collect(having[chest](t)); int(n%5) < len(chests) {
		game.Edit[chest](t, chests[n%5]).N += coins
	} else if p.spawned(func() ecs.Entity { return t.SpawnPersistent(p.somewhere(t), chest{coins}) }) {
		p.count("chest made")
	} else {
		game.Edit[wallet](t, from).N += coins
	}
}

func (p *play) loot(t *game.Tick, from ecs.Entity, n int64) {
	if e := nth(having[chest](t), n); e != 0 {
		game.Edit[wallet](t, from).N += game.Edit[chest](t, e).N
		if game.Edit[chest](t, e).N = 0; n%3 == 0 {
			t.Despawn(e)
			p.count("chest removed")
		}
	}
}

func (p *play) fight(t *game.Tick, _ ecs.Entity, n int64) {
	target, d := nth(t.Players(), n), time.Duration(t.Rand().IntN(4))*time.Second
	if t.Rand().IntN(15) == 0 {
		d = time.Hour
	}
	t.Hold(target, d)
	p.holds[target] = t.After(d)
}

func (p *play) kick(t *game.Tick, _ ecs.Entity, n int64) {
	t.Kick(nth(t.Players(), n), "by the game")
	p.count("kick by the game")
}

func dress(t *game.Tick, e ecs.Entity, n int64) {
	switch n % 5 {
	case 0:
		game.Remove[badge](t, e)
	case 1:
		game.Remove[glow](t, e)
	case 2:
		game.Set(t, e, glow{n})
	default:
		game.Set(t, e, badge{n})
	}
}

func (p *play) somewhere(t *game.Tick) ecs.Position {
	along := func() float64 { return (t.Rand().Float64() - 0.5) * p.area }
	return p.home.Add(ecs.Offset{X: along(), Y: along(), Z: along() / 4})
}

func (p *play) warp(t *game.Tick, e ecs.Entity) {
	to := p.somewhere(t)
	if t.Rand().IntN(10) == 0 {
		to = to.Add(ecs.Offset{X: -0x1p64}) // far away, and the same in the low 64 bits
	}
	t.Place(e, to)
	p.count("teleport")
}

// limitStep is a wall around the area, and now and then a trap.
func (p *play) limitStep(t *game.Tick, e ecs.Entity, step ecs.Offset) ecs.Offset {
	at := t.At(e).In(0)
	switch {
	case t.Rand().IntN(200) == 0 && !t.IsPlayer(e):
		t.Despawn(e)
	case p.home.To(at).Length() > p.area:
		t.Walk(e, at.To(p.home))
	}
	return step
}

func (p *play) wildlife(t *game.Tick) {
	roll, n := t.Rand().IntN(40), t.Rand().Int64N(1000)
	if roll > 7 {
		return
	}
	critters := slices.Collect(having[critter](t))
	if int(n%5) >= len(critters) {
		p.spawned(func() ecs.Entity { return t.Spawn(p.somewhere(t), critter{}) })
		return
	}
	switch e := critters[n%5]; roll {
	case 0:
		t.Despawn(e)
	case 1:
		t.Unplace(e)
	case 2:
		t.Unplace(e)
		p.warp(t, e)
	case 3:
		dress(t, e, t.Rand().Int64N(1000))
	case 4:
		game.EditResource[weather](t).N = p.newPage()
	case 5:
		if moved := nth(having[chest](t), n); moved != 0 {
			p.warp(t, moved)
		}
	default:
		t.Walk(e, p.home.To(p.somewhere(t)))
	}
}
