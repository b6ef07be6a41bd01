package game_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/persist"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/internal/store/memstore"
	"github.com/tickworld/tickworld/net/protocol"
)

type (
	hoard struct {
		Gold   int64
		Stacks []int64       `json:",omitempty"` // of more gold
		Swords []game.Serial `json:",omitempty"`
	}
	escrow   hoard // not saved
	treasury hoard // a resource
	tribute  hoard // a letter
)

func countHoard[T hoard | escrow | treasury | tribute](value T, goods *game.Goods) {
	h := hoard(value)
	goods.Add("gold", h.Gold)
	for _, stack := range h.Stacks {
		goods.Add("gold", stack)
	}
	for _, sword := range h.Swords {
		goods.AddUnique("sword", sword)
	}
}

// economy is a world with goods, whose one command runs what a test gives it. It keeps the ledger that its checkpoints write.
type economy struct {
	*rig.Server
	t          *testing.T
	client     *rig.Client
	rule       func(t *game.Tick)
	faults     strings.Builder
	ledger     []port.Movement
	alice, bob ecs.Entity
}

func (e *economy) install(g *game.Game) {
	game.Component[hoard](g, "hoard", game.Saved, game.Default(hoard{Gold: 100}), game.Holds(countHoard[hoard]))
	game.Component[escrow](g, "escrow", game.Holds(countHoard[escrow]))
	game.Resource[treasury](g, "treasury", game.Saved, game.Holds(countHoard[treasury]))
	game.Letter(g, "tribute", func(t *game.Tick, to ecs.Entity, sent tribute) error {
		own := game.Edit[hoard](t, to)
		own.Gold, own.Swords = own.Gold+sent.Gold, append(own.Swords, sent.Swords...)
		return nil
	}, game.Holds(countHoard[tribute]))
	command(func(t *game.Tick, _ ecs.Entity) error { e.rule(t); return nil })(g)
}

func newEconomy(t *testing.T) *economy {
	e := &economy{t: t, alice: 1, bob: 2}
	e.start(memstore.New(), e.install)
	return e
}

func (e *economy) start(store *memstore.Store, install func(*game.Game)) {
	registry, err := sim.Build(func(r *sim.Registry) { install((*game.Game)(r)) }, func(any) error { return nil })
	equal(e.t, err, nil)
	settings := port.DefaultSettings()
	settings.SaveEvery, settings.LoginRate = settings.TickLength(), 0
	e.Server, err = rig.Start(rig.Config{Game: registry, Settings: settings, Store: store, Name: "main", Fault: func(err error) { fmt.Fprintln(&e.faults, err) }})
	equal(e.t, err, nil)
	e.client = e.Connect().Login("Alice")
	e.Connect().Login("Bob")
	e.steps(5)
}

// steps runs some ticks, and describes the movements that they wrote.
func (e *economy) steps(ticks int) (moved []string) {
	side := func(h port.Holder) string {
		return [...]string{"outside", fmt.Sprint(h.Entity % port.FirstNonPlayerID), fmt.Sprint("mail to ", h.Entity)}[h.Place]
	}
	for range ticks {
		if e.Step(); e.Out.Checkpoint != nil {
			for _, m := range e.Out.Checkpoint.Movements {
				e.ledger, moved = append(e.ledger, m), append(moved, strings.TrimSpace(fmt.Sprintf("%d %s: %s > %s %s", m.Count, m.Kind, side(m.From), side(m.To), m.Reason)))
			}
		}
	}
	return moved
}

func (e *economy) try(rule func(t *game.Tick)) (protocol.Reply, []string) {
	e.rule = rule
	seq := e.client.Command("do", nil)
	moved := e.steps(5)
	reply, _ := e.client.Reply(seq)
	return reply, moved
}

func (e *economy) books(rule func(t *game.Tick), want ...string) {
	e.t.Helper()
	_, moved := e.try(rule)
	equal(e.t, e.faults.String(), "")
	equal(e.t, moved, want)
}

func (e *economy) tick() *game.Tick { return (*game.Tick)(e.World.AsTick()) }

