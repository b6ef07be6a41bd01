package main

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
)

const (
	longestSay = 200 // characters
	everyone   = "everyone"
)

type sayArgs struct {
	Text string `json:"text"`
}

type whisperArgs struct {
	To   ecs.Entity `json:"to"` // from the query "findOnline"
	Text string     `json:"text"`
}

type said struct {
	Name    string `json:"name"`
	Text    string `json:"text"`
	Channel string `json:"channel"` // the command: say, shout or whisper
}

// A party is in one world, so its chat is a plain event. Shouts and whispers go by topics, which reach every world.
func installChat(g *game.Game) {
	game.Event[said](g, "said")
	g.OnJoin(func(t *game.Tick, player ecs.Entity) {
		t.Subscribe(player, everyone)
		t.Subscribe(player, earOf(player))
	})
	game.Command(g, "say", say, game.Cooldown(250*time.Millisecond))
	game.Command(g, "shout", shout, game.Cooldown(time.Second))
	game.Command(g, "whisper", whisper, game.Cooldown(500*time.Millisecond))
	game.Query(g, "findOnline", findOnline)
}

func earOf(player ecs.Entity) string { return fmt.Sprintf("player/%d", player) }

// utter checks a line. Its refusal rolls back the whole command, and so whatever was sent.
func utter(t *game.Tick, from ecs.Entity, channel, text string) (said, error) {
	if text = strings.TrimSpace(text); text == "" || utf8.RuneCountInString(text) > longestSay {
		return said{}, game.Reject("Say 1 to %d characters.", longestSay)
	}
	return said{t.Name(from), text, channel}, nil
}

func say(t *game.Tick, from ecs.Entity, args sayArgs) error {
	if partyOf(t, from) == 0 {
		return game.Reject("You are in no party.")
	}
	line, err := utter(t, from, "say", args.Text)
	t.SendNear(partyOf(t, from), line)
	return err
}

func shout(t *game.Tick, from ecs.Entity, args sayArgs) error {
	line, err := utter(t, from, "shout", args.Text)
	t.Publish(everyone, line)
	return err
}

func whisper(t *game.Tick, from ecs.Entity, args whisperArgs) error {
	line, err := utter(t, from, "whisper", args.Text)
	t.Publish(earOf(args.To), line)
	return err
}

// findOnline keeps a whisper from going unheard, since a topic stores nothing.
func findOnline(ctx context.Context, from ecs.Entity, args findArgs) (ecs.Entity, error) {
	player, err := find(ctx, from, args)
	if err != nil {
		return 0, err
	}
	worlds, err := game.Where(ctx, player)
	if err == nil && worlds[player] == "" {
		return 0, game.Reject("That player is not online. Send a note by mail.")
	}
	return player, err
}
