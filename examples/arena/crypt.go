package main

import (
	"cmp"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/tiles"
)

const cryptWaits = 2 * time.Minute // with nobody in it

type stage string

const (
	guarded stage = "guarded" // the lich sleeps while a guard stands
	risen   stage = "risen"
	enraged stage = "enraged" // at half its health it has called for help
	cleared stage = "cleared"
)

// crypt is a space: one party's copy of the dungeon. Everyone inside is sent it, and nobody else.
// It is not saved, so after a restart its players find themselves at the door.
type crypt struct {
	Stage  stage  `json:"stage"`
	Guards int    `json:"guards"`
	Boss   health `json:"boss"`

	Party  ecs.Entity `json:"-"`
	Lich   ecs.Entity `json:"-"`
	Closes uint64     `json:"-"` // a tick, once it is empty
}

type shownOut struct{}

var (
	errInCrypt = game.Reject("That would put you out of your party's crypt. Pick up your loot and walk out first.")

	throne        = landmark(cryptMap, "throne")
	cryptsByParty = game.NewIndex(func(c crypt) ecs.Entity { return c.Party })
)

func installCrypt(g *game.Game) {
	game.Component[crypt](g, "crypt", game.Space, game.Public, cryptsByParty)
	game.Event[shownOut](g, "shownOut")
	game.Each(g, game.Late, "crypts", func(t *game.Tick, space ecs.Entity, before crypt) error {
		c := before
		c.advance(t, space)
		c.mindVisitors(t, space)
		if c.Closes != 0 && t.Number() >= c.Closes {
			t.Despawn(space) // with its monsters and its loot
		} else if c != before {
			game.Set(t, space, c)
		}
		return nil
	})
}

func inCrypt(t *game.Tick, e ecs.Entity) bool { return game.Has[crypt](t, t.At(e).Space()) }

// cryptFor returns the copy that a player's party is in. Once that is cleared and left, they get a new one.
func cryptFor(t *game.Tick, player ecs.Entity) ecs.Entity {
	group := partyFor(t, player)
	for space := range cryptsByParty.Find(t, group) {
		if c, _ := game.Get[crypt](t, space); c.Stage != cleared || c.Closes == 0 {
			return space
		}
	}
	space := t.Spawn(crypt{Stage: guarded, Party: group}, tiles.Level{Map: cryptMap.Name()})
	fillLairs(t, cryptMap, space)
	return space
}

// advance moves the fight from stage to stage.
func (c *crypt) advance(t *game.Tick, space ecs.Entity) {
	c.Boss, _ = game.Get[health](t, c.Lich)
	c.Guards = 0
	for e := range game.All[monster](t, game.In(space)) {
		if e != c.Lich {
			c.Guards++
		}
	}
	switch {
	case c.Stage == guarded:
		if c.Guards == 0 {
			c.Stage, c.Lich = risen, spawnMonster(t, "lich", throne.At.In(space))
			c.Boss, _ = game.Get[health](t, c.Lich)
		}
	case !t.Exists(c.Lich):
		c.Stage = cleared
	case c.Stage == risen && c.Boss.Points <= c.Boss.Most/2:
		c.Stage = enraged
		for range 3 {
			spawnMonster(t, "skeleton", throne.At.In(space))
		}
	}
}

// mindVisitors shows out those who were away for so long that they lost their place in the party,
// and starts the clock when nobody is left.
func (c *crypt) mindVisitors(t *game.Tick, space ecs.Entity) {
	closes := cmp.Or(c.Closes, t.After(cryptWaits))
	for player := range t.Players(game.In(space)) {
		if partyOf(t, player) == c.Party {
			closes = 0
		} else {
			travel(t, player, 0)
			t.Send(player, shownOut{})
		}
	}
	c.Closes = closes
}
