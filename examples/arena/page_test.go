package main

import (
	"strings"
	"testing"

	"github.com/tickworld/tickworld/internal/test/testkit"
)

func TestThePageInChromium(t *testing.T) {
	program := testkit.Build(t, "./examples/arena")
	// Players start by a door, where no monster comes, or under the ogre's club, so nothing is left to chance.
	startAt := func(place string) *testkit.Server {
		return testkit.New(t, program, "--spawn="+place, "--spawn-spread=0").Start()
	}
	byTheCrypt, byTheHouse, byTheOgre := startAt("11000,-3500,0"), startAt("-10500,-3500,0"), startAt("26000,0,0")
	testkit.RunBrowser(t, testkit.Script{
		File: "page.test.js",
		Env:  map[string]string{"BY_THE_CRYPT": "http://" + byTheCrypt.Addr, "BY_THE_HOUSE": "http://" + byTheHouse.Addr, "BY_THE_OGRE": "http://" + byTheOgre.Addr},
		Actions: map[string]func(){
			"restart": func() { byTheCrypt.Stop().Start() },
			"awaitDeath": func() {
				byTheOgre.Await("the ogre to slay Eve", func() bool {
					_, account := byTheOgre.Admin("GET", "/players/Eve", "")
					return strings.Contains(account, "epitaph")
				})
			},
		},
	})
}

func TestNotesAndSmallScreensInChromium(t *testing.T) {
	byTheChest := testkit.New(t, testkit.Build(t, "./examples/arena"), "--spawn=-3000,-1500,0", "--spawn-spread=0").Start()
	testkit.RunBrowser(t, testkit.Script{File: "notes.test.js", Env: map[string]string{"ARENA": "http://" + byTheChest.Addr, "ADMIN": byTheChest.AdminProxy()}})
}