func pay(t *game.Tick, e ecs.Entity, gold int64) { game.Edit[hoard](t, e).Gold += gold }

func TestAWrongRuleIsRolledBackAndToldWhatToDo(t *testing.T) {
	for want, rule := range map[string]func(t *game.Tick){
		`5 "gold" came from nowhere (the "hoard" of player 2 gained 5): take as much from another holder, or if it is new, call t.Mint`: func(t *game.Tick) { pay(t, 2, 5) },
		`1 "gold" went missing (the "hoard" of player 1 lost 5; the "hoard" of player 2 gained 4): give as much to another holder, or if it is used up, call t.Burn`: func(t *game.Tick) {
			pay(t, 1, -5)
			pay(t, 2, 4)
		},
		`no value gained or lost any "gold" (7 minted for "quest"): t.Mint and t.Burn only declare a change`: func(t *game.Tick) { t.Mint("gold", 7, "quest") },
		"whose Holds counts that kind\n" + `7 "gold" came from nowhere`:                                      func(t *game.Tick) { t.Mint("Gold", 7, "quest"); pay(t, 1, 7) },
		`5 "gold" came from nowhere`: func(t *game.Tick) { // a gift to oneself
			from, to := value(game.Get[hoard](t, 1)), value(game.Get[hoard](t, 1))
			from.Gold, to.Gold = from.Gold-5, to.Gold+5
			game.Set(t, 1, from)
			game.Set(t, 1, to)
		},
		`the "hoard" of player 2 would hold -400 "gold", and no count may be below zero`: func(t *game.Tick) { pay(t, 1, 500); pay(t, 2, -500) },
		`would hold -5 "gold"`:                   func(t *game.Tick) { game.Edit[hoard](t, 1).Stacks = []int64{-5, 5} },
		`would hold -9223372036854775709 "gold"`: func(t *game.Tick) { t.Mint("gold", math.MaxInt64, "jackpot"); pay(t, 1, math.MaxInt64) },
		`which is past the largest int64`:        func(t *game.Tick) { game.Edit[hoard](t, 1).Stacks = []int64{math.MaxInt64, math.MaxInt64, 2} },
		`"tribute" to player 2 would hold -5`:    func(t *game.Tick) { pay(t, 1, 5); t.Post(2, tribute{Gold: -5}) },
		`the letter "tribute" to a world gained`: func(t *game.Tick) { t.PostWorld("main", tribute{Gold: 5}) },
		`the resource "treasury" gained 5`:       func(t *game.Tick) { game.EditResource[treasury](t).Gold += 5 },
		`100 "gold" went missing`:                func(t *game.Tick) { game.Remove[hoard](t, 1) },
		`make that entity with SpawnPersistent`:  func(t *game.Tick) { pay(t, 1, -5); t.Spawn(hoard{Gold: 5}) },
		`register "escrow" as game.Saved`:        func(t *game.Tick) { pay(t, 1, -5); game.Set(t, 1, escrow{Gold: 5}) },
		`Mint of -1 "gold": the count must not`:  func(t *game.Tick) { t.Mint("gold", -1, "") },
		`Burn of -1 "gold": the count must not`:  func(t *game.Tick) { t.Burn("gold", -1, "") },
		`1 "sword" with the serial 9 came from`:  func(t *game.Tick) { game.Edit[hoard](t, 1).Swords = []game.Serial{9} },
		`call t.MintUnique, and use the serial`: func(t *game.Tick) {
			sword := t.MintUnique("sword", "forge")
			game.Edit[hoard](t, 1).Swords = []game.Serial{sword, sword}
		},
		`6 "gold" went missing`: func(t *game.Tick) { // a despawn excuses only what its entity held
			t.Mint("gold", 3, "drop")
			t.Despawn(t.Spawn(hoard{Gold: 3}))
			pay(t, 1, -6)
		},
	} {
		e := newEconomy(t)
		reply, moved := e.try(rule)
		mentions(t, e.faults.String(), "command/do", want)
		equal(t, []any{reply.Code, len(moved)}, []any{protocol.Internal, 0})
		equal(t, []hoard{value(game.Get[hoard](e.tick(), 1)), value(game.Get[hoard](e.tick(), 2))}, []hoard{{Gold: 100}, {Gold: 100}})
	}
}

