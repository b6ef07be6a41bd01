package client_test

import (
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
	"github.com/tickworld/tickworld/net/protocol"
)

func TestControllersAndObservers(t *testing.T) {
	s, ctx := start(t), within(t)
	bob, alice := connect(t, s.URL(), client.Options{Name: "Bob"}), connect(t, s.URL(), client.Options{Name: "Alice"})
	statuses := make(chan protocol.Liveness, 10)
	eye := connect(t, s.URL(), client.Options{Name: "Alice", Role: client.Observe, JSON: true,
		OnStatus: func(_ *client.Client, s protocol.PlayerStatus) { statuses <- s.Status }})
	first := connect(t, s.URL(), client.Options{Name: "Alice", Role: client.Control})
	second := connect(t, s.URL(), client.Options{Name: "Alice", Role: client.Control})
	equal(t, "other controllers", second.Session().OtherControllers, 1)
	must(t, second.Logout(ctx))

	must(t, give(first, bob, 5).Wait(ctx))
	awaitCoins(t, alice, 95)
	awaitCoins(t, eye, 95)
	isRefusal(t, give(eye, bob, 5).Wait(ctx), protocol.ReadOnly)
	isRefusal(t, eye.Move(ecs.Offset{X: 1}).Wait(ctx), protocol.ReadOnly)
	isRefusal(t, eye.SaveAndDisconnect(ctx, ""), protocol.ReadOnly)

	must(t, first.SaveAndDisconnect(ctx, "bed time"))
	equal(t, "the reason", isBye(t, ended(t, alice), protocol.ByeSaveAndDisconnect).Message, "bed time")
	equal(t, "entities in view", len(first.View().Entities), 0)
	isRefusal(t, give(first, bob, 5).Wait(ctx), protocol.PlayerOffline)
	isRefusal(t, first.SaveAndDisconnect(ctx, ""), protocol.PlayerOffline)
	late := connect(t, s.URL(), client.Options{Name: "Alice", Role: client.Observe})
	equal(t, "the status", late.View().Status, protocol.Dead)

	must(t, give(connect(t, s.URL(), client.Options{Name: "Alice"}), bob, 5).Wait(ctx))
	awaitCoins(t, first, 90)
	awaitCoins(t, late, 90)
	for _, want := range []protocol.Liveness{protocol.Active, protocol.Dead, protocol.Active} {
		equal(t, "the next status", testkit.Receive(t, statuses), want)
	}
}

func TestAuto(t *testing.T) {
	s := start(t, "--stale-after=2s", "--heartbeat-timeout=1m")
	auto := func(url, player string, want client.Role) *client.Client {
		t.Helper()
		c := connect(t, url, client.Options{Name: "Alice", Role: client.Auto})
		equal(t, "the role beside a player who is "+player, c.Session().Role, want)
		return c
	}
	auto(s.URL(), "new", client.Play).Close()
	eye := connect(t, s.URL(), client.Options{Name: "Alice", Role: client.Observe})
	await(t, eye, "Alice to be dead", func(v client.View) bool { return v.Status == protocol.Dead })
	proxy := testkit.NewProxy(t, s.Addr)
	auto(proxy.URL(), "dead", client.Play)
	auto(s.URL(), "active", client.Control)
	proxy.BlackHole()
	await(t, eye, "Alice to be stale", func(v client.View) bool { return v.Status == protocol.Stale })
	auto(s.URL(), "stale", client.Play)
}

func TestAControllerDoesNotTakeOverAfterARestart(t *testing.T) {
	s, ctx := start(t), within(t)
	proxy := testkit.NewProxy(t, s.Addr)
	bob, alice := connect(t, s.URL(), client.Options{Name: "Bob"}), connect(t, proxy.URL(), client.Options{Name: "Alice"})
	script := connect(t, s.URL(), client.Options{Name: "Alice", Role: client.Auto})
	proxy.Refuse(true)
	s.Stop()
	await(t, script, "the drop", disconnected)
	s.Start()
	equal(t, "the status", await(t, script, "a new link", connected).Status, protocol.Dead)
	equal(t, "the role", script.Session().Role, client.Control)
	proxy.Refuse(false)
	await(t, bob, "Bob's return", connected)
	await(t, alice, "Alice's return", connected)
	must(t, give(script, bob, 5).Wait(ctx))
	awaitCoins(t, alice, 95)
}

func TestAControllerThatMissedALogoutEverywhereStaysOut(t *testing.T) {
	s := start(t, "--auth=password")
	o := client.Options{Name: "Alice", Password: "correct horse"}
	alice, proxy := connect(t, s.URL(), o), testkit.NewProxy(t, s.Addr)
	o.Role = client.Control
	script := connect(t, proxy.URL(), o)
	proxy.Refuse(true)
	proxy.Cut()
	await(t, script, "the drop", disconnected)
	must(t, alice.LogoutEverywhere(within(t), client.Proof{Password: o.Password}))
	proxy.Refuse(false)
	isBye(t, ended(t, script), protocol.ByeKicked)
}
