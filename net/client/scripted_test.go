package client_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorilla/websocket"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
	"github.com/tickworld/tickworld/net/protocol"
)

// These tests run on a fake clock against a scripted server, to check the default timings
// exactly and to get answers that the stock world does not give.

const (
	welcome = `{"type":"welcome","id":7,"name":"Alice","token":"t","heartbeatTimeout":15000,"staleAfter":6000}`
	reset   = `{"type":"update","tick":1,"ack":0,"reset":true,"resources":{"clock":{"hour":9}},"spawn":[{"id":7,"position":["0","0","0"],"components":{}}]}`
)

type peer struct{ *websocket.Conn }

func (p peer) say(messages ...string) {
	for _, message := range messages {
		p.WriteMessage(websocket.TextMessage, []byte(message))
	}
}

// hear returns the next message that is not a ping or a move, and answers none of those.
func (p peer) hear() (r protocol.Request) {
	for p.ReadJSON(&r) == nil && (r.Type == protocol.TypePing || r.Type == protocol.TypeMove) {
	}
	return r
}

type pipes chan net.Conn

func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }
func (p pipes) Close() error   { return nil }
func (p pipes) Accept() (net.Conn, error) {
	if conn, ok := <-p; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

// scripted returns options whose nth connection is answered by the nth script, once it has sent
// its first message. Any more connections are refused.
func scripted(t *testing.T, scripts ...func(peer)) client.Options {
	var dialed, served atomic.Int64
	listener := make(pipes)
	t.Cleanup(func() { close(listener) })
	go http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		socket, _ := new(websocket.Upgrader).Upgrade(w, r, nil)
		defer socket.Close()
		peer{socket}.hear()
		scripts[served.Add(1)-1](peer{socket})
	}))
	return client.Options{Name: "Alice", Dial: func(context.Context, string, string) (net.Conn, error) {
		if int(dialed.Add(1)) > len(scripts) {
			return nil, errRefused
		}
		near, far := net.Pipe()
		listener <- far
		return near, nil
	}}
}

var errRefused = errors.New("refused")

const nowhere = "localhost:1" // never dialled

func TestDefaultBackoff(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		o := scripted(t, func(p peer) { p.say(welcome, reset); p.hear() })
		var tries []time.Time
		dial := o.Dial
		o.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
			tries = append(tries, time.Now())
			return dial(ctx, network, address)
		}
		c := connect(t, nowhere, o)
		c.Command("hang up", nil)
		<-c.Done()
		is(t, c.Err(), client.ErrGaveUp)
		is(t, c.Err(), errRefused)
		equal(t, "tries", len(tries)-1, 20)
		waits := map[time.Duration]bool{}
		for i := range 20 {
			wait, want := tries[i+1].Sub(tries[i]), min(time.Second<<i, 30*time.Second)
			if waits[wait] = true; wait < want*3/4 || wait > want*5/4 {
				t.Errorf("wait %d is %v, want about %v", i, wait, want)
			}
		}
		if len(waits) < 15 {
			t.Errorf("only %d different waits: there is no jitter", len(waits))
		}
	})
}

func TestQuickTriesFollowAShutdown(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		o := scripted(t, func(p peer) {
			p.say(welcome, reset)
			p.hear()
			p.say(`{"type":"bye","code":"shutdown","reconnect":true}`)
		})
		waits := make(chan time.Duration, 100)
		o.Reconnect.Tries, o.OnRetry = 2, func(_ *client.Client, _ error, wait time.Duration) { waits <- wait }
		c := connect(t, nowhere, o)
		c.Command("stop", nil)
		<-c.Done()
		equal(t, "tries", len(waits), 22)
		for i := range 22 {
			want := 250 * time.Millisecond
			if i >= 20 {
				want = time.Second << (i - 20)
			}
			if wait := <-waits; wait < want*3/4 || wait > want*5/4 {
				t.Errorf("wait %d is %v, want about %v", i, wait, want)
			}
		}
	})
}

func TestRetryAfter(t *testing.T) {
	for _, code := range []protocol.Code{protocol.RateLimited, protocol.AlreadyOnline, protocol.SaveUnavailable} {
		testkit.Bubble(t, func(t *testing.T) {
			later := func(p peer) { p.say(fmt.Sprintf(`{"type":"error","code":%q,"retryAfter":9000}`, code)) }
			enter := func(p peer) { p.say(welcome, reset); p.hear() }
			began := time.Now()
			c := connect(t, nowhere, scripted(t, later, enter, later, enter))
			equal(t, "the time to get in", time.Since(began), 9*time.Second)
			is(t, c.Command("hang up", nil).Wait(t.Context()), client.ErrUnknown)
			equal(t, "the seconds to get in twice", time.Since(began).Round(time.Second), 19*time.Second)

			o := scripted(t, later, enter)
			o.Reconnect.Off = true
			_, err := client.Connect(t.Context(), nowhere, o)
			isRefusal(t, err, code)
		})
	}
}