func TestTheLedgerSaysWhoGaveWhatToWhom(t *testing.T) {
	e := newEconomy(t)
	equal(t, len(e.ledger), 2)
	equal(t, e.ledger[0], port.Movement{At: e.ledger[0].At, Amount: port.Amount{Good: port.Good{Kind: "gold"}, Count: 100}, To: port.Holder{Place: port.OnEntity, Entity: 1}, Reason: "default"})
	e.books(func(t *game.Tick) { pay(t, 1, -10); pay(t, 2, 9); t.Burn("gold", 1, "fee") }, "1 gold: 1 > outside fee", "9 gold: 1 > 2")
	equal(t, e.ledger[2].Rule, "command/do")
	e.books(func(t *game.Tick) { pay(t, 1, -10); game.Edit[hoard](t, 1).Stacks = []int64{10} })
	e.books(func(t *game.Tick) {
		pay(t, 2, 7)
		pay(t, 1, -3)
		t.Mint("gold", 7, "quest")
		game.EditResource[treasury](t).Gold += 3
	},
		"7 gold: outside > 2 quest", "3 gold: 1 > 0")
	e.books(func(t *game.Tick) { t.Mint("gold", 10, "wage"); t.Burn("gold", 1, "tax"); pay(t, 1, 9) },
		"10 gold: outside > 1 wage", "1 gold: 1 > outside tax")
	e.books(func(t *game.Tick) { t.Post(2, tribute{Swords: []game.Serial{t.MintUnique("sword", "forge")}}) },
		"1 sword: outside > mail to 2 forge", "1 sword: mail to 2 > 2")
	e.books(func(t *game.Tick) {
		own := game.Edit[hoard](t, 2)
		t.BurnUnique("sword", own.Swords[0], "broken")
		t.Mint("sword", 1, "plain")
		own.Swords[0] = 0
	}, "1 sword: outside > 2 plain", "1 sword: 2 > outside broken")
}

func TestLootIsBookedOnceItIsStoredAndADespawnMayDestroyIt(t *testing.T) {
	e := newEconomy(t)
	var monster, corpse, chest ecs.Entity
	e.books(func(t *game.Tick) { t.Mint("gold", 10, "monster"); monster = t.Spawn(hoard{Gold: 10}) })
	e.books(func(t *game.Tick) { corpse = t.Spawn(escrow{Gold: 10}); t.Despawn(monster) })
	e.books(func(t *game.Tick) { pay(t, 1, 6); t.Despawn(corpse) }, "6 gold: outside > 1 monster")
	e.books(func(t *game.Tick) { pay(t, 1, -50); chest = t.SpawnPersistent(hoard{Gold: 50}) }, "50 gold: 1 > 2")
	e.books(func(t *game.Tick) { pay(t, 2, 20); t.Despawn(chest) }, "30 gold: 2 > outside despawned", "20 gold: 2 > 2")
}

func TestLootOfSeveralOriginsKeepsEachOnesReason(t *testing.T) {
	e := newEconomy(t)
	var boss, corpse ecs.Entity
	e.books(func(t *game.Tick) {
		t.Mint("gold", 10, "monster")
		t.Mint("gold", 5, "bounty")
		boss = t.Spawn(hoard{Gold: 15, Swords: []game.Serial{t.MintUnique("sword", "common"), t.MintUnique("sword", "rare")}})
	})
	e.books(func(t *game.Tick) { t.Burn("gold", 2, "decay"); pay(t, boss, -2) })
	e.books(func(t *game.Tick) { corpse = t.Spawn(value(game.Get[hoard](t, boss))); t.Despawn(boss) })
	e.books(func(t *game.Tick) { pay(t, corpse, -9); pay(t, 1, 9) }, "8 gold: outside > 1 monster", "1 gold: outside > 1 bounty")
	e.books(func(t *game.Tick) {
		pay(t, 2, 4)
		game.Edit[hoard](t, 2).Swords = value(game.Get[hoard](t, corpse)).Swords
		t.Despawn(corpse)
	}, "4 gold: outside > 2 bounty", "1 sword: outside > 2 common", "1 sword: outside > 2 rare")
}

