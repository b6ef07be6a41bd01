package store_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/letters"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

// interleave starts second while first is part of the way through, stopped at a row that a third transaction
// has locked with some SQL. It then frees that row. PostgreSQL would end a deadlock by failing one of the two.
func (d database) interleave(lock string, first, second func() error) {
	d.Helper()
	db := d.raw()
	third, err := db.Begin()
	ok(d, err)
	defer third.Rollback()
	_, err = third.Exec(lock)
	ok(d, err)
	var pid int
	ok(d, third.QueryRow(`SELECT pg_backend_pid()`).Scan(&pid))
	waiting := func() (count int) {
		ok(d, db.QueryRow(`
			WITH direct AS (SELECT pid FROM pg_stat_activity WHERE $1 = ANY(pg_blocking_pids(pid)))
			SELECT count(*) FROM pg_stat_activity WHERE pg_blocking_pids(pid) && (ARRAY(TABLE direct) || $1::int)`, pid).Scan(&count))
		return count
	}
	done := make(chan error, 2)
	go func() { done <- first() }()
	testkit.Eventually(d, "the first to wait", func() bool { return waiting() == 1 })
	go func() { done <- second() }()
	testkit.Eventually(d, "the second to wait or end", func() bool { return len(done) > 0 || waiting() == 2 })
	ok(d, third.Rollback())
	ok(d, errors.Join(testkit.Receive(d, done), testkit.Receive(d, done)))
}

func (w *anyWorld) committing(c port.Checkpoint) func() error {
	return func() error { return w.tryCommit(c) }
}

func (w *anyWorld) deleting(player ecs.Entity) func() error {
	return func() error {
		_, err := w.Accounts.Change(ctx, account.Delete(player, 0))
		return err
	}
}

func lockKey(to port.Address, hash string) string {
	return fmt.Sprintf(`INSERT INTO letter_keys VALUES (%d, '%s', 0)`, to.Player, hash)
}

// Both worlds post the key "b", and west repeats the key of a letter that east returns.
func TestAReturnDoesNotDeadlockWithAnotherWorldThatPostsTheSameKeys(t *testing.T) {
	for returned, stopsAt := range map[string]string{"a": "c", "c": "a"} {
		t.Run(returned, func(t *testing.T) {
			t.Parallel()
			d := postgres(t)
			east, west := d.begin("east", longLease), d.begin("west", longLease)
			alice := port.Address{Player: east.create("Alice")}
			east.post(returnable(alice, "unwanted", 0, returned))
			back := letters.Returned(east.lookUp(1), port.SentBack, posted)
			d.interleave(lockKey(alice, stopsAt),
				east.committing(port.Checkpoint{Acks: []port.LetterID{1}, Letters: []port.Letter{back, letter(alice, "b", "b"), letter(alice, "other", stopsAt)}}),
				west.committing(port.Checkpoint{Letters: []port.Letter{letter(alice, "repeat", returned), letter(alice, "b", "b")}}))
			equal(t, "the letters", []string{bodies(east.waiting(alice)), bodies(east.waiting(toSender))}, []string{"b other", "unwanted"})
		})
	}
}

// Both worlds post the key "b", and west posts the key "a", which east's restore forgets or brings back.
func TestARestoreDoesNotDeadlockWithAnotherWorldThatPostsItsKeys(t *testing.T) {
	for name, want := range map[string]string{"forgets": "b c a", "brings back": "b c"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := postgres(t)
			b, west := newBuyer(d.begin("east", longLease)), d.begin("west", longLease)
			early := b.play()
			b.order("a")
			late, restore := b.play(), &port.Restore{}
			if name == "brings back" {
				version, _, err := b.History.Version(ctx, b.to.Player, late)
				ok(t, err)
				restore.Keys = version.Keys
				b.restore(early)
			}
			c := saving(b.to.Player, "restored")
			c.Players[0].Restore, c.Letters = restore, []port.Letter{letter(b.to, "b", "b"), letter(b.to, "c", "c")}
			d.interleave(lockKey(b.to, "c"), b.committing(c),
				west.committing(port.Checkpoint{Letters: []port.Letter{letter(b.to, "a", "a"), letter(b.to, "b", "b")}}))
			equal(t, "the letters", bodies(b.waiting(b.to)), want)
		})
	}
}

// By their indexes, the deletion meets the letters in order of time, and the checkpoint in order of id.
func TestADeletionDoesNotDeadlockWithTheHandlingOfItsPlayersLetters(t *testing.T) {
	t.Parallel()
	d := postgres(t).with("enable_seqscan", "off").with("enable_bitmapscan", "off")
	w := d.begin("main", longLease)
	alice := w.create("Alice")
	for due := range int64(3) {
		timer := letter(port.Address{Player: alice}, 0)
		timer.Due = 9 - due
		w.post(timer)
	}
	d.interleave(`SELECT FROM letters WHERE id = 2 FOR UPDATE`, w.deleting(alice), w.committing(port.Checkpoint{Acks: []port.LetterID{1, 2, 3}}))
	d.awaitCount("letters", 0)
}

// The checkpoint does not write the save, which has not changed, but adds it to the history after it has deleted the letter.
func TestADeletionDoesNotDeadlockWithALogoutThatHandlesALetter(t *testing.T) {
	t.Parallel()
	d := postgres(t)
	b := newBuyer(d.begin("main", longLease))
	b.order("a")
	c := keeping(port.Checkpoint{Acks: []port.LetterID{1}}, b.to.Player, port.AtLogout)
	d.interleave(`SELECT FROM letter_counts FOR UPDATE`, b.committing(c), b.deleting(b.to.Player))
	d.awaitCount("history", 0)
}

// With no index scan, the checkpoint meets its players in the order of their logins.
func TestASweepDoesNotDeadlockWithTheReleaseOfItsAddressees(t *testing.T) {
	t.Parallel()
	d := postgres(t).with("enable_indexscan", "off")
	w := d.begin("main", longLease)
	players := []ecs.Entity{w.create("Alice"), w.create("Bob"), w.create("Carol")}
	for _, player := range slices.Backward(players) {
		w.load(player)
		w.post(returnable(port.Address{Player: player}, 0, 1))
	}
	sweep := func() error {
		_, err := w.trySweep()
		return err
	}
	d.interleave(`SELECT FROM claims WHERE player = 2 FOR UPDATE`, sweep, w.committing(port.Checkpoint{Released: players}))
	w.sweep()
	equal(t, "the letters that came back", len(w.cameBack()), 3)
}
