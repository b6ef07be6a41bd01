package client_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
	"github.com/tickworld/tickworld/net/protocol"
)

func order(c *client.Client, text string) *client.Call {
	return c.DurableCommand("say", map[string]string{"text": text})
}

// awaitRefusal waits until a client has been told to try again for this reason.
func awaitRefusal(t *testing.T, causes <-chan error, code protocol.Code) *client.Error {
	t.Helper()
	for {
		if refused, ok := errors.AsType[*client.Error](testkit.Receive(t, causes)); ok && refused.Code == code {
			return refused
		}
	}
}

func TestAgainstTwoWorlds(t *testing.T) {
	t.Parallel()
	f, causes := testkit.StartFerry(t), make(chan error, 1000)
	onRetry := func(_ *client.Client, cause error, _ time.Duration) { causes <- cause }

	t.Run("a client follows its player, and waits for its world", func(t *testing.T) {
		sessions := make(chan client.Session, 10)
		c := connect(t, f.Main.URL(), client.Options{Name: "Sailor", Predict: true, OnConnect: func(_ *client.Client, s client.Session) { sessions <- s }})
		must(t, order(c, "sail to isle").Wait(within(t)))
		equal(t, "the first world", testkit.Receive(t, sessions).World, "main")
		equal(t, "the second's tick rate", testkit.Receive(t, sessions).TickRate, 10)
		v := await(t, c, "the isle", connected)
		equal(t, "the view", fmt.Sprint(v.Me.Position, coins(v), v.Resources["flag_of_main"] != nil, v.Resources["flag_of_isle"] != nil), fmt.Sprint(ecs.At(7000, 8000, 0), 99, false, true))
		c.Close()

		c = connect(t, f.Main.URL(), client.Options{Token: c.Session().Token, OnRetry: onRetry})
		equal(t, "the world that a resume finds", c.Session().World, "isle")
		f.Isle.Stop()
		equal(t, "the world that is down", awaitRefusal(t, causes, protocol.WorldDown).World, "isle")
		f.Isle.Start()
		await(t, c, "the isle to be back", connected)
	})

	t.Run("a client is told why it cannot enter or leave", func(t *testing.T) {
		_, err := client.Connect(within(t), f.Main.URL(), client.Options{Name: "Outlaw"})
		equal(t, "the refusal", fmt.Sprint(err), "rejected: no <b>outlaws</b> here")

		seated := connect(t, f.Main.URL(), client.Options{Name: "Seated"})
		must(t, order(seated, "fight").Wait(within(t)))
		held, _ := errors.AsType[*client.Error](seated.Logout(within(t)))
		equal(t, "the reason, and time left", fmt.Sprint(held, held.RetryAfter > 10*time.Second), "held: you are in a fight true")
		must(t, order(seated, "yield").Wait(within(t)))

		places := make(chan int, 100)
		guest := connect(t, f.Main.URL(), client.Options{Guest: true, OnRetry: onRetry, OnQueue: func(_ *client.Client, place, _ int) {
			places <- place
			seated.Logout(within(t))
		}})
		equal(t, "the place", testkit.Receive(t, places), 1)
		equal(t, "whether the guest has its secret", guest.Session().Secret != "", true)
		f.Actions()["close"]()
		equal(t, "the message", awaitRefusal(t, causes, protocol.Maintenance).Message, "Back at <b>noon</b>")
	})
}

const isle = `"code":"moved","world":"isle","address":"http://localhost:2"`

func TestACommandThatMissedTheFerryWasNotHandled(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		c := connect(t, nowhere, scripted(t, func(p peer) {
			p.say(welcome, reset)
			p.hear()
			p.say(`{"type":"bye","reconnect":true,"saved":true,` + isle + `}`)
		}))
		is(t, c.Command("wave", nil).Wait(t.Context()), client.ErrNotHandled)
	})
}

func TestIfHomeIsDownAfterATransferTheWorldThatWasLeftIsAsked(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		o := scripted(t,
			func(p peer) { p.say(`{"type":"error",` + isle + `}`) },
			func(p peer) {
				p.say(welcome, reset)
				p.hear()
				p.say(`{"type":"bye","reconnect":true,"saved":true,"code":"moved","world":"main","address":"http://` + nowhere + `"}`)
			},
		)
		var dialed []string
		dial := o.Dial
		o.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
			dialed = append(dialed, address)
			return dial(ctx, network, address)
		}
		c := connect(t, nowhere, o)
		c.Command("sail", nil)
		<-c.Done()
		equal(t, "the addresses", strings.Join(dialed[:4], " "), "localhost:1 localhost:2 localhost:1 localhost:2")
	})
}

func TestAFirstLoginOutlastsASlowStore(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		c := connect(t, nowhere, scripted(t,
			func(p peer) { p.say(`{"type":"error","code":"save_unavailable","retryAfter":1000}`) },
			func(p peer) { p.say(`{"type":"bye","code":"login_timeout","reconnect":true}`) },
			func(p peer) { p.say(welcome, reset); p.hear() },
		))
		equal(t, "the player", c.Session().Name, "Alice")
	})
}

func TestWorldsThatPointAtEachOtherAreGivenUpOn(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		asked, scripts := 0, make([]func(peer), 50)
		for i := range scripts {
			scripts[i] = func(p peer) { asked++; p.say(`{"type":"error",` + isle + `}`) }
		}
		_, err := client.Connect(t.Context(), nowhere, scripted(t, scripts...))
		is(t, err, client.ErrGaveUp)
		synctest.Wait()
		equal(t, "tries", asked, 1+4+20)
	})
}

func TestCredentialsFollowToNoUnsafeAddress(t *testing.T) {
	for _, address := range []string{"http://localhost:7780", "http://[::1]", "file:///isle"} {
		testkit.Bubble(t, func(t *testing.T) {
			_, err := client.Connect(t.Context(), "main.example", scripted(t, func(p peer) {
				p.say(`{"type":"error","code":"moved","address":"` + address + `"}`)
			}))
			equal(t, fmt.Sprint("whether the flag is named in ", err), strings.Contains(fmt.Sprint(err), "--advertise"), true)
		})
	}
}
