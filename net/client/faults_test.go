package client_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
	"github.com/tickworld/tickworld/net/protocol"
)

// A shaky is Alice on a link that the test can break, and Bob on a sound one.
type shaky struct {
	ear
	server     *testkit.Server
	proxy      *testkit.Proxy
	alice, bob *client.Client
}

func startShaky(t *testing.T, o client.Options, flags ...string) *shaky {
	s := &shaky{server: start(t, flags...)}
	s.proxy = testkit.NewProxy(t, s.server.Addr)
	o.Name, o.Dial = "Alice", s.dial
	s.bob, s.alice = connect(t, s.server.URL(), client.Options{Name: "Bob"}), connect(t, s.proxy.URL(), o)
	return s
}

func (s *shaky) roundTrip(t *testing.T) {
	testkit.Eventually(t, "a round trip", func() bool {
		return s.alice.Move(ecs.Offset{}).Wait(within(t)) == nil && s.alice.View().Connected
	})
}

// giveUnheard has Alice give Bob 5 coins, and loses the reply.
func (s *shaky) giveUnheard(t *testing.T) *client.Call {
	s.deaf.Store(true)
	call := give(s.alice, s.bob, 5)
	awaitCoins(t, s.bob, 105)
	return call
}

func TestCallsSettleAfterACut(t *testing.T) {
	for _, json := range []bool{false, true} {
		t.Run(fmt.Sprint("JSON ", json), func(t *testing.T) {
			s, ctx := startShaky(t, client.Options{JSON: json}), within(t)
			handled := s.giveUnheard(t)
			s.proxy.BlackHole()
			swallowed := give(s.alice, s.bob, 20)
			s.proxy.Refuse(true)
			s.proxy.Cut()
			await(t, s.alice, "the drop", disconnected)
			is(t, give(s.alice, s.bob, 40).Wait(ctx), client.ErrNotHandled)
			s.proxy.Refuse(false)
			is(t, handled.Wait(ctx), client.ErrReplyLost)
			is(t, swallowed.Wait(ctx), client.ErrNotHandled)
			must(t, give(s.alice, s.bob, 1).Wait(ctx))
			equal(t, "coins", coins(s.alice.View()), 94)
		})
	}
}

func TestALostWelcomeMakesCallsUnknown(t *testing.T) {
	s := startShaky(t, client.Options{})
	handled := s.giveUnheard(t)
	s.proxy.Refuse(true)
	s.proxy.Cut()
	sees := func(n int) func(client.View) bool { return func(v client.View) bool { return len(v.Entities) == n } }
	await(t, s.bob, "Alice to leave", sees(1))
	s.deafOnceOpen.Store(true)
	s.proxy.Refuse(false)
	await(t, s.bob, "the resume whose welcome is lost", sees(2))
	s.proxy.Cut()
	is(t, handled.Wait(within(t)), client.ErrUnknown) // the next welcome's lastSeq is 0
	awaitCoins(t, s.alice, 95)
}

func TestARestartMakesCallsUnknown(t *testing.T) {
	s := startShaky(t, client.Options{})
	handled := s.giveUnheard(t)
	s.proxy.Refuse(true)
	s.server.Stop().Start()
	s.proxy.Refuse(false)
	is(t, handled.Wait(within(t)), client.ErrUnknown)
	awaitCoins(t, s.alice, 95)
	awaitCoins(t, s.bob, 105)
}

func TestAControllersCallsAreUnknownAfterACut(t *testing.T) {
	s := start(t)
	proxy := testkit.NewProxy(t, s.Addr)
	connect(t, s.URL(), client.Options{Name: "Alice"})
	script := connect(t, proxy.URL(), client.Options{Name: "Alice", Role: client.Control})
	proxy.BlackHole()
	call := script.Command("dance", nil)
	proxy.Cut()
	is(t, call.Wait(within(t)), client.ErrUnknown)
	await(t, script, "a new link", connected)
}

// Whenever the link is cut, the coins that moved must be just those that the outcomes account for.
func TestOutcomesAreTrueUnderRandomCuts(t *testing.T) {
	s, ctx := startShaky(t, client.Options{}, "--message-rate=0"), within(t)
	random := rand.New(rand.NewPCG(1, 2))
	certain, unknown := 0, 0
	for range 12 {
		s.roundTrip(t)
		var calls []*client.Call
		for cutAt := random.IntN(8); len(calls) < 8; time.Sleep(time.Duration(random.IntN(8)) * time.Millisecond) {
			if calls = append(calls, give(s.alice, s.bob, 1)); len(calls) == cutAt+1 {
				s.proxy.Cut()
			}
		}
		for _, call := range calls {
			switch err := call.Wait(ctx); {
			case err == nil || errors.Is(err, client.ErrReplyLost):
				certain++
			case errors.Is(err, client.ErrUnknown):
				unknown++
			default:
				is(t, err, client.ErrNotHandled)
			}
		}
	}
	s.roundTrip(t)
	equal(t, "unknown outcomes", unknown, 0)
	equal(t, "coins given", 100-coins(s.alice.View()), certain)
}

func TestABlackHoleIsNoticedAndTheWalkGoesOn(t *testing.T) {
	log := make(chan string, 100)
	s := startShaky(t, client.Options{
		OnSpawn:   func(_ *client.Client, e protocol.Entity) { log <- "+" + e.Name },
		OnDespawn: func(_ *client.Client, e protocol.Entity, _ protocol.DespawnReason) { log <- "-" + e.Name },
		OnRetry:   func(_ *client.Client, cause error, _ time.Duration) { log <- cause.Error() },
	}, "--heartbeat-timeout=3s", "--speed=500")
	testkit.Receive(t, log)
	testkit.Receive(t, log)
	must(t, s.alice.Move(ecs.Offset{X: 1}).Wait(within(t)))
	s.proxy.BlackHole()
	must(t, s.bob.Logout(within(t)))
	connect(t, s.server.URL(), client.Options{Name: "Carol"})
	for _, want := range []string{client.ErrDeadLink.Error(), "-Bob", "+Carol"} { // and Alice is not spawned twice
		equal(t, "the next callback", testkit.Receive(t, log), want)
	}
	from := s.alice.Me().Position
	await(t, s.alice, "the walk to go on", func(v client.View) bool { return from.To(v.Me.Position).X > 100 })
}

