package server_test

import (
	"database/sql"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/store/sqlstore"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
	"github.com/tickworld/tickworld/server"
)

type (
	purse     struct{ Coins int }
	satchel   struct{ Notes string } // large enough to be stored apart
	badge     struct{}
	harvest   struct{ Sheaves int }
	vault     struct{}
	cheque    struct{ Coins int }
	postcard  struct{}
	greatSum  struct{ Pennies int }
	lessSpace struct{ Notes []string }
	famine    struct{ Sheaves string }
)

func ignore[T any](*game.Tick, ecs.Entity, T) error { return nil }

var thursday = program{install: func(g *game.Game) {
	game.Component[purse](g, "purse", game.Saved, game.Default(purse{5}))
	game.Component[satchel](g, "satchel", game.Saved, game.Default(satchel{strings.Repeat("la ", 200)}))
	game.Component[badge](g, "badge", game.Saved, game.Default(badge{}))
	game.Component[vault](g, "vault", game.Saved, game.Space)
	game.Resource[harvest](g, "harvest", game.Saved)
	game.Letter(g, "cheque", ignore[cheque])
	game.Letter(g, "postcard", ignore[postcard])
	g.Once("furnish", func(t *game.Tick) {
		t.SpawnPersistent(purse{1}, satchel{strings.Repeat("lo ", 200)}, ecs.Position{}.In(t.SpawnPersistent(vault{})))
		game.EditResource[harvest](t).Sheaves = 3
	})
}}

// friday migrates the purse, forgets the badge and the postcard, and cannot read the rest.
var friday = program{install: func(g *game.Game) {
	game.Component[greatSum](g, "money", game.Saved, game.Formerly("purse"), game.Migrate(func(p purse) greatSum { return greatSum{100 * p.Coins} }))
	game.Component[lessSpace](g, "satchel", game.Saved)
	game.Component[vault](g, "cellar", game.Saved, game.Space)
	game.Resource[famine](g, "harvest", game.Saved)
	game.Letter(g, "cheque", ignore[postcard])
}}

// playThursday leaves a running world with four players who have played, one who has not, and two letters.
func playThursday(t *testing.T, where string) *running {
	world := thursday.serve(t, where, "--auth=open")
	for _, name := range []string{"Alice", "Bob", "Carol", "Dave"} {
		must(t, join(t, world.play, name).Logout(t.Context()))
	}
	for _, request := range [][2]string{
		{"/players", `{"name":"Erin","password":"long enough"}`}, {"/players/Bob/letters/cheque", `{"Coins":2}`}, {"/players/Bob/letters/postcard", `{}`},
	} {
		if response, answer := testkit.Fetch(t, "POST", world.operate+request[0], request[1], world.token...); response.StatusCode >= 300 {
			t.Fatal(response.StatusCode, answer)
		}
	}
	return world
}

func expectFridaysReport(t *testing.T, args ...string) {
	t.Helper()
	printed, err := thursday.command(t, append([]string{"check"}, args...)...)
	must(t, err)
	holds(t, printed, "1 of 9\n", "Read players: 5, entities: 2, resources: 2, letters: 2\nNothing would be refused.")

	printed, err = friday.command(t, append([]string{"check"}, args...)...)
	holds(t, fmt.Sprint(err), "would refuse 11 ")
	holds(t, printed,
		`refused   component "satchel", version 1`, `refused   resource "harvest", version 1`, `refused   letter "cheque", version 1`,
		"refused   satchel, in players: 4\n", `"Alice": `, `"Notes"`, "refused   satchel, in entities: 1\n", "refused   harvest, in resources: 1\n",
		"refused   cheque, in letters: 1\n", "refused   the whole save, in entities: 1\n", "which does not exist",
		"migrated  money, in players: 4\n", `"Bob": from "purse", version 1`, "migrated  money, in entities: 1\n",
		"unknown   badge, in players: 4\n", "unknown   vault, in entities: 1\n", "unknown   postcard, in letters: 1\n")
	if strings.Contains(printed, "Dave") {
		t.Errorf("more than three examples:\n%s", printed)
	}
}

func leavesAlone(t *testing.T, dir string, do func()) {
	t.Helper()
	before := testkit.ReadAll(t, dir)
	if do(); !maps.Equal(before, testkit.ReadAll(t, dir)) {
		t.Errorf("%s has changed", dir)
	}
}

