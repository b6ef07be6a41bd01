package client_test

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
	"github.com/tickworld/tickworld/net/protocol"
)

func TestBothCodecsMirrorTheWorld(t *testing.T) {
	const far = "1267650600228229401496703205376" // 2^100
	s := start(t, "--spawn="+far+",-"+far+",0")
	ctx := within(t)
	var watchers []*client.Client
	var logs []chan string
	for _, json := range []bool{false, true} {
		log, moved := make(chan string, 100), false
		note := func(e protocol.Entity, what string) {
			if e.Name == "Alice" {
				log <- what
			}
		}
		logs = append(logs, log)
		watchers = append(watchers, connect(t, s.URL(), client.Options{
			Name: fmt.Sprint("JSON ", json), JSON: json,
			OnSpawn: func(_ *client.Client, e protocol.Entity) { note(e, "spawn") },
			OnChange: func(_ *client.Client, before, after protocol.Entity) {
				if !moved && before.Position.To(after.Position).X > 0 {
					moved = true
					note(after, "moved")
				}
			},
			OnEvent:   func(_ *client.Client, e protocol.Event) { log <- e.Name },
			OnDespawn: func(_ *client.Client, e protocol.Entity, why protocol.DespawnReason) { note(e, string(why)) },
		}))
	}
	alice := connect(t, s.Addr, client.Options{Name: " Alice "})
	session, first := alice.Session(), alice.View()
	equal(t, "the session", fmt.Sprintln(session.Name, session.Role, session.Created, session.TickRate), "Alice play true 50\n")
	must(t, alice.Move(ecs.Offset{X: 0.6, Y: -0.8}).Wait(ctx))
	await(t, alice, "a walk", func(v client.View) bool { return first.Me.Position.To(v.Me.Position).Y < -300 })
	must(t, alice.Move(ecs.Offset{}).Wait(ctx))
	equal(t, "an earlier view", first.Entities[session.ID].Position, first.Me.Position)
	for _, watcher := range watchers {
		v := await(t, watcher, "Alice's exact position", func(v client.View) bool { return v.Entities[session.ID].Position == alice.Me().Position })
		_, err := client.Component[wallet](v.Entities[session.ID], "wallet")
		is(t, err, client.ErrAbsent)
	}
	said := alice.Command("say", map[string]string{"text": "bye"})
	must(t, alice.Logout(ctx))
	must(t, said.Wait(ctx))
	isBye(t, alice.Err(), protocol.ByeLogout)
	for _, log := range logs {
		for _, want := range []string{"spawn", "moved", "said", "left", "logout"} {
			equal(t, "the next callback", testkit.Receive(t, log), want)
		}
	}
}

func TestCommands(t *testing.T) {
	s, ctx := start(t), within(t)
	bob, alice := connect(t, s.URL(), client.Options{Name: "Bob"}), connect(t, s.URL(), client.Options{Name: "Alice"})
	var calls []*client.Call
	for range 4 {
		calls = append(calls, give(alice, bob, 30))
	}
	isRefusal(t, calls[3].Wait(ctx), protocol.Rejected)
	must(t, errors.Join(calls[0].Wait(ctx), calls[1].Wait(ctx), calls[2].Wait(ctx)))
	equal(t, "coins once the reply has come", coins(alice.View()), 10)

	isRefusal(t, alice.Command("dance", nil).Wait(ctx), protocol.UnknownCommand)
	isRefusal(t, alice.Command("say", map[string]int{"text": 1}).Wait(ctx), protocol.BadArgs)
	var deep any
	for range 2000 {
		deep = []any{deep}
	}
	for _, odd := range []*client.Call{alice.Command("", nil), alice.Command("say", deep)} {
		if _, refused := errors.AsType[*client.Error](odd.Wait(ctx)); !refused {
			t.Fatalf("got %v, want a refusal", odd.Wait(ctx))
		}
	}
	is(t, alice.Command("say", strings.Repeat("x", protocol.MaxMessageSize)).Wait(ctx), client.ErrNotHandled)
	is(t, alice.Command("say", func() {}).Wait(ctx), client.ErrNotHandled)
	is(t, alice.Move(ecs.Offset{X: math.NaN()}).Wait(ctx), client.ErrNotHandled)
	must(t, give(alice, bob, 1).Wait(ctx))
	equal(t, "resumed, after bad input", alice.Session().Resumed, false)

	alice.Close()
	is(t, alice.Err(), client.ErrClosed)
	is(t, give(alice, bob, 1).Wait(ctx), client.ErrNotHandled)
	_, err := alice.Wait(ctx, connected)
	is(t, err, client.ErrClosed)
}

