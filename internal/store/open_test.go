package store_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/datatools"
	"github.com/tickworld/tickworld/internal/store/sqlstore"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

func TestADatabaseFromANewerReleaseIsRefused(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		ok(t, d.open().Close())
		d.exec(`INSERT INTO tickworld_migrations (version_id, is_applied) VALUES (999, true)`)
		_, err := d.tryOpen()
		says(t, err, "newer release")
	})
}

func TestADataFolderIsPrivateAndHoldsOneWorld(t *testing.T) {
	d := sqlite(t)
	w := d.begin("east", longLease)
	w.commit(port.Checkpoint{Tick: 7})
	_, err := d.tryOpen()
	says(t, err, d.dir+" is in use")
	ok(t, filepath.Walk(d.dir, func(path string, info fs.FileInfo, err error) error {
		ok(t, err)
		equal(t, "what others may do with "+path, info.Mode().Perm()&0o077, 0)
		return nil
	}))
	ok(t, w.Close())
	equal(t, "the tick under another name", d.begin("west", longLease).stored.Tick, 7)
}

func TestABadDataFolderIsNamed(t *testing.T) {
	dir := t.TempDir()
	file, text := filepath.Join(dir, "world.db"), []byte(strings.Repeat("not a database\n", 100))
	ok(t, os.WriteFile(file, text, 0o600))
	_, err := sqlstore.OpenSQLite(ctx, file, nil)
	says(t, err, file+" is not a folder")
	_, err = sqlstore.OpenSQLite(ctx, filepath.Join(file, "below"), nil)
	says(t, err, "cannot make the data folder")
	_, err = sqlstore.OpenSQLite(ctx, dir, nil)
	says(t, err, "not a database")
	kept, _ := os.ReadFile(file)
	equal(t, "the file", kept, text)
}

func TestABadURLNeverShowsItsPassword(t *testing.T) {
	refusing := testkit.NewProxy(t, "")
	refusing.Refuse(true)
	for url, cause := range map[string]string{
		"postgres://me:hunter2@" + refusing.Addr + "/game":                 "cannot open the database",
		"postgres://me@" + refusing.Addr + "/game?password=hunter2":        "cannot open the database",
		"postgres://me:hunter2@" + refusing.Addr + "/game?sslmode=perhaps": "not valid",
		"postgres://me:hunter2%zz@" + refusing.Addr + "/game":              "not valid",
		"postgres://" + refusing.Addr + "/hunter2@" + refusing.Addr:        "not valid",
		"hunter2": "not valid",
	} {
		_, err := sqlstore.OpenPostgres(ctx, url)
		says(t, err, cause)
		equal(t, "whether the password is in "+err.Error(), strings.Contains(err.Error(), "hunter2"), false)
	}
}

func TestWorldsCanStartTogetherOnAnEmptyDatabase(t *testing.T) {
	t.Parallel()
	d := postgres(t)
	var wg sync.WaitGroup
	blocks := make(chan port.IDBlock, 4)
	for _, name := range []string{"east", "west", "north", "east"} {
		wg.Go(func() {
			s, err := d.tryOpen()
			if err != nil {
				t.Error(err)
			} else if stored, err := s.Begin(ctx, store.World{Name: name, Lease: longLease}); err == nil {
				blocks <- stored.IDs
			} else if !strings.Contains(err.Error(), `"east": another process is running`) {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	equal(t, "worlds that started", len(blocks), 3)
	equal(t, "distinct blocks of ids", len(map[port.IDBlock]bool{<-blocks: true, <-blocks: true, <-blocks: true}), 3)
}

func TestABackupOfABusyWorldIsOneWholeCheckpoint(t *testing.T) {
	live, restored := sqlite(t), database{TB: t, dir: t.TempDir()}
	file := filepath.Join(restored.dir, "world.db")
	says(t, datatools.Backup(ctx, live.dir, file), "no world in "+live.dir)

	w := live.begin("main", longLease)
	alice := w.create("Alice")
	step := func() error {
		c := saving(alice, strings.Repeat("x", int(w.number+1)))
		c.Entities = []port.EntitySave{{ID: chest, Save: c.Players[0].Save}}
		return w.tryCommit(c)
	}
	ok(t, step())
	done := make(chan error, 1)
	go func() { done <- datatools.Backup(ctx, live.dir, file) }()
	for len(done) == 0 {
		ok(t, step())
	}
	ok(t, <-done)
	says(t, datatools.Backup(ctx, live.dir, file), "already exists")
	ok(t, w.Close())
	ok(t, datatools.Backup(ctx, live.dir, filepath.Join(t.TempDir(), "of a stopped world")))

	w = restored.begin("main", longLease)
	equal(t, "Alice's save", len(w.load(alice).Save), int(w.number))
	equal(t, "the chest's save", len(w.stored.Entities[0].Save), int(w.number))
}

func TestACopyIntoPostgresLosesNothing(t *testing.T) {
	t.Parallel()
	from, to := sqlite(t), postgres(t)
	says(t, datatools.Copy(ctx, from.dir, to.url, "east"), "no world in")
	old := from.begin("main", longLease)
	alice, err := old.Accounts.Create(ctx, account.New{Name: "Alice", PasswordHash: "hash", Subject: "sub"})
	ok(t, err)
	bob, gone := old.create("Bob"), old.create("Gone")
	_, err = old.Accounts.Change(ctx, account.Ban(port.Ban{Player: bob}))
	ok(t, err)
	_, err = old.Accounts.Change(ctx, account.Delete(gone, 0))
	ok(t, err)
	c := port.Checkpoint{
		Tick:      77,
		Players:   []port.PlayerSave{{Player: alice.ID, Save: []byte("\x00\xff"), Token: port.Token{Hash: "abc", Generation: 1, Expires: 1 << 42}}},
		Entities:  []port.EntitySave{{ID: chest, Save: []byte("chest")}},
		Resources: []port.Part{{Name: "clock", Save: []byte("1")}},
	}
	old.commit(c)
	saved := old.load(alice.ID)
	says(t, datatools.Copy(ctx, from.dir, to.url, "east"), "in use")
	ok(t, old.Close())

	ok(t, to.open().Close())
	to.exec(`ALTER TABLE resources RENAME TO away`)
	says(t, datatools.Copy(ctx, from.dir, to.url, "east"), "resources")
	to.exec(`ALTER TABLE away RENAME TO resources`)
	ok(t, datatools.Copy(ctx, from.dir, to.url, "east"))
	says(t, datatools.Copy(ctx, from.dir, to.url, "west"), "not empty")

	w := to.begin("east", longLease)
	equal(t, "the world", w.stored, port.Stored{
		Name:       "east",
		Checkpoint: 1, Tick: 77, Entities: c.Entities, Resources: c.Resources,
		IDs: port.IDBlock{First: old.stored.IDs.End, End: old.stored.IDs.End + 1<<28},
	})
	equal(t, "Alice's save", w.load(alice.ID), saved)
	for _, want := range []account.Account{alice, {ID: bob, Name: "Bob", Generation: 2, Banned: true}} {
		got, err := w.Accounts.ByName(ctx, want.Name)
		ok(t, err)
		equal(t, "the account", got, want)
	}
	equal(t, "the next player id", w.create("Carol"), gone+1)
}

func TestEveryKindOfRecordIsFilledIn(t *testing.T) {
	for field, value := range reflect.ValueOf(*sqlite(t).open()).Fields() {
		if value.IsNil() {
			t.Errorf("db.store in package sqlstore leaves out %s", field.Name)
		}
	}
}
