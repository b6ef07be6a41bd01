package assets_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/tickworld/tickworld/internal/test/testkit"
)

// runCSharp runs the tests of one class in test/csharp.
func runCSharp(t *testing.T, class string, script testkit.Script) {
	t.Helper()
	testkit.RunCSharp(t, testkit.CSharpTests(t), script, class)
}

func TestCSharpWithNoServer(t *testing.T) {
	t.Parallel()
	for _, class := range []string{"Vectors", "Timing", "Routes", "GameCode"} {
		t.Run(class, func(t *testing.T) {
			runCSharp(t, class, testkit.Script{Env: map[string]string{"VECTORS": testkit.VectorsFile()}})
		})
	}
}

func TestCSharpAgainstAServer(t *testing.T) {
	t.Parallel()
	server := testkit.Start(t, "--spawn="+far+",-"+far+",0", "--spawn-spread=0", "--save-every=1h", "--login-rate=0")
	strict := testkit.Start(t, "--auth=password")
	proxy := testkit.NewProxy(t, server.Addr)
	runCSharp(t, "Play", testkit.Script{
		Env: map[string]string{"DIRECT": server.URL(), "PROXY": proxy.URL(), "STRICT": strict.URL()},
		Actions: map[string]func(){
			"cut":     proxy.Cut,
			"restart": func() { server.Stop().Start() },
			"crash":   func() { server.Kill().Start() },
		},
	})
}

func TestACSharpGameThatIsPaused(t *testing.T) {
	t.Parallel()
	runCSharp(t, "Pause", testkit.Script{Env: map[string]string{"URL": startRecorded(t, "--spawn-spread=0", "--heartbeat-timeout=4s").URL()}})
}

func TestCSharpDrawsAScene(t *testing.T) {
	t.Parallel()
	runCSharp(t, "Scene", testkit.Script{Env: map[string]string{"URL": testkit.Start(t, "--spawn-spread=0").URL()}})
}

func TestCSharpMovesBetweenWorlds(t *testing.T) {
	t.Parallel()
	database := "--database=" + testkit.Postgres(t)
	east, west := testkit.Start(t, database, "--world=east"), testkit.Start(t, database, "--world=west")
	runCSharp(t, "Worlds", testkit.Script{Env: map[string]string{"EAST": east.URL(), "WEST": west.URL()}})
}

func TestCSharpOnTheFerry(t *testing.T) {
	t.Parallel()
	worlds := testkit.StartFerry(t)
	runCSharp(t, "Ferry", testkit.Script{Env: map[string]string{"URL": worlds.Main.URL()}, Actions: worlds.Actions()})
}

func TestCSharpLosesNothingOfAFlood(t *testing.T) {
	t.Parallel()
	sockets := make(chan *websocket.Conn, 1)
	update := func(socket *websocket.Conn, tick int, fields string) {
		socket.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, `{"type":"update","tick":%d,"ack":0%s}`, tick, fields))
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		socket, _ := (&websocket.Upgrader{}).Upgrade(w, r, nil)
		t.Cleanup(func() { socket.Close() })
		socket.WriteMessage(websocket.TextMessage, []byte(`{"type":"welcome","id":7,"token":"t","tickRate":20,"heartbeatTimeout":600000,"run":{"began":1,"from":0}}`))
		update(socket, 1, `,"reset":true,"resources":{"saga":"`+strings.Repeat("李", 100_000)+`"}`)
		sockets <- socket
	}))
	defer server.Close()
	flood := func() {
		socket := <-sockets
		for tick := 2; tick <= 3000; tick++ {
			update(socket, tick, "")
		}
		socket.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(4004, `{"code":"kicked","message":"enough"}`))
	}
	runCSharp(t, "Flood", testkit.Script{Env: map[string]string{"URL": "ws://" + server.Listener.Addr().String()}, Actions: map[string]func(){"flood": flood}})
}

func TestTheCSharpExample(t *testing.T) {
	t.Parallel()
	greeter, err := testkit.BuildCSharp(t, "../examples/csharp/Greeter.cs")
	if err != nil {
		t.Fatal(err)
	}
	output := testkit.RunCSharp(t, greeter, testkit.Script{}, testkit.Start(t, "--auth=password").URL())
	if want := "Alice: Hello! I see 0 of you.\n"; !strings.Contains(output, want) {
		t.Errorf("the example printed %q, not %q", output, want)
	}
}
