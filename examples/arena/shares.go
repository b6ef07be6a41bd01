package main

import (
	"maps"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

const shareWithin = 20 * metre // of a kill in the open; a crypt counts whole

// foes are the players who have hurt a monster.
type foes struct{ Players []ecs.Entity }

// share is a letter to a player who was not there to pick it up. It waits for any length of time.
type share struct {
	Glory  int   `json:"glory"`
	Spoils items `json:"spoils,omitempty"`
}

// shared tells a player that a share has come.
type shared share

func installShares(g *game.Game) {
	game.Component[foes](g, "foes")
	game.Event[shared](g, "shared")
	game.Letter(g, "share", func(t *game.Tick, to ecs.Entity, s share) error {
		awardGlory(t, to, s.Glory)
		game.Edit[bag](t, to).Items.addAll(s.Spoils)
		t.Send(to, shared(s))
		return nil
	}, game.Returned(func(t *game.Tick, _ ecs.Entity, s share) error { // its player has been deleted
		for kind, count := range s.Spoils {
			t.Burn(string(kind), int64(count), "undeliverable")
		}
		return nil
	}), game.Holds(func(s share, into *game.Goods) { s.Spoils.count(into) }))
	g.OnLeave(func(t *game.Tick, player ecs.Entity, _ game.Reason) { takeSharesAlong(t, player) })
}

func noteFoe(t *game.Tick, e, player ecs.Entity) {
	if f, _ := game.Get[foes](t, e); !slices.Contains(f.Players, player) {
		game.Set(t, e, foes{append(f.Players, player)})
	}
}

// sharersOf lists all who hurt a monster, and those of their parties who are near it or lost their link near it.
func sharersOf(t *game.Tick, e ecs.Entity) []ecs.Entity {
	f, _ := game.Get[foes](t, e)
	at, sharers := t.At(e), f.Players
	for _, foe := range f.Players {
		for _, m := range membersOf(t, partyOf(t, foe)) {
			there, known := m.position(t)
			if known && there.Space() == at.Space() && (inCrypt(t, e) || there.To(at).Length() <= shareWithin) {
				sharers = append(sharers, m.Player)
			}
		}
	}
	slices.Sort(sharers)
	return slices.Compact(sharers)
}

// shareOut splits a monster's glory evenly, rounding up. In the open its spoils go to the quickest;
// in a crypt, each sharer gets spoils of its own.
func shareOut(t *game.Tick, e ecs.Entity, s species) {
	if !inCrypt(t, e) {
		dropLoot(t, t.At(e), s.mintSpoils(t), 0)
	}
	sharers := sharersOf(t, e)
	for _, player := range sharers {
		due := share{Glory: (s.glory + len(sharers) - 1) / len(sharers)}
		if inCrypt(t, e) {
			due.Spoils = s.mintSpoils(t)
		}
		if t.Exists(player) && t.At(player).Space() == t.At(e).Space() {
			awardGlory(t, player, due.Glory)
			dropLoot(t, t.At(e), due.Spoils, player)
		} else {
			t.Post(player, due)
		}
	}
}

func (s species) mintSpoils(t *game.Tick) items {
	spoils := maps.Clone(s.spoils)
	if t.Rand().IntN(4) == 0 {
		spoils.add(potion, 1)
	}
	return spoils.mint(t, "spoils")
}

// takeSharesAlong posts a player what it has yet to pick up in a crypt, since that may close before it is back.
func takeSharesAlong(t *game.Tick, player ecs.Entity) {
	for e := range lootByFinder.Find(t, player) {
		if pile, _ := game.Get[loot](t, e); inCrypt(t, e) {
			t.Post(player, share{Spoils: pile.Items})
			t.Despawn(e)
		}
	}
}
