package main

import (
	"strings"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game/gametest"
)

func TestAShoutReachesBothShoresAndAWhisperOneEar(t *testing.T) {
	here, _ := twoShores(t)
	alice, bob, eve := here.Join("Alice"), joinWith(here, "Bob", items{gem: 1}), here.Join("Eve")
	cross(here, bob)
	for _, bad := range []string{" ", strings.Repeat("é", longestSay+1)} {
		equal(t, alice.Try("shout", sayArgs{bad}).Code, "rejected")
		equal(t, alice.Try("whisper", whisperArgs{bob.ID, bad}).Code, "rejected")
	}
	alice.Do("shout", sayArgs{" ahoy "})
	alice.Do("whisper", whisperArgs{gametest.Result[ecs.Entity](here, alice.Do("findOnline", findArgs{"bob"})), "psst"})
	here.Run(time.Second)
	equal(t, gametest.Events[said](bob), []said{{"Alice", "ahoy", "shout"}, {"Alice", "psst", "whisper"}})
	equal(t, gametest.Events[said](eve), []said{{"Alice", "ahoy", "shout"}})

	bob.Logout()
	equal(t, alice.Try("findOnline", findArgs{"Bob"}).Message, "That player is not online. Send a note by mail.")
	equal(t, alice.Try("findOnline", findArgs{"Rob"}).Message, "Nobody has that name.")
}
