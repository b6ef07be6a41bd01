package systems_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/net/protocol"
)

func TestTheSameInboxesGiveTheSameOutboxes(t *testing.T) {
	run := func() (outboxes []string) {
		w, random := newWorld(t), rand.New(rand.NewPCG(1, 2))
		clients := []*rig.Client{w.Connect()}
		for range 600 {
			name, c := fmt.Sprint("Player", random.IntN(20)), clients[max(0, len(clients)-1-random.IntN(12))]
			switch random.IntN(12) {
			case 0, 1, 2:
				clients = append(clients, w.ConnectFrom("192.0.2.1", port.Format(random.IntN(2))).Login(name))
			case 3:
				clients = append(clients, w.Connect().Attach(name, protocol.Control))
			case 4:
				c.Drop()
			case 5:
				c.Logout()
			case 6, 7:
				c.Command("earn", 1)
				w.game().SendAll(note{})
			default:
				c.Move(ecs.Offset{X: random.NormFloat64(), Y: random.NormFloat64()})
			}
			w.Step()
			out := *w.Out
			out.Checkpoint = nil
			outboxes = append(outboxes, fmt.Sprintf("%+v %+v", out, w.Out.Checkpoint))
		}
		equal(t, len(w.hooks) > 50, true)
		return outboxes
	}
	first, second := run(), run()
	for tick := range first {
		equal(t, second[tick], first[tick])
	}
}

func TestTheTickRateIsInTheFirstCheckpointThatCouldHoldATickNumber(t *testing.T) {
	w := newWorld(t)
	w.game().Number()
	w.World.Saves.Want()
	w.Step()
	equal(t, string(w.Store.Worlds[""].Resources["engine.tick-rates"]), `{"version":1,"data":[{"from":0,"rate":20}]}`)
}