func TestOneRuleMayDestroyAStoredChestAndTurnAMonsterIntoLoot(t *testing.T) {
	for corpseGold, want := range map[int64]string{10: "", 11: "make that entity with SpawnPersistent"} {
		e := newEconomy(t)
		var monster, chest ecs.Entity
		e.books(func(t *game.Tick) { t.Mint("gold", 10, "monster"); monster = t.Spawn(hoard{Gold: 10}) })
		e.books(func(t *game.Tick) { pay(t, 1, -30); chest = t.SpawnPersistent(hoard{Gold: 30}) }, "30 gold: 1 > 1")
		sweep := func(t *game.Tick) { t.Despawn(chest); t.Despawn(monster); t.Spawn(hoard{Gold: corpseGold}) }
		if want == "" {
			e.books(sweep, "30 gold: 1 > outside despawned")
		} else {
			e.try(sweep)
			mentions(t, e.faults.String(), `1 stored "gold" would move`, want)
		}
	}
}

func TestWhatEntersOrLeavesByAnotherWayIsBookedUnderItsOwnReason(t *testing.T) {
	e := newEconomy(t)
	game.Set(e.tick(), e.alice, hoard{Gold: -5}) // as an old save may have
	equal(t, e.steps(2), []string{"105 gold: 1 > outside operator"})
	e.books(func(t *game.Tick) { pay(t, 1, 2); pay(t, 2, -2) }, "2 gold: 2 > 1")
	reply, _ := e.try(func(t *game.Tick) { pay(t, 1, -1); pay(t, 2, 1) })
	equal(t, reply.Code, protocol.Internal)

	e.Ask(port.Request{Post: &port.Post{To: port.Address{Player: 2}, Type: "tribute", Body: []byte(`{"Gold":4}`)}})
	equal(t, e.steps(5), []string{"4 gold: outside > mail to 2 outside", "4 gold: mail to 2 > 2"})

	e.client.Logout()
	e.steps(5)
	e.Ask(port.Request{Repair: &port.Repair{Player: 1, Name: "Alice", Save: []byte(`{"position":["0","0","0"],"components":{"hoard":{"version":1,"data":{"Gold":7},"goods":[{"kind":"gold","count":999}]}}}`)}})
	e.steps(10)
	last, _ := e.Store.Ledger.OfPlayer(t.Context(), 1, 0, 1)
	equal(t, []any{last[0].Count, last[0].To.Entity, last[0].Reason}, []any{int64(10), e.alice, "operator"})

	e.ledger = nil
	e.start(e.Store, func(g *game.Game) {
		game.Component[hoard](g, "hoard", game.Saved, game.Holds(countHoard[hoard]), game.Migrate(func(h hoard) hoard { return hoard{Gold: 2 * h.Gold} }))
		game.Resource[treasury](g, "bank", game.Saved, game.Default(treasury{Gold: 1000}), game.Holds(countHoard[treasury]))
	})
	e.start(e.Store, func(g *game.Game) {
		game.Component[hoard](g, "hoard", game.Saved, game.Migrate(func(h hoard) hoard { return h }))
		game.Resource[treasury](g, "bank", game.Saved, game.Default(treasury{Gold: 1000}), game.Holds(countHoard[treasury]))
	})
	var story []string
	for _, m := range e.ledger {
		story = append(story, fmt.Sprint(m.Reason, " ", m.Count, " ", m.To.Place == port.OnEntity))
	}
	equal(t, story, []string{"default 1000 true", "migration 7 true", "migration 102 true", "migration 14 false", "migration 204 false"})
}

