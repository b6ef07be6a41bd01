package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/test/e2e/testdata/testgame/rules"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
	"github.com/tickworld/tickworld/net/protocol"
)

const password = "correct horse"

var (
	never = client.Backoff{Off: true}
	soon  = client.Backoff{First: 100 * time.Millisecond, Max: 500 * time.Millisecond, Tries: 1000}
)

// player is a client that fails its test, and remembers who came and went.
type player struct {
	*client.Client
	t      *testing.T
	id     ecs.Entity
	events chan protocol.Event

	mu      sync.Mutex
	updates []protocol.Update
}

// join logs in with a client that never reconnects, so that no drop can go unnoticed.
func (w world) join(name string) *player {
	w.t.Helper()
	return connect(w.t, w.URL(), client.Options{Name: name, Reconnect: never})
}

func connect(t *testing.T, url string, o client.Options) *player {
	t.Helper()
	p, err := tryConnect(t, url, o)
	if err != nil {
		t.Fatalf("%q did not get in: %v", o.Name, err)
	}
	return p
}

func tryConnect(t *testing.T, url string, o client.Options) (p *player, err error) {
	p = &player{t: t, events: make(chan protocol.Event, 1000)}
	o.OnEvent = func(_ *client.Client, e protocol.Event) { p.events <- e }
	o.OnUpdate = func(_ *client.Client, u protocol.Update) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.updates = append(p.updates, u)
	}
	if p.Client, err = client.Connect(patient(t), url, o); err == nil {
		p.id = p.Session().ID
		t.Cleanup(func() { p.Close() })
	}
	return p, err
}

// refused tries once to get in, and expects an error with this code.
func (w world) refused(o client.Options, code protocol.Code) *client.Error {
	w.t.Helper()
	o.Reconnect = never
	_, err := tryConnect(w.t, w.URL(), o)
	refusal, ok := errors.AsType[*client.Error](err)
	if !ok || refusal.Code != code {
		w.t.Fatalf("the login of %q: got %v, want %s", o.Name, err, code)
	}
	return refusal
}

func (p *player) await(what string, met func(client.View) bool) client.View {
	p.t.Helper()
	view, err := p.Wait(patient(p.t), met)
	if err != nil {
		p.t.Fatalf("%s, waiting for %s: %v", p.Session().Name, what, err)
	}
	return view
}

// settle returns the view once it shows all that the server did before the call.
func (p *player) settle() client.View {
	p.t.Helper()
	must(p.t, p.Move(ecs.Offset{}).Wait(patient(p.t)))
	return p.View()
}

func (p *player) coins() int64 {
	p.t.Helper()
	wallet, err := client.Component[rules.Wallet](p.settle().Me, "wallet")
	must(p.t, err)
	return wallet.Coins
}

func (p *player) do(command string, args any) {
	p.t.Helper()
	must(p.t, p.Command(command, args).Wait(patient(p.t)))
}

func (p *player) give(to ecs.Entity, coins int64) {
	p.t.Helper()
	p.do("give", rules.Gift{To: to, Coins: coins})
}

// walk goes a little way east, and returns where it stopped.
func (p *player) walk() ecs.Position {
	p.t.Helper()
	from := p.Me().Position
	p.Move(ecs.Offset{X: 1})
	p.await("a step", func(v client.View) bool { return v.Me.Position != from })
	return p.settle().Me.Position
}

func (p *player) logout() {
	p.t.Helper()
	must(p.t, p.Logout(patient(p.t)))
}

func (p *player) expectBye(code protocol.ByeCode) protocol.Bye {
	p.t.Helper()
	receive(p.t, "the client to end", p.Done())
	bye, ok := errors.AsType[*client.ByeError](p.Err())
	if !ok || bye.Code != code {
		p.t.Fatalf("%s ended with %v, not with %s", p.Session().Name, p.Err(), code)
	}
	return bye.Bye
}

// sightings lists each spawn and despawn of a name that the player has been sent.
func (p *player) sightings(name string) (seen []string) {
	p.t.Helper()
	now := p.settle().Tick
	var updates []protocol.Update
	testkit.Eventually(p.t, "the callbacks to catch up", func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		updates = slices.Clone(p.updates)
		return len(updates) > 0 && updates[len(updates)-1].Tick >= now
	})
	var id ecs.Entity
	for _, u := range updates {
		for _, e := range u.Spawn {
			if e.Name == name {
				id, seen = e.ID, append(seen, "spawn")
			}
		}
		for _, gone := range u.Despawn {
			if gone.ID == id {
				seen = append(seen, string(gone.Reason))
			}
		}
	}
	return seen
}

// socket is a bare connection, for what net/client is too well-behaved to do.
type socket struct {
	*websocket.Conn
	t *testing.T
}

// message has the fields that these tests read, of any message from the server.
type message struct {
	Type, Code, Token string
	ID                ecs.Entity
	RetryAfter        int64
	Place             int
}

func dial(t *testing.T, url string) socket {
	t.Helper()
	s, status := tryDial(t, url)
	equal(t, "the status of the upgrade", status, http.StatusSwitchingProtocols)
	return s
}

func tryDial(t *testing.T, url string) (s socket, status int) {
	t.Helper()
	conn, response, err := new(websocket.Dialer).DialContext(patient(t), url, nil)
	if response == nil {
		t.Fatal(err)
	}
	if err == nil {
		t.Cleanup(func() { conn.Close() })
	}
	return socket{conn, t}, response.StatusCode
}

func loginMessage(name string) string {
	return fmt.Sprintf(`{"type":"login","name":%q,"password":%q}`, name, password)
}

// enter logs in on a bare connection, and returns its welcome too.
func enter(t *testing.T, url, name string) (socket, message) {
	t.Helper()
	s := dial(t, url).send(loginMessage(name))
	return s, s.expect("welcome", "")
}

func (s socket) send(text string) socket {
	s.t.Helper()
	must(s.t, s.WriteMessage(websocket.TextMessage, []byte(text)))
	return s
}

// next returns the next message that is not an update.
func (s socket) next() (message, error) {
	s.t.Helper()
	s.SetReadDeadline(time.Now().Add(testkit.Patience))
	for {
		_, text, err := s.ReadMessage()
		if err != nil {
			return message{}, err
		}
		if m := testkit.Decode[message](s.t, text); m.Type != "update" {
			return m, nil
		}
	}
}

func (s socket) expect(kind, code string) message {
	s.t.Helper()
	m, err := s.next()
	if m.Type != kind || m.Code != code {
		s.t.Fatalf("got %+v (error: %v), want %s %s", m, err, kind, code)
	}
	return m
}

// sync returns once a tick has seen all that was sent.
func (s socket) sync() {
	s.t.Helper()
	s.send(`{"type":"ping","t":0}`).expect("pong", "")
}

func (s socket) expectClose(code int) {
	s.t.Helper()
	if m, err := s.next(); !websocket.IsCloseError(err, code) {
		s.t.Fatalf("got %+v (error: %v), want the close code %d", m, err, code)
	}
}

// onlyAnswerPings reads until the connection ends, as that is when gorilla answers them.
func (s socket) onlyAnswerPings() (ended <-chan error) {
	done := make(chan error, 1)
	s.SetReadDeadline(time.Time{})
	go func() {
		for {
			if _, _, err := s.ReadMessage(); err != nil {
				done <- err
				return
			}
		}
	}()
	return done
}
