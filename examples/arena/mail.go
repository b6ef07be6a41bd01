package main

import (
	"context"
	"errors"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

const (
	mailboxSize = 20
	longestNote = 200                 // characters
	parcelWaits = 30 * 24 * time.Hour // for its addressee, and for room in the mailbox
)

// goods is some things of one kind, or nothing.
type goods struct {
	Item  item `json:"item,omitempty"`
	Count int  `json:"count,omitempty"`
}

func (g goods) count(into *game.Goods) { into.Add(string(g.Item), int64(g.Count)) }

// parcel is a letter, so it reaches a player who is offline or in another world, exactly once.
type parcel struct {
	From     string `json:"from"`
	Note     string `json:"note"`
	Goods    goods  `json:"goods"`
	Official bool   `json:"official,omitempty"` // from the game itself, so that no flood of notes can keep it out
}

// mailbox keeps parcels out of the bag, which death spills, until their owner collects them.
type mailbox struct {
	Parcels []delivery `json:"parcels"`
	Last    int        `json:"last"`
}

func (m mailbox) count(into *game.Goods) {
	for _, d := range m.Parcels {
		d.Parcel.Goods.count(into)
	}
}

func (m mailbox) full() bool { return len(m.Parcels) >= mailboxSize }

// delivery has a number, so that a second click cannot collect the next parcel.
type delivery struct {
	Number int    `json:"number"`
	Parcel parcel `json:"parcel"`
}

type findArgs struct {
	Name string `json:"name"`
}

type mailArgs struct {
	To    ecs.Entity `json:"to"` // from the query "find"
	Note  string     `json:"note"`
	Goods goods      `json:"goods"`
}

type collectArgs struct {
	Number int `json:"number"`
}

var errAfield = game.Reject("Goods change hands only in the camp or at home.")

func installMail(g *game.Game) {
	game.Component[mailbox](g, "mailbox", game.Saved, game.OwnerOnly, game.Default(mailbox{Parcels: []delivery{}}), game.Holds(mailbox.count))
	game.Query(g, "find", find)
	game.Command(g, "mail", mail, game.Cooldown(time.Second))
	game.Letter(g, "parcel", deliver, game.Returned(takeBack), game.Holds(func(p parcel, into *game.Goods) { p.Goods.count(into) }))
	game.Command(g, "collect", collect)
}

func find(ctx context.Context, _ ecs.Entity, args findArgs) (ecs.Entity, error) {
	player, err := game.FindPlayer(ctx, args.Name)
	if errors.Is(err, game.ErrNotFound) {
		return 0, game.Reject("Nobody has that name.")
	}
	return player, err
}

func mail(t *game.Tick, from ecs.Entity, args mailArgs) error {
	switch {
	case utf8.RuneCountInString(args.Note) > longestNote:
		return game.Reject("A note has at most %d characters.", longestNote)
	case args.Note == "" && args.Goods == goods{}:
		return game.Reject("Write a note, or add some goods.")
	}
	t.Post(args.To, parcel{From: t.Name(from), Note: args.Note, Goods: args.Goods}, game.Expires(t.Now().Add(parcelWaits)))
	return pack(t, from, args.Goods)
}

// sendOfficial posts a parcel from the game itself.
func sendOfficial(t *game.Tick, to ecs.Entity, from, note string, g goods, options ...game.PostOption) {
	t.Post(to, parcel{from, note, g, true}, options...)
}

func deliver(t *game.Tick, to ecs.Entity, p parcel) error {
	box := game.Edit[mailbox](t, to)
	if box.full() && !p.Official {
		return game.Reject("The mailbox is full.") // the letter waits, and is offered again
	}
	box.Last++
	box.Parcels = append(box.Parcels, delivery{box.Last, p})
	return nil
}

// takeBack handles a parcel that has waited too long, or whose addressee does not exist.
func takeBack(t *game.Tick, sender ecs.Entity, p parcel) error {
	if p.Official { // the sender, if any, is a buyer who has had the goods
		t.Burn(string(p.Goods.Item), int64(p.Goods.Count), "undeliverable")
		return nil
	}
	why := "Your parcel came back: its addressee is gone, or did not take it in 30 days."
	if p.Note != "" {
		why += " You wrote: " + p.Note
	}
	p.From, p.Note = "The post", why
	return deliver(t, sender, p)
}

func collect(t *game.Tick, from ecs.Entity, args collectArgs) error {
	box := game.Edit[mailbox](t, from)
	i := slices.IndexFunc(box.Parcels, func(d delivery) bool { return d.Number == args.Number })
	if i < 0 {
		return game.Reject("There is no such parcel.")
	}
	inside := box.Parcels[i].Parcel.Goods
	box.Parcels = slices.Delete(box.Parcels, i, i+1)
	return unpack(t, from, inside)
}

// pack takes goods out of a bag. Its refusal, like that of unpack, rolls back the whole command.
func pack(t *game.Tick, player ecs.Entity, g goods) error {
	switch {
	case g == goods{}:
		return nil
	case !isSafe(t, player): // or the hunted would mail their bags away
		return errAfield
	}
	return game.Edit[bag](t, player).Items.take(g.Item, g.Count)
}

// unpack puts goods into a bag.
func unpack(t *game.Tick, player ecs.Entity, g goods) error {
	switch {
	case g == goods{}:
		return nil
	case !isSafe(t, player):
		return errAfield
	}
	game.Edit[bag](t, player).Items.add(g.Item, g.Count)
	return nil
}
