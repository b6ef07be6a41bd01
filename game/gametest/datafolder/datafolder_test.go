package datafolder_test

import (
	"maps"
	"os"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
	"github.com/tickworld/tickworld/game/gametest/datafolder"
	"github.com/tickworld/tickworld/internal/test/e2e/testdata/testgame/rules"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
)

var must = testkit.Must

func TestAWorldOfTheFirstRelease(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(testkit.Root()+"/internal/test/e2e/testdata/worlds/schema-1")))
	before := testkit.ReadAll(t, dir)

	w := gametest.New(t, rules.Install, gametest.From(datafolder.Read(t, dir)))
	bob := w.Join("Bob")
	if coins := gametest.Get[rules.Wallet](w, bob.ID).Coins; bob.ID != 4 || coins != 123 {
		t.Errorf("Bob is player %d and has %d coins", bob.ID, coins)
	}
	built, chests := gametest.Result[ecs.Entity](w, bob.Do("build", nil)), maps.Collect(game.All[rules.Chest](w.Tick()))
	if gifts := game.GetResource[rules.Ledger](w.Tick()).Gifts; len(chests) != 3 || chests[built].Coins != 0 || gifts != 2 {
		t.Errorf("the chests are %v, after %d gifts", chests, gifts)
	}
	if carol := w.Join("Carol"); carol.ID <= bob.ID {
		t.Errorf("a new player gets the id %d", carol.ID)
	}
	w.Restart()
	if !maps.Equal(testkit.ReadAll(t, dir), before) {
		t.Error("the folder has changed")
	}
}

func TestAWorldThatIsRunningAndOneThatWasKilled(t *testing.T) {
	server := testkit.New(t, testkit.Build(t, "./internal/test/e2e/testdata/testgame")).Start()
	alice, err := client.Connect(t.Context(), server.URL(), client.Options{Name: "Alice"})
	must(t, err)
	defer alice.Close()
	var chest ecs.Entity
	must(t, alice.DurableCommand("build", nil).Result(t.Context(), &chest))
	check := func() {
		t.Helper()
		if w := gametest.New(t, rules.Install, gametest.From(datafolder.Read(t, server.Data))); !w.Join("Alice").Sees(chest) {
			t.Error("Alice does not see her chest")
		}
	}
	check()
	server.Kill()
	before := testkit.ReadAll(t, server.Data)
	check()
	if before["world.db-wal"] == "" || !maps.Equal(testkit.ReadAll(t, server.Data), before) {
		t.Error("the folder had no log, or has changed")
	}
}
