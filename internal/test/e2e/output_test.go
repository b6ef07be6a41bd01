package e2e

import (
	"fmt"
	"io"
	"net"
	"testing"
	"time"

	"github.com/tickworld/tickworld/internal/test/e2e/testdata/testgame/rules"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
)

func TestAClientThatNeverReadsIsDroppedAndSaved(t *testing.T) {
	t.Parallel()
	t.Run("under a torrent", func(t *testing.T) {
		t.Parallel()
		w := start(t, "--heartbeat-timeout=1h", "--save-every=1h") // so only a bound on bytes can drop it, and only that can save it
		neverRead(w, func(bob *player, s socket, sloth rules.Burst) {
			before, most, sent := w.heap(), 0.0, 0
			for ; w.status("Sloth").Connected; sent += sloth.Count * sloth.Size {
				if sent > 16<<20 {
					t.Fatal("it is still connected after 16 MiB")
				}
				bob.do("burst", sloth)
				most = max(most, w.heap()-before)
			}
			t.Logf("it was dropped after %d KiB, and the heap grew by at most %.1f MiB", sent>>10, most)
			equal(t, "the heap grew by under 16 MiB", most < 16, true)
		})
	})
	t.Run("under a trickle", func(t *testing.T) {
		t.Parallel()
		w := start(t, "--heartbeat-timeout=3s", "--save-every=1h")
		neverRead(w, func(bob *player, s socket, sloth rules.Burst) {
			for range 4 { // more than the kernel takes, and less than any bound
				bob.do("burst", sloth)
			}
			testkit.Eventually(t, "it to be dropped", func() bool {
				s.WriteJSON(map[string]string{"type": "ping"})
				return bob.settle().Entities[sloth.To].ID == 0
			})
		})
	})
}

func neverRead(w world, untilDropped func(bob *player, s socket, burst rules.Burst)) {
	t, bob := w.t, w.join("Bob")
	s, sloth := enter(t, w.URL(), "Sloth")
	w.save()
	bob.give(sloth.ID, 5)
	untilDropped(bob, s, rules.Burst{To: sloth.ID, Count: 200, Size: 1000})
	w.awaitLog("player=Sloth reason=too_slow")
	equal(t, "what Bob saw", bob.sightings("Sloth"), []string{"spawn", "disconnected"})
	db := w.sqlite()
	testkit.Eventually(t, "it to be saved", func() bool { return db.coins()["Sloth"] == 105 })
	resumed := connect(t, w.URL(), client.Options{Token: sloth.Token, Reconnect: never})
	equal(t, "its coins", resumed.coins(), 105)
}

// The client sends nothing, and the server's pings wait behind the update, for two heartbeat timeouts.
func TestAClientThatReadsALargeUpdateSlowlyPlaysOn(t *testing.T) {
	t.Parallel()
	w := start(t, "--heartbeat-timeout=2s")
	s, snail := enter(t, w.URL(), "Snail")
	must(t, s.NetConn().(*net.TCPConn).SetReadBuffer(64<<10))
	s.send(fmt.Sprintf(`{"type":"command","seq":1,"name":"burst","args":{"To":%d,"Count":5000,"Size":1000}}`, snail.ID))
	for size := int64(0); size < 5_000_000; {
		_, update, err := s.NextReader()
		must(t, err)
		for size = 0; err == nil; time.Sleep(50 * time.Millisecond) {
			var n int64
			n, err = io.CopyN(io.Discard, update, 64<<10)
			size += n
		}
		equal(t, "the end of an update", err, io.EOF)
	}
	s.send(`{"type":"command","seq":2,"name":"burst","args":{}}`)
	for ack := 0; ack != 2; {
		var update struct {
			Type  string
			Ack   int
			Reset bool
		}
		must(t, s.ReadJSON(&update))
		equal(t, "the next message", fmt.Sprint(update.Type, ", reset ", update.Reset), "update, reset false")
		ack = update.Ack
	}
}

func TestAThousandEventsInATickArriveInOrder(t *testing.T) {
	t.Parallel()
	w := start(t)
	for _, asJSON := range []bool{false, true} {
		p := connect(t, w.URL(), client.Options{Name: fmt.Sprint("JSON ", asJSON), JSON: asJSON, Reconnect: never})
		for _, size := range []int{0, 2000} { // the second is far more than a socket takes at once
			p.Command("burst", rules.Burst{To: p.id, Count: 1000, Size: size})
			for want := range 1000 {
				event := testkit.Decode[rules.Numbered](t, receive(t, "an event", p.events).Data)
				equal(t, "the event's number and size", [2]int{event.Number, len(event.Padding)}, [2]int{want, size})
			}
		}
		p.logout()
		equal(t, "events left over", len(p.events), 0)
	}
}
