package admin_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/net/admin"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
	"github.com/tickworld/tickworld/net/protocol"
)

func TestDashboard(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t, "--admin-token="+adminToken, "--world=east", "--stale-after=1h")
	markup, bob := join(t, s, "<img src=x>"), join(t, s, "Bob")

	linked := testkit.Start(t, "--admin-link")
	join(t, linked, "Carol")
	link := regexp.MustCompile(`Operate at (\S+)`).FindStringSubmatch(linked.Log())[1]
	if strings.Contains(linked.Log(), linked.AdminToken()) {
		t.Error("the token is in the log")
	}

	crowd := still(t)
	crowd.World = stillWorld{crowdFarAway(t, 2000)}
	for range 3 {
		crowd.Metrics.Count(port.Count{Counter: port.Failures, Label: "system/auction"})
	}
	crowded := httptest.NewServer(admin.Handler(crowd))
	defer crowded.Close()

	split := still(t)
	split.World = stillWorld{partiesInCrypts(t)}
	spaces := httptest.NewServer(admin.Handler(split))
	defer spaces.Close()

	post := testkit.New(t, testkit.Build(t, "./internal/test/e2e/testdata/testgame"), "--admin-token="+adminToken).Start()
	for _, name := range []string{"Alice", "Bob"} {
		expect(t, post, 201, "POST /players", `{"name":"`+name+`","password":"long enough"}`)
		expect(t, post, 200, "POST /players/Alice/letters/parcel", `{"coins":5,"note":"<img src=x>"}`)
	}

	testkit.RunBrowser(t, testkit.Script{
		File: "dashboard.test.js",
		Env:  map[string]string{"LIVE": "http://" + s.AdminAddr, "TOKEN": adminToken, "LINK": link, "CROWDED": crowded.URL, "SPACES": spaces.URL, "LETTERS": "http://" + post.AdminAddr},
		Actions: map[string]func(){
			"expectKick": func() { holds(t, ending(t, markup), "kicked", "no markup") },
			"expectBan": func() {
				holds(t, ending(t, bob), "kicked")
				_, err := connect(t, s, client.Options{Name: "Bob"})
				holds(t, fmt.Sprint(err), "banned")
			},
			"joinBob": func() { join(t, s, "Bob") },
			"stop":    func() { s.Stop() },
			"start":   func() { s.Start() },
		},
	})
}

// crowdFarAway stands players in rows of fifty, a metre apart, 2^100 mm from the origin.
func crowdFarAway(t *testing.T, count int) (snapshot port.Snapshot) {
	corner, err := ecs.ParsePosition("1267650600228229401496703205376,0,36893488147419103232") // with no spaces, this Z is only a height
	must(t, err)
	for i := range count {
		snapshot.Players = append(snapshot.Players, port.PlayerSnapshot{
			Identity: ecs.Identity{Player: ecs.Entity(i + 1), Name: fmt.Sprint("Bot ", i+1)},
			State:    ecs.Playing, Liveness: protocol.Active, InGame: true, Addr: fmt.Sprintf("10.0.%d.%d", i/250, i%250),
			Position: corner.Add(ecs.Offset{X: float64(i % 50 * 1000), Y: float64(i / 50 * 1000)}),
			Activity: ecs.Activity{OpenedAt: int64(-i * 1000)},
		})
	}
	return snapshot
}

// partiesInCrypts has six players in the main space, four in one other and two in a third, below its floor.
func partiesInCrypts(t *testing.T) port.Snapshot {
	snapshot := crowdFarAway(t, 12)
	snapshot.Spaces = true
	for i, space := range []ecs.Entity{0, 0, 0, 0, 0, 0, 1<<32 + 7, 1<<32 + 7, 1<<32 + 7, 1<<32 + 7, 1<<32 + 9, 1<<32 + 9} {
		snapshot.Players[i].Position = ecs.At(int64(i)*10_000, int64(i%2)*8000, -1500).In(space)
	}
	return snapshot
}

func TestDashboardOfSeveralWorlds(t *testing.T) {
	t.Parallel()
	database := "--database=" + testkit.Postgres(t)
	east := testkit.Start(t, database, "--world=east", "--guests", "--spawn-spread=0", "--stale-after=1h")
	west := testkit.Start(t, database, "--world=west", "--name-hold=0s")
	alice, bob := loseCoins(t, east)
	guest, err := connect(t, east, client.Options{Guest: true})
	must(t, err)
	testkit.RunBrowser(t, testkit.Script{
		File: "accounts.test.js",
		Env:  map[string]string{"EAST": east.AdminProxy(), "WEST": west.AdminProxy(), "GUEST": guest.Me().Name},
		Actions: map[string]func(){
			"bobLeaves": func() { must(t, bob.Logout(t.Context())) },
			"expectRestore": func() {
				holds(t, ending(t, alice), "kicked")
				expect(t, east, 200, "GET /players/Alice", "", `"coins":100`)
			},
		},
	})
}

func TestDashboardOfAFullWorldAndARetiredOne(t *testing.T) {
	t.Parallel()
	database, ferry := "--database="+testkit.Postgres(t), testkit.Build(t, "./internal/net/admin/testdata/ferry")
	isle := testkit.New(t, ferry, database, "--world=isle").Start()
	home := testkit.New(t, ferry, database, "--max-players=1", "--stale-after=1h", "--save-gap=0s").Start()
	sailor := join(t, home, "Sailor")
	testkit.Eventually(t, "the ferry to leave", func() bool { return sailor.Command("sail", nil).Wait(t.Context()) == nil })
	testkit.Eventually(t, "the binding to be saved", func() bool {
		return strings.Contains(expect(t, home, 200, "GET /players/Sailor", ""), `"world":"isle"`)
	})
	sailor.Close()
	isle.Stop()

	expect(t, home, 201, "POST /players", `{"name":"Gone","password":"long enough"}`)
	expect(t, home, 200, "POST /players/Gone/letters/note", `{"text":"orphan"}`)
	expect(t, home, 200, "DELETE /players/Gone", "")
	must(t, join(t, home, "Alice").Command("write", map[string]any{"Offline": 1}).Wait(t.Context()))
	queueing, leave := context.WithCancel(t.Context())
	var queued sync.WaitGroup
	defer queued.Wait()
	defer leave()
	queued.Go(func() {
		if c, err := client.Connect(queueing, home.Addr, client.Options{Name: "Bob", Password: password}); err == nil {
			c.Close()
		}
	})
	testkit.RunBrowser(t, testkit.Script{File: "worlds.test.js", Env: map[string]string{"HOME_WORLD": home.AdminProxy()}})
}