func TestCheckReadsASQLiteWorldWhereverItIs(t *testing.T) {
	t.Parallel()
	data, shelf, crashed := t.TempDir(), t.TempDir(), t.TempDir()
	world := playThursday(t, "--data="+data)
	expectFridaysReport(t, "--data="+data)

	backup := filepath.Join(shelf, "thursday.db")
	_, err := thursday.command(t, "backup", "--data="+data, backup)
	must(t, err)
	leavesAlone(t, shelf, func() { expectFridaysReport(t, backup) })

	must(t, os.CopyFS(crashed, os.DirFS(data)))
	leavesAlone(t, crashed, func() { expectFridaysReport(t, "--data="+crashed) })

	must(t, world.stop())
	leavesAlone(t, data, func() { expectFridaysReport(t, "--data="+data) })
	friday.refuses(t, []string{"--data=" + data}, "harvest")
}

func TestCheckReadsPostgres(t *testing.T) {
	t.Parallel()
	database := "--database=" + testkit.Postgres(t)
	_, err := thursday.command(t, "check", database)
	holds(t, fmt.Sprint(err), "holds no world")
	playThursday(t, database)
	expectFridaysReport(t, database)
}

func TestCheckLeavesAReleasedStoreInItsFormat(t *testing.T) {
	t.Parallel()
	check := func(where string) {
		printed, err := with().command(t, "check", where)
		must(t, err)
		holds(t, printed, fmt.Sprint("from 1 to ", sqlstore.Format), "players: 4, entities: 2", "unknown   wallet, in players: 2")
	}
	fixtures, data := filepath.Join(testkit.Root(), "internal/test/e2e/testdata"), t.TempDir()
	must(t, os.CopyFS(data, os.DirFS(filepath.Join(fixtures, "worlds/schema-1"))))
	leavesAlone(t, data, func() { check("--data=" + data) })

	url := testkit.Postgres(t)
	db, err := sql.Open("pgx", url)
	must(t, err)
	defer db.Close()
	_, err = db.Exec(testkit.ReadSource(t, "internal/test/e2e/testdata/postgres/schema-1.sql"))
	must(t, err)
	check("--database=" + url)
	check("--database=" + url) // which would not speak of the format, had the first updated it
}

func TestCheckRefusesWhatALoginRefuses(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	must(t, playThursday(t, "--data="+data).stop())
	db, err := sql.Open("sqlite", filepath.Join(data, "world.db"))
	must(t, err)
	_, err = db.Exec(`UPDATE saves SET save = CAST('{"posi' || char(27) AS BLOB) WHERE player = 1;
		UPDATE saves SET save = CAST('{"components":{}}' AS BLOB) WHERE player = 2; UPDATE parts SET save = x'00' WHERE owner = 3`)
	must(t, err)
	must(t, db.Close())

	printed, err := thursday.command(t, "check", "--data="+data)
	holds(t, fmt.Sprint(err), "would refuse 3 ")
	holds(t, printed, "the whole save, in players: 2\n", `"Bob": it has no position`, "satchel, in players: 1\n")
	world := thursday.serve(t, "--data="+data, "--auth=open")
	for _, name := range []string{"Alice", "Bob", "Carol", "Dave"} {
		if _, err := connect(t, world.play, client.Options{Name: name}); (err != nil) != strings.Contains(printed, name) {
			t.Errorf("%s logs in with %v, and the check said:\n%s", name, err, printed)
		}
	}
}

func TestCheckRefusesWhatIsNotThisGamesWorld(t *testing.T) {
	t.Parallel()
	data, empty := t.TempDir(), t.TempDir()
	must(t, with(server.Name("chess")).serve(t, "--data="+data).stop())
	for where, cause := range map[string]string{
		"--data=" + data:  `--adopt-from="chess"`,
		"--data=" + empty: "there is no world",
		"absent.db":       "no such file",
		writeFile(t, "notes.txt", strings.Repeat("notes ", 200)): "not a database",
	} {
		leavesAlone(t, empty, func() {
			_, err := with().command(t, "check", where)
			holds(t, fmt.Sprint(err), cause)
		})
	}
	_, err := with().command(t, "check", "--data="+data, "--adopt-from=chess")
	must(t, err)
}
