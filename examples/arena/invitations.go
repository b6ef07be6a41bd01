package main

import (
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

const invitationLasts = 30 * time.Second

// invitation is an offer to join a player's party. A player has one at a time, so nobody can swap it under a click.
type invitation struct {
	From  ecs.Entity `json:"-"`
	Name  string     `json:"name"`
	Until uint64     `json:"-"` // a tick
}

// turnedDown tells a host that an invitation was declined, or had no answer in time.
type turnedDown struct {
	Name   string `json:"name"`
	Lapsed bool   `json:"lapsed"`
}

type inviteArgs struct {
	Name string `json:"name"`
}

var errPartyFull = game.Reject("A party has at most %d members.", partySize)

func installInvitations(g *game.Game) {
	game.Component[invitation](g, "invitation", game.OwnerOnly)
	game.Event[turnedDown](g, "turnedDown")
	game.Command(g, "invite", invite, game.Cooldown(time.Second))
	game.Command(g, "accept", accept)
	game.Command(g, "decline", func(t *game.Tick, from ecs.Entity, _ struct{}) error {
		turnDown(t, from, false)
		return nil
	})
	game.Each(g, game.Late, "lapse", func(t *game.Tick, guest ecs.Entity, offer invitation) error {
		if t.Number() >= offer.Until {
			turnDown(t, guest, true)
		}
		return nil
	}, game.Every(time.Second))
}

func invite(t *game.Tick, from ecs.Entity, args inviteArgs) error {
	guest, found := t.PlayerNamed(args.Name)
	switch {
	case !found:
		return game.Reject("Nobody of that name is on this shore.")
	case guest == from || allied(t, from, guest):
		return game.Reject("%s is with you already.", t.Name(guest))
	case game.Has[invitation](t, guest):
		return game.Reject("%s has an invitation to answer.", t.Name(guest))
	case len(membersOf(t, partyOf(t, from))) >= partySize:
		return errPartyFull
	}
	game.Set(t, guest, invitation{from, t.Name(from), t.After(invitationLasts)})
	return nil
}

func accept(t *game.Tick, from ecs.Entity, _ struct{}) error {
	offer, _ := game.Get[invitation](t, from)
	switch {
	case !t.Exists(offer.From):
		return game.Reject("Nobody is waiting for your answer.")
	case allied(t, from, offer.From): // they invited each other
	case inCrypt(t, from):
		return errInCrypt
	case len(membersOf(t, partyOf(t, offer.From))) >= partySize:
		return errPartyFull
	default:
		joinParty(t, partyFor(t, offer.From), from)
	}
	game.Remove[invitation](t, from)
	return nil
}

func turnDown(t *game.Tick, guest ecs.Entity, lapsed bool) {
	if offer, _ := game.Get[invitation](t, guest); t.Exists(offer.From) {
		t.Send(offer.From, turnedDown{t.Name(guest), lapsed})
	}
	game.Remove[invitation](t, guest)
}
