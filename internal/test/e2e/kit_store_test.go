package e2e

import (
	"database/sql"
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tickworld/tickworld/internal/test/e2e/testdata/testgame/rules"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

// database is a connection of the test's own to where a world keeps its saves.
type database struct {
	*sql.DB
	t *testing.T
}

func open(t *testing.T, driver, source string) database {
	db, err := sql.Open(driver, source)
	must(t, err)
	db.SetMaxOpenConns(1) // so that a transaction can span calls of exec
	t.Cleanup(func() { db.Close() })
	return database{db, t}
}

func (w world) sqlite() database {
	return open(w.t, "sqlite", filepath.Join(w.Data, "world.db")+"?_pragma=busy_timeout(30000)")
}

func (d database) exec(query string, args ...any) {
	d.t.Helper()
	_, err := d.Exec(query, args...)
	must(d.t, err)
}

// coins reads, at one instant, what each player has saved, and under "" what all the chests and letters have.
func (d database) coins() map[string]int64 {
	d.t.Helper()
	rows, err := d.Query(`SELECT name, save FROM accounts JOIN saves ON player = id WHERE length(save) > 0
		UNION ALL SELECT '', save FROM entities UNION ALL SELECT '', body FROM letters`)
	must(d.t, err)
	defer rows.Close()
	coins := map[string]int64{}
	for rows.Next() {
		var name, text string
		must(d.t, rows.Scan(&name, &text))
		save := testkit.Decode[struct {
			Components map[string]struct{ Data rules.Wallet }
			rules.Parcel
		}](d.t, text)
		coins[name] += save.Coins + save.Components["wallet"].Data.Coins + save.Components["chest"].Data.Coins
	}
	must(d.t, rows.Err())
	return coins
}

func (d database) total() (total int64) {
	d.t.Helper()
	for _, coins := range d.coins() {
		total += coins
	}
	return total
}

// These break a SQLite world's store from outside, and return what mends it.

func holdWriteLock(w world) (mend func()) {
	db := w.sqlite()
	db.exec(`BEGIN IMMEDIATE`)
	return func() { db.exec(`ROLLBACK`) }
}

// failWrites lets a checkpoint get halfway: Alice's save can be written, and Bob's cannot.
func failWrites(w world) (mend func()) {
	db := w.sqlite()
	db.exec(`CREATE TRIGGER broken BEFORE UPDATE ON saves WHEN new.player = (SELECT id FROM accounts WHERE name = 'Bob')
		BEGIN SELECT RAISE(FAIL, 'the store is down'); END`)
	return func() { db.exec(`DROP TRIGGER broken`) }
}

// fillDisk makes the kernel refuse each write of the process to a file, its log included.
func fillDisk(w world) (mend func()) {
	prlimit := testkit.Need(w.t, "prlimit")
	limit := func(bytes string) {
		if !w.Exited() {
			must(w.t, exec.Command(prlimit, fmt.Sprint("--pid=", w.PID()), "--fsize="+bytes+":").Run())
		}
	}
	limit("0")
	return func() { limit("unlimited") }
}

// hideSaves makes every load fail, and so wait to be retried.
func hideSaves(w world) (mend func()) {
	db := w.sqlite()
	db.exec(`ALTER TABLE saves RENAME TO hidden`)
	return func() { db.exec(`ALTER TABLE hidden RENAME TO saves`) }
}