func TestPingsAndSilence(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		lastPong := make(chan time.Time, 1)
		o := scripted(t, func(p peer) {
			p.say(welcome, reset)
			for range 100 {
				before := time.Now()
				if _, _, err := p.ReadMessage(); err != nil || time.Since(before) > 3*time.Second {
					t.Errorf("%v after %v, want a ping well before the player is stale", err, time.Since(before))
				}
				p.say(`{"type":"pong"}`, `{"type":"from a later release"}`)
			}
			lastPong <- time.Now()
			p.hear()
		})
		o.Reconnect.Off = true
		c := connect(t, nowhere, o)
		<-c.Done()
		is(t, c.Err(), client.ErrDeadLink)
		if silence := time.Since(<-lastPong); silence < 9*time.Second || silence > 15*time.Second {
			t.Errorf("the link was dropped after %v of silence", silence)
		}
	})
}

func TestASilentLinkIsDoubtfulWithinTwoSecondsAndAStoppedPlayerWalksOn(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		moves, doubts := make(chan []float64, 10), make(chan bool, 10)
		o := scripted(t, func(p peer) {
			p.say(welcome, reset)
			go func() {
				for range 5 {
					time.Sleep(time.Second)
					p.say(`{"type":"update"}`)
				}
				time.Sleep(4 * time.Second)
				p.say(`{"type":"stopped","tick":9}`)
			}()
			for r := (protocol.Request{}); p.ReadJSON(&r) == nil; r = (protocol.Request{}) {
				if r.Type == protocol.TypeMove {
					moves <- r.Dir
				}
			}
		})
		o.Reconnect.Off, o.OnDoubtful = true, func(_ *client.Client, doubtful bool) { doubts <- doubtful }
		began, c := time.Now(), connect(t, nowhere, o)
		<-moves // that with which each link starts
		c.Move(ecs.Offset{X: 1})
		<-moves

		equal(t, "doubtful", <-doubts && c.Doubtful(), true)
		if silence := time.Since(began) - 5*time.Second; silence < 1500*time.Millisecond || silence > 2*time.Second {
			t.Errorf("it was doubtful after %v of silence", silence)
		}
		equal(t, "doubtful once a message has come", <-doubts || c.Doubtful(), false)
		equal(t, "the direction that is sent again", [3]float64(<-moves), [3]float64{1, 0, 0})
		equal(t, "the time of that", time.Since(began), 9*time.Second)
		<-c.Done()
		equal(t, "doubtful until the link is given up", [3]bool{<-doubts, <-doubts, c.Doubtful()}, [3]bool{true, false, false})
	})
}

func TestAnObserverOfAnAbsentPlayerExpectsNoUpdate(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		o := scripted(t, func(p peer) { p.say(`{"type":"attached","id":7,"mode":"observe","status":"dead"}`); p.hear() })
		o.Role = client.Observe
		c := connect(t, nowhere, o)
		time.Sleep(5 * time.Second)
		equal(t, "doubtful", c.Doubtful(), false)
	})
}

func TestARenameIsOneChange(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		o := scripted(t, func(p peer) {
			p.say(welcome, reset, `{"type":"update","renames":[{"id":7,"name":"Al"}]}`,
				`{"type":"update","renames":[{"id":7,"name":"Alicia"}],"change":[{"id":7,"position":["1","0","0"]}]}`)
			p.hear()
		})
		changes := make(chan string, 10)
		o.OnChange = func(_ *client.Client, before, after protocol.Entity) { changes <- before.Name + ">" + after.Name }
		connect(t, nowhere, o)
		synctest.Wait()
		equal(t, "the changes", [3]any{<-changes, <-changes, len(changes)}, [3]any{">Al", "Al>Alicia", 0})
	})
}

func TestAPlayerKeepsNoPassword(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		o := scripted(t, func(p peer) { p.say(welcome, reset); p.hear() })
		o.Password, o.JWT = "hunter2", "hunter2"
		c := connect(t, nowhere, o)
		c.Close()
		synctest.Wait()
		if held := fmt.Sprintf("%+v", c); strings.Contains(held, "hunter2") || !strings.Contains(held, "Password:") {
			t.Errorf("the client holds %s", held)
		}
	})
}

