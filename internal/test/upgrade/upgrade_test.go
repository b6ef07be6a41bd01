package upgrade_test

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/internal/test/upgrade/testdata/shop/rules"
	"github.com/tickworld/tickworld/net/client"
	"github.com/tickworld/tickworld/net/protocol"
)

func TestAReleaseUnderTheJavaScriptClient(t *testing.T) {
	t.Parallel()
	s, _ := script(t, "client.test.js")
	testkit.RunNode(t, s)
}

func TestAReleaseUnderAPage(t *testing.T) {
	t.Parallel()
	s, first := script(t, "page.test.js")
	s.Env["OTHER_PAGE"] = "http://" + first.start(t).Addr
	testkit.RunBrowser(t, s)
}

func TestAReleaseUnderTheCSharpClient(t *testing.T) {
	t.Parallel()
	s, first := script(t, "")
	program, err := testkit.BuildCSharp(t, first.csharp, "testdata/Play.cs")
	must(t, err)
	testkit.RunCSharp(t, program, s, s.Env["URL"])
}

func TestAReleaseUnderTheGoClient(t *testing.T) {
	t.Parallel()
	first, second := build(t, "first"), build(t, "second")
	s, ctx := first.start(t), t.Context()
	bindings, err := game.Bindings(rules.First)
	must(t, err)
	builds, restarts := make(chan bool, 8), make(chan client.Restart, 8)
	join := func(name string) *client.Client {
		c, err := client.Connect(ctx, s.Addr, client.Options{
			Name: name, Bindings: bindings, Reconnect: client.Backoff{First: 20 * time.Millisecond, Max: 200 * time.Millisecond, Tries: 1000},
			OnNewBuild: func(_ *client.Client, outdated bool) { builds <- outdated },
			OnRestart:  func(_ *client.Client, r client.Restart) { restarts <- r },
		})
		must(t, err)
		t.Cleanup(func() { c.Close() })
		return c
	}
	announced := func() {
		t.Helper()
		if r := testkit.Receive(t, restarts); r.Message != "New swords" || time.Until(r.At) > 5*time.Minute || time.Until(r.At) < 3*time.Minute {
			t.Fatalf("the restart is %+v", r)
		}
	}
	alice := join("Alice")
	must(t, alice.Command("sell", nil).Wait(ctx))
	operate(t, s, 200, "POST", `{"in":"5m","reason":"New swords"}`)
	announced()

	recording := filepath.Join(t.TempDir(), "recording")
	s.Flags = []string{"--record=" + recording}
	second.replace(s)
	if r := testkit.Receive(t, restarts); r != (client.Restart{}) {
		t.Errorf("after the restart, the client still expects %+v", r)
	}
	if !testkit.Receive(t, builds) {
		t.Error("the new build has other types, and the client is not told that it is outdated")
	}
	if refusal, _ := errors.AsType[*client.Error](alice.Command("sell", nil).Wait(ctx)); refusal == nil || refusal.Code != protocol.Outdated {
		t.Errorf("the changed command gets %v", refusal)
	}
	var sales int
	if must(t, alice.Command("count", nil).Result(ctx, &sales)); sales != 1 {
		t.Errorf("sell has run %d times", sales)
	}

	operate(t, s, 200, "POST", `{"in":"5m","reason":"New swords"}`)
	announced()
	join("Bob")
	announced()
	if !testkit.Receive(t, builds) {
		t.Error("an old client that logs in afresh is not told that it is outdated")
	}
	s.Stop()
	run(t, second.env(), second.binary, "replay", recording)
}

func TestABadAnnouncementIsRefused(t *testing.T) {
	t.Parallel()
	s := build(t, "first").start(t)
	for _, body := range []string{"", `{"in":"soon"}`, `{"in":60}`, `{"in":"-1s"}`, `{"in":"25h"}`, `{"in":"1m","reason":"two\nlines"}`, `{"in":"1m","text":"x"}`} {
		operate(t, s, 400, "POST", body)
	}
	operate(t, s, 200, "POST", `{"in":"90s"}`)
	_, trail := s.Admin("GET", "/audit", "")
	testkit.Contains(t, trail, "announce restart", "in 1m30s")
}
