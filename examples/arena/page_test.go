package main

import (
	"net/http"
	"testing"

	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
)

// serveSaves runs a real server, which has an account for each of these players of a test's world.
func serveSaves(t *testing.T, w *gametest.World, names ...string) *testkit.Server {
	server := testkit.New(t, testkit.Build(t, "./examples/arena"), "--spawn-spread=0", "--auth=password").Start()
	w.Checkpoint()
	for _, name := range names {
		server.Admin("POST", "/players", `{"name":"`+name+`","password":"correct horse"}`)
		if status, body := server.Admin("PUT", "/players/"+name+"/save", string(w.Save(name))); status != http.StatusOK {
			t.Fatal(status, body)
		}
	}
	return server
}

func TestThePageInChromium(t *testing.T) {
	program := testkit.Build(t, "./examples/arena")
	// Players start by a door, where no monster comes, so nothing is left to chance.
	startAt := func(place string) *testkit.Server {
		return testkit.New(t, program, "--spawn="+place, "--spawn-spread=0").Start()
	}
	byTheCrypt, byTheHouse := startAt("11000,-3500,0"), startAt("-10500,-3500,0")
	testkit.RunBrowser(t, testkit.Script{
		File:    "page.test.js",
		Env:     map[string]string{"BY_THE_CRYPT": "http://" + byTheCrypt.Addr, "BY_THE_HOUSE": "http://" + byTheHouse.Addr},
		Actions: map[string]func(){"restart": func() { byTheCrypt.Stop().Start() }},
	})
}

func TestMailAndTheMarketInChromium(t *testing.T) {
	w := quiet(t)
	game.Set(w.Tick(), joinWith(w, "Bob", items{gem: 9, potion: 2}).ID, glory{Points: 12})
	server := serveSaves(t, w, "Bob")
	testkit.RunBrowser(t, testkit.Script{
		File:    "deals.test.js",
		Env:     map[string]string{"ARENA": "http://" + server.Addr},
		Actions: map[string]func(){"crash": func() { server.Kill() }, "start": func() { server.Start() }},
	})
}

func TestNotesAndSmallScreensInChromium(t *testing.T) {
	w := quiet(t)
	joinAt(w, "Ann", landmark(fieldMap, "chest").At)
	game.Set(w.Tick(), joinAt(w, "Tough", spot(0, 15)).ID, health{1e6, 1e6}) // among slimes, which will never be done
	game.Set(w.Tick(), joinAt(w, "Frail", spot(1, -17)).ID, health{1, 100})  // among others
	server := serveSaves(t, w, "Ann", "Tough", "Frail")
	testkit.RunBrowser(t, testkit.Script{
		File: "notes.test.js",
		Env:  map[string]string{"ARENA": "http://" + server.Addr, "ADMIN": "http://" + server.AdminAddr, "TOKEN": server.AdminToken()},
		Actions: map[string]func(){"dieElsewhere": func() {
			frail, err := client.Connect(testkit.Context(t), server.URL(), client.Options{Name: "Frail", Password: "correct horse"})
			testkit.Must(t, err)
			defer frail.Close()
			testkit.Eventually(t, "a slime to slay Frail", func() bool { return frail.Me().Components["epitaph"] != nil })
		}},
	})
}