func TestAViewThatComesSlowlyIsNoSilence(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		o := scripted(t, func(p peer) {
			p.say(welcome)
			go func() {
				message, _ := p.NextWriter(websocket.TextMessage)
				for piece := range slices.Chunk([]byte(reset+strings.Repeat(" ", 100_000)), 10_000) {
					time.Sleep(6 * time.Second)
					message.Write(piece)
				}
				message.Close()
			}()
			p.hear()
		})
		o.Reconnect.Off = true
		began := time.Now()
		c, err := client.Connect(t.Context(), nowhere, o)
		must(t, err)
		defer c.Close()
		equal(t, "the time to get in", time.Since(began), 66*time.Second)
	})
}

func TestConnectToASilentServerEnds(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		_, err := client.Connect(t.Context(), nowhere, scripted(t, func(p peer) { p.hear() }))
		is(t, err, client.ErrDeadLink)

		ctx, cancel := context.WithCancel(t.Context())
		began := time.Now()
		time.AfterFunc(time.Second, cancel)
		_, err = client.Connect(ctx, nowhere, client.Options{Dial: func(context.Context, string, string) (net.Conn, error) {
			unanswered, _ := net.Pipe()
			return unanswered, nil
		}})
		is(t, err, context.Canceled)
		equal(t, "the time taken", time.Since(began), time.Second)
	})
}

func TestResultsResourcesAndRefusedLogouts(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		c := connect(t, nowhere, scripted(t, func(p peer) {
			p.say(welcome, reset)
			seq := *p.hear().Seq
			time.Sleep(2 * time.Second)
			p.say(fmt.Sprintf(`{"tick":2,"type":"update","ack":%d,"replies":[{"seq":%[1]d,"ok":true,"result":{"coins":3}}]}`, seq))
			p.say(fmt.Sprintf(`{"type":"error","code":"held","seq":%d}`, *p.hear().Seq))
			p.hear()
			p.say(`{"type":"bye","code":"logout","saved":false}`)
		}))
		clock, err := client.Resource[struct{ Hour int }](c.View(), "clock")
		must(t, err)
		equal(t, "the hour", clock.Hour, 9)

		var loot wallet
		call := c.Command("loot", nil)
		impatient, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		is(t, call.Result(impatient, &loot), client.ErrUnknown)
		must(t, call.Result(t.Context(), &loot))
		equal(t, "the result", loot.Coins, 3)

		isRefusal(t, c.Logout(t.Context()), protocol.Held)
		must(t, c.Err())
		is(t, c.Logout(t.Context()), client.ErrNotSaved)
	})
}

func TestAPlayerWhoLeftByItselfWasNotDisconnected(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		o := scripted(t, func(p peer) {
			p.say(`{"type":"attached","id":7,"mode":"control","status":"active","inGame":true}`, reset)
			seq := *p.hear().Seq
			p.say(`{"type":"player_status","status":"dead"}`, `{"type":"pong","t":0}`, fmt.Sprintf(`{"type":"error","code":"player_offline","seq":%d}`, seq))
			p.hear()
		})
		o.Role = client.Control
		isRefusal(t, connect(t, nowhere, o).SaveAndDisconnect(t.Context(), ""), protocol.PlayerOffline)
	})
}

func TestACloseFrameStandsInForAByeThatWasDropped(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		closeWith := func(code int, reason string) func(peer) {
			return func(p peer) {
				p.say(welcome, reset)
				p.hear()
				p.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(code, reason))
				p.hear()
			}
		}
		c := connect(t, nowhere, scripted(t,
			closeWith(1001, "a proxy is restarting"),
			closeWith(4004, `{"code":"kicked","message":"spam","reconnect":false,"saved":true,"banned":true}`)))
		for range 2 {
			c.Command("say", nil)
			time.Sleep(2 * time.Second)
		}
		equal(t, "the bye", isBye(t, c.Err(), protocol.ByeKicked), protocol.Bye{Code: protocol.ByeKicked, Message: "spam", Saved: true, Ban: protocol.Ban{Banned: true}})
	})
}

func TestStuckCallbacksEndTheClient(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		o := scripted(t, func(p peer) {
			p.say(welcome, reset)
			p.hear()
			for range 10_000 {
				p.say(`{"type":"update","tick":2}`)
			}
			p.hear()
		})
		o.OnUpdate = func(c *client.Client, _ protocol.Update) { <-c.Done() }
		c := connect(t, nowhere, o)
		c.Command("flood", nil)
		is(t, ended(t, c), client.ErrSlowCallbacks)
	})
}
