package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tickworld/tickworld/internal/test/testkit"
)

func (w world) file(name string) string { return filepath.Join(w.Data, name) }

func (w world) read(name string) []byte {
	w.t.Helper()
	content, err := os.ReadFile(w.file(name))
	must(w.t, err)
	return content
}

func (w world) write(name string, content []byte) {
	w.t.Helper()
	must(w.t, os.WriteFile(w.file(name), content, 0o600))
}

func (w world) backup(name string) {
	w.t.Helper()
	if output, err := w.run("backup", "--data="+w.Data, w.file(name)); err != nil {
		w.t.Fatalf("%v: %s", err, output)
	}
}

// pay has Alice give Bob ten coins, durably.
func (w world) pay() {
	w.join("Alice").give(w.join("Bob").id, 10)
	w.save()
}

// refusesItsFolder checks that no command takes the folder for a world, or changes what was put there.
func (w world) refusesItsFolder(parts ...string) {
	w.t.Helper()
	contents := func() [][]byte {
		database, _ := os.ReadFile(w.file("world.db"))
		log, _ := os.ReadFile(w.file("world.db-wal"))
		return [][]byte{database, append([]byte{}, log...)}
	}
	before := contents()
	w.fails(w.serveArgs(), parts...)
	w.fails([]string{"backup", "--data=" + w.Data, w.file("refused.db")}, parts...)
	w.fails(w.serveArgs(), parts...)
	equal(w.t, "the files", contents(), before)
}

func TestARestoreBesideAnOldLogIsRefusedUntilTheLogIsRemoved(t *testing.T) {
	t.Parallel()
	for name, keep := range map[string]func(world) []byte{
		"a backup": func(w world) []byte {
			w.backup("copy.db")
			return w.read("copy.db")
		},
		"a backup that a tool has opened": func(w world) []byte {
			w.backup("copy.db")
			tool := open(w.t, "sqlite", w.file("copy.db"))
			tool.exec(`PRAGMA journal_mode = WAL`)
			tool.Close()
			return w.read("copy.db")
		},
		"a plain copy of the stopped world": func(w world) []byte {
			w.Stop()
			kept := w.read("world.db")
			w.Start()
			return kept
		},
		"a plain copy from earlier in the same run": func(w world) []byte {
			db := w.sqlite()
			defer db.Close()
			db.exec(`PRAGMA wal_checkpoint(TRUNCATE)`)
			kept, err := exec.Command("cat", w.file("world.db")).Output() // closing it here would drop db's locks
			must(w.t, err)
			w.pay()
			db.exec(`PRAGMA wal_checkpoint(RESTART)`)
			return kept
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := start(t, "--save-every=1h")
			w.pay()
			kept := keep(w)
			w.pay()
			w.Kill()
			w.write("world.db", kept)
			w.refusesItsFolder("remove " + w.file("world.db-wal"))

			must(t, os.Remove(w.file("world.db-wal")))
			w.Start()
			equal(t, "the coins of Alice and Bob", []int64{w.join("Alice").coins(), w.join("Bob").coins()}, []int64{90, 110})
		})
	}
}

func TestAWorldMovedWithItsLogOpens(t *testing.T) {
	t.Parallel()
	for _, fold := range []string{"", "PASSIVE", "RESTART"} { // how its log was last folded into world.db
		crashed, moved := start(t, "--save-every=1h"), prepare(t)
		crashed.pay()
		if fold != "" {
			db := crashed.sqlite()
			db.exec(`PRAGMA wal_checkpoint(` + fold + `)`)
			db.Close()
		}
		coins := int64(90)
		if fold == "RESTART" {
			crashed.pay()
			coins -= 10
		}
		crashed.Kill()
		moved.write("world.db", crashed.read("world.db"))
		moved.write("world.db-wal", crashed.read("world.db-wal"))
		moved.Start()
		equal(t, "Alice's coins", moved.join("Alice").coins(), coins)
	}
}

func TestWhatIsLeftOfAWorldIsNeverTakenForANewOne(t *testing.T) {
	t.Parallel()
	w := start(t)
	w.pay()
	w.Kill()
	whole, log := w.read("world.db"), w.read("world.db-wal")
	for size, cause := range map[int]string{0: "is empty", 1: "not a database"} {
		w.write("world.db", whole[:size])
		w.refusesItsFolder(w.file("world.db"), cause, "restore a backup")
	}
	must(t, os.Remove(w.file("world.db")))
	w.refusesItsFolder("is missing")

	must(t, os.Remove(w.file("world.db-wal")))
	for size, cause := range map[int]string{0: "is empty", len(whole) / 2: "malformed"} {
		w.write("world.db", whole[:size])
		w.refusesItsFolder(cause)
	}
	must(t, os.Remove(w.file("world.db")))
	tableless := w.sqlite()
	tableless.exec(`PRAGMA journal_mode = WAL`)
	tableless.Close()
	w.refusesItsFolder("holds no world")

	w.write("world.db", whole)
	w.write("world.db-wal", log)
	w.Start()
	equal(t, "Alice's coins once the files are back", w.join("Alice").coins(), 90)
}

func TestAGameHasOneNameHoweverItIsBuilt(t *testing.T) {
	t.Parallel()
	w := start(t)
	w.Stop()
	game := w.Binary
	w.Binary = testkit.Build(t, "./cmd/world")
	w.fails(w.serveArgs(), `e2e/testdata/testgame", and this is "github.com/tickworld/tickworld/cmd/world"`)

	w.Binary = filepath.Join(t.TempDir(), filepath.Base(game))
	testkit.Run(t, exec.Command("go", "build", "-ldflags=-w", "-o", w.Binary, "testdata/testgame/main.go", "testdata/testgame/editions.go")) // as go run does
	w.Start()
}

func TestACopyToPostgresLeavesAnOlderFolderAsItWas(t *testing.T) {
	t.Parallel()
	from, url := keptInSQLite(t, firstFormat), testkit.Postgres(t)
	before := from.read("world.db")
	if output, err := from.run("copy-to-postgres", "--data="+from.Data, "--database="+url); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	equal(t, "world.db", from.read("world.db"), before)
	from.Flags = append(from.Flags, "--database="+url)
	kept{from.world, firstFormat, func() database { return open(t, "pgx", url) }}.check()
}

func TestCommitsWaitForTheDiskWhateverPostgresIsSetTo(t *testing.T) {
	t.Parallel()
	for setting, want := range map[string]string{"off": "on", "remote_apply": "remote_apply"} {
		url := testkit.Postgres(t)
		db := open(t, "pgx", url)
		db.exec(`DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET synchronous_commit = ` + setting + `', current_database()); END $$`)
		startOn(t, url, "main").Stop()
		db.exec(`CREATE TABLE seen (setting text);
			CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$
				BEGIN INSERT INTO seen VALUES (current_setting('synchronous_commit')); RETURN NULL; END $$`)
		for _, table := range []string{"accounts", "saves", "worlds"} {
			db.exec(`CREATE TRIGGER note AFTER INSERT OR UPDATE ON ` + table + ` EXECUTE FUNCTION note()`)
		}
		w := startOn(t, url, "main")
		w.join("Alice").logout()
		w.operate("POST", "/players/Alice/ban", "")
		w.Stop()
		var seen string
		must(t, db.QueryRow(`SELECT string_agg(DISTINCT setting, ' ') FROM seen`).Scan(&seen))
		equal(t, "synchronous_commit in our transactions", seen, want)
	}
}
