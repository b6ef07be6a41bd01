package e2e

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/test/e2e/testdata/testgame/rules"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/protocol"
)

// awaitWorld waits until the game in this world lists another as up, or no longer does.
func (w world) awaitWorld(name string, up bool) {
	w.t.Helper()
	testkit.Eventually(w.t, "news of "+name, func() bool { return strings.Contains(w.operate("POST", "/commands/worlds", "{}"), name) == up })
}

func (p *player) awaitWorld(name string) {
	p.t.Helper()
	testkit.Eventually(p.t, "the client to be in "+name, func() bool {
		must(p.t, p.Err())
		return p.Session().World == name && p.Move(ecs.Offset{}).Wait(patient(p.t)) == nil
	})
}

func TestAClientFollowsItsPlayerThroughATransferAReleaseAndARebinding(t *testing.T) {
	t.Parallel()
	database, recording := testkit.Postgres(t), filepath.Join(t.TempDir(), "recording")
	east := startOn(t, database, "east", "--record="+recording, "--spawn-spread=0")
	west := startOn(t, database, "west", "--save-timeout=2s", "--max-players=1")
	west.join("Wester")
	east.awaitWorld("west", true)
	alice := east.arrive("Alice")
	alice.do("sail", "west")
	alice.awaitWorld("west")
	equal(t, "what it arrives with", []any{alice.coins(), alice.Me().Position}, []any{int64(99), rules.Quay})

	dial(t, east.URL()).send(`{"type":"attach","name":"Alice","mode":"observe"}`).expect("error", "moved")
	dial(t, east.URL()).send(loginMessage("Alice")).expect("error", "moved")
	equal(t, "the session that those passed by", *west.status("Alice").State, "playing")
	east.answers(409, "POST /worlds/west/rebind", `{"to":"east"}`, "stop it first")

	standby := startOn(t, database, "west", "--save-timeout=2s") // at another address
	west.Stop()
	standby.awaitReady()
	standby.awaitState("Alice", "playing")

	standby.Stop()
	dial(t, east.URL()).send(loginMessage("Alice")).expect("error", "world_down")
	east.awaitWorld("west", false)
	bob := east.join("Bob")
	refusedWith(t, bob.Command("sail", "west").Wait(patient(t)), protocol.Rejected)
	equal(t, "the coins of one who could not go", bob.coins(), int64(100))

	east.answers(404, "POST /worlds/wset/rebind", `{"to":"east"}`, "no world")
	east.answers(400, "POST /worlds/west/rebind", `{"to":"west"}`, "that is up")
	east.answers(400, "POST /worlds/west/rebind", `{"to":"east","sameMap":"yes"}`, "true or false")
	east.answers(200, "POST /worlds/west/rebind", `{"to":"east","reason":"too few players"}`, "ok")
	alice.awaitWorld("east")
	equal(t, "what it comes back with", []any{alice.coins(), alice.Me().Position}, []any{int64(99), ecs.Position{}})
	east.answers(200, "GET /worlds", "", `"successor":"east"`)
	east.answers(200, "GET /audit", "", "the players of west to east")

	east.Stop()
	output, err := east.run("replay", recording)
	equal(t, "the error of the replay, which says "+output, err, nil)
}

func TestWorldsAcceptEachOthersPagesButSendNobodyToAGuessedAddress(t *testing.T) {
	t.Parallel()
	database := testkit.Postgres(t)
	west := startOn(t, database, "west", "--advertise=https://West.example:443/play")
	north := startOn(t, database, "north", "--trusted-proxies=10.0.0.0/8")
	south := startOn(t, database, "south")
	east := startOn(t, database, "east")
	pageOf := func(w world) string { return "http" + strings.TrimSuffix(strings.TrimPrefix(w.URL(), "ws"), "/ws") }
	for origin, want := range map[string]int{
		"https://west.example": http.StatusSwitchingProtocols, "http://west.example": http.StatusForbidden, "https://west.example.net": http.StatusForbidden,
		strings.Replace(pageOf(south), "127.0.0.1", "localhost", 1): http.StatusSwitchingProtocols, pageOf(north): http.StatusForbidden,
	} {
		conn, response, _ := new(websocket.Dialer).DialContext(patient(t), east.URL(), http.Header{"Origin": {origin}})
		if equal(t, "the answer to "+origin, response.StatusCode, want); conn != nil {
			conn.Close()
		}
	}
	page, err := http.Get(pageOf(west))
	must(t, err)
	page.Body.Close()
	contains(t, "the page's policy", page.Header.Get("Content-Security-Policy"), "connect-src 'self' ws: wss:")

	refusedWith(t, east.join("Alice").Command("sail", "north").Wait(patient(t)), protocol.Rejected)
	east.awaitLog("start it with --advertise")
}
