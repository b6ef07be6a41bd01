package client_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
	"github.com/tickworld/tickworld/net/protocol"
)

func TestADurableCommandOutlastsAKill(t *testing.T) {
	server := start(t, "--save-every=1h", "--spawn-spread=0")
	for i, o := range []client.Options{{Name: "Alice"}, {Name: "Alice", JSON: true}} {
		alice, bob := connect(t, server.URL(), o), connect(t, server.URL(), client.Options{Name: "Bob"})
		isRefusal(t, alice.DurableCommand("give", nil).Wait(within(t)), protocol.Rejected)
		must(t, alice.DurableCommand("give", map[string]any{"to": bob.Session().ID, "coins": 5}).Wait(within(t)))
		server.Kill()
		alice.Close()
		bob.Close()
		server.Start()
		equal(t, "the coins", coins(connect(t, server.URL(), o).View()), 95-5*i)
	}
}

func TestWhatBecomesOfADurableCommand(t *testing.T) {
	const durable = `{"type":"durable","tick":%d}`
	resume := func(resumed bool) func(peer, int64) {
		return func(p peer, lastSeq int64) {
			p.say(fmt.Sprintf(`{"type":"welcome","id":7,"token":"t","resumed":%v,"lastSeq":%d}`, resumed, lastSeq), reset)
			if !resumed || p.hear().Type == protocol.TypeDurable {
				p.say(fmt.Sprintf(durable, 900))
			}
		}
	}
	for name, c := range map[string]struct {
		first, second func(peer, int64)
		want          error
	}{
		"confirmed":       {first: func(p peer, _ int64) { p.say(fmt.Sprintf(durable, 50)); p.hear() }},
		"too early":       {first: func(p peer, _ int64) { p.say(fmt.Sprintf(durable, 49)); p.hear() }, want: context.DeadlineExceeded},
		"saved at a bye":  {first: func(p peer, _ int64) { p.say(`{"type":"bye","code":"kicked","saved":true}`) }},
		"unsaved at one":  {first: func(p peer, _ int64) { p.say(`{"type":"bye","code":"kicked"}`) }, want: client.ErrNotSaved},
		"same session":    {first: func(peer, int64) {}, second: resume(true)},
		"world went back": {first: func(peer, int64) {}, second: resume(false), want: client.ErrNotSaved},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.Bubble(t, func(t *testing.T) {
				command := make(chan int64, 1)
				o := scripted(t, func(p peer) {
					p.say(welcome, reset)
					seq := *p.hear().Seq
					command <- seq
					p.say(fmt.Sprintf(`{"type":"update","tick":50,"ack":%d,"replies":[{"seq":%[1]d,"ok":true}]}`, seq))
					p.hear()
					c.first(p, seq)
				}, func(p peer) { c.second(p, <-command); p.hear() })
				ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
				defer cancel()
				is(t, connect(t, nowhere, o).DurableCommand("mail", nil).Wait(ctx), c.want)
			})
		})
	}
}

func TestRepliesMayComeOutOfOrder(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		c := connect(t, nowhere, scripted(t, func(p peer) {
			p.say(welcome, reset)
			query, later := *p.hear().Seq, *p.hear().Seq
			for i, seq := range []int64{later, query} {
				p.say(fmt.Sprintf(`{"type":"update","tick":%d,"ack":%d,"replies":[{"seq":%d,"ok":true,"result":%[1]d}]}`, 2+i, later, seq))
			}
			p.hear()
		}))
		var results [2]int
		for i, call := range []*client.Call{c.Command("top", nil), c.Command("wave", nil)} {
			must(t, call.Result(t.Context(), &results[i]))
		}
		equal(t, "the results", results, [2]int{3, 2})
	})
}
