package main

import (
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

const (
	partySize  = 4
	partyWaits = 2 * time.Minute // for a member who has left the world
)

// party is an entity with no position. Its members watch it and each other, which is all that it takes
// for them to get its chat, and one another's health and place, from any distance and in any space.
type party struct {
	Members []member `json:"members"`
}

// member keeps the name, for the time that the player is away.
type member struct {
	Player ecs.Entity    `json:"player"`
	Name   string        `json:"name"`
	Lapses uint64        `json:"-"` // the tick at which one who is away loses the place
	Lost   *ecs.Position `json:"-"` // where its link went down, if that is why it is away
}

// position returns where a member is, or where it lost its link.
func (m member) position(t *game.Tick) (at ecs.Position, known bool) {
	if !t.Exists(m.Player) && m.Lost != nil {
		return *m.Lost, true
	}
	return t.Position(m.Player)
}

// inParty leads from a member to the party.
type inParty struct{ Party ecs.Entity }

func installParties(g *game.Game) {
	game.Component[party](g, "party", game.Watchers)
	game.Component[inParty](g, "inParty")
	game.Command(g, "leaveParty", func(t *game.Tick, from ecs.Entity, _ struct{}) error {
		if inCrypt(t, from) {
			return errInCrypt
		}
		leaveParty(t, partyOf(t, from), from)
		return nil
	})
	g.OnJoin(rejoinParty)
	g.OnLeave(keepPlace)
	game.Each(g, game.Late, "rollCall", rollCall, game.Every(time.Second))
}

// partyOf returns a player's party, or 0.
func partyOf(t *game.Tick, player ecs.Entity) ecs.Entity {
	in, _ := game.Get[inParty](t, player)
	return in.Party
}

// partyFor returns a player's party, and founds a party of one if need be.
func partyFor(t *game.Tick, player ecs.Entity) ecs.Entity {
	if partyOf(t, player) == 0 {
		joinParty(t, t.Spawn(party{}), player)
	}
	return partyOf(t, player)
}

func allied(t *game.Tick, a, b ecs.Entity) bool {
	return partyOf(t, a) != 0 && partyOf(t, a) == partyOf(t, b)
}

func membersOf(t *game.Tick, group ecs.Entity) []member {
	p, _ := game.Get[party](t, group)
	return p.Members
}

func joinParty(t *game.Tick, group, player ecs.Entity) {
	leaveParty(t, partyOf(t, player), player)
	game.Set(t, group, party{append(membersOf(t, group), member{Player: player, Name: t.Name(player)})})
	watchParty(t, group, player)
}

func watchParty(t *game.Tick, group, player ecs.Entity) {
	game.Set(t, player, inParty{group})
	t.Watch(player, group)
	for _, m := range membersOf(t, group) {
		if t.Exists(m.Player) {
			t.Watch(player, m.Player)
			t.Watch(m.Player, player)
		}
	}
}

func keepPlace(t *game.Tick, player ecs.Entity, why game.Reason) {
	for i, m := range membersOf(t, partyOf(t, player)) {
		if m.Player == player {
			m.Lapses, m.Lost = t.After(partyWaits), nil
			if why == game.Disconnected {
				m.Lost = new(t.At(player))
			}
			game.Edit[party](t, partyOf(t, player)).Members[i] = m
		}
	}
}

// rejoinParty renews the watches, which ended when the player left the world.
func rejoinParty(t *game.Tick, player ecs.Entity) {
	game.Remove[inParty](t, player)
	for group, p := range game.All[party](t) {
		if slices.ContainsFunc(p.Members, func(m member) bool { return m.Player == player }) {
			watchParty(t, group, player)
		}
	}
}

func leaveParty(t *game.Tick, group, player ecs.Entity) {
	if group == 0 {
		return
	}
	if t.Exists(player) {
		game.Remove[inParty](t, player)
	}
	rest := slices.DeleteFunc(membersOf(t, group), func(m member) bool { return m.Player == player })
	t.Unwatch(player, group)
	for _, m := range rest {
		t.Unwatch(player, m.Player)
		t.Unwatch(m.Player, player)
	}
	if game.Set(t, group, party{rest}); len(rest) == 0 {
		t.Despawn(group)
	}
}

// rollCall notes new names, such as one that a guest has claimed, and drops those who have been away too long.
func rollCall(t *game.Tick, group ecs.Entity, p party) error {
	for i, m := range p.Members {
		if t.Exists(m.Player) && m.Name != t.Name(m.Player) {
			game.Edit[party](t, group).Members[i].Name = t.Name(m.Player)
		}
	}
	for _, m := range p.Members {
		if !t.Exists(m.Player) && t.Number() >= m.Lapses {
			leaveParty(t, group, m.Player)
		}
	}
	return nil
}