// The player may have given the item away between the operator's check and the end of its session.
func TestARepairReplacesOnlyTheSaveThatItWasCheckedAgainst(t *testing.T) {
	e := newEconomy(t)
	e.client.Logout()
	e.steps(5)
	repair := port.Repair{Player: 1, Name: "Alice", Save: []byte(`{"position":["0","0","0"],"components":{"hoard":{"version":1,"data":{"Gold":100,"Swords":[7]}}}}`)}
	stored := e.Store.Account("Alice")
	repair.Replaces = new(port.Loaded).Digest()
	refused := e.Ask(port.Request{Repair: new(repair)})
	e.steps(10)
	mentions(t, e.Answers[refused].Message, "save changed", "nothing was written")
	equal(t, len(persist.Booked(stored.Save, stored.Parts)), 1)
	repair.Replaces = (&port.Loaded{Save: stored.Save, Parts: stored.Parts}).Digest()
	e.Ask(port.Request{Repair: &repair})
	e.steps(10)
	equal(t, len(persist.Booked(stored.Save, stored.Parts)), 2)
}

func TestMistakesInDeclaringGoods(t *testing.T) {
	for want, install := range map[string]func(*game.Game){
		`its Holds function takes a game_test.hoard, not a game_test.clock`: component[clock]("x", game.Holds(countHoard[hoard])),
		`its default holds the unique "sword" 7`:                            component[hoard]("x", game.Default(hoard{Swords: []game.Serial{7}}), game.Holds(countHoard[hoard])),
		`its default holds -1 "gold"`:                                       component[hoard]("x", game.Default(hoard{Gold: -1}), game.Holds(countHoard[hoard])),
		`the game declares no goods`:                                        func(g *game.Game) { g.OnStart(func(t *game.Tick) { t.Mint("gold", 1, "") }) },
		`the books of once/chest do not balance`: func(g *game.Game) {
			saving[hoard]("x", game.Holds(countHoard[hoard]))(g)
			g.Once("chest", func(t *game.Tick) { t.SpawnPersistent(hoard{Gold: 1}) })
		},
	} {
		s := &spy{}
		mentions(t, s.untilFatal(func() { start(s, install) }), "the game cannot start", want)
	}
}

// Random rules, most of them wrong, and some with crowds of holders.
func TestWhateverCommitsLeavesTheStoredGoldEqualToTheLedgers(t *testing.T) {
	e, random, committed := newEconomy(t), rand.New(rand.NewPCG(1, 1)), 0
	for round := range 400 {
		reply, _ := e.try(func(t *game.Tick) {
			steps := 1 + random.IntN(3)
			if round%40 == 39 {
				for range 100 {
					t.Mint("gold", 2, "crowd")
					t.Spawn(hoard{Gold: 1})
					t.SpawnPersistent(hoard{Gold: 1})
				}
			}
			for range steps {
				all, n := holders[hoard](t), random.Int64N(4)
				from, to := all[random.IntN(len(all))], all[random.IntN(len(all))]
				switch random.IntN(8) {
				case 0:
					t.Mint("gold", n, "luck")
					pay(t, to, n)
				case 1:
					t.Burn("gold", n, "loss")
					pay(t, from, -n)
				case 2:
					pay(t, from, -n)
					t.Post(e.bob, tribute{Gold: n})
				case 3:
					pay(t, to, n-1)
				case 4:
					if !t.IsPlayer(from) && from != to {
						pay(t, to, min(n, value(game.Get[hoard](t, from)).Gold))
						t.Despawn(from)
					}
				default:
					pay(t, from, -n)
					pay(t, to, n)
				}
			}
		})
		if reply.OK {
			committed++
		}
	}
	e.Run(time.Second)
	var booked, stored int64
	for _, m := range e.ledger {
		booked += m.Count*int64(min(m.To.Place, 1)) - m.Count*int64(min(m.From.Place, 1))
	}
	for holder, h := range game.All[hoard](e.tick()) {
		if slot := e.World.Entities.MustFind(holder); e.World.Saves.Keeps(slot) {
			stored += h.Gold
			equal(t, h.Gold >= 0, true)
		}
	}
	equal(t, []any{booked, committed > 50 && committed < 350}, []any{stored, true})
	account := e.Store.Account("Bob")
	equal(t, slices.Equal(persist.Booked(account.Save, account.Parts), []port.Amount{{Good: port.Good{Kind: "gold"}, Count: value(game.Get[hoard](e.tick(), e.bob)).Gold}}), true)
}