func TestACallbackMayCallTheClient(t *testing.T) {
	s, ctx := start(t), within(t)
	bob := connect(t, s.URL(), client.Options{Name: "Bob"})
	outcome := make(chan error, 1)
	connect(t, s.URL(), client.Options{Name: "Alice", OnEvent: func(c *client.Client, e protocol.Event) {
		err := give(c, bob, 5).Wait(ctx)
		_, waitErr := c.Wait(ctx, func(client.View) bool { return coins(c.View()) == 95 })
		outcome <- errors.Join(err, waitErr, c.Logout(ctx), c.Close())
	}})
	must(t, bob.Command("say", map[string]string{"text": "Alms!"}).Wait(ctx))
	must(t, testkit.Receive(t, outcome))
	awaitCoins(t, bob, 105)
}

func TestCredentials(t *testing.T) {
	s, ctx := start(t, "--auth=password"), within(t)
	refused := func(o client.Options, code protocol.Code) {
		t.Helper()
		_, err := client.Connect(ctx, s.URL(), o)
		isRefusal(t, err, code)
	}
	refused(client.Options{Name: "Alice", Password: "a long secret", NoCreate: true}, protocol.BadCredentials)
	alice := connect(t, "http://"+s.Addr, client.Options{Name: "Alice", Password: "a long secret"})
	refused(client.Options{Name: "Alice", Password: "a wrong secret", Role: client.Auto}, protocol.BadCredentials)
	alice.Close()

	token := alice.Session().Token
	again := connect(t, s.URL(), client.Options{Token: token})
	equal(t, "the name", again.Session().Name, "Alice")
	equal(t, "resumed", again.Session().Resumed, true)
	must(t, again.SaveAndDisconnect(ctx, "bed time"))
	equal(t, "the reason", isBye(t, again.Err(), protocol.ByeSaveAndDisconnect).Message, "bed time")
	refused(client.Options{Token: token, Name: "Alice", Password: "a long secret"}, protocol.InvalidToken)
}

func TestConnectFailsAtOnce(t *testing.T) {
	s, ctx := start(t, "--max-connections-per-ip=1"), within(t)
	connect(t, s.URL(), client.Options{Name: "Alice"})
	_, err := client.Connect(ctx, s.URL(), client.Options{Name: "Bob"})
	if refused, ok := errors.AsType[*client.HTTPError](err); !ok || refused.Status != http.StatusTooManyRequests {
		t.Fatalf("got %v, want HTTP 429", err)
	}
	for _, bad := range []struct {
		address string
		options client.Options
		want    string
	}{
		{"", client.Options{}, "address"},
		{"ftp://" + s.Addr, client.Options{}, "address"},
		{"ws://alice:secret@" + s.Addr, client.Options{}, "address"},
		{"ws://alice:secret@" + s.Addr + "x", client.Options{}, "port"},
		{s.Addr, client.Options{Role: "own"}, `"own"`},
		{s.Addr, client.Options{Role: client.Observe, Token: "secret"}, "token"},
	} {
		_, err := client.Connect(ctx, bad.address, bad.options)
		if text := fmt.Sprint(err); !strings.Contains(text, bad.want) || strings.Contains(text, "secret") {
			t.Errorf("%q: got %v, want an error about %s that holds no secret", bad.address, err, bad.want)
		}
	}
}
