package e2e

import (
	"io"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/net/client"
	"github.com/tickworld/tickworld/server"
)

// turn is a command that has run.
type turn struct {
	command string
	number  int
	tick    uint64
}

// auction refuses every bid, and takes a while to. It notes each command outside the world, where no rollback reaches.
func auction(takes time.Duration, turns *[]turn) func(*game.Game) {
	return func(g *game.Game) {
		game.Command(g, "bid", func(t *game.Tick, _ ecs.Entity, number int) error {
			*turns = append(*turns, turn{"bid", number, t.Number()})
			time.Sleep(takes)
			return game.Reject("too low")
		})
		game.Command(g, "wave", func(t *game.Tick, _ ecs.Entity, number int) error {
			*turns = append(*turns, turn{"wave", number, t.Number()})
			return nil
		})
	}
}

func TestAFloodOfSlowCommandsDelaysOnlyItsSenderAndReplays(t *testing.T) {
	t.Parallel()
	const bids, waves = 48, 10
	var live, replayed []turn
	recording := filepath.Join(t.TempDir(), "recording")
	url, stop := serveHere(t, auction(10*time.Millisecond, &live), "--auth=open", "--data="+t.TempDir(), "--record="+recording, "--heartbeat-timeout=1m")
	join := func(name string) *player { return connect(t, url, client.Options{Name: name, Reconnect: never}) }
	alice, mallory := join("Alice"), join("Mallory")

	first := mallory.Command("bid", 0)
	last := first
	for number := 1; number < bids; number++ {
		last = mallory.Command("bid", number)
	}
	contains(t, "the first reply", first.Wait(patient(t)).Error(), "too low")
	for number := range waves - 1 {
		alice.Command("wave", number)
	}
	alice.do("wave", waves-1)
	contains(t, "the last reply", last.Wait(patient(t)).Error(), "too low")
	stop()

	counts := map[string]int{}
	for _, turn := range live {
		equal(t, "the number of the next "+turn.command, turn.number, counts[turn.command])
		counts[turn.command]++
	}
	equal(t, "the commands that ran", counts, map[string]int{"bid": bids, "wave": waves})
	equal(t, "the last command", live[len(live)-1].command, "bid")
	// A player's share is 5 ms of each tick. With only the allowance of 16 commands a tick, the bids would take three.
	if ticks := live[len(live)-1].tick - live[0].tick; ticks < 40 {
		t.Errorf("the bids ran within %d ticks", ticks)
	}

	must(t, server.Run(t.Context(), []string{"replay", recording}, io.Discard, io.Discard, auction(0, &replayed)))
	if !slices.Equal(replayed, live) {
		t.Errorf("a replay in which bids take no time ran\n%v\nand the server\n%v", replayed, live)
	}
}