func TestAReplacedClientStaysAway(t *testing.T) {
	s := startShaky(t, client.Options{})
	connect(t, s.server.URL(), client.Options{Name: "Bob"})
	isBye(t, ended(t, s.bob), protocol.ByeReplaced)

	s.proxy.BlackHole() // Alice never hears her bye
	newer := connect(t, s.server.URL(), client.Options{Name: "Alice"})
	s.proxy.Cut()
	isRefusal(t, ended(t, s.alice), protocol.InvalidToken)
	must(t, newer.Move(ecs.Offset{}).Wait(within(t)))
}

func TestClientsWithOneTokenDoNotTakeTurnsForEver(t *testing.T) {
	s := startShaky(t, client.Options{})
	for range 2 {
		s.proxy.BlackHole() // Alice never hears her bye
		doubtful := give(s.alice, s.bob, 5)
		twin := connect(t, s.server.URL(), client.Options{Token: s.alice.Session().Token})
		must(t, twin.Move(ecs.Offset{}).Wait(within(t)))
		s.proxy.Cut()
		is(t, doubtful.Wait(within(t)), client.ErrUnknown) // lastSeq is the twin's
		isBye(t, ended(t, twin), protocol.ByeReplaced)
	}
	s.proxy.Cut()
	is(t, ended(t, s.alice), client.ErrContested)
}

func TestALogoutThatIsCutDoesNotReconnect(t *testing.T) {
	s := startShaky(t, client.Options{})
	s.deaf.Store(true)
	is(t, s.alice.Logout(within(t)), client.ErrUnknown)
	if _, resumed := errors.AsType[*client.Error](s.alice.Err()); resumed || s.alice.Err() == nil {
		t.Fatalf("the client ended with %v, want the error of its link", s.alice.Err())
	}
}

func TestReconnectionCanBeOff(t *testing.T) {
	s := startShaky(t, client.Options{Reconnect: client.Backoff{Off: true}})
	call := s.giveUnheard(t)
	s.proxy.Cut()
	ended(t, s.alice)
	is(t, call.Wait(within(t)), client.ErrUnknown)
}

const stalledClientURL = "STALLED_CLIENT_URL"

// runStalledClient is a process of its own. It answers each line of input with the outcome of a move.
func runStalledClient(url string) {
	c, err := client.Connect(context.Background(), url, client.Options{Name: "Alice", Reconnect: client.Backoff{Off: true}})
	fmt.Println(err)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		fmt.Println(c.Move(ecs.Offset{}).Wait(context.Background()))
	}
	os.Exit(0)
}

func TestAStallIsNotADeadLink(t *testing.T) {
	const timeout = 3 * time.Second
	s := start(t, fmt.Sprint("--heartbeat-timeout=", timeout))
	child := exec.CommandContext(within(t), os.Args[0])
	child.Env = append(os.Environ(), stalledClientURL+"="+s.URL())
	in, err := child.StdinPipe()
	must(t, err)
	out, err := child.StdoutPipe()
	must(t, err)
	must(t, child.Start())
	defer child.Wait()
	defer in.Close()
	fine := func(what string) {
		t.Helper()
		line, _ := bufio.NewReader(out).ReadString('\n')
		equal(t, what, strings.TrimSpace(line), "<nil>")
	}
	fine("the login")

	// As when a laptop sleeps. The client wakes first, so it has heard nothing when its late timer fires.
	s.Signal(syscall.SIGSTOP)
	time.Sleep(timeout / 30)
	child.Process.Signal(syscall.SIGSTOP)
	time.Sleep(timeout)
	child.Process.Signal(syscall.SIGCONT)
	time.Sleep(timeout / 30)
	s.Signal(syscall.SIGCONT)
	fmt.Fprintln(in)
	fine("a move after the stall")
}

func TestTheNextLinkTellsWhatBecameOfAChange(t *testing.T) {
	server := start(t, "--auth=password", "--guests")
	var e ear
	proxy := testkit.NewProxy(t, server.Addr)
	c := connect(t, proxy.URL(), client.Options{Guest: true, Dial: e.dial})
	// lose cuts the link once the server has made so many changes, none of whose answers is heard.
	lose := func(changes int, change func(context.Context) error) error {
		await(t, c, "a link", connected)
		e.deaf.Store(true)
		result := make(chan error, 1)
		go func() { result <- change(within(t)) }()
		server.Await("the change", func() bool { return strings.Count(server.Log(), "account change") >= changes })
		proxy.Cut()
		return testkit.Receive(t, result)
	}
	must(t, lose(1, func(ctx context.Context) error { return c.Claim(ctx, "Alice", "correct horse") }))
	equal(t, "the name and the secret", c.Session().Name+c.Session().Secret, "Alice")
	is(t, lose(2, func(ctx context.Context) error { return c.ChangePassword(ctx, "wrong horse", "battery staple") }), client.ErrNotHandled)
	must(t, lose(3, func(ctx context.Context) error { return c.ChangePassword(ctx, "correct horse", "battery staple") }))
	must(t, lose(4, func(ctx context.Context) error { return c.DeleteAccount(ctx, client.Proof{Password: "battery staple"}) }))
	isBye(t, ended(t, c), protocol.ByeLogout)
}
